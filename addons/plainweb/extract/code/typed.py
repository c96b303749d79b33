"""Line numbers that are part of the text. They go only where they can be nothing else."""

import re

from plainweb.extract.code.gutters import counts_up
from plainweb.extract.code.languages import PROGRAMMING, canonical
from plainweb.patterns import compile_lazily

_NUMBERED = compile_lazily(r"[ \t]*+(\d{1,5}+)([.:、．)]| ?[|│]|(?=\s|$))(.*)")
_BASIC = compile_lazily(
    r"\s*(?:LET|PRINT|REM|DIM|INPUT|NEXT|GOSUB|CLS|POKE|CONTINUE|FORMAT)\b|.*\b(?i:go ?to|gosub) +\d"
)
_CODE = compile_lazily(
    r"[;{}]\s*$|\w\(.*\)|[\w\])] ?[-+*:]?= ?\S|^\s*(?:[})\]]|//|/\*|#|</?\w|@\w|end$|else\b|try:|"
    r"(?:import|from|def|class|return|package|using|public|private|var|let|const|func|fn|"
    r"SELECT|FROM|WHERE|GROUP BY|ORDER BY|JOIN|INSERT|UPDATE|CREATE) )"
)
_PROSE = compile_lazily(
    r"\s*(?:[A-Z][a-z]+(?: [^=;{]*)?$|[^\W\x00-\u024f][^=;{(]*$|[a-z]+ (?:\w+ )?(?:the|an?|your|to) \w)"
)
# What follows a number that is data: another figure, an operator, or the value of a numeric key.
_DATA = compile_lazily(r"""\s*(?:[-+]?[\d.]|[-+*/%^=<>] |["'].*["'],?$|[^\s;]+,$)""")
_LONGEST_LINE = 300


def without_typed_numbers(text: str, language: str) -> str:
    if not text.lstrip()[:1].isdigit() or (language and language.lower() not in PROGRAMMING):
        return text
    lines = text.strip("\n").split("\n")
    found = [match for line in lines if (match := _NUMBERED.fullmatch(line))]
    if len(found) < max(len(lines), 2) or not counts_up([match[1] for match in found]):
        return text
    marks = {match[2] for match in found if match[3].strip()}
    # `grep -n` starts anywhere, and `cat -n` sets its numbers off with a tab.
    is_output = not language and (int(found[0][1]) != 1 or found[0][3].startswith("\t"))
    is_key = marks == {":"} and canonical(language) == "yaml"
    if len(marks) != 1 or is_output or is_key or not _is_code([match[3] for match in found], language):
        return text
    return "\n".join(_without_gap(found))


def could_be_meant(lines: list[str]) -> bool:
    """Whether numbers before these lines would be BASIC's labels, or a column of data."""
    shown = [line[:_LONGEST_LINE] for line in lines if line.strip()]
    return any(map(_BASIC.match, shown)) or 2 * sum(bool(_DATA.match(line)) for line in shown) >= len(shown)


def code_share(lines: list[str]) -> float:
    """The share of the lines that bear a mark of code."""
    shown = [line[:_LONGEST_LINE] for line in lines if line.strip()]
    return sum(bool(_CODE.search(line)) for line in shown) / max(len(shown), 1)


def _is_code(lines: list[str], language: str) -> bool:
    shown = [line[:_LONGEST_LINE] for line in lines if line.strip()]
    # Numbered steps often sit in a block that a highlighter has guessed a language for.
    if could_be_meant(shown) or 4 * sum(bool(_PROSE.match(line)) for line in shown) > len(shown):
        return False
    return code_share(shown) >= (0.25 if language else 0.6)


def _without_gap(found: list[re.Match[str]]) -> list[str]:
    """The code, less the space that parts it from the numbers, which are flush right or flush left."""
    gaps: dict[int, int] = {}
    for match in found:
        if match[3].strip():
            gap = len(match[3]) - len(match[3].lstrip(" \t"))
            gaps[match.start(3)] = min(gap, gaps.get(match.start(3), gap))
    if len(gaps) > 1 and len({start + gap for start, gap in gaps.items()}) == 1:
        column = min(start + gap for start, gap in gaps.items())
        return [match[0][max(column, match.start(3)) :] for match in found]
    return [match[3][min(gaps.values()) :] for match in found]
