"""The lines of a drawn table, cut into pieces, become rows: text that wraps is joined, and merged cells are found."""

import re

from plainweb.extract.tables.cells import Cell, Row
from plainweb.extract.tables.values import are_labels, is_value

# One line: the first column, the end column and the text of each piece. None is a piece of a rule.
type Pieces = list[tuple[int, int, str | None]]


def rows_of(drawing: list[Pieces], lines: list[str]) -> list[Row]:
    divides = [any(text is None for *_, text in pieces) for pieces in drawing]
    if all(divides):
        return []
    first, last = divides.index(False), len(divides) - divides[::-1].index(False)
    inner = [i for i in range(first, last) if divides[i] and not divides[i - 1]]
    heavy = next((i for i in inner if re.search("[=═━]", lines[i])), None)
    head_end = heavy or (inner[0] if inner else first)
    # Two rules within the table may be only those of its header and its total.
    ruled = len(inner) > 2 or (len(inner) == 2 and heavy is not None and "+=" in lines[heavy])
    rows: list[Row] = []
    texts: dict[Cell, list[str]] = {}
    # The cells that the next line can add to, each with the number of its first row.
    unfinished: dict[tuple[int, int], tuple[Cell, int]] = {}
    for number in range(first, last):
        pieces = [(start, end, text) for start, end, text in drawing[number] if text is not None]
        if divides[number]:
            unfinished = {key: unfinished[key] for piece in pieces if (key := piece[:2]) in unfinished}
        elif number == first or divides[number - 1]:
            rows.append(Row([], heads=number < head_end))
        elif not _continues(drawing[number], drawing[number - 1], enclosed=ruled or number < head_end):
            rows.append(Row([], heads=number < head_end))
            unfinished = {}
        for start, end, text in pieces:
            if (start, end) not in unfinished:
                rows[-1].cells.append(Cell(columns=end - start, earliest=start))
                unfinished[start, end] = rows[-1].cells[-1], len(rows)
            cell, top = unfinished[start, end]
            cell.rows = len(rows) - top + 1
            texts.setdefault(cell, []).extend(text.split())
    for cell, words in texts.items():
        cell.say(" ".join(words))
    if len(inner) > 1 and not heavy and not are_labels([cell.text for cell in rows[0].cells]):
        rows[0].heads = False
    return rows


def _continues(pieces: Pieces, above: Pieces, *, enclosed: bool) -> bool:
    """Whether a line carries on the cells of the line above. `enclosed` says that rules part the rows here."""
    if [piece[:2] for piece in pieces] != [piece[:2] for piece in above]:
        return False
    pairs = [(text or "", upper or "") for (*_, text), (*_, upper) in zip(pieces, above, strict=True) if text or upper]
    filled = [(text.split(), upper) for text, upper in pairs if text.strip()]
    if any(is_value(" ".join(words)) and is_value(upper.strip()) for words, upper in filled):
        return False
    if enclosed or not filled:
        return True
    # Text wraps only where its next word would not have fitted.
    return not pairs[0][0].strip() and all(
        upper.strip() and not is_value(words[0]) and len(upper.strip()) + len(words[0]) + 3 > len(upper)
        for words, upper in filled
    )
