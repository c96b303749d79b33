"""Where the top-level blocks of a Markdown text begin and end, in one pass over its lines.

A full parser would also read every list item and table cell, which costs more than converting the page did.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from plainweb.patterns import compile_lazily

FENCE = compile_lazily(r" {0,3}(`{3,}+(?!.*`)|~{3,}|\$\$(?=\s*$))")
ITEM = compile_lazily(r" {0,3}(?:[-+*]|\d{1,9}[.)]|\[\^[^\]\s]+\]:)(?: {1,4}|\t|$)")
_HEADING = compile_lazily(r" {0,3}(#{1,6})(?:[ \t]|$)")
_UNDERLINE = compile_lazily(r" {0,3}(?:=+|-+)[ \t]*$")
_DIVIDER = compile_lazily(r" {0,3}([-*_])(?:[ \t]*+\1){2,}+[ \t]*$")
_NOT_A_PARAGRAPH = compile_lazily(r" {4}|\t| {0,3}[>|<]")
_RAW_HTML = compile_lazily(r" {0,3}<(?:!--|(pre|script|style|textarea)(?![^\s>]))", re.IGNORECASE)
_INTERRUPTIONS = ("- ", "* ", "+ ", "1. ", ">", "|")
_CLOSING_HASHES = compile_lazily(r"(?:^|[ \t])#++$")


class Block(NamedTuple):
    """A heading has a level, and its words without the markup."""

    text: str
    level: int = 0
    words: str = ""


def scan(markdown: str) -> Iterator[Block]:
    lines = markdown.replace("\r\n", "\n").split("\n")
    start = 0
    while start < len(lines):
        line, end = lines[start], start + 1
        if heading := _HEADING.match(line):
            yield Block(line, len(heading[1]), _CLOSING_HASHES.sub("", line[heading.end() :].strip()).strip())
        elif not _is_blank(line):
            end = _end_of_block(lines, start)
            text = "\n".join(lines[start:end]).rstrip("\n")
            if end < len(lines) and _UNDERLINE.match(lines[end]) and _is_paragraph(line):
                yield Block(f"{text}\n{lines[end]}", 1 if "=" in lines[end] else 2, " ".join(text.split()))
                end += 1
            else:
                yield Block(text)
        start = end


def closes(fence: str, line: str) -> bool:
    if fence == "$$":
        return line.rstrip().endswith(fence)
    mark = line.strip()
    return mark.startswith(fence) and not mark.strip(fence[0]) and not line.startswith(("    ", "\t"))


def _is_blank(line: str) -> bool:
    return not line.strip(" \t")


def _is_paragraph(line: str) -> bool:
    return not any(pattern.match(line) for pattern in (FENCE, ITEM, _DIVIDER, _NOT_A_PARAGRAPH))


def _end_of_block(lines: list[str], start: int) -> int:
    first, rest = lines[start], range(start + 1, len(lines))
    if fence := FENCE.match(first):
        return next((at + 1 for at in rest if closes(fence[1], lines[at])), len(lines))
    if raw := _RAW_HTML.match(first):
        closing = f"</{raw[1].lower()}>" if raw[1] else "-->"
        return next((at + 1 for at in range(start, len(lines)) if closing in lines[at].lower()), len(lines))
    if _DIVIDER.match(first):
        return start + 1
    in_list, is_paragraph, end = bool(ITEM.match(first)), _is_paragraph(first), start + 1
    for at in rest:
        line = lines[at]
        if _is_blank(line):
            continue
        if not (in_list and line.startswith(("  ", "\t"))):
            if at > end and not (in_list and ITEM.match(line)):
                break
            if any(pattern.match(line) for pattern in (_HEADING, FENCE, _RAW_HTML, _DIVIDER)):
                break
            if is_paragraph and (_UNDERLINE.match(line) or line.startswith(_INTERRUPTIONS)):
                break
        end = at + 1
    return end
