"""Line numbers that a highlighter added: a column beside the code, or a cell before each line."""

import re
from collections.abc import Sequence

from selectolax.lexbor import LexborNode

from plainweb.extract.styles import Styles
from plainweb.patterns import compile_lazily

_NAMED = compile_lazily(
    r"line[-_]*(?:no|num|nr|index|count)|gutter|numbering|blob-num|ln-num|(?<![a-z])(?:lnt?|lnr|lntd|nums?)(?![\w-])",
    re.I,
)
_TOKEN = compile_lazily(r"(?<![\w-])(?:m[ifhob]?|il|dv|nu0|lit|pl-c1|(?:\w+-)?(?:number|numeric|literal))(?![\w-])")
_CODE_CELL = compile_lazily(r"code|content|source|line|highlight", re.I)
_ONLY_NUMBERS = compile_lazily(r"[\d\s.:|]*")
_MONOSPACE = compile_lazily(r"mono|consol|courier|menlo|monaco|fira code|source code")
_BOX = ("padding", "padding-right", "margin-right", "width", "min-width", "float")


def is_named_gutter(node: LexborNode, classes: str) -> bool:
    """It says that it holds line numbers, and it holds nothing else."""
    named = (node.tag == "td" and classes == "number") or (_NAMED.search(classes) and not _TOKEN.search(classes))
    # A row or a whole block may be named for the numbers that it has.
    return bool(named and node.tag not in ("tr", "li", "table", "ol") and _ONLY_NUMBERS.fullmatch(node.text()))


def is_set_off(styles: Styles, node: LexborNode) -> bool:
    """Kept out of the reader's selection, or laid out as a box: no token of the code is."""
    attributes, style = node.attributes, styles.of(node)
    return (
        attributes.get("aria-hidden") == "true"
        or "select-none" in (attributes.get("class") or "")
        or "none" in (style.get("user-select"), style.get("-webkit-user-select"))
        or (node.tag != "td" and any(map(style.get, _BOX)))
    )


def is_number_token(node: LexborNode) -> bool:
    return bool(_TOKEN.search(node.attributes.get("class") or ""))


def is_monospace(styles: Styles, node: LexborNode) -> bool:
    style = styles.of(node)
    tailwind = "font-mono" in (node.attributes.get("class") or "")
    return tailwind or bool(_MONOSPACE.search(style.get("font-family") or style.get("font")))


def counts_up(labels: Sequence[str]) -> bool:
    """Whether each label is its line's number. A gutter may leave lines blank, and show only every fifth."""
    digits = [label.strip().rstrip(".:|").rstrip() for label in labels]
    if not all(label.isdecimal() and len(label) < 8 for label in digits if label):
        return False
    return len({int(label) - index for index, label in enumerate(digits) if label}) == 1


def column_length(node: LexborNode) -> int:
    """How many lines it numbers, if it is nothing but a run of numbers, each on a line or in an element."""
    if not _ONLY_NUMBERS.fullmatch(text := node.text()):
        return 0
    for labels in (node.text(separator="\n").split("\n"), text.split("\n")):
        if counts_up(shown := [label for label in labels if label.strip()]):
            return len(shown)
    return len(labels) if counts_up(labels := text.strip("\n").split("\n")) else 0


def gutter_cells(styles: Styles, table: LexborNode) -> list[LexborNode]:
    """The cells that number the lines, if the table lays out code. A data table that counts its rows has none."""
    rows: list[list[LexborNode]] = []
    for row in (row for group in table.iter() for row in group.iter() if row.tag == "tr"):
        cells = list(row.iter())
        if len(cells) == 1 and not rows and "filename" in (cells[0].attributes.get("class") or ""):
            continue
        if len(cells) != 2 or cells[1].tag != "td" or not _ONLY_NUMBERS.fullmatch(cells[0].text()):
            return []
        rows.append(cells)
    return [numbers for numbers, _ in rows] if rows and _numbers_code(styles, rows) else []


def _numbers_code(styles: Styles, rows: list[list[LexborNode]]) -> bool:
    numbers, code = rows[0]
    attributes = numbers.attributes
    if code.css_first("p, h1, h2, h3, h4, img, table") is not None:
        return False
    preformatted = code.css_first("pre, code") is not None or is_monospace(styles, code)
    preformatted = preformatted or styles.of(code).get("white-space") in ("pre", "pre-wrap")
    if "data-line-number" in attributes or _NAMED.search(classes := attributes.get("class") or ""):
        # Data tables align their figures with "num".
        vague = "data-line-number" not in attributes and classes.strip() in ("num", "nums")
        if not vague and (preformatted or _CODE_CELL.search(code.attributes.get("class") or "")):
            return True
    both = preformatted and (numbers.css_first("pre") is not None or is_set_off(styles, numbers))
    if len(rows) == 1:
        return column_length(numbers) > (0 if both else 1) and (preformatted or code.css_first("div, br") is not None)
    if not preformatted or not counts_up([cell.text() for cell, _ in rows]):
        return False
    lines = [cell.text().strip("\n") for _, cell in rows]
    indented = any(line[:1].isspace() or not line for line in lines) and not lines[0][:1].isspace()
    return both or (indented and not any("\n" in line for line in lines))
