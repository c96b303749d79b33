"""`plainweb rules explain`."""

import argparse
from collections.abc import Sequence

from plainweb.cli.rules_inputs import PAGE_SETTINGS, load_store, plural, print_rows, read_page
from plainweb.markdown import tokens
from plainweb.pipeline import open_page
from plainweb.rules.files import printable
from plainweb.rules.store import builtin_paths
from plainweb.rules.suggest import own_selectors
from plainweb.service.authoring.explanation import Part, explain, literal_tokens
from plainweb.settings import add_flags, load_settings

_EXAMPLES = 3
_EXCERPT_CHARS = 70


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="SOURCE", help="a URL, a saved page, or - for standard input")
    parser.add_argument("--url", help="the address that a saved page came from, for its rule")
    parser.add_argument("--all", action="store_true", help="list every part, not just the longest for each reason")
    add_flags(parser, PAGE_SETTINGS)


def run(args: argparse.Namespace) -> int:
    settings = load_settings(args)
    store = load_store(settings.rule_folders)
    html, source = read_page(args.source, args.url, settings)
    tokens.load_vocabulary(settings.vocabulary, download=False)
    page = open_page(html, source.url, max_bytes=settings.max_bytes, max_depth=settings.max_depth)
    explanation = explain(page, store.current)
    document = explanation.document

    paths = builtin_paths() | {file.rule.name: file.path for file in store.files}
    nothing = "none matches, so the generic cleaner chose" + ("" if source.url else ". Host rules need --url")
    rows = [("Rule", f"{document.rule} ({paths[document.rule]})" if document.rule else nothing)]
    rows += [("Status", str(source.status))] if source.status != 200 else []
    rows += [("Notice", notice.text) for notice in document.notices]
    rows += [("Follow", document.metadata["follow"])] if "follow" in document.metadata else []
    literal = literal_tokens(html)
    baseline = "markdownify fails on this page" if literal is None else f"markdownify: {literal:,}"
    rows += [("Tokens", f"{document.tokens:,} ({baseline}){', estimated' * document.tokens_estimated}")]
    print_rows(rows)
    if explanation.counts:
        print("\nSelectors")
        print_rows([(f"{each.matches:5}", each.key, each.selector) for each in explanation.counts])

    groups: dict[tuple[str, str], list[Part]] = {}
    for part in explanation.parts:
        groups.setdefault((part.fate, part.reason), []).append(part)
    for (fate, reason), parts in sorted(groups.items(), key=lambda group: (group[0][0] != "kept", -_chars(group[1]))):
        print(
            f"\n{fate.capitalize()}: {printable(reason)} ({plural(len(parts), 'part')}, {_chars(parts):,} characters)"
        )
        shown = parts if args.all else sorted(parts, key=lambda part: -part.chars)[:_EXAMPLES]
        print_rows([(_name(part), part.text[:_EXCERPT_CHARS]) for part in shown], margin="  ")
    return 0


def _chars(parts: Sequence[Part]) -> int:
    return sum(part.chars for part in parts)


def _name(part: Part) -> str:
    node = part.node
    return "text" if node.is_text_node else next(iter(own_selectors(node)), node.tag or "")
