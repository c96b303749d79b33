"""GFM tables, and labelled records for the tables that GFM cannot hold."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise
from typing import TYPE_CHECKING

from plainweb.extract.blocks import Block, Divider, Item, List, Math, Paragraph, Quote, Table, paragraph, text_of
from plainweb.extract.flattening import flatten, join
from plainweb.markdown.inline import Inline

if TYPE_CHECKING:
    from plainweb.markdown.writer import Writer

type Cells = list[list[Block]]

# Every record says its labels again.
_LABEL_CHARS = 100


def write_table(table: Table, writer: Writer) -> str:
    if not all(_fits_a_line(cell) for row in (table.header, *table.rows) for cell in row):
        if table.rows and len(table.header) > 1 and not any(table.header[1:]):
            # One heading across all columns is a title, as on an infobox, and no field's label.
            return writer.blocks([*table.header[0], _records(Table(table.text, [], table.rows))])
        return writer.blocks([_records(table)])
    inline = writer.inline("<br>")
    header = table.header or [[] for _ in table.rows[0]]
    lines = [f"|{'|'.join([_cell(cell, inline) for cell in row])}|" for row in (header, *table.rows)]
    return "\n".join([lines[0], "|" + "-|" * len(header), *lines[1:]])


def _fits_a_line(blocks: Iterable[Block]) -> bool:
    return all(
        isinstance(block, Paragraph | Math | Divider) or (isinstance(block, Quote) and _fits_a_line(block.blocks))
        for block in blocks
    )


def _cell(blocks: list[Block], inline: Inline) -> str:
    text = inline.write(flatten(blocks)).replace("|", "\\|") if blocks else ""
    # A backslash at the end would escape the bar that closes the cell.
    return text + " " if text.endswith("\\") else text


def _records(table: Table) -> List:
    """An item for each row. Its first field names it, and the others are items under that."""
    labels = [_label(cell) for cell in table.header] or [None] * len(table.rows[0])
    # A header that spans several columns names them all.
    for before, column in pairwise(range(len(labels))):
        labels[column] = labels[column] or labels[before]
    records: list[Block] = []
    if not table.rows or not all(map(_is_short_line, table.header)):
        records.append(_record([Item(cell) for cell in table.header if cell]))
    for row in table.rows:
        filled = [(label, cell) for label, cell in zip(labels, row, strict=True) if cell]
        if not table.header and len(filled) == 2 and _is_short_line(key := filled[0][1]):
            records.append(_field(flatten(key), filled[1][1]))
        elif filled:
            records.append(_record([_field(label, cell) for label, cell in filled]))
    return List(records)


def _record(fields: list[Item]) -> Item:
    first, *others = fields
    if isinstance(first.blocks[-1], List) or not isinstance(first.blocks[0], Paragraph):
        # Fields that followed its list would pass for more of that list.
        return Item([paragraph("Row:"), List([*fields])])
    return Item([*first.blocks, List([*others])])


def _field(label: Paragraph | None, cell: list[Block]) -> Item:
    # A heading in a cell is no section of the page.
    blocks = [join([block]) if isinstance(block, Paragraph) else block for block in cell]
    if label is None:
        return Item(blocks)
    colon = " " if label.text.endswith((":", "：")) else ": "
    if isinstance(cell[0], Paragraph):
        return Item([join([label, cell[0]], colon), *blocks[1:]])
    return Item([join([label, paragraph("")], colon), *blocks])


def _is_short_line(cell: list[Block]) -> bool:
    return _fits_a_line(cell) and len(text_of(cell)) <= _LABEL_CHARS


def _label(cell: list[Block]) -> Paragraph | None:
    """Without its links, which would be said in every record."""
    line = flatten(cell)
    if len(line.text) > _LABEL_CHARS:
        return paragraph(line.text[:_LABEL_CHARS] + "…")
    runs = [(run, style) for run, style in zip(line.runs, line.styles, strict=True) if run]
    styles = [tuple(mark for mark in style if isinstance(mark, str)) for _, style in runs]
    return Paragraph(line.text, [run for run, _ in runs], [*styles]) if line.text else None
