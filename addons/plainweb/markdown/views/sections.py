"""Blocks under their headings: paths, ids, and finding a section."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from plainweb.markdown import tokens
from plainweb.markdown.views.scanner import scan
from plainweb.patterns import compile_lazily

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

LINK = compile_lazily(r"(?<!\\)!?\[((?:\\.|[^\[\]\\]){0,500}+)\]\((?:\\.|[^()\\\n]|\([^()\n]*+\)){0,2000}+\)")
_MARKUP = compile_lazily(r"[\\`*_~<&\[]")
_LABEL_LENGTH = 300
_ID_LENGTH = 60


class Heading(NamedTuple):
    """`title` is plain text, and `label` is Markdown without links."""

    id: str
    level: int
    title: str
    label: str


type Path = tuple[Heading, ...]


class Part(NamedTuple):
    """A block, or a piece of one, with the headings above it. A heading's own path ends with itself."""

    text: str
    path: Path
    is_heading: bool = False


def read_parts(markdown: str) -> list[Part]:
    parts: list[Part] = []
    path: Path = ()
    uses = Counter[str]()
    for block in scan(markdown):
        if block.level:
            # Twice, for an image inside a link.
            label = LINK.sub(r"\1", LINK.sub(r"\1", block.words))[:_LABEL_LENGTH].strip()
            title = _plain(label)
            heading = Heading(_unique(_slug(title) or "section", uses), block.level, title, label)
            path = (*(above for above in path if above.level < block.level), heading)
        parts.append(Part(block.text, path, bool(block.level)))
    return parts


def join(parts: Iterable[Part]) -> str:
    return "\n".join(f"{part.text}\n" for part in parts)


def repeat_headings(path: Iterable[Heading]) -> str:
    return "".join(f"{'#' * heading.level} {heading.label}\n\n" for heading in path)


def entries(parts: Sequence[Part]) -> list[tuple[Path, int]]:
    """The path of each heading, with the tokens of its section and subsections."""
    counts = Counter[str]()
    for part in parts:
        counts.update(dict.fromkeys((heading.id for heading in part.path), tokens.count(f"{part.text}\n\n")))
    return [(part.path, counts[part.path[-1].id]) for part in parts if part.is_heading]


def find_section(parts: Sequence[Part], name: str) -> list[Part]:
    """The section with this id, or else the first with this heading. Empty if there is none."""
    headings = [part.path[-1] for part in parts if part.is_heading]
    bare = name.lstrip("# ")
    slug = _slug(bare)
    found = (
        [each for each in headings if each.id == bare]
        or [each for each in headings if bare.casefold() in (each.title.casefold(), each.label.casefold())]
        or [each for each in headings if each.id == slug]
    )
    return [part for part in parts if found[0] in part.path] if found else []


def _slug(title: str) -> str:
    """Words joined by hyphens, as in most sites' anchors. Marks stay: Indic scripts write vowels with them."""
    letters = unicodedata.normalize("NFKC", title).lower().replace("-", " ")
    kept = (each for each in letters if each == "_" or each.isspace() or unicodedata.category(each)[0] in "LMN")
    return "-".join("".join(kept).split())[:_ID_LENGTH].rstrip("-")


def _unique(slug: str, uses: Counter[str]) -> str:
    name = slug
    while uses[name]:
        name = f"{slug}-{uses[slug]}"
        uses[slug] += 1
    uses[name] += 1
    return name


def _plain(label: str) -> str:
    if not _MARKUP.search(label):
        return label
    inlines = _parser().parseInline(label)[0].children or []
    return "".join(each.content for each in inlines if each.type != "html_inline").strip()


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt().enable("strikethrough")
