"""The HTML table model: each cell in the slots that it covers."""

from __future__ import annotations

from bisect import bisect_left
from itertools import pairwise
from typing import NamedTuple

from plainweb.extract.tables.cells import Cell, Row

# Spans and short rows may make this many slots for each cell that the page gave, beyond the first few thousand.
_SLOTS_PER_CELL = 16
_FREE_SLOTS = 4000
EMPTY = Cell()


class Line(NamedTuple):
    """A row of the grid. A merged cell stands in every slot that it covers."""

    row: Row
    slots: list[Cell]

    @property
    def filled(self) -> list[Cell]:
        return [cell for cell in dict.fromkeys(self.slots) if cell.blocks]

    @property
    def texts(self) -> list[str]:
        """A cell that is merged across columns speaks in the first."""
        return ["" if cell is before else cell.text for before, cell in pairwise([EMPTY, *self.slots])]

    @property
    def is_banner(self) -> bool:
        """Whether one cell takes the whole width."""
        return len(self.slots) > 1 and self.slots[0] is self.slots[-1] is not EMPTY


class _Span(NamedTuple):
    start: int
    end: int
    last_row: int
    cell: Cell


def place(rows: list[Row]) -> list[Line]:
    """A rectangle without empty rows and columns. It is empty where it would be out of all proportion to the cells."""
    room = _FREE_SLOTS + _SLOTS_PER_CELL * sum(len(row.cells) for row in rows)
    width = max((sum(cell.columns for cell in row.cells if not cell.absent) for row in rows), default=0)
    placed: list[tuple[Row, list[_Span]]] = []
    spans: list[_Span] = []
    used = 0
    for number, row in enumerate(rows):
        same_group = number and rows[number - 1].group == row.group
        spans = _place_row(row, number, [span for span in spans if span.last_row >= number and same_group], width)
        if (used := used + len(spans)) > room:
            return []
        if row.cells and (filled := [span for span in spans if span.cell.blocks]):
            placed.append((row, filled))
    columns = _needed_columns([span for _, filled in placed for span in filled])
    if len(columns) * len(placed) > room:
        return []
    lines = []
    for row, filled in placed:
        slots = [EMPTY] * len(columns)
        for start, end, _, cell in filled:
            first, last = bisect_left(columns, start), bisect_left(columns, end)
            slots[first:last] = [cell] * (last - first)
        lines.append(Line(row, slots))
    return lines


def _place_row(row: Row, number: int, above: list[_Span], width: int) -> list[_Span]:
    cells = [cell for cell in row.cells if not cell.absent]
    if len(cells) < len(row.cells):
        # A hidden cell keeps its place where the row has room for it, so that its neighbours keep their columns.
        taken = sum(cell.columns for cell in row.cells) + sum(span.end - span.start for span in above)
        cells = row.cells if taken <= width else cells
    spans: list[_Span] = []
    column = 0
    above.reverse()
    for cell in cells:
        column = max(column, cell.earliest)
        while above and above[-1].start <= column:
            spans.append(above.pop())
            column = max(column, spans[-1].end)
        end = min(column + cell.columns, above[-1].start) if above else column + cell.columns
        spans.append(_Span(column, end, number + cell.rows - 1, cell))
        column = end
    return spans + above[::-1]


def _needed_columns(spans: list[_Span]) -> list[int]:
    """The fewest columns that give every cell one."""
    ends: dict[int, int] = {}
    for start, end, _, _ in spans:
        ends[start] = min(end, ends.get(start, end))
    columns: list[int] = []
    for start in sorted(ends, reverse=True):
        if not columns or ends[start] <= columns[-1]:
            columns.append(start)
    return columns[::-1]
