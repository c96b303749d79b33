"""The one walk that turns the marked tree into blocks."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode, create_tag

from plainweb.extract.blocks import Attributes, Block, Box, Heading, Leaf, Math, Paragraph
from plainweb.extract.characters import has_invisible, strip_invisible
from plainweb.extract.code import Listings, read_listing, read_styled
from plainweb.extract.elements import READERS, ElementReader, read_other
from plainweb.extract.inlines import BREAK, Formula, Image, Link, Mark, Style
from plainweb.extract.math.delimiters import Displayed, RawFormulas
from plainweb.extract.page import SCREEN_READER, Page
from plainweb.extract.parse import too_deep
from plainweb.extract.recognisers import RECOGNISERS
from plainweb.extract.recognition import Index, Reader
from plainweb.extract.white_space import WhiteSpace

_INDEX = Index(RECOGNISERS)
_WATCHED = _INDEX.attributes
# Each tag's recognisers, and its reader when none claims it.
_OTHER: tuple[tuple[Reader, ...], ElementReader] = ((), read_other)
_BY_TAG = {tag: (_INDEX.by_tag.get(tag, ()), READERS.get(tag, read_other)) for tag in (*READERS, *_INDEX.by_tag)}
_TEXT = "-text"
# A node's `tag` is decoded anew each time, and its `tag_id` is not.
_TAGS = {create_tag(tag).tag_id: tag for tag in "div span a p li ul img svg script strong button br h2 h3".split()}
_TAGS[LexborHTMLParser("text").css("body")[0].first_child.tag_id] = _TEXT  # type: ignore[union-attr]
_SKIPPED = frozenset(["-comment", "style", "link", "meta", "template", "title", "head"])
# In these, elements that touch are parts of one word. Elsewhere a stylesheet usually sets them apart.
_PROSE = frozenset(["p", "pre", "h1", "h2", "h3", "h4", "h5", "h6"])


class Checkpoint(NamedTuple):
    blocks: int
    leaves: int
    boxes: int


def read_blocks(page: Page) -> None:
    """Fill `page.blocks`, `page.leaves` and `page.boxes`."""
    if (body := page.tree.body) is None:
        return
    walker = Walker(page)
    walker.listings.read_frames()
    root = Box(body, "body", body.attributes, parent=0, start=0)
    page.boxes.append(root)
    for node in _roots(page, body) if page.marks.content else ():
        walker.element(node, "div" if node.tag == "body" else node.tag or "")
        walker.flush()
    if not page.marks.content:
        walker.children(body)
        walker.flush()
    root.end = len(page.leaves)
    if walker.invisible_characters:
        page.metadata.setdefault("hidden", {})["characters"] = walker.invisible_characters


def _roots(page: Page, node: LexborNode) -> Iterator[LexborNode]:
    """The outermost elements that a rule asks for and a reader can see."""
    marks, key = page.marks, node.mem_id
    if key in marks.hidden or key in marks.removed:
        return
    if key in marks.content or key in marks.kept:
        yield node
    else:
        for child in node.iter():
            yield from _roots(page, child)


class Walker:
    """Collects runs of text until a block boundary makes them a paragraph. Readers and recognisers drive it."""

    def __init__(self, page: Page) -> None:
        self.page = page
        marks = page.marks
        # Elements to pass over. A recogniser adds those that it has read or that belong to what it read.
        self.skipped = {*marks.hidden, *marks.removed}
        self.listings = Listings(self)
        self._formulas = RawFormulas(page)
        self.white_space = WhiteSpace(page)
        # Whether we are within an element that may show the line breaks of its text.
        self._preserving = False
        self._marked = {*marks.renamed, *marks.readers, *marks.kept, *self.white_space.preserved}
        self._by_class: dict[str, tuple[Reader, ...]] = {}
        self.blocks = page.blocks
        self.leaves = page.leaves
        self.boxes = page.boxes
        self.box = 0
        self.depth = 0
        self.style: Style = ()
        self.link: Link | None = None
        self.heading = 0
        # The state of the checkbox that starts the list item being read.
        self.checked: bool | None = None
        self.runs: list[str] = []
        self.styles: list[Style] = []
        self.names: list[str] = []
        # What icons and screen-reader text say: used by a link or a cell that shows nothing else.
        self.labels: list[str] = []
        self.invisible_characters = 0
        self._link_chars = 0
        self._kept: str | None = None
        self._runs_kept: str | None = None

    def children(self, node: LexborNode) -> None:
        self.depth += 1
        if self.depth > self.page.max_depth:
            raise too_deep(self.page.max_depth)
        skipped = self.skipped
        touching = False
        following = node.first_child
        while (child := following) is not None:
            following = child.next
            tag = _TAGS.get(child.tag_id) or child.tag
            if tag is _TEXT and not self.runs and child.is_empty_text_node:
                # Half of all nodes are the white space between blocks.
                continue
            if (key := child.mem_id) in skipped:
                if self.page.marks.hidden.get(key) == SCREEN_READER:
                    self.labels.append(child.text())
            elif tag is _TEXT:
                text = child.text_content or ""
                if self._preserving and "\n" in text and self.white_space.keeps_breaks(node):
                    self._add_lines(text)
                elif self.runs or not text.isspace():
                    self.add(text)
                touching = False
            elif tag and tag not in _SKIPPED:
                before = len(self.runs) if touching else 0
                if key in self._marked:
                    self._marked_element(child, tag)
                else:
                    self._plain_element(child, tag)
                if before and before < len(self.runs):
                    self._set_apart(before, child)
                touching = True
        self.depth -= 1

    def element(self, node: LexborNode, tag: str) -> None:
        (self._marked_element if node.mem_id in self._marked else self._plain_element)(node, tag)

    def _plain_element(self, node: LexborNode, tag: str) -> None:
        readers, otherwise = _BY_TAG.get(tag, _OTHER)
        if attributes := node.attributes:
            if names := attributes.get("class"):
                if (found := self._by_class.get(names)) is None:
                    found = self._by_class[names] = _INDEX.for_classes(names)
                if found:
                    readers = found + readers
            if (not names or len(attributes) > 1) and not _WATCHED.isdisjoint(attributes):
                readers = _INDEX.for_attributes(attributes) + readers
        if readers:
            for read in readers:
                if read(self, node, attributes):
                    return
        otherwise(self, node, tag, attributes)

    def preserve(self, node: LexborNode) -> bool:
        """Read an element as one whose white space is shown, unless that is already being done."""
        if node.mem_id in self.white_space.preserved:
            return False
        self.white_space.preserved.add(node.mem_id)
        self._marked.add(node.mem_id)
        self._marked_element(node, node.tag or "")
        return True

    def add(self, run: str) -> None:
        self.runs.append(run)
        self.styles.append(self.style)
        if self.link:
            self._link_chars += len(run.strip())

    def inline(self, node: LexborNode, mark: Mark) -> None:
        """Read the children of `node` under one more mark."""
        outer = self.style
        if mark not in outer:
            self.style = (*outer, mark)
        self.children(node)
        self.style = outer

    def open(self, node: LexborNode, tag: str, attributes: Attributes) -> Box:
        if self.runs:
            self.flush()
        parent, self.box = self.box, len(self.boxes)
        self.boxes.append(box := Box(node, tag, attributes, parent, len(self.leaves)))
        return box

    def close(self) -> None:
        if self.runs:
            self.flush()
        box = self.boxes[self.box]
        box.end = len(self.leaves)
        if box.end <= box.start:
            del self.boxes[self.box :]
        self.box = box.parent

    def collect(self, node: LexborNode, tag: str, attributes: Attributes) -> list[Block]:
        """Read the children of `node` into blocks of their own, for a container or a cell."""
        self.open(node, tag, attributes)
        outer, self.blocks = self.blocks, []
        self.children(node)
        self.close()
        inner, self.blocks = self.blocks, outer
        return inner

    def emit(self, leaf: Leaf) -> None:
        if self.runs:
            self.flush()
        leaf.box = self.box
        leaf.kept = leaf.kept or self._kept
        self.blocks.append(leaf)
        self.leaves.append(leaf)

    def flush(self) -> None:
        """End the paragraph that is being collected."""
        runs, styles, link_chars, kept = self.runs, self.styles, self._link_chars, self._runs_kept
        self.runs, self.styles, self._link_chars, self._runs_kept = [], [], 0, None
        names = " ".join(self.names)
        self.names.clear()
        text = "".join(runs)
        if "\\" in text or "[latex]" in text or ("$" in text and text.count("$") > 1):
            runs, styles = self._formulas.split(runs, styles, self.visible)
            start = 0
            for index, run in enumerate(runs):
                if type(run) is Displayed:
                    if self.heading or any(isinstance(mark, Link) for mark in styles[index]):
                        runs[index] = Formula(run)
                        continue
                    before = runs[start:index]
                    self._paragraph("".join(before), before, styles[start:index], names, link_chars, kept)
                    formula = Math(str(run))
                    formula.kept, start, link_chars = kept, index + 1, 0
                    self.emit(formula)
            runs, styles = runs[start:], styles[start:]
            text = "".join(runs)
        self._paragraph(text, runs, styles, names, link_chars, kept)

    def _paragraph(
        self, text: str, runs: list[str], styles: list[Style], names: str, link_chars: int, kept: str | None
    ) -> None:
        text = text.strip()
        # Most text is one line with single spaces, which is far quicker to see than to bring about.
        if not (is_printable := text.isprintable()) or "  " in text:
            text = " ".join(text.split())
        if self.page.marks.rewrite or (not (is_printable and text.isascii()) and has_invisible(text)):
            runs = [self._clean(run, style) for run, style in zip(runs, styles, strict=True)]
            text = " ".join("".join(runs).split())
        if not text and Image not in map(type, runs):
            return
        leaf = (
            Heading(text, runs, styles, names, self.heading)
            if self.heading and text
            else Paragraph(text, runs, styles, names)
        )
        leaf.link_chars, leaf.kept = link_chars, kept
        link = self.link
        if link and text and (link.owner is None or (self.heading and not isinstance(link.owner, Heading))):
            link.owner = leaf
        self.emit(leaf)

    def line_break(self) -> None:
        """Two in a row end the paragraph, as old pages mean them to."""
        while self.runs and self.runs[-1] is not BREAK and self.runs[-1].isspace():
            del self.runs[-1], self.styles[-1]
        if self.runs and self.runs[-1] is BREAK and not (self.link or self.heading):
            self.flush()
        elif self.runs:
            self.add(BREAK)

    def visible(self, text: str) -> str:
        """`text` without the characters that no reader sees, which are counted."""
        shown = strip_invisible(text)
        self.invisible_characters += len(text) - len(shown)
        return shown

    def read_with(self, node: LexborNode, read: Reader) -> None:
        """Have `read` read an element further down the page, unless a rule does."""
        self.page.marks.readers.setdefault(node.mem_id, read)
        self._marked.add(node.mem_id)

    def checkpoint(self) -> Checkpoint:
        if self.runs:
            self.flush()
        return Checkpoint(len(self.blocks), len(self.leaves), len(self.boxes))

    def rewind(self, checkpoint: Checkpoint) -> list[Leaf]:
        """Take back all that was read since `checkpoint`, to emit it in another form."""
        taken = self.leaves[checkpoint.leaves :]
        del self.blocks[checkpoint.blocks :], self.leaves[checkpoint.leaves :], self.boxes[checkpoint.boxes :]
        return taken

    def _add_lines(self, text: str) -> None:
        for index, line in enumerate(text.split("\n")):
            if index:
                self.line_break()
            if line.strip() or (line and self.runs):
                self.add(line)

    def _clean(self, run: str, style: Style) -> str:
        if type(run) is not str:
            return run
        rewrite = self.page.marks.rewrite
        return rewrite(self.visible(run)) if rewrite and "`" not in style else self.visible(run)

    def _set_apart(self, index: int, node: LexborNode) -> None:
        left, right = self.runs[index - 1], self.runs[index]
        if (
            len(left) > 1
            and len(right) > 1
            and left[-1].isalnum()
            and (right[0].isalnum() or right[0] in "$€£¥")
            and type(right) is str
            and "`" not in self.style
            and self.boxes[self.box].tag not in _PROSE
            and (node.tag in ("a", "time", "label", "button") or (node.tag == "span" and "class" in node.attributes))
        ):
            self.runs.insert(index, " ")
            self.styles.insert(index, self.style)

    def _marked_element(self, node: LexborNode, tag: str) -> None:
        marks, key, outer = self.page.marks, node.mem_id, self._kept
        self._kept = marks.kept.get(key, outer)
        self._marked.remove(key)
        read, renamed, preserving = marks.readers.get(key), marks.renamed.get(key), self._preserving
        preserved = key in self.white_space.preserved
        self._preserving |= preserved
        if not (read and read(self, node, node.attributes)):
            if renamed == "pre":
                read_listing(self, node, node.attributes)
            elif renamed:
                READERS.get(renamed, read_other)(self, node, renamed, node.attributes)
            elif not (preserved and read_styled(self, node, node.attributes)):
                self._plain_element(node, tag)
        self._preserving = preserving
        self._marked.add(key)
        if self.runs:
            self._runs_kept = self._runs_kept or self._kept
        self._kept = outer
