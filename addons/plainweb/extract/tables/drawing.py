"""The rows and cells of a table drawn in text, with bars between its columns or with only rules and spaces."""

from __future__ import annotations

import re
import unicodedata
from itertools import pairwise

from plainweb.extract.tables.cells import Row
from plainweb.extract.tables.pieces import Pieces, rows_of
from plainweb.patterns import compile_lazily

_BARS = "|│┃║┆┊╎"
_STROKES = "-=─━═┄┈╌"
_RULE = compile_lazily(rf"[{_STROKES} |+:\u2500-\u257f]++")
_STROKE_RUN = compile_lazily(rf"[{_STROKES}]+")
_SEGMENT = compile_lazily(rf"[{_STROKES}:]+")
_JOINT = compile_lazily(rf"(?![{_STROKES}])[+|\u2500-\u257f]")
_BAR = compile_lazily(rf"(?<!\\)[{_BARS}]")
_MISSING = compile_lazily(rf"[{_BARS}] +-{{1,2}} +[{_BARS}]")
_MAX_LINE = 1000
_MAX_WIDTH = 40


def parse_drawing(lines: list[str]) -> list[Row]:
    """Its rows, or none if any line is no part of a table."""
    rules = [is_rule(line) for line in lines]
    texts = [line for line, rule in zip(lines, rules, strict=True) if line and not rule]
    if len(texts) < 2 or not any(rules) or max(map(len, lines)) > _MAX_LINE:
        return []
    if all(_BAR.search(line) for line in texts):
        pieces = _between_joints(lines, rules) or _between_bars(lines, rules)
    else:
        pieces = _between_spaces(lines, rules)
    return rows_of(pieces, lines) if pieces else []


def is_rule(line: str) -> bool:
    """Dashes that stand for missing values have spaces around them, between bars."""
    return bool(_RULE.fullmatch(line) and re.search(f"[{_STROKES}]{{2}}", line) and not _MISSING.search(line))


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
    if (
        len(starts) > _MAX_WIDTH
        or _JOINT.search(rule)
        or any(_BAR.match(text) for columns in texts for text in columns[:2])
    ):
        return []
    cuts = list(pairwise([0, *starts[1:], 2 * _MAX_LINE]))
    found: list[Pieces] = []
    for columns, ruled in zip(drawn, rules, strict=True):
        pieces: Pieces = [(i, i + 1, "".join(columns[start:end])) for i, (start, end) in enumerate(cuts)]
        found.append([(0, len(cuts), None)] if ruled or not columns else pieces)
    # A last line that fills only the first column is a command's summary or the next prompt.
    ends = (found[0], found[-1])
    return (
        []
        if any(len(line) > 1 and not "".join(text or "" for *_, text in line[1:]).strip() for line in ends)
        else found
    )
