"""Reading items into blocks: a post is a section, and a reply or an entry of a listing is a bullet."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from plainweb.extract.blocks import Attributes, Block, Heading, Item, Paragraph
from plainweb.extract.inlines import STRONG, Link, Style
from plainweb.extract.page import Page
from plainweb.extract.walk import Walker

# Markdown parsers stop at some depth of nesting, and every level costs tokens on every line.
MAX_NESTING = 8
_SEPARATOR = " · "


@dataclass(slots=True, eq=False)
class Record:
    """One item. `parts` are its element and the siblings that belong to it."""

    parts: list[LexborNode]
    listed: bool
    parent: Record | None = None
    title: str = ""
    href: str | None = None
    author: str = ""
    details: list[str] = field(default_factory=list)
    # Known once it is read: where its replies go, and how many lists stand around it.
    replies: list[Block] | None = None
    nesting: int = 0


class Thread:
    """The items of one page."""

    def __init__(self, reason: str) -> None:
        self._reason = reason
        self._open = 0
        # The level of the last heading outside the items, and how many leaves were searched for it.
        self._above, self._searched = 1, 0

    def add(self, page: Page, record: Record) -> None:
        first, *others = record.parts
        page.marks.readers[first.mem_id] = _ItemReader(self, record).read
        for part in others:
            page.marks.readers[part.mem_id] = lambda *_: True

    def read(self, record: Record, walker: Walker, node: LexborNode, attributes: Attributes) -> bool:
        walker.open(node, "article", attributes)
        outer, start = walker.blocks, len(walker.leaves)
        if not self._open:
            headings = [leaf.level for leaf in walker.leaves[self._searched :] if type(leaf) is Heading]
            self._above = headings[-1] if headings else self._above
        level = min(self._above + 1, 6)

        # A reply to something that was removed goes to the post above that.
        parent = record.parent
        while parent and parent.replies is None:
            parent = parent.parent
        details = record.details
        if parent is None and not record.listed:
            record.replies = outer
        else:
            siblings = outer if parent is None or parent.replies is None else parent.replies
            siblings.append(item := Item([]))
            walker.blocks = item.blocks
            record.nesting = parent.nesting + 1 if parent else 1
            record.replies = item.blocks if record.nesting < MAX_NESTING else siblings
            if parent and parent.author and record.nesting > MAX_NESTING:
                details = [*details, f"reply to {parent.author}"]
        if line := _first_line(record, details, 0 if record.nesting else level):
            walker.emit(line)

        text_starts = len(walker.leaves)
        self._open += 1
        for part in record.parts:
            if part.mem_id not in walker.skipped:
                walker.children(part)
                walker.flush()
        self._open -= 1
        walker.close()
        walker.blocks = outer
        if not self._open:
            self._searched = len(walker.leaves)
            for leaf in walker.leaves[start:]:
                leaf.kept = leaf.kept or self._reason
            _put_under([leaf for leaf in walker.leaves[text_starts:] if type(leaf) is Heading], level if line else 0)
        return True


class _ItemReader(NamedTuple):
    """Not a `partial`: calls that pass through C cannot nest as deeply as a page can."""

    thread: Thread
    record: Record

    def read(self, walker: Walker, node: LexborNode, attributes: Attributes) -> bool:
        return self.thread.read(self.record, walker, node, attributes)


def is_item(page: Page, node: LexborNode) -> bool:
    return isinstance(getattr(page.marks.readers.get(node.mem_id), "__self__", None), _ItemReader)


def count_items(page: Page) -> int:
    """How many were read, and had something to show."""
    return sum(is_item(page, box.node) for box in page.boxes)


def _first_line(record: Record, details: list[str], level: int) -> Paragraph | None:
    """Title, author and details: a heading, or with no `level` a paragraph."""
    link = Link(record.href) if record.href else None
    pieces: list[tuple[str, Style]] = [
        (record.title, (link,) if link else (STRONG,)),
        (record.author, () if record.title else (STRONG,)),
        *((detail, ()) for detail in details),
    ]
    runs: list[str] = []
    styles: list[Style] = []
    for text, style in pieces:
        if text:
            runs += _SEPARATOR, text
            styles += (), style
    if not runs:
        return None
    text, runs, styles = "".join(runs[1:]), runs[1:], styles[1:]
    return Heading(text, runs, styles, level=level) if level else Paragraph(text, runs, styles)


def _put_under(headings: list[Heading], level: int) -> None:
    """Lower a post's own headings, so that none passes for the start of another post."""
    shift = level + 1 - min((heading.level for heading in headings), default=6)
    for heading in headings if shift > 0 else ():
        heading.level = min(heading.level + shift, 6)
