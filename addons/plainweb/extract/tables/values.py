"""What the text of cells says about the table: which columns hold values, and whether the first row names them."""

import re
from collections.abc import Sequence

from plainweb.patterns import compile_lazily

type Texts = Sequence[Sequence[str]]

_VALUE = compile_lazily(
    r"(?:[A-Z]{3} |[A-Z]{0,2}[^\w\s]{1,3} ?)?\d[\d\W]{0,24}+(?:\w{1,9}(?:[\W\d]{1,12}\w{0,6})?\W?)?"
    r"|[✓✔✅☑✗✘✕✖❌×]\ufe0f?|(?i:yes|no|true|false)"
)
_YEAR = compile_lazily(r"(?:19|20)\d\d(?:[-–/]\d\d(?:\d\d)?)? ?[^\W\d]{0,2}")
_BLANK = compile_lazily(r"[-–—?]*|n/?a|nan", re.I)
_LABEL_CHARS = 48


def is_value(text: str) -> bool:
    """A number with its sign, currency or unit, a date, or a yes or no."""
    return len(text) < 32 and bool(_VALUE.fullmatch(text))


def holds_values(column: Sequence[str]) -> bool:
    filled = [text for text in column if not _BLANK.fullmatch(text)]
    return bool(filled) and sum(map(is_value, filled)) >= 0.8 * len(filled)


def are_labels(row: Sequence[str]) -> bool:
    """Whether the row could name columns. Only its corner may be empty."""
    return (
        all(row[1:])
        and len(set(row)) > len(row) / 2
        and all(len(text) <= _LABEL_CHARS and not text.endswith((":", "：")) for text in row)
        and not any(is_value(text) and not _YEAR.fullmatch(text) for text in row)
    )


def names_columns(rows: Texts) -> bool:
    """Whether the first row is of another kind than those under it, judged by text alone."""
    if len(rows) < 2 or not are_labels(rows[0]):
        return False
    return any(label and _differs(label, column) for label, *column in zip(*rows[:50], strict=True))


def _differs(label: str, column: Sequence[str]) -> bool:
    if _YEAR.fullmatch(label):
        return holds_values(column) and not any(map(_YEAR.fullmatch, column))
    if label[0].isdigit():
        return False
    return holds_values(column) or (len(column) > 1 and min(map(len, column)) > max(24, 3 * len(label)))
