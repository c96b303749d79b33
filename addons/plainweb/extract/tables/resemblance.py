"""Whether elements that stand in rows and columns hold a table, and not cards, a menu or prose."""

from __future__ import annotations

from plainweb.extract.styles import Styles
from plainweb.extract.tables.arrangement import Evidence
from plainweb.extract.tables.grid import Line
from plainweb.extract.tables.headers import stands_out
from plainweb.extract.tables.shapes import Shape
from plainweb.extract.tables.values import Texts, are_labels, holds_values, is_value, names_columns

_MEAN_CHARS = 40
_MEAN_CHARS_UNDER_HEADER = 120
_KEY_CHARS = 40


def why_table(shape: Shape, lines: list[Line], styles: Styles) -> str | None:
    """The reason to take the grid for a table, if there is one."""
    full = [line for line in lines if not line.is_banner]
    if len(full) < 2 or (width := len(full[0].slots)) < 2:
        return None
    texts = [line.texts for line in full[:50]]
    mean = sum(len(text) for row in texts for text in row) / (len(texts) * width)
    if mean > _MEAN_CHARS_UNDER_HEADER or len({tuple(row) for row in texts}) < 0.6 * len(texts):
        return None
    if shape.evidence or width > 2:
        if are_labels(texts[0]) and (len(full) > 2 or width > 2) and stands_out(full[0].row, full[1].row, styles):
            return "its first row is set apart"
        figures = _has_value_column(texts[1:]) or (shape.evidence and width > 2 and all(map(is_value, texts[1][1:])))
        if figures and names_columns(texts):
            return "labels stand above values"
    terse = mean <= _MEAN_CHARS
    if shape.evidence is Evidence.TABLE and (len(full) > 2 or width > 2) and (terse or _has_keys(texts)):
        return "it is styled or named as a table"
    # A filter lists its choices with their counts in brackets.
    counts = all(row[-1].startswith("(") for row in texts)
    if (
        shape.evidence
        and terse
        and not counts
        and len(full) > 2
        and _has_keys(texts)
        and _has_value_column([row[1:] for row in texts])
    ):
        return "names stand beside values"
    return None


def _has_value_column(texts: Texts) -> bool:
    return any(holds_values(column) and sum(map(bool, column)) > 1 for column in zip(*texts, strict=True))


def _has_keys(texts: Texts) -> bool:
    keys = [row[0] for row in texts]
    return len(set(keys)) == len(keys) and all(0 < len(key) <= _KEY_CHARS and not is_value(key) for key in keys)
