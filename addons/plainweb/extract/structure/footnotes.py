"""Footnotes: a short raised link to a note further down the page."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING
from urllib.parse import unquote

from selectolax.lexbor import LexborNode

from plainweb.extract.blocks import Attributes, Footnote
from plainweb.extract.inlines import FootnoteReference
from plainweb.extract.recognition import Recogniser
from plainweb.patterns import compile_lazily

if TYPE_CHECKING:
    from plainweb.extract.walk import Walker

_MARKER = compile_lazily(r"[\[(]?\s*(?:\d{1,4}|[a-z*†‡]|note \d+)\s*[\])]?")
_BACKLINK = compile_lazily(r"[\[(]?(?:[\d*†‡↩↑^⤴\ufe0e\ufe0f\s]*|[a-z])[\]).]?")
_NOTE_TAGS = ("li", "aside", "div", "p", "span", "table", "dd")
_MAX_NOTE_CHARS = 5000


def read_reference(walker: Walker, node: LexborNode, attributes: Attributes) -> bool:
    link = node.css_first('a[href*="#"]')
    if link is None or walker.link or not _MARKER.fullmatch(node.text().strip()):
        return False
    page = walker.page
    note = page.by_id(unquote((link.attributes["href"] or "").partition("#")[2]))
    # A note's own number links back up in the same way.
    if note is None or note.tag not in _NOTE_TAGS or page.position(note) < page.position(node):
        return False
    if note.mem_id not in page.marks.footnotes:
        if not 4 < len(note.text()) < _MAX_NOTE_CHARS:
            return False
        if not page.shows(note):
            return True
        page.marks.footnotes[note.mem_id] = label = str(len(page.marks.footnotes) + 1)
        walker.read_with(note, partial(_read_note, label))
        if (notes := note.parent) is not None and notes.tag in ("ol", "ul"):
            walker.read_with(notes, _read_notes)
    walker.add(FootnoteReference(page.marks.footnotes[note.mem_id]))
    return True


def _read_notes(walker: Walker, node: LexborNode, attributes: Attributes) -> bool:
    blocks = walker.collect(node, "ol", attributes)
    walker.blocks += blocks
    return True


def _read_note(label: str, walker: Walker, node: LexborNode, attributes: Attributes) -> bool:
    for part in node.css('a[href*="#"], .label, .backrefs, .mw-cite-backlink'):
        if part.mem_id != node.mem_id and (part.tag != "a" or _is_backlink(part)):
            walker.skipped.add(part.mem_id)
    if blocks := walker.collect(node, "li", attributes):
        walker.blocks.append(Footnote(blocks, label))
    return True


def _is_backlink(link: LexborNode) -> bool:
    text = link.text().strip()
    to_another_note = text.strip("[]").isdecimal() and link.parent is not None and link.parent.tag == "sup"
    return bool(_BACKLINK.fullmatch(text)) and not to_another_note


RECOGNISERS = (
    Recogniser(
        read_reference,
        tags=("sup",),
        classes="footnote-ref footnote-reference footnote-anchor fn-ref",
        attributes=("role=doc-noteref",),
    ),
)
