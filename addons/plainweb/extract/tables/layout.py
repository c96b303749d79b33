"""Whether a table holds data, or only lays out a page."""

from plainweb.extract.blocks import Code, Heading, Table
from plainweb.extract.tables.cells import Cell
from plainweb.extract.tables.grid import Line
from plainweb.extract.tables.values import holds_values

_LABEL_CHARS = 60
_SENTENCES_CHARS = 200
_ARTICLE_CHARS = 1500


def is_layout(lines: list[Line], header_rows: int) -> bool:
    """`header_rows` counts the rows that are, or look like, column headers."""
    body = [line.filled for line in lines[header_rows:]]
    cells = list(dict.fromkeys(cell for row in body for cell in row))
    split = [row for row in body if len(row) > 1]
    chars = sum(len(cell.text) for cell in cells)
    if header_rows and not lines[header_rows - 1].is_banner:
        if len(lines[0].slots) == 1:
            return any(len(cell.leaves) > 1 or cell.holds_table for cell in cells)
        # Old forums head their posts with "Author" and "Message".
        return _share([cell for cell in cells if _is_page_part(cell)], chars) > 0.5
    if not split or len(split) < len(body) / 3:
        return True
    if sum(row[0].heads for row in split) > len(split) / 2:
        return _share([cell for cell in cells if _is_article(cell)], chars) > 0.5
    if len(split) < 2 or not chars or _is_menu(cells):
        return True
    if _share([cell for cell in cells if cell.holds_table or _is_article(cell)], chars) > 0.3:
        return True
    alone = [row[0] for row in body if len(row) == 1 and len(row[0].text) > _LABEL_CHARS]
    if all(_is_label(row[0]) for row in split) or _has_figures(lines):
        return _share(alone, chars) > 0.5
    prose = [cell for cell in cells if _is_prose(cell)] + alone
    columns_of_prose = all(len(cell.text) > _LABEL_CHARS for row in split for cell in row)
    return columns_of_prose or _share(list(dict.fromkeys(prose)), chars) > 0.5


def _share(cells: list[Cell], chars: int) -> float:
    return sum(len(cell.text) for cell in cells) / (chars or 1)


def _has_figures(lines: list[Line]) -> bool:
    rows = [line.texts for line in lines[:50] if len(line.filled) > 2]
    return len(rows) > 2 and any(map(holds_values, list(zip(*rows, strict=True))[1:]))


def _is_label(cell: Cell) -> bool:
    return len(cell.leaves) <= 1 and 0 < len(cell.text) <= _LABEL_CHARS and not _is_link(cell)


def _is_link(cell: Cell) -> bool:
    return sum(leaf.link_chars for leaf in cell.leaves) > 0.8 * len(cell.text)


def _is_menu(cells: list[Cell]) -> bool:
    return all(_is_link(cell) or not any(map(str.isalnum, cell.text)) for cell in cells) and any(map(_is_link, cells))


def _is_prose(cell: Cell) -> bool:
    several = len(cell.leaves) > 1
    return (several and any(isinstance(leaf, Heading | Code) for leaf in cell.leaves)) or (
        len(cell.text) > _SENTENCES_CHARS or len(cell.leaves) > 3
    )


def _is_article(cell: Cell) -> bool:
    if len(cell.text) > _SENTENCES_CHARS and any(isinstance(leaf, Heading) and leaf.level < 3 for leaf in cell.leaves):
        return True
    return sum(len(leaf.text) > _SENTENCES_CHARS for leaf in cell.leaves) > 2 and len(cell.text) > _ARTICLE_CHARS


def _is_page_part(cell: Cell) -> bool:
    lays_out = cell.holds_table and len(cell.leaves) > 1 and not any(isinstance(leaf, Table) for leaf in cell.leaves)
    return lays_out or _is_article(cell)
