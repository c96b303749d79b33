"""The rows and cells that plain elements form: a row an element, a grid, wrapped lines, or fixed positions."""

from __future__ import annotations

from itertools import groupby, pairwise
from typing import TYPE_CHECKING, NamedTuple

from selectolax.lexbor import LexborNode

from plainweb.extract.tables.arrangement import (
    Evidence,
    grid_columns,
    position,
    row_evidence,
    spans,
    stands_beside_others,
    width_share,
)
from plainweb.extract.tables.cells import Cell, Row

if TYPE_CHECKING:
    from plainweb.extract.walk import Walker

_ROW_TAGS = frozenset(("div", "li", "ul", "ol", "p", "span", "section", "header", "footer"))
# `<?php … ?>` is a node with no tag.
_UNSEEN = frozenset((None, "-comment", "script", "style", "template", "link", "meta", "hr", "br", "input"))
_MAX_WIDTH = 40
_MAX_WRAPPERS = 2
MIN_ITEMS = 6
# Cells whose tops differ by less than this part of the distance between rows are on one line.
_JITTER = 0.3


class Shape(NamedTuple):
    rows: list[Row]
    evidence: Evidence
    # The children of the container that the rows take up.
    first: LexborNode
    last: LexborNode


def children_of(walker: Walker, node: LexborNode) -> list[LexborNode]:
    """The visible child elements, or none if there is text between them."""
    found = []
    for child in node.iter(include_text=True, skip_empty=True):
        if (tag := child.tag) not in _UNSEEN and child.mem_id not in walker.skipped:
            if tag == "-text":
                return []
            found.append(child)
    return found


def row_of(walker: Walker, node: LexborNode) -> Row:
    holder, parts = _divide(walker, node)
    return Row([Cell(part) for part in parts], holder)


def element_rows(walker: Walker, node: LexborNode, children: list[LexborNode]) -> Shape | None:
    """The run of children, about the middle one, that are divided alike."""
    if (number := _model_row(walker, children)) is None:
        return None
    styles, model = walker.page.styles, row_of(walker, children[number])
    assert model.node is not None and model.cells[0].node is not None
    width, evidence = len(model.cells), row_evidence(styles, model.node, model.cells[0].node)
    if width > _MAX_WIDTH or (not evidence and width < 3) or stands_beside_others(styles, node, children[number]):
        return None
    rows = [row_of(walker, child) for child in children]
    full = [number for number, row in enumerate(rows) if len(row.cells) == width]
    first, last = full[0], full[-1]
    if len(full) < max(0.6 * (last - first + 1), 2 if evidence else 3):
        return None
    if any(child.tag != children[last].tag for child in children[first + 1 : last]):
        return None
    # The last row of a table often has a merged cell.
    if last == len(rows) - 2 and 1 < len(rows[-1].cells) < width and _merge(walker, rows[-1], model):
        last += 1
    if not all(len(row.cells) == width or _merge(walker, row, model) for row in rows[first : last + 1]):
        return None
    for row in rows[first : last + 1]:
        row.cells = _with_gaps(walker, row, width)
    return Shape(rows[first : last + 1], evidence, children[first], children[last])


def wrapped_rows(walker: Walker, node: LexborNode, children: list[LexborNode]) -> Shape | None:
    """Children that are all cells, which CSS puts in rows."""
    if len(children) < MIN_ITEMS:
        return None
    styles = walker.page.styles
    if (columns := grid_columns(styles, node)) > 1:
        rows = _grid_rows(walker, node, children, columns)
    elif "row" in (node.attrs.get("class") or "").split() and any(map(_is_line_break, children)):
        rows = [Row([Cell(child) for child in run]) for ends, run in groupby(children, _is_line_break) if not ends]
    elif 0 < width_share(styles, children[-1]) < 1:
        rows = _flowed_rows(walker, children)
    elif position(styles, children[-1]):
        rows = _positioned_rows(walker, children)
    else:
        return None
    return Shape(rows, Evidence.SIDE_BY_SIDE, children[0], children[-1]) if rows else None


def _divide(walker: Walker, node: LexborNode) -> tuple[LexborNode, list[LexborNode]]:
    """The element that holds a row's cells, within any wrappers, and those cells. What is not divided is one cell."""
    holder = node
    for _ in range(_MAX_WRAPPERS + 1):
        tag = holder.tag or ""
        children = children_of(walker, holder) if tag in _ROW_TAGS or "-" in tag else []
        if len(children) > 1:
            return holder, children
        if not children:
            break
        holder = children[0]
    return node, [node]


