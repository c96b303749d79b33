"""A block's text, language and file name, put together."""

from __future__ import annotations

import weakref
from itertools import islice
from typing import TYPE_CHECKING

from selectolax.lexbor import LexborNode

from plainweb.extract.blocks import Code
from plainweb.extract.code.frames import FILE_NAME, Frame, read_frame
from plainweb.extract.code.gutters import gutter_cells
from plainweb.extract.code.languages import canonical
from plainweb.extract.code.lines import visible_text
from plainweb.extract.code.typed import without_typed_numbers
from plainweb.extract.page import lineage
from plainweb.patterns import compile_lazily

if TYPE_CHECKING:
    from plainweb.extract.walk import Walker

_QUOTED = compile_lazily(r"""(["']).{0,200}?\1""")
_FILE_ATTRIBUTES = ("data-filename", "data-file", "data-title")


class Listings:
    """The frames of a page's blocks, each read once."""

    def __init__(self, walker: Walker) -> None:
        # The walker holds this object, and a cycle would keep the whole page in memory until a collection.
        self._walker: Walker = weakref.proxy(walker)
        self._frames: dict[int, Frame] = {}

    def read_frames(self) -> None:
        """Done before the walk, because most of a frame comes before its code."""
        page, tables = self._walker.page, set()
        for block in page.tree.tags("pre"):
            around = list(islice(lineage(block.parent), 6))
            if block.mem_id in self._walker.skipped or any(node.tag == "pre" for node in around):
                continue
            self.frame(block)
            table = next((node for node in around if node.tag == "table"), None)
            if table is not None and table.mem_id not in tables:
                tables.add(table.mem_id)
                if gutter_cells(page.styles, table):
                    self.frame(table)

    def frame(self, block: LexborNode) -> Frame:
        if (frame := self._frames.get(block.mem_id)) is None:
            frame = self._frames[block.mem_id] = read_frame(self._walker, block)
        return frame


def read_code(walker: Walker, node: LexborNode) -> Code | None:
    """Any element's exact visible text, as code. Nothing is emitted."""
    frame = walker.listings.frame(node)
    text = walker.visible(visible_text(walker, node)).replace("\r\n", "\n").replace("\r", "\n")
    if not text.strip():
        return None
    # Editors write no-break spaces for plain ones. Only in a string may the author have meant one.
    if "\xa0" in text and "\xa0" in _QUOTED.sub("", text):
        text = text.replace("\xa0", " ")
    end = text.find("\n", len(text.rstrip()))
    filename = walker.visible(frame.filename or _file_attribute(node))
    language = frame.language or canonical(filename.rpartition(".")[2])
    return Code(without_typed_numbers(text if end < 0 else text[:end], language).rstrip("\n"), language, filename)


def _file_attribute(node: LexborNode) -> str:
    """A name that a stylesheet shows above the block."""
    for holder in filter(None, (node, node.parent)):
        attributes = holder.attributes
        for value in filter(None, map(attributes.get, _FILE_ATTRIBUTES)):
            if len(value) < 80 and FILE_NAME.fullmatch(value):
                return value
    return ""
