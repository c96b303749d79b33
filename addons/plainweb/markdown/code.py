"""Fenced code, exact or without its comments and blank lines."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from plainweb.extract.blocks import Code
from plainweb.patterns import compile_lazily

if TYPE_CHECKING:
    from pygments.lexer import Lexer

    from plainweb.options import Options

_INFO = compile_lazily(r"[\w+#.-]+")
# Comments that a compiler or a tool obeys.
_DIRECTIVE = compile_lazily(
    r"//go:|// ?\+build|/// ?<reference|// ?@ts-|/\*[+!]|# ?(?:syntax=|frozen_|.{0,9}coding[:=])"
)
# Prose, data and transcripts, in which a blank line means something.
_VERBATIM = frozenset("text md markdown rst restructuredtext diff udiff http tex latex console pycon csv".split())
# Some lexers take quadratic time on text that is not their language.
_LONGEST_LEXED, _LONGEST_LINE = 100_000, 2_000


def write_code(code: Code, options: Options) -> str:
    text = compact(code.text, code.language) if options.code == "compact" else code.text
    fence = _fence(text, 3)
    block = f"{fence}{code.language if _INFO.fullmatch(code.language) else ''}\n{text}\n{fence}"
    if not (name := " ".join(code.filename.split())):
        return block
    ticks, pad = _fence(name, 1), " " * ("`" in name)
    return f"{ticks}{pad}{name}{pad}{ticks}\n\n{block}"


def compact(text: str, language: str) -> str:
    """The code without comments and blank lines. Where no lexer can vouch for that, it stays as it is."""
    lexer = _lexer(language.lower())
    if lexer is None or len(text) > _LONGEST_LEXED or max(map(len, text.split("\n"))) > _LONGEST_LINE:
        return text
    tokens = [(str(kind).removeprefix("Token."), value) for kind, value in lexer.get_tokens(text) if value]
    if any(kind == "Error" for kind, _ in tokens) or "".join(value for _, value in tokens).strip() != text.strip():
        return text
    lines = _Lines()
    for kind, value in tokens:
        is_code = kind.startswith(("Comment.Preproc", "Comment.Hashbang"))
        if kind.startswith("Comment") and not is_code and not _DIRECTIVE.match(value.lstrip()):
            lines.drop(value)
        else:
            # YAML's block scalars are lexed as constants.
            is_scalar = kind == "Name.Constant" and lexer.name == "YAML"
            lines.add(value, is_literal=is_scalar or kind.startswith("Literal.String"))
    return "\n".join(lines.kept) or text


class _Lines:
    """Collects the lines that still hold something."""

    def __init__(self) -> None:
        self.kept: list[str] = []
        self._parts: list[str] = []
        self._was_cut = self._after_literal = False
        self._blanks: list[str] = []

    def add(self, value: str, *, is_literal: bool) -> None:
        if is_literal or value.strip():
            # Blank lines between two parts of a string are part of it.
            self.kept += self._blanks if is_literal and self._after_literal else ()
            self._blanks, self._after_literal = [], is_literal
        *ended, rest = value.split("\n")
        for part in ended:
            self._parts.append(part)
            self._end_line(is_literal)
        if self._was_cut and rest[:1].isalnum() and self._parts and self._parts[-1][-1:].isalnum():
            self._parts.append(" ")
        self._parts += [rest] if rest else ()

    def drop(self, comment: str) -> None:
        self._was_cut, self._after_literal = True, False
        if "\n" in comment:
            self._end_line(False)

    def _end_line(self, is_literal: bool) -> None:
        line = "".join(self._parts)
        # A blank line ends what a backslash continues.
        if is_literal or line.strip() or (self.kept and self.kept[-1].endswith("\\")):
            self.kept.append(line.rstrip() if self._was_cut and not is_literal else line)
        else:
            self._blanks.append(line)
        self._parts, self._was_cut = [], False


def _fence(text: str, shortest: int) -> str:
    return "`" * max(shortest, max(map(len, re.findall("`+", text)), default=0) + 1)


@lru_cache(maxsize=64)
def _lexer(language: str) -> Lexer | None:
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    names = {"ipython": "python", "ipython3": "python", "yml": "yaml", "jsonc": "json"}
    try:
        lexer = get_lexer_by_name(names.get(language, language), stripnl=False, startinline=True)
    except ClassNotFound:
        return None
    return lexer if _VERBATIM.isdisjoint(lexer.aliases) else None
