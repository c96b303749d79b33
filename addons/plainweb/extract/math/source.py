"""LaTeX as a page gives it, made safe to stand between dollar signs on one line."""

import re

from plainweb.extract.math.symbols import COMMANDS
from plainweb.patterns import compile_lazily

_COMMENT = compile_lazily(r"(\\.)|%[^\n]*", re.S)
_DOLLARS = compile_lazily(r"(\\.)|\$((?:\\.|[^$\\])++)\$|\$", re.S)
_STYLED = compile_lazily(r"\{\\(?:display|text)style\b(.*)\}|\\(?:display|text)style\b(.*)", re.S)
_PHANTOM = compile_lazily(r"\\[hv]?phantom ?\{(?:\\text\{)?([^{}]*+)(?:\}(?=\}))?\}")
_BRACE = compile_lazily(r"\\.|[{}]")
_DELIMITED = compile_lazily(r"\$\$(.+)\$\$|\\\[(.+)\\\]|\$(.+)\$|\\\((.+)\\\)", re.S)
# Where math is not rendered, these would be read as HTML or as a link.
_TAG_START = compile_lazily(r"<(?=[A-Za-z/!?])")
_COMMAND = compile_lazily(r"\\([A-Za-z]+)")
_SCRIPT = compile_lazily(r"[\w)}]\^[\w{\\]|[\w)}]_[{\\]|(?<!\w)[A-Za-z]_[A-Za-z\d](?!\w)")
_GROUP = compile_lazily(r"\\(?:text|mbox|mathrm|operatorname)\w{0,2}\s*\{[^{}]*\}|\\[A-Za-z]+")
_WORDS = compile_lazily(r"(?<![^\W\d_])[^\W\d_]{2,}+[,.]? [^\W\d_]{3,}+[,.]? [^\W\d_]{2,}|[\u3040-\u9fff]{6}")


def tidy(latex: str) -> str:
    """Comments go first: they would swallow the lines joined after them, and no reader sees them."""
    latex = " ".join(_COMMENT.sub(r"\1", latex).split())
    latex = _PHANTOM.sub(lambda found: "" if is_prose(found[1]) else found[0], latex)
    if (styled := _STYLED.fullmatch(latex)) and _is_balanced(inner := styled[1] or styled[2] or ""):
        latex = inner.strip()
    if "$" in latex:
        latex = _DOLLARS.sub(lambda found: found[1] or (rf"\({found[2]}\)" if found[2] else r"\$"), latex)
    if ">" in latex:
        latex = _TAG_START.sub("< ", latex)
    latex = latex.replace("](", "] (").replace("`", "‘").rstrip("\\ ")
    return latex + "{}" if latex.endswith("$") else latex


def undelimited(text: str) -> tuple[str, bool] | None:
    """The LaTeX of one formula within its delimiters, and whether they display it."""
    found = _DELIMITED.fullmatch(text.strip())
    if found is None or found.lastindex is None:
        return None
    latex, closing = found[found.lastindex], ("$$", r"\]", "$", r"\)")[found.lastindex - 1]
    return None if closing in latex.replace(r"\$", "") else (latex, found.lastindex <= 2)


def has_latex(text: str) -> bool:
    """Whether it holds a command or a script: a sign of LaTeX that needs no other."""
    return not COMMANDS.isdisjoint(_COMMAND.findall(text)) or bool(_SCRIPT.search(text))


def is_prose(text: str) -> bool:
    return bool(_WORDS.search(_GROUP.sub("|", text)))


def _is_balanced(latex: str) -> bool:
    depth = 0
    for brace in _BRACE.findall(latex):
        depth += (brace == "{") - (brace == "}")
        if depth < 0:
            return False
    return depth == 0
