"""Escapes, only where a character would be read as Markdown.

Whether `*` needs one depends on the finished line. So the page's own special characters travel as control characters,
which no text holds, and are settled once the markup stands around them.
"""

import re

from plainweb.patterns import compile_lazily

_SPECIAL = "\\*_`[]<&~$!"
_STAND_INS = "\x01\x02\x03\x04\x05\x06\x07\x0e\x0f\x10\x11"
_TO_STAND_IN = dict(zip(_SPECIAL, _STAND_INS, strict=True))
_TO_SPECIAL = dict(zip(_STAND_INS, _SPECIAL, strict=True))
_BACKSLASH, _STAR, _UNDERSCORE, _BACKTICK, _OPEN, _CLOSE, _LESS, _AMPERSAND, _TILDE, _DOLLAR, _BANG = list(_STAND_INS)

_SPECIAL_CHARACTER = compile_lazily(f"[{re.escape(_SPECIAL)}]")
_STAND_IN = compile_lazily(f"[{_STAND_INS}]")
_ALWAYS = [
    f"{_BACKSLASH}(?=[!-/:-@\\[-`{{-~{_STAND_INS}]| *\\n)",
    _BACKTICK,
    f"{_CLOSE}(?=\\()",
    f"{_OPEN}(?=\\^)",
    f"{_LESS}(?=[A-Za-z/?{_BANG}]|[^\\s@>{_LESS}]++@)",
    f"{_AMPERSAND}(?=#?\\w+;)",
    f"{_BANG}(?=\\[)",
    # At the start of a line: a link definition, a task or a callout.
    f"^{_OPEN}(?=[^{_CLOSE}{_OPEN}]*+{_CLOSE}:|[ xX]{_CLOSE}|{_BANG})",
]
_NEEDED = compile_lazily("|".join(_ALWAYS), re.M)
_FLANKING_STAR = compile_lazily(f"(?<!\\s){_STAR}|{_STAR}(?!\\s)")
_EDGE_UNDERSCORES = compile_lazily(f"(?<![^\\W_]|{_UNDERSCORE}){_UNDERSCORE}++|{_UNDERSCORE}++(?![^\\W_])")
_TILDE_PAIR = compile_lazily(f"[~{_TILDE}](?!\\s)[^~{_TILDE}]*+(?<!\\s)[~{_TILDE}]")
_DOLLAR_PAIR = compile_lazily(f"\\$|{_DOLLAR}{{2}}|{_DOLLAR}(?!\\s)[^{_DOLLAR}]*+(?<!\\s){_DOLLAR}(?!\\d)")
_BALANCED_BRACKETS = compile_lazily(f"(?:[^{_OPEN}{_CLOSE}]++|{_OPEN}[^{_OPEN}{_CLOSE}]*+{_CLOSE})*+")
_BLOCK_START = compile_lazily(
    r"^(?:(\d{1,9})(?=[.)](?: |$))|(?=#{1,6}(?: |$)|[-+*](?: |$)|>|=+ *$|([-_*]) *(?:\2 *)*$|\|? *:?-[-:| ]*$|~~~))",
    re.M,
)


def protect(text: str) -> str:
    return _SPECIAL_CHARACTER.sub(lambda match: _TO_STAND_IN[match[0]], text)


def protect_label(text: str) -> str:
    """In a link's text, brackets must pair up."""
    if (_OPEN in text or _CLOSE in text) and (
        f"{_OPEN}^" in text or f"{_CLOSE}(" in text or not _BALANCED_BRACKETS.fullmatch(text)
    ):
        return text.replace(_OPEN, "\\[").replace(_CLOSE, "\\]")
    return text


def as_punctuation(text: str) -> str:
    """Each stand-in as a parser will see it: punctuation that means nothing."""
    return _STAND_IN.sub(".", text)


def settle(line: str) -> str:
    """Turn the stand-ins back into characters, escaped where they must be."""
    if line.isprintable() or not _STAND_IN.search(line):
        return line
    line = _NEEDED.sub(_escape, line)
    if _STAR in line and ("*" in line or len(_FLANKING_STAR.findall(line)) > 1):
        line = _FLANKING_STAR.sub(_escape, line)
    if _UNDERSCORE in line and len(_EDGE_UNDERSCORES.findall(line)) > 1:
        line = _EDGE_UNDERSCORES.sub(_escape, line)
    if _TILDE in line and _TILDE_PAIR.search(line):
        line = line.replace(_TILDE, "\\~")
    if _DOLLAR in line and _DOLLAR_PAIR.search(line):
        line = line.replace(_DOLLAR, "\\$")
    return _STAND_IN.sub(lambda match: _TO_SPECIAL[match[0]], line)


def escape_line_starts(text: str) -> str:
    """Keep a line of a paragraph from being read as a list, a heading, a quote or a rule."""
    return _BLOCK_START.sub(r"\1\\", text) if "\n" in text or _BLOCK_START.match(text) else text


def _escape(match: re.Match[str]) -> str:
    return "".join("\\" + _TO_SPECIAL[character] for character in match[0])
