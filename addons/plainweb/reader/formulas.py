"""TeX as MathML, which browsers draw with no script and no font to fetch."""

import re
from functools import cache
from html import escape

import nh3
from math_core import LatexError, LatexToMathML

MAX_TEX = 5000
# What MathJax, KaTeX and MediaWiki accept, and the library does not.
_MACROS = {
    "mbox": r"\text{#1}",
    "hbox": r"\text{#1}",
    "href": "#2",
    "cr": r"\\",
    "substack": r"{\scriptstyle\begin{matrix}#1\end{matrix}}",
    "displaylines": r"\begin{gathered}#1\end{gathered}",
    "pmb": r"\boldsymbol{#1}",
    "mathbbm": r"\mathbb{#1}",
    **dict.fromkeys(("smash", "mathclap", "mathllap", "mathrlap"), "{#1}"),
    **dict.fromkeys(("hfill", "small", "large", "Large"), ""),
}
# Numbers that are counted here would not be the page's, so the starred forms stand in. A \tag still shows.
_ENVIRONMENTS = {name: f"{name}*" for name in ("equation", "align", "alignat", "gather", "multline")} | {
    "eqnarray": "align*",
    "eqnarray*": "align*",
    "split": "aligned",
    "smallmatrix": "matrix",
}
_ENVIRONMENT = re.compile(r"(\\(?:begin|end)\s*)\{([a-z*]+)\}")
_UNSEEN = re.compile(r"\\(?:label|require)\{[^{}]*\}")
_TEXT = re.compile(r"\\(?:text|mbox)\{((?:[^{}$\\]|\\.|\$[^$]*\$)*+)\}")
_NEEDS_ROWS = re.compile(r"\\\\|\\tag\b|\\no(?:number|tag)\b")
_TAGS = (
    "math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot mrow mspace msqrt "
    "mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"
)
_ATTRIBUTES = (
    "accent accentunder columnspan depth display displaystyle form height largeop linethickness lspace mathvariant "
    "maxsize minsize movablelimits notation rowspan rspace scriptlevel stretchy style symmetric voffset width"
)
_STYLES = (
    "border-bottom border-left border-right border-top font-family font-size font-style font-weight justify-items "
    "padding padding-bottom padding-left padding-right padding-top text-align width"
)


def render_formula(tex: str, *, display: bool) -> str:
    """MathML, or else the TeX as text. TeX is page text, so what the library makes of it is not trusted."""
    for attempt in _spellings(tex.strip(), display) if len(tex) <= MAX_TEX else ():
        try:
            return _cleaner().clean(_converter().convert_with_local_state(attempt, displaystyle=display))
        except (LatexError, UnicodeError):
            continue
    return f'<code class="tex">{escape(tex.strip())}</code>'


def _spellings(tex: str, display: bool) -> list[str]:
    tex = _ENVIRONMENT.sub(lambda match: f"{match[1]}{{{_ENVIRONMENTS.get(match[2], match[2])}}}", _UNSEEN.sub("", tex))
    tex = _TEXT.sub(_with_math_outside, tex)
    if not (display and _NEEDS_ROWS.search(tex)):
        return [tex]
    in_rows = [rf"\begin{{{name}*}}{tex}\end{{{name}*}}" for name in ("gather", "align")]
    return [tex, *in_rows] if r"\begin" in tex else [*in_rows, tex]


def _with_math_outside(text: re.Match[str]) -> str:
    pieces = re.split(r"(?<!\\)\$", text[1])
    return "".join(f"{{{piece}}}" if at % 2 else rf"\text{{{piece}}}" for at, piece in enumerate(pieces))


@cache
def _converter() -> LatexToMathML:
    return LatexToMathML(macros=_MACROS, allow_unreliable_rendering=True, fancy_error=False)


@cache
def _cleaner() -> nh3.Cleaner:
    """Colours go too, as they were chosen for the page's own background."""
    return nh3.Cleaner(
        tags=set(_TAGS.split()),
        attributes={"*": set(_ATTRIBUTES.split())},
        filter_style_properties=set(_STYLES.split()),
    )
