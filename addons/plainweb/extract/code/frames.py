"""What stands around a block of code: its gutter, buttons, language label and file name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import TYPE_CHECKING

from selectolax.lexbor import LexborNode

from plainweb.extract.code import gutters
from plainweb.extract.code.languages import canonical, language_of
from plainweb.extract.code.lines import visible_text
from plainweb.extract.page import lineage
from plainweb.patterns import compile_lazily

if TYPE_CHECKING:
    from plainweb.extract.walk import Walker

NOTEBOOK_PROMPT = compile_lazily(r"(?:In|Out)?\s*\[[\d\s*]*\]\s*:?")
FILE_NAME = compile_lazily(r"(?:[\w@~.\[\]-]*[/\\])*(?:[\w.+\[\]-]*\.[A-Za-z]\w{0,9}|Dockerfile|Makefile|Gemfile)")
_COPY = compile_lazily(
    r"(?:click to )?cop(?:y|ied)(?: (?:the )?(?:code|snippet|text|command)(?: block)?)?(?: to clipboard)?!?|"
    r"content_copy|(?:一键|登录后)?[复複][制製](?:代[码碼])?|已复制|コピー|복사|kopieren|copi[ae]r|копировать",
    re.I,
)
_BUTTON = compile_lazily(
    r"(?:run|edit|download|expand|collapse|(?:toggle )?(?:word |line )?wrap|(?:view )?(?:raw|plain)|print|try it|"
    r"view|explain|share)(?: code)?|运行|展开|收起|[?¶#▼]",
    re.I,
)
_TOOLBAR = compile_lazily(r"toolbar|clipboard|copy[-_]?(?:code|b[ut])|gist-meta", re.I)
_LABEL = compile_lazily(r"lang|title|name|header|label|caption", re.I)
_TAB = compile_lazily(r"(?<![a-z])tab(?:s|bed|list)?(?![a-z])", re.I)
# A frame lies within these, and never holds their other content.
_OUTSIDE = frozenset("article blockquote body dd details html li main td th".split())
_UNSEEN = frozenset((None, "-comment", "script", "style", "textarea"))
_PROSE = frozenset("blockquote dl dt h1 h2 h3 h4 h5 h6 label ol p pre summary table ul".split())
_LEVELS, _MOST_PARTS, _LONGEST_PART, _LONGEST_TOOL = 6, 8, 200, 30


@dataclass(slots=True)
class Frame:
    language: str
    filename: str = ""


def read_frame(walker: Walker, block: LexborNode) -> Frame:
    """Have the walk pass over the frame, and return what it says about the code."""
    reader = _FrameReader(walker, block)
    node = _code_in(block)
    reader.inside = node.mem_id != block.mem_id
    for _ in range(_LEVELS):
        reader.inside = reader.inside and node.mem_id != block.mem_id
        if (parent := node.parent) is None or not (reader.read_around(node, parent) or reader.inside):
            break
        node = parent
    if (header := block.css_first("th.filename") if block.tag == "table" else None) is not None:
        reader.read_part(header)
    return reader.frame


def _code_in(block: LexborNode) -> LexborNode:
    """Some sites put the frame inside the `pre`, around a `code`."""
    first = block.first_child
    if block.tag != "pre" or first is None:
        return block
    if len(codes := block.css("xmp") or block.css("code")) == 1:
        return codes[0]
    second = first.next
    is_pair = second is not None and second.next is None and second.is_element_node and first.is_element_node
    return second if second is not None and is_pair and gutters.column_length(first) > 1 else block


class _FrameReader:
    def __init__(self, walker: Walker, block: LexborNode) -> None:
        self.frame = Frame(language_of(block))
        # Whether we are still within the `pre`, where any element may be a token of the code.
        self.inside = False
        self._walker = walker

    def read_around(self, node: LexborNode, parent: LexborNode) -> bool:
        """Read what stands beside `node`. Returns whether `parent` is a wrapper of this block alone."""
        children = list(islice(parent.iter(include_text=True, skip_empty=True), _MOST_PARTS + 1))
        if parent.tag in _OUTSIDE or len(children) > _MOST_PARTS:
            self._drop_copy_buttons(node)
            return False
        parts, before, alone = [], True, True
        for child in children:
            if child.mem_id == node.mem_id:
                before = False
            elif child.mem_id in self._walker.skipped or child.tag in _UNSEEN:
                continue
            elif child.is_text_node or child.tag in ("p", "h1", "h2", "h3", "h4"):
                alone = False
            elif self._is_gutter(child, node, before, len(children)):
                self._drop(child)
            elif len(" ".join(child.text().split())) > _LONGEST_PART or child.css_first("pre") is not None:
                alone = False
            else:
                parts.append(child)
        if not alone:
            self._drop_copy_buttons(node)
            return False
        for part in parts:
            self.read_part(part)
        if self.inside and node.tag in ("code", "xmp") and not any(part.text().strip() for part in parts):
            # The line breaks and indents of a template.
            blanks = [child for child in parent.iter(include_text=True) if child.is_empty_text_node]
            if any("\n" in blank.text() for blank in blanks):
                self._drop(*blanks)
        return True

    def read_part(self, part: LexborNode) -> None:
        names = part.attributes.get("class") or ""
        is_token = part.tag in ("span", "a", "b", "i", "em") and not (_LABEL.search(names) or _TOOLBAR.search(names))
        if part.tag in _PROSE or (self.inside and is_token):
            return
        pieces = list(self._pieces(part, "", 0))
        # Several labels are tabs, whatever they are called.
        is_choice = sum(bool(canonical(text) or FILE_NAME.fullmatch(text)) for _, text, _ in pieces) > 2
        is_choice = is_choice or sum(bool(canonical(text)) for _, text, _ in pieces) > 1
        for piece, text, context in pieces:
            if _COPY.fullmatch(text) or (NOTEBOOK_PROMPT.fullmatch(text) and text.endswith(":")):
                self._drop(piece)
            elif is_choice or _TAB.search(context):
                continue
            elif self._takes_label(text, context) or _is_tool(text, context):
                self._drop(piece)

    def _takes_label(self, text: str, context: str) -> bool:
        frame = self.frame
        if language := canonical(text):
            # A label that disagrees with the markup tells the reader something.
            if canonical(frame.language) not in ("", language) and "lang" not in context:
                return False
            frame.language = frame.language or language
            return True
        if text.lower() == frame.language.lower():
            return True
        is_name = FILE_NAME.fullmatch(text) or "filename" in context.lower().split()
        if frame.filename or not is_name or ("<a>" in context and not _TOOLBAR.search(context)):
            return False
        frame.filename = text
        return True

    def _pieces(self, node: LexborNode, context: str, depth: int) -> Iterator[tuple[LexborNode, str, str]]:
        """Each visible text, with the tags, classes and roles above it."""
        attributes = node.attributes
        context = f"{context} <{node.tag}> {attributes.get('class') or ''} {attributes.get('role') or ''}"
        children = list(node.iter(include_text=True, skip_empty=True))
        # Text beside markup is part of a sentence.
        is_sentence = sum(child.is_text_node for child in children) > 1 and not _TOOLBAR.search(context)
        for child in children:
            if child.mem_id in self._walker.skipped or child.tag in _PROSE or is_sentence:
                continue
            if child.is_text_node:
                yield child, " ".join(child.text().split()), context
            elif child.is_element_node and child.tag not in ("svg", "style", "script") and depth < _MOST_PARTS:
                yield from self._pieces(child, context, depth + 1)

    def _is_gutter(self, other: LexborNode, code: LexborNode, before: bool, siblings: int) -> bool:
        if gutters.is_named_gutter(other, other.attributes.get("class") or "") and code.text().strip():
            return other.css_first("pre") is None or before
        if not (length := gutters.column_length(other)):
            return False
        styles = self._walker.page.styles
        if not gutters.is_set_off(styles, other):
            parent = other.parent
            row = parent is not None and (
                styles.of(parent).get("display") in ("flex", "grid") or "flex" in (parent.attributes.get("class") or "")
            )
            # A `pre` of numbers may be some program's output.
            if length < 2 or not before or (other.css_first("pre") is not None and not (row and siblings == 2)):
                return False
        return length - visible_text(self._walker, code).rstrip("\n").count("\n") in (1, 2)

    def _drop_copy_buttons(self, node: LexborNode) -> None:
        for step in ("prev", "next"):
            other = getattr(node, step)
            if other is not None and other.is_empty_text_node:
                other = getattr(other, step)
            if other is None or other.tag not in ("button", "a", "span", "div") or self.inside:
                continue
            if _COPY.fullmatch(other.text().strip()):
                self._drop(other)

    def _drop(self, *nodes: LexborNode) -> None:
        marks = self._walker.page.marks
        for node in nodes:
            # A rule that names it outranks us.
            if not any(part.mem_id in marks.kept or part.mem_id in marks.content for part in islice(lineage(node), 2)):
                self._walker.skipped.add(node.mem_id)


def _is_tool(text: str, context: str) -> bool:
    if _TOOLBAR.search(context):
        return len(text) <= _LONGEST_TOOL and "title" not in context
    # A heading may be the same word as a button.
    return bool(_BUTTON.fullmatch(text)) and ("<button>" in context or "<a>" in context or "btn" in context.lower())
