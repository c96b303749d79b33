"""The rows and cells of a table drawn in text, with bars between its columns or with only rules and spaces."""

from __future__ import annotations

import re
import unicodedata
from itertools import pairwise

from plainweb.extract.tables.cells import Cell, Row
from plainweb.extract.tables.values import are_labels, is_value

_BARS = "|│┃║┆┊╎"
_STROKES = "-=─━═┄┈╌"
_RULE = re.compile(rf"(?=.*[{_STROKES}]{{2}})[{_STROKES} |+:\u2500-\u257f]+")
_STROKE_RUN = re.compile(rf"[{_STROKES}]+")
_SEGMENT = re.compile(rf"[{_STROKES}:]+")
_JOINT = re.compile(rf"(?![{_STROKES}])[+|\u2500-\u257f]")
_BAR = re.compile(rf"(?<!\\)[{_BARS}]")
_MAX_LINE = 1000

# One line of the drawing: the first column, the end column and the text of each piece. None is a piece of a rule.
type Pieces = list[tuple[int, int, str | None]]


def parse_drawing(lines: list[str]) -> list[Row]:
    """Its rows, or none if any line is no part of a table."""
    rules = [_is_rule(line) for line in lines]
    texts = [line for line, rule in zip(lines, rules, strict=True) if line and not rule]
    if len(texts) < 2 or not any(rules) or max(map(len, lines)) > _MAX_LINE:
        return []
    if all(_BAR.search(line) for line in texts):
        pieces = _between_joints(lines, rules) or _between_bars(lines, rules)
    else:
        pieces = _between_spaces(lines, rules)
    return _rows(pieces, lines) if pieces else []


def _is_rule(line: str) -> bool:
    """Dashes that stand for missing values have spaces around them, between bars."""
    return bool(_RULE.fullmatch(line[:_MAX_LINE])) and not re.search(rf"[{_BARS}] +-{{1,2}} +[{_BARS}]", line)


def _columns(line: str) -> list[str]:
    """The text at each column of a terminal."""
    if line.isascii():
        return list(line)
    columns: list[str] = []
    for character in line:
        if columns and unicodedata.category(character) in ("Mn", "Me", "Cf"):
            columns[-1] += character
        else:
            columns += (character, "") if unicodedata.east_asian_width(character) in "WF" else (character,)
    return columns


def _between_joints(lines: list[str], rules: list[bool]) -> list[Pieces]:
    """A framed table whose bars line up. A missing bar or a broken rule means a merged cell."""
    drawn = [_columns(line) for line in lines]
    edges = sorted({m.start() for line, rule in zip(lines, rules, strict=True) if rule for m in _JOINT.finditer(line)})
    found: list[Pieces] = []
    for columns, rule in zip(drawn, rules, strict=True):
        cuts = [i for i, edge in enumerate(edges) if edge < len(columns) and _JOINT.match(columns[edge])]
        if len(cuts) < 2 or cuts[0] or edges[cuts[-1]] != len(columns) - 1 or cuts[-1] != len(edges) - 1:
            return []
        texts = ["".join(columns[edges[start] + 1 : edges[end]]) for start, end in pairwise(cuts)]
        # Boxes side by side leave a gap in the frame.
        if "".join(columns[: edges[0]]).strip() or (rule and not found and not all(map(str.strip, texts))):
            return []
        broken = rule or any(columns[edges[cut]] not in _BARS for cut in cuts)
        ruled = [broken and bool(_SEGMENT.fullmatch(text.strip() if rule else text)) for text in texts]
        found.append([(*cut, None if r else text) for cut, text, r in zip(pairwise(cuts), texts, ruled, strict=True)])
    return found


def _between_bars(lines: list[str], rules: list[bool]) -> list[Pieces]:
    """A table with as many bars on each line, wherever they stand."""
    found: list[Pieces] = []
    widths = set()
    for line, rule in zip(lines, rules, strict=True):
        if rule or not line:
            if re.search(r"[+┐┘╮╯] +[+┌└╭╰]", line) or not line:
                return []
            found.append([(0, _MAX_LINE, None)])
        else:
            texts = [text.replace("\\|", "|") for text in _BAR.split(line)]
            widths.add(len(texts))
            found.append([(i, i + 1, text) for i, text in enumerate(texts)])
    joints = max(len(_SEGMENT.findall(line)) for line, rule in zip(lines, rules, strict=True) if rule)
    return found if len(widths) == 1 and joints > 1 else []