def _model_row(walker: Walker, children: list[LexborNode]) -> int | None:
    """A child near the middle that is divided like one of its neighbours."""
    middle = len(children) // 2
    widths: list[int] = []
    for number in (middle, middle - 1, middle + 1)[: len(children)]:
        width = len(_divide(walker, children[number])[1])
        if width in widths:
            return number if width > 1 else None
        widths.append(width)
    return None


def _is_line_break(node: LexborNode) -> bool:
    """Bootstrap's way to start a new line within one row."""
    return node.first_child is None and "w-100" in (node.attrs.get("class") or "").split()


def _merge(walker: Walker, row: Row, model: Row) -> bool:
    """Give a short row's cells the columns of `model` that they span. False where nothing says which those are."""
    if len(row.cells) == 1:
        row.cells[0].columns = len(model.cells)
        return True
    if len(_with_gaps(walker, row, len(model.cells))) == len(model.cells):
        return True
    edges = [0]
    for cell in model.cells:
        edges.append(edges[-1] + _units(walker, cell, len(model.cells)))
    edge = 0
    for cell in row.cells:
        start, edge = edge, edge + _units(walker, cell, edges[-1])
        if edge not in edges:
            return False
        cell.columns = edges.index(edge) - edges.index(start)
    return edge == edges[-1]


def _with_gaps(walker: Walker, row: Row, width: int) -> list[Cell]:
    """A short row's cells, with the hidden ones if those make up the difference."""
    if row.node is None or sum(cell.columns for cell in row.cells) >= width:
        return row.cells
    cells = [Cell(child) for child in row.node.iter() if child.tag not in _UNSEEN]
    return cells if len(cells) == width else row.cells


def _units(walker: Walker, cell: Cell, columns: int) -> int:
    return spans(walker.page.styles, cell.node, columns)[0] if cell.node is not None else 1


def _grid_rows(walker: Walker, node: LexborNode, children: list[LexborNode], columns: int) -> list[Row]:
    if columns > _MAX_WIDTH:
        return []
    if (
        len(children) % columns
        and len(every := [child for child in node.iter() if child.tag not in _UNSEEN]) % columns == 0
    ):
        children = every
    rows = [Row([])]
    # For each column, the first row in which it is free.
    free, column = [0] * columns, 0
    for child in children:
        across, down = spans(walker.page.styles, child, columns)
        across = min(across, columns)
        while column + across > columns or max(free[column : column + across]) >= len(rows):
            column += 1
            if column + across > columns:
                rows.append(Row([]))
                column = 0
        rows[-1].cells.append(Cell(child, across, down := min(down, _MAX_WIDTH), earliest=column))
        free[column : column + across] = [len(rows) - 1 + down] * across
        column += across
    return rows if min(free) >= len(rows) else []


def _flowed_rows(walker: Walker, children: list[LexborNode]) -> list[Row]:
    rows, used = [Row([])], 0.0
    for child in children:
        if not (share := width_share(walker.page.styles, child)):
            return []
        if used + share > 1.02:
            rows.append(Row([]))
            used = 0
        rows[-1].cells.append(Cell(child))
        used += share
    width = max(len(row.cells) for row in rows)
    for row in rows:
        if len(row.cells) == 1:
            row.cells[0].columns = width
    return rows if all(len(row.cells) in (1, width) for row in rows) else []


def _positioned_rows(walker: Walker, children: list[LexborNode]) -> list[Row]:
    places = [place for child in children if (place := position(walker.page.styles, child))]
    if len(places) < len(children):
        return []
    tops, lefts = (_ranks(offsets) for offsets in zip(*places, strict=True))
    slots = {(tops[top], lefts[left]): child for (top, left), child in zip(places, children, strict=True)}
    height, width = max(tops.values()) + 1, max(lefts.values()) + 1
    if len(slots) < max(len(children), 0.7 * height * width):
        return []
    return [Row([Cell(slots.get((top, left))) for left in range(width)]) for top in range(height)]


def _ranks(offsets: tuple[float, ...]) -> dict[float, int]:
    """Number the distinct offsets, with near ones as one."""
    ordered = sorted(set(offsets))
    step = max((after - before for before, after in pairwise(ordered)), default=0)
    ranks = {ordered[0]: 0}
    for before, after in pairwise(ordered):
        ranks[after] = ranks[before] + (after - before > min(_JITTER * step, 12))
    return ranks
