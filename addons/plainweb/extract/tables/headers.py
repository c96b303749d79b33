"""Which rows of a grid name its columns."""

from __future__ import annotations

import re

from selectolax.lexbor import LexborNode

from plainweb.extract.blocks import Heading, Paragraph
from plainweb.extract.inlines import STRONG
from plainweb.extract.styles import Styles
from plainweb.extract.tables.cells import Cell, Row
from plainweb.extract.tables.grid import Line
from plainweb.extract.tables.values import are_labels, is_value, names_columns
from plainweb.patterns import compile_lazily

_MAX_STACK = 8
_HEADER_CLASS = compile_lazily(r"head(?!l)|hdr|(?<![a-z])(?:th|hd|titles?)(?![a-z])|bold|font-medium", re.I)
_BOLD = compile_lazily(r"bold|[6-9]00")


def marked_header(lines: list[Line]) -> int:
    """How many rows the markup calls headers."""
    count = 0
    for line in lines[:_MAX_STACK]:
        if not (line.row.heads or _all_heads(line.row)) or (count and line.is_banner and not line.row.heads):
            break
        count += 1
    # Some pages write every cell as a header.
    everything = count == min(len(lines), _MAX_STACK)
    return _stack_height(lines) if count and everything else count


def apparent_header(lines: list[Line], styles: Styles) -> int:
    """How many rows look like headers, in a table that marks none."""
    if len(lines) < 2 or (len(lines[0].filled) < 2 and lines[0].slots[0].blocks):
        return 0
    height = _stack_height(lines)
    if height == len(lines) or (lines[0].slots[0].heads and lines[1].slots[0].heads):
        return 0
    # In a list of stories, every other row is a title.
    recurs = len(lines) > 4 and all(_is_stressed(lines[number].row, styles) for number in (2, 4))
    if not recurs and stands_out(lines[0].row, lines[height].row, styles):
        return height
    return height if names_columns([line.texts for line in lines[height - 1 : 50]]) else 0


def stands_out(first: Row, other: Row, styles: Styles) -> bool:
    """Whether the page sets `first` apart as it would a header."""
    return _is_stressed(first, styles) and not _is_stressed(other, styles)


def is_bold(cell: Cell) -> bool:
    return bool(cell.leaves) and all(
        isinstance(leaf, Heading)
        or (
            isinstance(leaf, Paragraph)
            and all(STRONG in style for run, style in zip(leaf.runs, leaf.styles, strict=True) if run.strip())
        )
        for leaf in cell.leaves
    )


def _all_heads(row: Row) -> bool:
    """The corner is often a plain cell, and so are spacers."""
    cells = [cell for cell in row.cells if not cell.absent]
    plain = [cell for cell in cells[1:] if not cell.heads]
    if not plain and cells:
        return cells[0].heads or len(cells) > 2 or (len(cells) == 2 and not cells[0].blocks)
    return not any(cell.blocks for cell in plain) and sum(cell.heads for cell in cells) > 1


def _stack_height(lines: list[Line]) -> int:
    """A header goes on for as long as the next row divides one of its merged cells."""
    height = 1
    while height < min(len(lines), _MAX_STACK):
        upper, lower = lines[height - 1].slots, lines[height].slots
        divides = any(
            upper[i] is upper[i + 1] and upper[i].blocks and lower[i] is not lower[i + 1] for i in range(len(upper) - 1)
        )
        names = list(dict.fromkeys(filter(None, lines[height].texts)))
        if not (divides and (lines[height].row.heads or are_labels(names))):
            break
        height += 1
    return height


def _is_stressed(row: Row, styles: Styles) -> bool:
    cells = [cell for cell in row.cells if cell.text]
    if not cells or (len(cells) == 2 and is_value(cells[1].text) and not are_labels([cells[1].text])):
        return False
    return _is_styled(row.node, styles) or all(is_bold(cell) or _is_styled(cell.node, styles) for cell in cells[:8])


def _is_styled(node: LexborNode | None, styles: Styles) -> bool:
    if node is None:
        return False
    if _HEADER_CLASS.search(node.attrs.get("class") or "") or _BOLD.match(styles.of(node).get("font-weight")):
        return True
    inner = node.first_child
    return inner is not None and inner.next is None and inner.tag in ("b", "strong")
