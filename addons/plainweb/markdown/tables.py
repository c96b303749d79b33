"""GFM tables."""

from __future__ import annotations

from typing import TYPE_CHECKING

from plainweb.extract.blocks import Block, Paragraph, Table, leaves_of

if TYPE_CHECKING:
    from plainweb.markdown.writer import Writer


def write_table(table: Table, writer: Writer) -> str:
    inline = writer.inline("<br>")

    def cell(blocks: list[Block]) -> str:
        texts = (inline.write(leaf) for leaf in leaves_of(blocks) if isinstance(leaf, Paragraph))
        return "<br>".join(filter(None, texts)).replace("|", "\\|")

    header = table.header or [[] for _ in table.rows[0]]
    lines = [f"| {' | '.join(map(cell, row))} |" for row in (header, *table.rows)]
    return "\n".join([lines[0], "|" + "-|" * len(header), *lines[1:]])
