"""A grid becomes a table block: one header row, and merged cells spelled out."""

from __future__ import annotations

from plainweb.extract.blocks import Block, Leaf, Paragraph, Table, leaves_of, paragraph
from plainweb.extract.flattening import flatten, join
from plainweb.extract.inlines import STRONG, Image, Link
from plainweb.extract.tables.cells import Cell
from plainweb.extract.tables.grid import Line
from plainweb.extract.tables.headers import is_bold

# Repeats of merged cells may add this many characters to each row, and this many to the table.
_REPEATS_PER_ROW = 300
_FREE_REPEATS = 4000
_SAME = "(same as above)"
_SAME_HEADER = "(same as left)"


def build_table(lines: list[Line], header_rows: int) -> Table:
    head, body = lines[:header_rows], lines[header_rows:]
    cells = dict.fromkeys(cell for line in lines for cell in line.slots)
    repeats = _Repeats(_FREE_REPEATS + _REPEATS_PER_ROW * len(lines))
    header = [_label(head, column, repeats) for column in range(len(head[0].slots))] if head else []
    # Long tables say their header again, in the middle or at the foot.
    again = [line.texts for line in head]
    rows = [_row(line, repeats) for line in body if not (line.slots[-1].heads and line.texts in again)]
    table = Table(" ".join([cell.text for cell in cells if cell.text]), header, rows)
    leaves: list[Leaf] = [leaf for cell in cells for leaf in cell.leaves]
    table.link_chars = sum(leaf.link_chars for leaf in leaves)
    table.kept = next((leaf.kept for leaf in leaves if leaf.kept), None)
    return table


class _Repeats:
    """Hands out a cell's blocks again for as long as the output stays in proportion to the page."""

    def __init__(self, room: int) -> None:
        self._room = room
        self._sizes: dict[Cell, int | None] = {}

    def blocks(self, cell: Cell, otherwise: str) -> list[Block]:
        if not cell.blocks or cell not in self._sizes:
            self._sizes[cell] = None
            return cell.blocks
        size = self._sizes[cell] = self._sizes[cell] or _size(cell)
        if size > len(otherwise):
            # Tables within tables would multiply their repeats.
            if size > self._room or cell.holds_table:
                return [paragraph(otherwise)]
            self._room -= size
        return cell.blocks


def _size(cell: Cell) -> int:
    size = len(cell.text)
    for leaf in leaves_of(cell.blocks):
        if isinstance(leaf, Paragraph):
            size += sum(len(run.src) + len(run.alt) for run in leaf.runs if type(run) is Image)
            size += sum(len(mark.href) for style in leaf.styles for mark in style if isinstance(mark, Link))
    return size


def _row(line: Line, repeats: _Repeats) -> list[list[Block]]:
    slots = line.slots
    return [[] if i and cell is slots[i - 1] else repeats.blocks(cell, _SAME) for i, cell in enumerate(slots)]


def _label(head: list[Line], column: int, repeats: _Repeats) -> list[Block]:
    if column and all(line.slots[column] is line.slots[column - 1] or not line.slots[column].blocks for line in head):
        return []
    stack = [cell for cell in dict.fromkeys(line.slots[column] for line in head) if cell.blocks]
    for cell in stack:
        if not cell.heads and is_bold(cell):
            _remove_bold(cell)
    parts = [repeats.blocks(cell, _SAME_HEADER) for cell in stack]
    if len(parts) == 1:
        return parts[0]
    return [join([flatten(blocks) for blocks in parts], " / ")] if parts else []


def _remove_bold(cell: Cell) -> None:
    """It only stood for the header row, which now says the same."""
    for leaf in cell.leaves:
        if isinstance(leaf, Paragraph):
            leaf.styles = [tuple(mark for mark in style if mark != STRONG) for style in leaf.styles]
