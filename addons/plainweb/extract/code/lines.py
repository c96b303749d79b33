"""The lines that a browser shows for a block of code, without its gutter and its buttons."""

from __future__ import annotations

import re
from operator import attrgetter
from typing import TYPE_CHECKING

from selectolax.lexbor import LexborNode

from plainweb.extract.code import gutters
from plainweb.extract.code.typed import could_be_meant
from plainweb.extract.parse import too_deep
from plainweb.patterns import compile_lazily

if TYPE_CHECKING:
    from plainweb.extract.walk import Walker

_BLOCKS = frozenset("blockquote dd div dl dt figure h1 h2 h3 h4 h5 h6 li ol p pre section table tbody tr ul".split())
_NO_TEXT = frozenset("-comment annotation button noscript rp script select style svg template textarea".split())
_CONTROL = compile_lazily(
    r"(?<![a-z])(?:copy|clipboard|toolbar|tooltip-?(?:text|content)|popup|popover)|Copy|^(?:bar|tools)$|"
    r"katex-mathml|hljs-button|hide-preCode|command-line-prompt"
)
_POP_UP = compile_lazily("pop|tooltip|mathml")
_LINE = compile_lazily(r"(?:(?<![a-z])line|Line)(?![a-zA-Z-])")
_NOT_PLAIN = (
    ":is(:not(span, code, pre, a, b, i, em, strong, var), pre pre, [aria-hidden], [cm-text], [class*=copy i], "
    "[class*=lineno], [class*=tool], [class*=pop], [class*=prompt])"
)
_LINES = ":is([class*=line i], [data-line], code)"
_STARTS_WITH_NUMBER = compile_lazily(r"^[ \t\xa0]*\d", re.M)
_LABEL = compile_lazily(r"\s*+(?:\d+ ?[.:|]?\s*)?")
_SOURCE_BREAK = compile_lazily(r"\n[ \t\n]*")
# What holds an empty line open.
_FILLERS = ("", " ", "\xa0", "\u200b")
_ID = attrgetter("mem_id")


def visible_text(walker: Walker, block: LexborNode) -> str:
    text = block.text()
    if _is_plain(walker, block, text):
        return text
    reading = _Reading(walker, block, text, set())
    if cells := _gutter_among(walker, reading.labels):
        bare = _Reading(walker, block, text, set(map(_ID, cells)))
        if len(cells) - len(bare.lines) in (0, 1) and _is_added(walker, cells, bare.lines):
            reading = bare
    return "\n".join(reading.lines)


def _is_plain(walker: Walker, block: LexborNode, text: str) -> bool:
    """Whether it is nothing but tokens, as most are. That spares a loop over thousands of them."""
    breaks = text.count("\n")
    return (
        block.tag == "pre"
        and "\n" in text.strip()
        and block.css_first(_NOT_PLAIN) is None
        and len(block.css(_LINES)) <= breaks + 2
        and len(_STARTS_WITH_NUMBER.findall(text)) * 12 < breaks
        and walker.skipped.isdisjoint(map(_ID, block.traverse(include_text=True)))
    )


def _gutter_among(walker: Walker, labels: list[LexborNode]) -> list[LexborNode]:
    """The elements that start the lines, if they are alike and count up."""
    first = labels[0].attributes.get("class") if labels else None
    cells = [cell for cell in labels if cell.attributes.get("class") == first]
    return cells if gutters.counts_up([cell.text() for cell in cells]) else []


def _is_added(walker: Walker, cells: list[LexborNode], lines: list[str]) -> bool:
    """Tell an unnamed gutter from numbers that the highlighter has coloured."""
    if gutters.is_set_off(walker.page.styles, cells[0]):
        return any(map(str.strip, lines))
    if len(cells) < 2 or gutters.is_number_token(cells[0]) or could_be_meant(lines):
        return False
    # A number that was typed has a space or a comma after it.
    return cells[0].tag in _BLOCKS or any(line[:1].isalpha() or line[:1] in tuple("#<{}@$") for line in lines)


