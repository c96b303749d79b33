"""Tables drawn with characters. A block counts only if all of it is the table, so transcripts and diagrams stay."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from selectolax.lexbor import LexborNode

from plainweb.extract import code
from plainweb.extract.blocks import Attributes, paragraph
from plainweb.extract.tables.build import build_table
from plainweb.extract.tables.drawing import is_rule, parse_drawing
from plainweb.extract.tables.grid import place
from plainweb.extract.tables.headers import marked_header
from plainweb.patterns import compile_lazily

if TYPE_CHECKING:
    from plainweb.extract.walk import Walker

_PLAIN = ("", "text", "txt", "plain", "plaintext", "none", "nohighlight", "ascii", "output", "default")
_PROMPT = compile_lazily(r"[$#>%❯]|\w+[=-][#>]|\w+>|[;{}]$")
_SUMMARY = compile_lazily(r"\n\W*\d+ (?:rows?|records?)\b[^\n]*\s*\Z")
_ARROW = compile_lazily(r"-->|<--|==>|<==|[─━][>►▶]|[<◄◀][─━]|\+-\+-\+")


def read_drawn_table(walker: Walker, node: LexborNode, attributes: Attributes) -> bool:
    if not _starts_with_rule(node.text()) and node.css_first("br") is None:
        return False
    counted = walker.invisible_characters
    block = code.read_code(walker, node)
    if block and block.language in _PLAIN and not block.filename and _emit(walker, node, attributes, block.text):
        return True
    walker.invisible_characters = counted
    return False


def _starts_with_rule(text: str) -> bool:
    """Every style has one within its first lines."""
    return any(map(is_rule, text[:4000].splitlines()[:8]))


def _emit(walker: Walker, node: LexborNode, attributes: Attributes, text: str) -> bool:
    if not _starts_with_rule(text) or _ARROW.search(text) or _SUMMARY.search(text[-80:]):
        return False
    lines = [line.rstrip(" \r╷╵") for line in text.replace("\xa0", " ").expandtabs().split("\n")]
    lines = "\n".join(lines).strip("\n").split("\n")
    title = _take_caption(lines, 0)
    caption = _take_caption(lines, -1)
    grid = place(parse_drawing(lines))
    if len(grid) < 2 or len(grid[0].slots) < 2:
        return False
    # Stacks of layers have few full rows, and game boards have a character a square.
    full = sum(len(set(line.slots)) == len(line.slots) or len(line.filled) > 2 for line in grid)
    if full <= len(grid) / 2 or all(len(text) < 2 for line in grid for text in line.texts):
        return False
    walker.open(node, "table", attributes)
    for leaf in (title and paragraph(title), build_table(grid, marked_header(grid)), caption and paragraph(caption)):
        if not isinstance(leaf, str):
            walker.emit(leaf)
    walker.close()
    return True


def _take_caption(lines: list[str], end: int) -> str:
    """Remove from one end a line of text that is centred on the frame."""
    if len(lines) < 4 or not (text := lines[end].strip()) or _PROMPT.search(text) or re.search(r"[|│┃║]|\s\s", text):
        return ""
    frame = lines[1 if end == 0 else -2]
    indent = len(lines[end]) - len(text)
    if not is_rule(frame) or is_rule(text) or not indent or abs(2 * indent + len(text) - len(frame)) > 2:
        return ""
    del lines[end]
    return text
