"""Tables made of other elements. They are found after they were read."""

from __future__ import annotations

from typing import TYPE_CHECKING

from selectolax.lexbor import LexborNode

from plainweb.extract.blocks import Block, Box, Divider, Leaf, Paragraph, Table, leaves_of
from plainweb.extract.tables.build import build_table
from plainweb.extract.tables.cells import Row, read_cell
from plainweb.extract.tables.grid import place
from plainweb.extract.tables.headers import apparent_header
from plainweb.extract.tables.icons import label_of
from plainweb.extract.tables.markup import JOINED
from plainweb.extract.tables.resemblance import why_table
from plainweb.extract.tables.shapes import Shape, children_of, element_rows, row_of, wrapped_rows
from plainweb.extract.tables.values import are_labels

if TYPE_CHECKING:
    from plainweb.extract.walk import Walker

_LEAVES_PER_CELL = 1.4
_LINK_SHARE = 0.6
_NOT_DATA = "form, select, textarea, input:not([type=hidden], [type=checkbox]), dt, label, blockquote"


def find_pseudo_table(walker: Walker, index: int, blocks: list[Block], first_block: int) -> bool:
    """If the box just closed at `index` holds a table, put that in place of its rows in `blocks[first_block:]`."""
    box, leaves = walker.boxes[index], walker.leaves
    if len(children := children_of(walker, box.node)) < 2:
        return False
    flat = box.end - box.start <= len(children) * _LEAVES_PER_CELL
    shape = (flat and wrapped_rows(walker, box.node, children)) or element_rows(walker, box.node, children)
    if not shape:
        return False
    whole = shape.first is children[0] and shape.last is children[-1]
    if not (extent := (index + 1, len(walker.boxes), box.start, box.end) if whole else _extent(walker, index, shape)):
        return False
    old = leaves[extent[2] : extent[3]]
    if not _are_plain(old, sum(len(row.cells) for row in shape.rows)):
        return False
    header = _header_before(walker, extent[2], shape)
    rows = [header[0], *shape.rows] if header else shape.rows
    if not why_table(shape, place(_sketch(walker, rows)), walker.page.styles):
        return False
    if any(cell.node is not None and cell.node.css_first(_NOT_DATA) for row in rows for cell in row.cells):
        return False
    table = _read(walker, rows)
    # The numbers of a list are content, unless its first item is a header.
    if not table or (box.tag == "ol" and not table.header):
        return False
    table.kept = table.kept or next((leaf.kept for leaf in old if leaf.kept), None)
    for leaf in header[1] if header else ():
        leaf.dropped = JOINED
    _replace_blocks(blocks, first_block, old, table)
    _replace_leaves(walker, index, extent, table)
    return True


def _are_plain(leaves: list[Leaf], cells: int) -> bool:
    """Cards have headings, pictures and several lines each; menus are links."""
    leaves = [leaf for leaf in leaves if type(leaf) is not Divider]
    if not 0 < len(leaves) <= cells * _LEAVES_PER_CELL or any(type(leaf) is not Paragraph for leaf in leaves):
        return False
    return sum(leaf.link_chars for leaf in leaves) <= _LINK_SHARE * sum(len(leaf.text) for leaf in leaves)


def _extent(walker: Walker, index: int, shape: Shape) -> tuple[int, int, int, int] | None:
    """The ranges of boxes and of leaves that the rows take up, among the other children of the box at `index`."""
    boxes = walker.boxes
    own = {boxes[i].node.mem_id: i for i in range(index + 1, len(boxes)) if boxes[i].parent == index}
    first, last = own.get(shape.first.mem_id), own.get(shape.last.mem_id)
    if first is None or last is None:
        return None
    return first, min((i for i in own.values() if i > last), default=len(boxes)), boxes[first].start, boxes[last].end


def _header_before(walker: Walker, start: int, shape: Shape) -> tuple[Row, list[Leaf]] | None:
    """A header row that stands outside the element with the other rows, and the leaves that it was read as."""
    if not start or walker.leaves[start - 1].dropped:
        return None
    boxes, width = walker.boxes, len(shape.rows[0].cells)
    box = boxes[walker.leaves[start - 1].box]
    while box.end == start and start - box.start <= width:
        row = row_of(walker, box.node)
        if len(row.cells) == width:
            leaves = walker.leaves[box.start : start]
            named = are_labels([cell.text for cell in _sketch(walker, [row])[0].cells])
            headed = are_labels([cell.text for cell in _sketch(walker, shape.rows[:1])[0].cells])
            return (row, leaves) if named and not headed and _are_plain(leaves, width) else None
        box = boxes[box.parent]
    return None


def _sketch(walker: Walker, rows: list[Row]) -> list[Row]:
    """Give the cells their rough text, which is enough to judge them by."""
    for row in rows:
        for cell in row.cells:
            if cell.node is not None and not cell.blocks:
                cell.say(" ".join(_shown(walker, cell.node).split()) or label_of(walker, cell.node, []))
    return rows


def _shown(walker: Walker, node: LexborNode) -> str:
    if node.mem_id in walker.page.marks.hidden or node.tag in ("style", "script", "svg"):
        return ""
    return node.text_content or "".join([_shown(walker, child) for child in node.iter(include_text=True)])


def _read(walker: Walker, rows: list[Row]) -> Table | None:
    """Read the cells a second time, each by itself. They hold few leaves, so nesting cannot multiply the work."""
    start, counted = walker.checkpoint(), walker.invisible_characters
    for row in rows:
        for cell in row.cells:
            if cell.node is not None:
                _forget(walker, cell.node)
                read_cell(walker, cell.say(""), cell.node)
    walker.rewind(start)
    walker.invisible_characters = counted
    if not (lines := place(rows)):
        return None
    return build_table(lines, apparent_header(lines, walker.page.styles))


def _forget(walker: Walker, node: LexborNode) -> None:
    """Recognisers skip what they have read once, such as the source of a formula."""
    marks = walker.page.marks
    for inner in node.traverse():
        if (key := inner.mem_id) in walker.skipped and key not in marks.hidden and key not in marks.removed:
            walker.skipped.remove(key)


def _replace_blocks(blocks: list[Block], start: int, old: list[Leaf], table: Table) -> None:
    gone = set(old)
    found = [i for i in range(start, len(blocks)) if next(leaves_of([blocks[i]]), None) in gone]
    blocks[found[0] : found[-1] + 1] = [table]


def _replace_leaves(walker: Walker, index: int, extent: tuple[int, int, int, int], table: Table) -> None:
    first_box, end_box, start, end = extent
    boxes, leaves = walker.boxes, walker.leaves
    fewer_boxes, fewer_leaves = end_box - first_box - 1, end - start - 1
    for box in boxes[end_box:]:
        box.parent -= fewer_boxes if box.parent >= end_box else 0
        box.start -= fewer_leaves
        box.end -= fewer_leaves
    for leaf in leaves[end:]:
        leaf.box -= fewer_boxes if leaf.box >= end_box else 0
    boxes[index].end -= fewer_leaves
    boxes[first_box:end_box] = [Box(boxes[index].node, "table", {}, index, start, start + 1)]
    leaves[start:end] = [table]
    table.box = first_box
