"""A paragraph's runs as one line of Markdown whose emphasis always parses."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING

from plainweb.extract.blocks import Paragraph
from plainweb.extract.inlines import (
    BREAK,
    CODE,
    EMPHASIS,
    STRIKE,
    STRONG,
    FootnoteReference,
    Formula,
    Image,
    Link,
    Mark,
    Style,
)
from plainweb.markdown.escaping import as_punctuation, protect, protect_label, settle
from plainweb.patterns import compile_lazily

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_DELIMITERS = (STRONG, EMPHASIS, STRIKE)
_STARS = frozenset((STRONG, EMPHASIS))
_ONLY_TEXT = frozenset((str,))
_CJK = compile_lazily("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef\u201c\u201d]")
_CLASH = compile_lazily(r"``|\$[\d$]|\d\$")
_AUTOLINK = compile_lazily(r"https?://[^\s<>\\]+")


@dataclass(slots=True)
class Inline:
    """How the parts that depend on the options are written. An empty string leaves the link or image out."""

    destination: Callable[[Link], str]
    image: Callable[[Image], str]
    line_break: str
    unwanted: tuple[Mark, ...] = ()

    def write(self, paragraph: Paragraph) -> str:
        style, *others = paragraph.styles or [()]
        if others.count(style) == len(others) and _ONLY_TEXT.issuperset(map(type, paragraph.runs)) and paragraph.text:
            # Most paragraphs are plain, or all of one link.
            if not style:
                return settle(protect(paragraph.text))
            if len(style) == 1 and type(link := style[0]) is Link:
                text, url = protect(paragraph.text), self._url(link, paragraph)
                return settle(_link(text, url) if url else text)
        line = _Line(self)
        for run, style in self._pieces(paragraph, line.destinations):
            line.add(run, style)
        text = line.finish()
        if line.tangled and _leaves_delimiters(text):
            spared = next(mark for mark in (STRIKE, EMPHASIS, STRONG) if mark not in self.unwanted)
            return replace(self, unwanted=(*self.unwanted, spared)).write(paragraph)
        return settle(text)

    def _pieces(self, paragraph: Paragraph, destinations: dict[Link, str]) -> Iterator[tuple[str, Style]]:
        """The runs without the marks that will not be written, and joined where that leaves them alike."""
        shown: dict[Style, Style] = {(): ()}
        texts: list[str] = []
        current: Style = ()
        for run, marks in zip(paragraph.runs, paragraph.styles, strict=True):
            if (style := shown.get(marks)) is None:
                style = shown[marks] = self._shown(marks, paragraph, destinations)
            if type(run) is Image and not (run := _Markup(self.image(run))):
                continue
            if texts and (style != current or type(run) is not str):
                yield "".join(texts), current
                texts = []
            if type(run) is str:
                texts.append(run)
                current = style
            else:
                yield run, tuple(mark for mark in style if mark != CODE)
        if texts:
            yield "".join(texts), current

    def _shown(self, marks: Style, paragraph: Paragraph, destinations: dict[Link, str]) -> Style:
        style: list[Mark] = []
        for mark in marks:
            if isinstance(mark, Link):
                if destinations.setdefault(mark, self._url(mark, paragraph)):
                    style.append(mark)
            elif mark != CODE and mark not in self.unwanted:
                style.append(mark)
        # Nothing can be marked up inside a code span.
        return (*style, CODE) if CODE in marks else tuple(style)

    def _url(self, link: Link, paragraph: Paragraph) -> str:
        elsewhere = link.owner is not None and link.owner is not paragraph and not link.owner.dropped
        return "" if elsewhere else self.destination(link)


class _Markup(str):
    """Finished Markdown."""

    __slots__ = ()


class _Line:
    """Opens and closes marks between runs, with the white space outside them."""

    def __init__(self, inline: Inline) -> None:
        self.destinations: dict[Link, str] = {}
        # Whether delimiters touch in a way that only a parser can vouch for.
        self.tangled = False
        self._line_break = inline.line_break
        self._parts: list[str] = []
        # Each open mark, and the index of the part that opens it.
        self._open: list[tuple[Mark, int]] = []
        self._gap = ""
        self._gap_depth = 0
        self._previous = ""

    def add(self, run: str, style: Style) -> None:
        if run is BREAK or run[:1].isspace():
            self._space(self._line_break if run is BREAK else " ", style)
        if not (words := run.strip()):
            return
        if "  " in words or not words.isprintable():
            words = " ".join(words.split())
        text = self._markup(run, words, style)
        kept = 0 if not self._open else min(self._shared(style), self._gap_depth) if self._gap else self._shared(style)
        still_open = [mark for mark, _ in self._open[:kept]] if kept else ()
        opening = [mark for mark in style if mark != CODE and mark not in still_open] if style else []
        if len(self._open) > kept:
            first = text[0] if all(mark in _DELIMITERS for mark in opening) else "["
            self._close(kept, " " if self._gap else first, words[0])
        if self._gap and self._parts:
            self._parts.append(self._gap)
        self._gap = ""
        if opening:
            text = self._start(opening, text, words[0], is_text=type(run) is str and CODE not in style)
        self._parts.append(text)
        self._previous = run if type(run) is not str else _Markup(words) if CODE in style else words
        if run[-1].isspace():
            self._space(" ", style)

    def finish(self) -> str:
        self._close(0, " ", " ")
        return _join(self._parts)

    def _markup(self, run: str, words: str, style: Style) -> str:
        if type(run) is Formula:
            return f"${words}$"
        if type(run) is FootnoteReference:
            return f"[^{words}]"
        if type(run) is _Markup:
            return words
        if CODE not in style:
            return protect(words)
        fence = "`" * (max(map(len, re.findall("`+", words)), default=0) + 1)
        return f"{fence} {words} {fence}" if "`" in (words[0], words[-1]) else f"{fence}{words}{fence}"

    def _space(self, gap: str, style: Style) -> None:
        depth = self._shared(style) if style else 0
        self._gap_depth = min(depth, self._gap_depth) if self._gap else depth
        if gap != " " or not self._gap:
            # A link's text stays on one line.
            self._gap = " " if gap == " " or Link in map(type, style) else gap

    def _shared(self, style: Style) -> int:
        for depth, (mark, _) in enumerate(self._open):
            if mark not in style:
                return depth
        return len(self._open)

    def _last(self, mark: Mark) -> str:
        """The character that `mark` would follow. Stars in a row count as one delimiter."""
        for part in reversed(self._parts):
            if part and not (part in _STARS and mark in _STARS):
                return part[-1]
        return " "

    def _start(self, opening: list[Mark], text: str, seen: str, *, is_text: bool) -> str:
        parts, first = self._parts, len(self._parts)
        for position, mark in enumerate(opening):
            opener = "[" if isinstance(mark, Link) else mark
            if mark in _DELIMITERS and not (before := self._last(mark)).isspace():
                rest = [other for other in opening[position + 1 :] if other not in _STARS or mark == STRIKE]
                on_word = not rest and _is_word(text[0])
                self.tangled |= parts[first - 1] in ("", *_DELIMITERS) or any(index < first for _, index in self._open)
                if _is_word(before) and not on_word:
                    # CommonMark does not open emphasis between a letter and punctuation.
                    lead = len(text) - len(text.lstrip(_punctuation(text)))
                    if len(parts) == first and _CJK.match(before) and _CJK.match(seen):
                        parts.append(" ")
                    elif len(parts) == first and is_text and not rest and lead < len(text):
                        parts.append(text[:lead])
                        text = text[lead:]
                    else:
                        opener, self.tangled = "", True
            self._open.append((mark, len(parts)))
            parts.append(opener)
        return text

    def _close(self, depth: int, after: str, seen: str) -> None:
        parts = self._parts
        while len(self._open) > depth:
            mark, start = self._open.pop()
            if isinstance(mark, Link):
                parts[start:] = [_link(_join(parts[start + 1 :]), self.destinations[mark])]
                self._previous = _Markup(self._previous)
            elif mark not in _DELIMITERS:
                parts.append("</" + mark[1:])
                self._previous = _Markup(self._previous)
            elif parts[start]:
                outermost = all(other in _DELIMITERS for other, _ in self._open[depth:])
                self._end_delimiter(mark, start, after if outermost else "]", seen)

    def _end_delimiter(self, mark: str, start: int, after: str, seen: str) -> None:
        """CommonMark does not close emphasis between punctuation and a letter."""
        parts = self._parts
        if not _is_word(after) or _is_word(self._last(mark)):
            parts.append(mark)
        elif _CJK.match(seen) and _CJK.match(self._previous[-1]):
            parts.append(mark)
            self._gap = " "
        else:
            last = parts[-1]
            word = last.rstrip(_punctuation(last))
            self.tangled |= bool(self._open)
            if word and type(self._previous) is str:
                parts[-1:] = [word, mark, last[len(word) :]]
            else:
                parts[start], self.tangled = "", True


def _link(label: str, url: str) -> str:
    is_bare = len(label) == len(url) and label == protect(url) and _AUTOLINK.fullmatch(url)
    return f"<{url}>" if is_bare else f"[{protect_label(label)}]({url})"


def _join(parts: list[str]) -> str:
    """Join with a space only where two parts would be misread: `$x$` beside a digit or a formula, code beside code."""
    text = "".join(parts)
    if "$" not in text and "``" not in text:
        return text
    joined = [""]
    for part in filter(None, parts):
        joined += (" ", part) if _CLASH.match(joined[-1][-1:] + part[0]) else (part,)
    return "".join(joined)


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").enable("strikethrough")


def _leaves_delimiters(line: str) -> bool:
    tokens = _parser().parseInline(as_punctuation(re.sub(r"\$.*?\$", "$x$", line)))[0].children or ()
    return any(token.type == "text" and ("*" in token.content or "~~" in token.content) for token in tokens)


def _punctuation(text: str) -> str:
    return "".join(character for character in set(text) if not _is_word(character))


def _is_word(character: str) -> bool:
    """Neither white space nor punctuation, as CommonMark's flanking rules see it."""
    return character.isalnum() or not (
        character.isspace() or unicodedata.category(as_punctuation(character))[0] in "PS"
    )
