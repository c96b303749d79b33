"""What the `rules` actions read: rule files and pages."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from plainweb.cli.sources import is_url, label, read_file
from plainweb.errors import OptionError, PlainwebError
from plainweb.extract.parse import decode
from plainweb.markdown.origin import is_markdown
from plainweb.options import Options
from plainweb.rules import Problem, RuleSet, RuleStore, builtin_rules
from plainweb.rules.files import RuleFile, find_rule_files, printable
from plainweb.rules.store import builtin_folder
from plainweb.service.compression import decompress
from plainweb.service.source import Source
from plainweb.settings import Settings

FILE_SETTINGS = ("rules", "config")
PAGE_SETTINGS = (*FILE_SETTINGS, "upstream_ca", "origin_timeout", "max_bytes")


class Checked(NamedTuple):
    """Some rule files: how many, what is wrong with them, the good ones, and the rules in force around them."""

    total: int
    problems: list[Problem]
    files: list[RuleFile]
    rules: RuleSet


def add_places(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("places", nargs="*", type=Path, metavar="PATH", help="files or folders (default: all rules)")


def check_places(named: Sequence[Path], folders: Sequence[Path]) -> Iterator[Checked]:
    for place in named:
        if not find_rule_files(place):
            reason = "holds no .yaml or .yml file" if place.exists() else "does not exist"
            raise PlainwebError(f"{label(str(place))} {reason}.")
    # The built-in files go apart: a user's rule may have the name of one.
    for places in [named] if named else [[builtin_folder()], folders]:
        paths = {path.resolve() for place in places for path in find_rule_files(place)}
        shipped = all(path.is_relative_to(builtin_folder()) for path in paths)
        # The user's other rules are loaded too, as a checked one may extend them.
        store = RuleStore(places if shipped else [*places, *folders])
        yield Checked(
            len(paths),
            [problem for problem in store.problems if problem.path.resolve() in paths],
            [file for file in store.files if file.path.resolve() in paths],
            builtin_rules() if shipped else store.current,
        )


def load_store(folders: Sequence[Path]) -> RuleStore:
    store = RuleStore(folders)
    for problem in store.problems:
        print(problem, file=sys.stderr)
    return store


def read_page(name: str, url: str | None, settings: Settings) -> tuple[str, Source]:
    """The HTML of a URL or a saved page, and where it came from. `url` is the address of a saved one."""
    if url is not None and not is_url(url):
        raise OptionError("--url takes a whole address, such as https://example.org/page.")
    try:
        source = _fetch(name, settings) if is_url(name) else read_file(name, url, settings.max_bytes)
        if is_markdown(source.content_type):
            raise PlainwebError("It is Markdown already, and rules work on HTML.")
        body = decompress(source.body, source.content_encoding, settings.max_bytes)
    except PlainwebError as error:
        raise PlainwebError(f"{label(name)}: {error}") from error
    return decode(body, source.content_type), replace(source, body=b"")


def require_success(name: str, source: Source) -> None:
    if source.status != 200:
        raise PlainwebError(f"{label(name)}: The origin answered {source.status}, so this is not the page itself.")


def plural(count: int, noun: str) -> str:
    return f"{count or 'no'} {noun}{'' if count == 1 else 's'}"


def print_rows(rows: Sequence[Sequence[str]], margin: str = "") -> None:
    """Print columns. What a page or a rule says cannot steer the terminal."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [min(max(map(len, column)), 48) for column in zip(*cells, strict=True)]
    for row in cells:
        print(margin + "  ".join(map(str.ljust, row, widths)).rstrip())


def _fetch(url: str, settings: Settings) -> Source:
    import asyncio

    from plainweb.cli.fetch import Fetcher

    # With a selector, the origin is asked for HTML and not for its own Markdown.
    return asyncio.run(Fetcher(settings, RuleSet(), Options(select="html")).fetch(url))