class _Reading:
    def __init__(self, walker: Walker, block: LexborNode, text: str, dropped: set[int]) -> None:
        self.lines: list[str] = []
        # Elements that start a line and hold at most a number.
        self.labels: list[LexborNode] = []
        self._walker, self._dropped, self._styles = walker, dropped, walker.page.styles
        self._length = len(text.strip())
        self._is_flat = "\n" not in text.strip()
        self._parts: list[str] = []
        self._gutters = 0
        # Outside `pre`, where `br` ends the lines, the breaks of the HTML source mean nothing.
        self._collapses = (
            block.css_first("pre") is None
            and block.css_first("br") is not None
            and not walker.white_space.keeps_breaks(block)
        )
        self._element(block, block.tag or "", "", walker.depth)
        if self._parts:
            self._end_line()

    def _children(self, node: LexborNode, depth: int) -> None:
        if depth > self._walker.page.max_depth:
            raise too_deep(self._walker.page.max_depth)
        skipped = self._walker.skipped
        for child in node.iter(include_text=True):
            tag = child.tag or "-comment"
            if child.mem_id in skipped or tag in _NO_TEXT:
                continue
            if tag == "-text":
                self._text(child, node)
            elif tag == "br":
                self._end_line()
            else:
                attributes = child.attributes
                classes = attributes.get("class") or ""
                if child.mem_id in self._dropped or self._is_gutter(child, classes):
                    self._gutters += 1
                elif attributes.get("cm-text") == "\t":
                    self._parts.append("\t")
                elif not self._is_control(child, classes, "aria-hidden" in attributes):
                    self._element(child, tag, classes, depth + 1)

    def _element(self, node: LexborNode, tag: str, classes: str, depth: int) -> None:
        if tag == "table":
            self._dropped.update(map(_ID, gutters.gutter_cells(self._styles, node)))
        is_block = tag in _BLOCKS
        if self._parts and is_block:
            self._end_line()
        elif self._parts and tag == "td":
            self._parts.append("\t")
        lines, numbers = len(self.lines), self._gutters
        self._children(node, depth)
        if is_block:
            is_row = tag == "tr" and node.css_first("td") is not None
            is_line = is_row or tag == "li" or self._gutters > numbers or _LINE.search(classes)
            if self._parts or (is_line and len(self.lines) == lines):
                if is_line and "".join(self._parts) in _FILLERS:
                    self._parts.clear()
                self._end_line()
        elif (self._parts or len(self.lines) == lines) and self._next_starts_line(node, tag, classes):
            self._end_line()

    def _text(self, node: LexborNode, parent: LexborNode) -> None:
        text = node.text_content or ""
        if "\n" in text and text.isspace():
            beside = (node.prev, node.next)
            if parent.tag == "tr" or any(other is not None and other.tag in _BLOCKS for other in beside):
                return
        if not self._parts and _LABEL.fullmatch(text) and node.next is None and node.prev is None:
            self._note_label(parent)
        if self._collapses:
            text = _SOURCE_BREAK.sub(lambda found: " " if found.start() or self._parts else "", text)
        if "\n" in text:
            first, *whole, text = text.split("\n")
            self._parts.append(first)
            self._end_line()
            self.lines += whole
        if text:
            self._parts.append(text)

    def _note_label(self, cell: LexborNode) -> None:
        before = cell.prev
        # Of two blocks side by side, only the first can be the number.
        if cell.tag not in _BLOCKS or before is None or (before.is_empty_text_node and before.prev is None):
            self.labels.append(cell)

    def _end_line(self) -> None:
        self.lines.append("".join(self._parts))
        self._parts.clear()

    def _is_gutter(self, node: LexborNode, classes: str) -> bool:
        return bool(classes) and gutters.is_named_gutter(node, classes) and len(node.text().strip()) < self._length

    def _is_control(self, node: LexborNode, classes: str, is_decoration: bool) -> bool:
        if is_decoration or node.tag == "ul":
            text = node.text()
            if not text.strip() and (node.tag in _BLOCKS or not text):
                return True
        if not _CONTROL.search(classes) or node.tag in ("pre", "code") or _LINE.search(classes):
            return False
        text = node.text().strip()
        # A pop-up may say anything, but a button says little.
        return len(text) < self._length and (len(" ".join(text.split())) < 60 or bool(_POP_UP.search(classes)))

    def _next_starts_line(self, node: LexborNode, tag: str, classes: str) -> bool:
        """Whether this inline element and the next are lines, which only a stylesheet sets apart."""
        if (after := node.next) is None or after.tag != tag:
            return False
        if _LINE.search(classes):
            return bool(_LINE.search(after.attributes.get("class") or ""))
        if tag == "code" and (parent := node.parent) is not None and parent.tag == "pre":
            return after.attributes.get("class") == (classes or None) and not node.text().endswith(" ")
        return self._is_flat and (
            "data-line" in node.attributes
            or "block" in classes.split()
            or self._styles.of(node).get("display") in ("block", "flex", "table-row")
        )
