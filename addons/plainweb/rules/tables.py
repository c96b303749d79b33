"""A rule's `tables`: grids made of other elements, which are read as the table that they stand for."""

from selectolax.lexbor import LexborNode

from plainweb.extract.page import Page
from plainweb.rules.nodes import Nearest, find, records_of
from plainweb.rules.schema import Tables


def mark_tables(page: Page, spec: Tables) -> None:
    nodes, tables = records_of(page, spec["selector"])
    named_rows = tables.within([spec["row"]]) if "row" in spec else None
    named_cells = tables.within([spec["cell"]]) if "cell" in spec else None
    headers = {node.mem_id for node in find(page, [spec["header"]] if "header" in spec else [])}
    renamed = page.marks.renamed
    for table in nodes:
        rows = _children(table) if named_rows is None else named_rows.get(table.mem_id, [])
        row_of = Nearest({row.mem_id: row for row in rows})
        if named_cells is None:
            cells = [cell for row in rows for cell in _children(row)]
        else:
            cells = named_cells.get(table.mem_id, [])
        for cell in cells:
            if (row := row_of(cell.parent)) is not None:
                renamed[cell.mem_id] = "th" if cell.mem_id in headers or row.mem_id in headers else "td"
                renamed[table.mem_id] = "table"
                renamed[row.mem_id] = "tr"


def _children(node: LexborNode) -> list[LexborNode]:
    return [child for child in node.iter() if child.is_element_node and child.tag not in ("script", "style")]
