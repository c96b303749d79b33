"""Tables drawn with characters. A block counts only if all of it is the table, so transcripts and diagrams stay."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from selectolax.lexbor import LexborNode

from plainweb.extract import code
from plainweb.extract.blocks import Attributes, paragraph
from plainweb.extract.tables.build import build_table
from plainweb.extract.tables.drawing import parse_drawing
from plainweb.extract.tables.grid import place
from plainweb.extract.tables.headers import marked_header

if TYPE_CHECKING:
    from plainweb.extract.walk import Walker

# Every style has a rule within its first lines.
_RULE = re.compile(r"^[ |+:\u2500-\u257f]*[-=─━═]{3}[-= |+:\u2500-\u257f]*$", re.M)
_PLAIN = ("", "text", "txt", "plain", "plaintext", "none", "nohighlight", "ascii", "output", "default")
_PROMPT = re.compile(r"[$#>%❯]|\w+[=-][#>]|\w+>|[;{}]$")
_ARROW = re.compile(r"-->|<--|==>|<==|[─━][>►▶]|[<◄◀][─━]|\+-\+-\+")


def read_drawn_table(walker: Walker, node: LexborNode, attributes: Attributes) -> bool:
    if not _RULE.search(node.text()[:2000]) and node.css_first("br") is None:
        return False
    counted = walker.invisible_characters
    block = code.read_code(walker, node)
    if block and block.language in _PLAIN and not block.filename and _emit(walker, node, attributes, block.text):
        return True
    walker.invisible_characters = counted
    return False


def _emit(walker: Walker, node: LexborNode, attributes: Attributes, text: str) -> bool:
    if not _RULE.search(text[:2000]) or _ARROW.search(text):
        return False
    lines = [line.rstrip() for line in text.replace("\xa0", " ").expandtabs().split("\n")]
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
    """Remove blank lines from one end, and a line of text that is centred on a frame."""
    while lines and not lines[end]:
        del lines[end]
    if len(lines) < 4 or not (text := lines[end].strip()) or _PROMPT.search(text) or re.search(r"[|│┃║]|\s\s", text):
        return ""
    frame = lines[1 if end == 0 else -2]
    indent = len(lines[end]) - len(text)
    if not _RULE.match(frame) or _RULE.match(text) or not indent or abs(2 * indent + len(text) - len(frame)) > 2:
        return ""
    del lines[end]
    return text
