"""Cells and rows, whatever markup they come from."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from selectolax.lexbor import LexborNode

from plainweb.extract.blocks import Block, Leaf, Paragraph, paragraph
from plainweb.extract.inlines import Image, Link
from plainweb.extract.page import SCREEN_READER
from plainweb.extract.tables.icons import LIGATURES, label_of, meaning_of

if TYPE_CHECKING:
    from plainweb.extract.walk import Walker

# The HTML standard's own limits.
MAX_COLUMNS, MAX_ROWS = 1000, 65534
_TAKES_NO_ROOM = (None, "display: none", "hidden attribute")


@dataclass(slots=True, eq=False)
class Cell:
    node: LexborNode | None = None
    columns: int = 1
    rows: int = 1
    # Whether the markup calls it a header.
    heads: bool = False
    text: str = ""
    blocks: list[Block] = field(default_factory=list)
    leaves: list[Leaf] = field(default_factory=list)
    # Hidden or removed in a way that lets the next cell move up.
    absent: bool = False
    holds_table: bool = False
    # The first column that the markup allows it.
    earliest: int = 0

    def say(self, text: str) -> Cell:
        self.text, self.blocks = text, [paragraph(text)] if text else []
        return self


@dataclass(slots=True, eq=False)
class Row:
    cells: list[Cell]
    node: LexborNode | None = None
    # No cell reaches from one group of rows into the next.
    group: int = 0
    heads: bool = False


def read_cell(walker: Walker, cell: Cell, node: LexborNode) -> list[Block]:
    """Fill `cell`, and return what the element holds as ordinary content. Its leaves and boxes stay on the walker."""
    if node.mem_id in walker.skipped:
        reason = walker.page.marks.hidden.get(node.mem_id)
        cell.absent = reason in _TAKES_NO_ROOM
        if reason == SCREEN_READER:
            cell.say(label_of(walker, node, [node.text(deep=False)]))
        return []
    start, labels = walker.checkpoint(), len(walker.labels)
    outer, walker.blocks = walker.blocks, []
    if node.tag == "li":
        walker.blocks = walker.collect(node, "td", node.attributes)
    else:
        walker.element(node, node.tag or "")
    if walker.runs:
        walker.flush()
    blocks, walker.blocks = walker.blocks, outer
    cell.blocks, cell.leaves = blocks, walker.leaves[start.leaves :]
    if len(walker.boxes) > start.boxes + 1:
        cell.holds_table = any(box.tag == "table" for box in walker.boxes[start.boxes :])
    if len(cell.leaves) == 1:
        cell.text = cell.leaves[0].text
        if (not cell.text or cell.text in LIGATURES) and (meaning := _pictured(node, cell.leaves[0])):
            cell.say(meaning)
    elif cell.leaves:
        cell.text = " ".join([leaf.text for leaf in cell.leaves if leaf.text])
    elif node.first_child is not None or node.attrs:
        cell.say(label_of(walker, node, [*walker.labels[labels:], node.attrs.get("aria-label") or ""]))
    return blocks


def _pictured(node: LexborNode, leaf: Leaf) -> str:
    """The meaning of a check or a cross that came as an image or as a ligature."""
    if leaf.text:
        return LIGATURES[leaf.text] if node.css_first("[class*=material-], mat-icon") is not None else ""
    if not isinstance(leaf, Paragraph) or any(isinstance(mark, Link) for style in leaf.styles for mark in style):
        return ""
    images = [run for run in leaf.runs if type(run) is Image]
    if len(images) != 1 or len(name := images[0].src.rpartition("/")[2]) > 24 or len(images[0].alt) > 16:
        return ""
    meaning = meaning_of(f"{name} {images[0].alt}")
    return meaning and (images[0].alt or meaning)
