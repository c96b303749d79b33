"""Cutting one oversized block into pieces that each read as Markdown of their own."""

import re
from collections.abc import Callable, Sequence

from plainweb.markdown import tokens
from plainweb.markdown.views.scanner import FENCE, ITEM, closes, scan
from plainweb.markdown.writer import indent
from plainweb.patterns import compile_lazily

type Cost = Callable[[str], int]

_TABLE_HEAD = compile_lazily(r"(?=.*\|).*\n(?=.*\|)(?=.*-)[ \t|:-]++\n")
_QUOTE_MARK = compile_lazily(r"^ {0,3}> ?", re.MULTILINE)
# Where a cut does least harm, best first.
_BREAKS = (re.compile(r"\n"), re.compile(r"[.!?] |[。！？；]|<br>"), re.compile(r"\s|[，、]"), re.compile(r"\W"))
_UNBROKEN = compile_lazily(r"!?\[[^\[\]\n]*+\]\([^()\s]*+\)|`[^`\n]++`")
_MAX_NESTING = 8


def block_cost(text: str) -> int:
    return tokens.at_most(f"{text}\n\n")


def split(text: str, room: int, cost: Cost = block_cost, depth: int = 0) -> list[str]:
    """Pieces that each `cost` at most `room`."""
    if cost(text) <= room:
        return [text]
    if fence := FENCE.match(text):
        opening, _, code = text.partition("\n")
        kept, _, last = code.rpartition("\n")
        closed = closes(fence[1], last) and last.strip().startswith(fence[1])
        return _framed(f"{opening}\n", kept if closed else code, f"\n{fence[1]}", room, cost) or _cut(text, room, cost)
    if head := _TABLE_HEAD.match(text):
        return _framed(head[0], text[head.end() :], "", room, cost) or _cut(text, room, cost)
    if depth < _MAX_NESTING and cost("") < room // 3:
        if _QUOTE_MARK.match(text):
            inner = _split_blocks(_QUOTE_MARK.sub("", text), room, lambda piece: cost(_quoted(piece)), depth)
            return list(map(_quoted, inner)) or _cut(text, room, cost)
        if marker := ITEM.match(text):
            items = re.split(rf"\n(?=(?! {{{marker.end()}}}){ITEM.pattern})", text)
            return _merge([piece for item in items for piece in _split_item(item, room, cost, depth)], "\n", room, cost)
    return _cut(text, room, cost)


def _quoted(text: str) -> str:
    return "\n".join(f"> {line}" if line else ">" for line in text.split("\n"))


def _split_blocks(markdown: str, room: int, cost: Cost, depth: int) -> list[str]:
    pieces = [piece for block in scan(markdown) for piece in split(block.text, room, cost, depth + 1)]
    return _merge(pieces, "\n\n", room, cost)


def _split_item(item: str, room: int, cost: Cost, depth: int) -> list[str]:
    """Each piece of a long item repeats its marker, so that what is nested in it stays nested."""
    if cost(item) <= room or not (marker := ITEM.match(item)):
        return split(item, room, cost, _MAX_NESTING)
    width = 4 if "]:" in marker[0] else len(marker[0].expandtabs(4))

    def opened(text: str) -> str:
        return marker[0] + indent(text, width)

    def continued(text: str) -> str:
        return marker[0].rstrip() + indent(f"\n{text}", width)

    if cost(opened("")) > room // 2:
        return _cut(item, room, cost)
    content = re.sub(rf"\n(?: {{1,{width}}}|\t)", "\n", item[marker.end() :])
    pieces = _split_blocks(content, room, lambda piece: cost(continued(piece)), depth)
    return [
        opened(piece) if at == 0 and cost(opened(piece)) <= room else continued(piece)
        for at, piece in enumerate(pieces)
    ]


def _framed(before: str, lines: str, after: str, room: int, cost: Cost) -> list[str]:
    """Runs of `lines` in a repeated header or fence. Empty if that would leave too little room."""
    if cost(before + after) > room * 3 // 4 or room - cost(before + after) < 8:
        return []
    pieces = _cut(lines, room, lambda piece: cost(before + piece + after), whole_lines=True)
    return [before + piece + after for piece in pieces]


def _merge(pieces: Sequence[str], joint: str, room: int, cost: Cost) -> list[str]:
    merged, start = [], 0
    while start < len(pieces):
        taken = _most(len(pieces) - start, lambda n, at=start: cost(joint.join(pieces[at : at + n])), room, 4)
        merged.append(joint.join(pieces[start : start + taken]).rstrip("\n"))
        start += taken
    return merged


def _cut(text: str, room: int, cost: Cost, *, whole_lines: bool = False) -> list[str]:
    pieces, start = [], 0
    while start < len(text):
        piece = text[start : start + _most(len(text) - start, lambda n, at=start: cost(text[at : at + n]), room, room)]
        if start + len(piece) < len(text) and text[start + len(piece)] == "\n" and whole_lines:
            piece += "\n"
        elif start + len(piece) < len(text):
            piece = piece[: _last_break(piece, text[start : start + len(piece) + 500], whole_lines)]
        # A shorter text can take more tokens.
        while len(piece) > 1 and cost(piece.removesuffix("\n")) > room:
            piece = piece[: len(piece) * 3 // 4]
        start += len(piece)
        pieces.append(piece.removesuffix("\n"))
    return pieces


def _last_break(piece: str, window: str, whole_lines: bool) -> int:
    """The best place to end `piece`, outside links and code spans. `window` also holds what follows it."""
    if whole_lines and "\n" in piece:
        return piece.rindex("\n") + 1
    masked = _UNBROKEN.sub(lambda span: "x" * len(span[0]), window)[: len(piece)]
    for pattern, searched in (*((each, masked) for each in _BREAKS[:-1]), (_BREAKS[-1], piece)):
        if ends := [found.end() for found in pattern.finditer(searched, len(piece) // 3)]:
            return ends[-1]
    return len(piece)


def _most(available: int, cost_of: Callable[..., int], room: int, guess: int) -> int:
    """About the most units that fit, and at least one. It never measures much more than fits."""
    fits, too_many, tried = 1, available + 1, min(guess, available)
    while too_many - fits > 1 + fits // 50:
        if cost_of(tried) <= room:
            fits = tried
        else:
            too_many = tried
        tried = min(fits * 2, available) if too_many > available else (fits + too_many) // 2
    return available if fits < available < too_many and cost_of(available) <= room else fits
