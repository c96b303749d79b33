"""`plainweb convert`: URLs, saved pages or standard input to Markdown."""

import argparse
import gc
import os
import sys
from dataclasses import replace
from pathlib import Path

from plainweb.cli.rules_inputs import load_store
from plainweb.cli.sources import is_url, label, read_file, read_request
from plainweb.errors import OptionError, PlainwebError
from plainweb.library import with_rule_defaults
from plainweb.markdown import tokens
from plainweb.markdown.document import Document
from plainweb.markdown.views import outline_view, view
from plainweb.options import OPTIONS, SELECTORS, parse_options
from plainweb.pipeline import convert
from plainweb.service.compression import decompress
from plainweb.service.drafts import Needs
from plainweb.service.negotiation import Ask
from plainweb.service.source import Source
from plainweb.settings import RENDER_SETTINGS, Settings, add_flags, load_settings

_SETTINGS = (
    "rules",
    "config",
    "upstream_ca",
    "parent_proxy",
    "vocabulary",
    "workers",
    "convert_timeout",
    "origin_timeout",
    "max_bytes",
    "max_depth",
    "allow_private",
    *RENDER_SETTINGS,
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help="a URL, a saved page, or - for standard input")
    parser.add_argument("--url", help="the address that a saved page came from, for its links and its rule")
    parser.add_argument("--out", type=Path, metavar="DIR", help="write one file a source into this folder")
    group = parser.add_argument_group("conversion")
    group.add_argument("--outline", action="store_true", help="Print the headings, each with its id and token count")
    for spec in OPTIONS:
        flag = f"--{spec.name}"
        if spec.values.type is bool:
            group.add_argument(flag, action="store_true", default=None, help=spec.help)
        elif spec.values is SELECTORS:
            group.add_argument(flag, action="append", metavar="CSS", help=spec.help)
        else:
            default = "" if spec.default is None else f" (default: {spec.default})"
            group.add_argument(flag, metavar="|".join(spec.values.choices) or None, help=spec.help + default)
    add_flags(parser, _SETTINGS)


def run(args: argparse.Namespace) -> int:
    options = parse_options({spec.name: getattr(args, spec.keyword) for spec in OPTIONS})
    if args.url is not None and not is_url(args.url):
        raise OptionError("--url takes a whole address, such as https://example.org/page.")
    if args.url and (len(args.sources) > 1 or is_url(args.sources[0])):
        raise OptionError("--url gives one saved page its address: leave it out for a URL or several sources.")
    if len(args.sources) > 1 and not args.out:
        raise OptionError("Several sources need a folder to go to: add --out DIR.")
    settings = load_settings(args)
    # Else importing numpy starts a spinning thread for each core, and the model uses one.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if args.out:
        import asyncio

        from plainweb.cli.batch import convert_batch

        batch = convert_batch(args.sources, args.url, args.out, settings, options, outline=args.outline)
        return 1 if asyncio.run(batch) else 0
    name, ask = read_request(args.sources[0], options, outline=args.outline)
    try:
        markdown = _convert_one(name, args.url, settings, ask)
    except OptionError:
        raise
    except PlainwebError as error:
        raise PlainwebError(f"{label(args.sources[0])}: {error}") from error
    # Bytes, so that the locale cannot choose another encoding.
    sys.stdout.buffer.write(markdown)
    gc.freeze()  # Spares the exit a search for cycles in numpy.
    return 0


def _convert_one(name: str, url: str | None, settings: Settings, ask: Ask) -> bytes:
    """Convert in this process: starting a worker would take longer than most pages do."""
    store = load_store(settings.rule_folders)
    if is_url(name):
        import asyncio

        from plainweb.cli.fetch import Fetcher

        source = asyncio.run(Fetcher(settings, store.current, ask.options).fetch(name))
    else:
        source = read_file(name, url, settings.max_bytes)
    document = convert(
        decompress(source.body, source.content_encoding, settings.max_bytes),
        source.url,
        content_type=source.content_type,
        rules=store.current,
        max_bytes=settings.max_bytes,
        max_depth=settings.max_depth,
        **ask.options.keywords(views=False),
    )
    if Needs.of(document, ask.options).anything:
        return _complete(source, settings, ask)
    return _view(replace(document, status=source.status), settings, ask).markdown.encode(errors="replace")


def _complete(source: Source, settings: Settings, ask: Ask) -> bytes:
    """A page that needs rendering or has further parts goes the gateway's way."""
    import asyncio

    from plainweb.cli.fetch import Fetcher
    from plainweb.service.converter import Converter

    async def main() -> bytes:
        async with Converter(replace(settings, workers=1)) as converter:
            return await Fetcher(settings, converter.rules, ask.options).present(converter, source, ask)

    return asyncio.run(main())


def _view(document: Document, settings: Settings, ask: Ask) -> Document:
    options = with_rule_defaults(document, ask.options)
    if ask.form == "outline" or options.max_tokens or options.section or options.q:
        # Only views count tokens, and loading takes longer than converting.
        tokens.load_vocabulary(settings.vocabulary, download=False)
    return (outline_view if ask.form == "outline" else view)(document, options, version=ask.version)
