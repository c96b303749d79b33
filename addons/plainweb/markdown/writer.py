"""Blocks to Markdown. This is the one stage that leaves things out."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from plainweb.extract.blocks import Block, Code, Footnote, Heading, Item, Leaf, List, Math, Paragraph, Quote, Table
from plainweb.extract.inlines import STRONG, Image, Link
from plainweb.extract.page import Page
from plainweb.markdown.code import write_code
from plainweb.markdown.escaping import escape_line_starts, protect, protect_label
from plainweb.markdown.hints import hint_for
from plainweb.markdown.inline import Inline
from plainweb.markdown.tables import write_table
from plainweb.markdown.urls import Addresses
from plainweb.patterns import compile_lazily

if TYPE_CHECKING:
    from plainweb.options import Options

_DIVIDER = "---"
_CLOSING_HASHES = compile_lazily(r"(?<![^ ])(?=#+$)")
_LINE_START = compile_lazily(r"\n(?=[^\n])")


def write(page: Page, options: Options) -> str:
    text = Writer(page, options).blocks(page.blocks)
    return text + "\n" if text else ""


class Writer:
    def __init__(self, page: Page, options: Options) -> None:
        self.options = options
        self._addresses = Addresses(page.base, page.url)
        self._prose = Inline(self._destination, self._image, "  \n")
        self._heading = Inline(self._destination, self._image, " ", unwanted=(STRONG,))

    def inline(self, line_break: str) -> Inline:
        return Inline(self._destination, self._image, line_break)

    def blocks(self, blocks: Sequence[Block]) -> str:
        written = self.written(blocks)
        if self.options.hints:
            return "\n\n".join(f"{hint_for(block)}\n{text}".lstrip("\n") for block, text in written)
        return "\n\n".join(text for _, text in written)

    def written(self, blocks: Sequence[Block]) -> list[tuple[Block, str]]:
        """Each block that has something to show, with its Markdown."""
        found: list[tuple[Block, str]] = []
        other_marker = False
        for block in _with_items_in_lists(blocks) if Item in map(type, blocks) else blocks:
            if isinstance(block, Leaf):
                text = "" if block.dropped else self._block(block)
            elif isinstance(block, List):
                # Two lists in a row would be read as one, unless their markers differ.
                before = found[-1][0] if found else None
                follows = isinstance(before, List) and (before.start is None) == (block.start is None)
                if text := self._list(block, follows and not other_marker):
                    other_marker = follows and not other_marker
            else:
                text = self._block(block)
            if text and not (text == _DIVIDER and (not found or found[-1][1] == _DIVIDER)):
                found.append((block, text))
        return found[:-1] if found and found[-1][1] == _DIVIDER else found

    def _block(self, block: Block) -> str:
        match block:
            case Heading():
                text = self._heading.write(block)
                return text and f"{'#' * block.level} {_CLOSING_HASHES.sub(r'\\', text) if text[-1] == '#' else text}"
            case Paragraph():
                return escape_line_starts(self._prose.write(block))
            case Code():
                return write_code(block, self.options)
            case Math():
                return f"$${block.text}$$" if "\n" not in block.text else f"$$\n{block.text}\n$$"
            case Table():
                return write_table(block, self)
            case Quote():
                text = self.blocks(block.blocks)
                lines = (f"[!{block.callout}]\n{text}" if block.callout else text).split("\n")
                return text and "\n".join(f"> {line}" if line else ">" for line in lines)
            case Footnote():
                text = self.blocks(block.blocks)
                return text and f"[^{block.label}]: {indent(text, 4)}"
            case _:
                return _DIVIDER

    def _list(self, block: List, other_marker: bool) -> str:
        lines: list[str] = []
        for position, item in enumerate(block.blocks):
            if isinstance(item, Item) and (text := self._item(item)):
                if block.start is None:
                    marker = f"{'-*'[other_marker]} "
                else:
                    number = block.start + (len(lines) if lines else position) if item.number is None else item.number
                    marker = f"{number}{'.)'[other_marker]} "
                lines.append(marker + indent(text, len(marker)))
        return "\n".join(lines)

    def _item(self, item: Item) -> str:
        if len(item.blocks) == 1 and item.checked is None and type(only := item.blocks[0]) is Paragraph:
            return "" if only.dropped else self._block(only)
        parts = [] if item.checked is None else ["[x] " if item.checked else "[ ] "]
        before: Block | None = None
        for block, text in self.written(item.blocks):
            if before:
                # Only a list that starts at one can interrupt a paragraph.
                tight = isinstance(block, List) and isinstance(before, Paragraph) and text.startswith(("- ", "1. "))
                parts.append("\n" if tight else "\n\n")
            parts.append(text)
            before = block
        return "".join(parts) if before else ""

    def _destination(self, link: Link) -> str:
        links = self.options.links
        if links == "none" or link.dropped:
            return ""
        return self._addresses.write(link.href, relative=links == "relative")

    def _image(self, image: Image) -> str:
        if image.dropped or self.options.images == "none":
            return ""
        if self.options.images == "alt":
            return protect(image.alt)
        source = self._addresses.write(image.src, relative=self.options.links == "relative")
        return source and f"![{protect_label(protect(image.alt))}]({source})"


def indent(text: str, width: int) -> str:
    """Indent every line but the first."""
    return _LINE_START.sub("\n" + " " * width, text) if "\n" in text else text


def _with_items_in_lists(blocks: Iterable[Block]) -> list[Block]:
    """Pages use `<li>` outside any list."""
    found: list[Block] = []
    strays: List | None = None
    for block in blocks:
        if not isinstance(block, Item):
            found.append(block)
            strays = None
        elif strays:
            strays.blocks.append(block)
        else:
            found.append(strays := List([block]))
    return found
