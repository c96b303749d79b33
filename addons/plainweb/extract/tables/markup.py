"""Tables that say what they are: by their tags, by ARIA roles, or by a rule's `rename`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from selectolax.lexbor import LexborNode

from plainweb.extract.blocks import Attributes, Block, Table, leaves_of
from plainweb.extract.parse import too_deep
from plainweb.extract.tables.build import build_table
from plainweb.extract.tables.cells import MAX_COLUMNS, MAX_ROWS, Cell, Row, read_cell
from plainweb.extract.tables.grid import Line, place
from plainweb.extract.tables.headers import apparent_header, marked_header
from plainweb.extract.tables.layout import is_layout
from plainweb.patterns import compile_lazily

if TYPE_CHECKING:
    from plainweb.extract.walk import Walker

JOINED = "joined to the table that follows"
_PARTS = frozenset(("thead", "tbody", "tfoot", "tr", "td", "th"))
_ROLES = {"rowgroup": "tbody", "row": "tr", "cell": "td", "gridcell": "td", "columnheader": "th", "rowheader": "th"}
_WRAPPERS = frozenset(("div", "span", "section", "header", "footer", "ul", "ol", "li", "form"))
_NUMBER = compile_lazily(r"\s*\+?0*(\d{1,9})")
# A banner above a header joins its labels only while that costs less than a line of its own.
_BANNER_CHARS = 40


def read_aria_table(walker: Walker, node: LexborNode, attributes: Attributes) -> bool:
    if node.tag == "table" or node.css_first("[role=row]") is None or node.css_first("table") is not None:
        return False
    read_table(walker, node, "table", attributes)
    return True


def read_table(walker: Walker, node: LexborNode, tag: str, attributes: Attributes) -> None:
    """Read it as ordinary content, and take that back if it turns out to hold data."""
    walker.open(node, tag, attributes)
    start = walker.checkpoint()
    parts = _Parts(walker)
    parts.read(node, "tbody", None)
    rows = parts.rows()
    before = walker.leaves[start.leaves - 1] if start.leaves else None
    lines = place(rows)
    if isinstance(before, Table) and before.waiting and (whole := _under(before.waiting, rows, lines)):
        lines, before.dropped = whole, JOINED
    titles, header_rows = _find_header(walker, lines)
    grid = lines[titles:]
    presents = attributes.get("role") in ("presentation", "none") and not marked_header(grid)
    if grid and not presents and not is_layout(grid, header_rows):
        walker.rewind(start)
        table = build_table(grid, header_rows)
        table.waiting = [] if table.rows else rows
        _restore(walker, parts.above + [block for line in lines[:titles] for block in line.slots[0].blocks])
        walker.emit(table)
        _restore(walker, parts.below)
    walker.close()


def _under(header: list[Row], rows: list[Row], lines: list[Line]) -> list[Line]:
    """The whole table, if `rows` are those that `header` is waiting for."""
    head = place(header)
    if marked_header(lines):
        return lines if head[0].texts == lines[0].texts else []
    widths = [max((sum(cell.columns for cell in row.cells) for row in part), default=0) for part in (header, rows)]
    # The header can have one more cell, above the scroll bar.
    if not lines or not len(head[0].slots) <= widths[1] <= widths[0] <= widths[1] + 1:
        return []
    return place([Row(row.cells, row.node, -1, heads=True) for row in header] + rows)


def _find_header(walker: Walker, lines: list[Line]) -> tuple[int, int]:
    """How many rows are titles above the table, and how many after them are its header."""
    titles = next((number for number, line in enumerate(lines[:3]) if not line.is_banner), 0)
    marked = marked_header(lines)
    apart = titles and not (marked > titles and len(lines[0].texts[0]) * len(lines[0].slots) <= _BANNER_CHARS)
    if apart and (below := marked_header(lines[titles:]) or apparent_header(lines[titles:], walker.page.styles)):
        return titles, below
    return 0, marked or apparent_header(lines, walker.page.styles)


def _restore(walker: Walker, blocks: list[Block]) -> None:
    for leaf in leaves_of(blocks):
        leaf.box = walker.box
        walker.leaves.append(leaf)
    walker.blocks += blocks


class _Parts:
    """Reads a table's elements as ordinary content, and notes which blocks belong to which cell."""

    def __init__(self, walker: Walker) -> None:
        self._walker = walker
        self._sections: dict[str, list[Row]] = {"thead": [], "tbody": [], "tfoot": []}
        self._numbered: dict[int, Row] = {}
        self._group = 0
        # What stands in no cell, such as a caption.
        self.above: list[Block] = []
        self.below: list[Block] = []

    def rows(self) -> list[Row]:
        rows = [row for section in self._sections.values() for row in section]
        if len(self._numbered) == len(rows):
            # Grids that recycle their rows leave them in any order.
            rows = [row for _, row in sorted(self._numbered.items())]
        for row in self._numbered.values():
            if all(cell.earliest for cell in row.cells[1:]):
                row.cells.sort(key=lambda cell: cell.earliest)
        return rows

    def read(self, node: LexborNode, section: str, row: Row | None) -> None:
        walker = self._walker
        walker.depth += 1
        if walker.depth > walker.page.max_depth:
            raise too_deep(walker.page.max_depth)
        renamed = walker.page.marks.renamed
        for child in node.iter(include_text=True, skip_empty=True):
            tag = renamed.get(child.mem_id) or child.tag or ""
            attributes = child.attributes if child.is_element_node else {}
            part = tag if tag in _PARTS else _ROLES.get(attributes.get("role") or "", "")
            if part in ("td", "th"):
                row = row or self._row(node, {}, section)
                self._cell(child, attributes, part, row)
            elif child.mem_id in walker.skipped:
                if part == "tr":
                    self._count_out(child, section)
            elif part or tag in _WRAPPERS or "-" in tag[1:]:
                self._enter(child, attributes, part, section, row)
            else:
                self._stray(child, tag)
        walker.depth -= 1

    def _enter(self, node: LexborNode, attributes: Attributes, part: str, section: str, row: Row | None) -> None:
        walker, first = self._walker, len(self._walker.leaves)
        walker.open(node, part or "div", attributes)
        if part == "tr":
            self.read(node, section, self._row(node, attributes, section))
        elif part:
            # Only the first head goes to the top.
            self._group += 1
            self.read(node, "tbody" if part == "thead" and self._sections[part] else part, None)
            self._group += 1
        else:
            self.read(node, section, row)
        walker.close()
        if kept := walker.page.marks.kept.get(node.mem_id):
            for leaf in walker.leaves[first:]:
                leaf.kept = leaf.kept or kept

    def _row(self, node: LexborNode, attributes: Attributes, section: str) -> Row:
        number = _number(attributes.get("aria-rowindex"), 0) if node.tag != "tr" else 0
        # Pinned columns put one row in several elements.
        if (row := self._numbered.get(number)) is None:
            row = Row([], node, self._group, section == "thead")
            self._sections[section].append(row)
            if number:
                self._numbered[number] = row
        return row

    def _count_out(self, node: LexborNode, section: str) -> None:
        """A row that a rule removes still counts towards the spans that cross it. A hidden one does not."""
        if node.mem_id not in self._walker.page.marks.hidden:
            self._row(node, {}, section)

    def _cell(self, node: LexborNode, attributes: Attributes, part: str, row: Row) -> None:
        cell = Cell(node, heads=part == "th" or attributes.get("role") == "columnheader")
        if attributes:
            cell.columns = (
                min(_number(attributes.get("colspan") or attributes.get("aria-colspan"), 1), MAX_COLUMNS) or 1
            )
            cell.rows = _number(attributes.get("rowspan") or attributes.get("aria-rowspan"), 1) or MAX_ROWS
            cell.earliest = max(_number(attributes.get("aria-colindex"), 1) - 1, 0) if node.tag != part else 0
        row.cells.append(cell)
        blocks = read_cell(self._walker, cell, node)
        self._walker.blocks += blocks

    def _stray(self, node: LexborNode, tag: str) -> None:
        walker, first = self._walker, len(self._walker.blocks)
        if node.is_text_node:
            walker.add(node.text_content or "")
        elif node.is_element_node and tag not in ("colgroup", "style", "template"):
            walker.element(node, node.tag or "")
        walker.checkpoint()
        leads = tag == "caption" or not self._sections["tbody"]
        (self.above if leads else self.below).extend(walker.blocks[first:])


def _number(text: str | None, default: int) -> int:
    match = _NUMBER.match(text) if text else None
    return int(match[1]) if match else default
