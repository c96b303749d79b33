"""How CSS, or the class names of Tailwind and Bootstrap, arrange elements on a desktop screen."""

from __future__ import annotations

import re
from enum import IntEnum

from selectolax.lexbor import LexborNode

from plainweb.extract.styles import Styles
from plainweb.extract.stylesheet import to_number
from plainweb.extract.tables.cells import MAX_COLUMNS
from plainweb.patterns import compile_lazily

# Each matches a whole class name. Of several that match, the last is for the widest screen.
_VARIANT = r"(?<!\S)(?:(?:sm|md|lg|xl):)?(?:tw-)?"
_GRID_COLUMNS = compile_lazily(rf"{_VARIANT}(?:grid-cols-|row-cols-(?:\w\w-)?)(?:(\d{{1,2}})|\[(\S+)\])(?!\S)")
_COLUMN_SPAN = compile_lazily(rf"{_VARIANT}(?:col-span-|col-(?:\w\w-)?)(\d{{1,2}}|full)(?!\S)")
_ROW_SPAN = compile_lazily(rf"{_VARIANT}row-span-(\d{{1,2}})(?!\S)")
_FRACTION = compile_lazily(rf"{_VARIANT}(?:(?:w|basis)-(\d\d?)/([1-9]\d?)|col-(?:\w\w-)?(\d\d?))(?!\S)")
_DIRECTION = compile_lazily(rf"{_VARIANT}flex-(?:\w\w-)?(row|col|column)(?!\S)")
_FLEX = compile_lazily(rf"{_VARIANT}(?:(?:d-(?:\w\w-)?|inline-)?flex|contents|grid-cols-subgrid)(?!\S)")
_ROW_NAME = compile_lazily(r"(?<![a-z])row(?![a-z])|Row")
_CELL_NAME = compile_lazily(r"(?<![a-z])(?:col|column|cell)(?![a-z])|Col|Cell")
_TABLE_NAME = compile_lazily(r"(?<![a-z])(?:table|tbl|t[rd](?![\w-]))(?![a-z])|Table")
_REPEAT = compile_lazily(r"repeat\(\s*(\d{1,3})\s*,([^()]*)\)")
_FUNCTION = compile_lazily(r"(?:minmax|fit-content|calc|min|max|clamp|var)\([^()]*\)")
_SPAN = compile_lazily(r"span\s+(\d{1,4})|(\d{1,4})\s*/\s*(-?\d{1,4})")
_PERCENT = compile_lazily(r"([\d.]+)%")
_OFFSET = compile_lazily(r"-?[\d.]+")


class Evidence(IntEnum):
    NONE = 0
    SIDE_BY_SIDE = 1
    TABLE = 2


def row_evidence(styles: Styles, row: LexborNode, cell: LexborNode) -> Evidence:
    """What says that the children of `row`, of which `cell` is one, stand in a line."""
    style, inner, names = styles.of(row), styles.of(cell), _names(row)
    display = style.get("display")
    if display == "table-row" or inner.get("display") == "table-cell":
        return Evidence.TABLE
    direction = style.get("flex-direction") or style.get("flex-flow") or "".join(_DIRECTION.findall(names)[-1:])
    if direction.startswith("col"):
        return Evidence.NONE
    if _TABLE_NAME.search(names) or _TABLE_NAME.search(_names(cell)):
        return Evidence.TABLE
    in_line = (
        display in ("flex", "inline-flex", "contents")
        or _FLEX.search(names)
        or grid_columns(styles, row) > 1
        or "subgrid" in style.get("grid-template-columns")
        or inner.get("float") in ("left", "right")
        or inner.get("display") == "inline-block"
        or inner.get("position") == "absolute"
        or _ROW_NAME.search(names)
        or _CELL_NAME.search(_names(cell))
    )
    return Evidence.SIDE_BY_SIDE if in_line else Evidence.NONE


def stands_beside_others(styles: Styles, parent: LexborNode, node: LexborNode) -> bool:
    """Whether an element shares its line with its siblings, as a card does and a row does not."""
    style, names = styles.of(node), _names(node)
    if 0 < width_share(styles, node) <= 0.5:
        return True
    if style.get("display") == "contents" or "contents" in names.split():
        return False
    if (columns := grid_columns(styles, parent)) > 1:
        return spans(styles, node, columns)[0] < columns
    outer = styles.of(parent)
    flow = f"{outer.get('flex-direction')} {outer.get('flex-flow')} {outer.get('flex-wrap')} {_names(parent)}"
    is_flex = outer.get("display") == "flex" or _FLEX.search(_names(parent))
    return "repeat(auto-" in outer.get("grid-template-columns") or bool(is_flex and not re.search("col|wrap", flow))


def grid_columns(styles: Styles, node: LexborNode) -> int:
    """How many columns a grid has, or 0 where that depends on the screen."""
    named = _GRID_COLUMNS.findall(_names(node))
    if named and named[-1][0]:
        return int(named[-1][0])
    tracks = named[-1][1].replace("_", " ") if named else styles.of(node).get("grid-template-columns")
    tracks = re.sub(r"\[[^\[\]]*\]", " ", tracks[:500])
    for _ in range(3):
        tracks = _FUNCTION.sub("auto", tracks)
    tracks = _REPEAT.sub(lambda match: f" {match[2]} " * int(match[1]), tracks)
    return 0 if "(" in tracks else len(tracks.split())


def spans(styles: Styles, node: LexborNode, columns: int) -> tuple[int, int]:
    """The columns and rows that an item takes in a grid of `columns`."""
    style, names = styles.of(node), _names(node)
    across = "".join(_COLUMN_SPAN.findall(names)[-1:]).replace("full", str(columns))
    down = "".join(_ROW_SPAN.findall(names)[-1:])
    return (
        int(across or _span(style.get("grid-column") or style.get("grid-column-end"), columns)) or 1,
        int(down or _span(style.get("grid-row") or style.get("grid-row-end"), 1)) or 1,
    )


def width_share(styles: Styles, node: LexborNode) -> float:
    """The part of its parent's width that an element takes, or 0 where none is given."""
    if named := _FRACTION.findall(_names(node)):
        above, below, twelfths = named[-1]
        return int(twelfths) / 12 if twelfths else int(above) / int(below)
    style = styles.of(node)
    percent = _PERCENT.search(f"{style.get('flex-basis')} {style.get('width')} {style.get('flex')}"[:100])
    return share if percent and 0 < (share := to_number(percent[1]) / 100) <= 1 else 0


def position(styles: Styles, node: LexborNode) -> tuple[float, float] | None:
    """The top and left of an element that is placed by them."""
    style = styles.of(node)
    top, left = _OFFSET.match(style.get("top")), _OFFSET.match(style.get("left"))
    return (to_number(top[0]), to_number(left[0])) if top and left else None


def _span(value: str, columns: int) -> int:
    if not (match := _SPAN.search(value)):
        return 1
    if match[1]:
        return min(int(match[1]), MAX_COLUMNS)
    end = int(match[3])
    return max(1, (end if end > 0 else columns + 2 + end) - int(match[2]))


def _names(node: LexborNode) -> str:
    return node.attrs.get("class") or ""
