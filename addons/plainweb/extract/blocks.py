"""The typed blocks that a page is read into."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from selectolax.lexbor import LexborNode

from plainweb.extract.inlines import Style

if TYPE_CHECKING:
    from plainweb.extract.tables.cells import Row

type Attributes = dict[str, str | None]
type Block = Leaf | Container


@dataclass(slots=True, eq=False)
class Box:
    """A block-level element. It holds `page.leaves[start:end]`, and `parent` is an index into `page.boxes`."""

    node: LexborNode
    tag: str
    attributes: Attributes
    parent: int
    start: int
    end: int = 0


@dataclass(slots=True, eq=False)
class Leaf:
    """What selection keeps or drops as a whole. `text` is what a reader sees, without markup."""

    text: str
    box: int = field(default=0, init=False)
    link_chars: int = field(default=0, init=False)
    # Why a rule keeps it, and why selection left it out.
    kept: str | None = field(default=None, init=False)
    dropped: str | None = field(default=None, init=False)


@dataclass(slots=True, eq=False)
class Paragraph(Leaf):
    """Runs of text, each with its style. One that holds only images is a figure, and its `text` is empty."""

    runs: list[str]
    styles: list[Style]
    # The class names of its inline elements.
    names: str = ""


@dataclass(slots=True, eq=False)
class Heading(Paragraph):
    level: int = 1


@dataclass(slots=True, eq=False)
class Code(Leaf):
    language: str = ""
    filename: str = ""


@dataclass(slots=True, eq=False)
class Math(Leaf):
    """A displayed formula; `text` is its LaTeX."""


@dataclass(slots=True, eq=False)
class Divider(Leaf):
    pass


@dataclass(slots=True, eq=False)
class Table(Leaf):
    """A rectangular grid. A cell is a list of blocks, and `header` has one cell a column or is empty."""

    header: list[list[Block]]
    rows: list[list[list[Block]]]
    # The source of a header that came without rows. Widgets that scroll put those in a second table.
    waiting: list[Row] = field(default_factory=list, init=False)


@dataclass(slots=True, eq=False)
class Container:
    blocks: list[Block]


@dataclass(slots=True, eq=False)
class Item(Container):
    checked: bool | None = None
    # Its own number, in a list that does not simply count up.
    number: int | None = None


@dataclass(slots=True, eq=False)
class List(Container):
    """Its blocks are items. `start` is the first number, or None for bullets."""

    start: int | None = None


@dataclass(slots=True, eq=False)
class Quote(Container):
    # NOTE, TIP, IMPORTANT, WARNING or CAUTION.
    callout: str = ""


@dataclass(slots=True, eq=False)
class Footnote(Container):
    label: str


def leaves_of(blocks: Iterable[Block]) -> Iterator[Leaf]:
    for block in blocks:
        if isinstance(block, Leaf):
            yield block
        else:
            yield from leaves_of(block.blocks)


def text_of(blocks: Iterable[Block]) -> str:
    return " ".join([leaf.text for leaf in leaves_of(blocks) if leaf.text])


def paragraph(text: str, style: Style = ()) -> Paragraph:
    return Paragraph(text, [text], [style])
