"""Tables."""

from __future__ import annotations

from typing import TYPE_CHECKING

from selectolax.lexbor import LexborNode

from plainweb.extract.blocks import Attributes, Block, Table, text_of
from plainweb.extract.recognition import Recogniser

if TYPE_CHECKING:
    from plainweb.extract.walk import Walker


def read_table(walker: Walker, node: LexborNode, attributes: Attributes) -> bool:
    """A table of plain cells. One with spans, nested tables or blocks is read as ordinary content."""
    if node.css_first(":is(td, th) :is(table, pre, ul, ol, h1, h2, h3), [rowspan], [colspan]") is not None:
        return False
    groups = [group for group in node.iter() if group.mem_id not in walker.skipped]
    rows = [row for group in groups for row in group.iter() if row.tag == "tr" and row.mem_id not in walker.skipped]
    cells = [[cell for cell in row.iter() if cell.tag in ("td", "th")] for row in rows]
    if len(rows) < 2 or (width := max(map(len, cells))) < 2:
        return False
    walker.open(node, "table", attributes)
    for caption in groups:
        if caption.tag == "caption":
            walker.element(caption, "caption")
    start = walker.checkpoint()
    grid = [[_cell(walker, cell) for cell in row] + [[]] * (width - len(row)) for row in cells]
    leaves = walker.rewind(start)
    header = grid.pop(0) if all(cell.tag == "th" for cell in cells[0]) else []
    table = Table(text_of(leaves), header, grid)
    table.link_chars = sum(leaf.link_chars for leaf in leaves)
    walker.emit(table)
    walker.close()
    return True


def _cell(walker: Walker, node: LexborNode) -> list[Block]:
    return [] if node.mem_id in walker.skipped else walker.collect(node, "td", node.attributes)


RECOGNISERS = (Recogniser(read_table, tags=("table",)),)