def _between_spaces(lines: list[str], rules: list[bool]) -> list[Pieces]:
    """Columns that a rule marks with its gaps, or that spaces part on every line."""
    drawn = [_columns(line) for line in lines]
    rule = max((line for line, rule in zip(lines, rules, strict=True) if rule), key=lambda line: len(line.split()))
    texts = [columns for columns, rule in zip(drawn, rules, strict=True) if not rule]
    inked = {i for columns in texts for i, text in enumerate(columns) if text != " "}
    starts = [match.start() for match in _STROKE_RUN.finditer(rule)]
    if len(starts) < 2 or any(start - 1 in inked for start in starts):
        # An unbroken rule of dashes is as likely to underline a heading.
        gaps = [i for i in sorted(inked) if i - 1 not in inked and i - 2 not in inked]
        if len(gaps) != len(starts) and (
            len(starts) > 1 or len(rule) < max(inked) or (rule.isascii() and len(gaps) < 3)
        ):
            return []
        starts = gaps
    if _JOINT.search(rule) or any(_BAR.match(text) for columns in texts for text in columns[:2]):
        return []
    cuts = list(pairwise([0, *starts[1:], 2 * _MAX_LINE]))
    found: list[Pieces] = []
    for columns, is_rule in zip(drawn, rules, strict=True):
        pieces: Pieces = [(i, i + 1, "".join(columns[start:end])) for i, (start, end) in enumerate(cuts)]
        found.append([(0, len(cuts), None)] if is_rule or not columns else pieces)
    # A last line that fills only the first column is a command's summary or the next prompt.
    ends = (found[0], found[-1])
    return (
        []
        if any(len(line) > 1 and not "".join(text or "" for *_, text in line[1:]).strip() for line in ends)
        else found
    )


def _rows(drawing: list[Pieces], lines: list[str]) -> list[Row]:
    """Rules part the rows if the body has them throughout. Otherwise each line is a row, unless it is wrapped text."""
    divides = [any(text is None for *_, text in pieces) for pieces in drawing]
    first, last = divides.index(False), len(divides) - divides[::-1].index(False)
    inner = [i for i in range(first, last) if divides[i] and not divides[i - 1]]
    heavy = [i for i in inner if re.search("[=═━]", lines[i])]
    head_end = heavy[0] if heavy else inner[0] if inner else first
    rows: list[Row] = []
    open_cells: dict[tuple[int, int], tuple[Cell, int]] = {}
    fresh = True
    for number in range(first, last):
        pieces = drawing[number]
        if divides[number]:
            through = [(start, end) for start, end, text in pieces if text is not None]
            open_cells, fresh = {key: open_cells[key] for key in through if key in open_cells}, True
        else:
            if not fresh and not _continues(pieces, drawing[number - 1], ruled=len(inner) > 1, heads=number < head_end):
                open_cells, fresh = {}, True
            if fresh:
                rows.append(Row([], heads=number < head_end))
                fresh = False
        for start, end, text in pieces:
            if text is not None and ((start, end) in open_cells or not divides[number]):
                if (start, end) not in open_cells:
                    rows[-1].cells.append(Cell(columns=end - start, earliest=start))
                    open_cells[start, end] = rows[-1].cells[-1], len(rows)
                cell, top = open_cells[start, end]
                cell.rows = len(rows) - top + 1
                cell.text += " " + text
    for row in rows:
        for cell in row.cells:
            cell.say(" ".join(cell.text.split()))
    if len(inner) > 1 and not heavy and not are_labels([cell.text for cell in rows[0].cells]):
        rows[0].heads = False
    return rows


def _continues(pieces: Pieces, above: Pieces, *, ruled: bool, heads: bool) -> bool:
    """Whether a line carries on the cells of the line above."""
    if [piece[:2] for piece in pieces] != [piece[:2] for piece in above]:
        return False
    pairs = [(text or "", upper or "") for (*_, text), (*_, upper) in zip(pieces, above, strict=True) if text or upper]
    filled = [(text.split(), upper) for text, upper in pairs if text.strip()]
    if any(is_value(" ".join(words)) and is_value(upper.strip()) for words, upper in filled):
        return False
    if heads or (ruled and len(filled) < len(pairs)):
        return True
    # Text wraps only where its next word would not have fitted.
    return (
        len(filled) < len(pairs)
        and not pairs[0][0].strip()
        and all(
            upper.strip() and not is_value(words[0]) and len(upper.strip()) + len(words[0]) + 3 > len(upper)
            for words, upper in filled
        )
    )
