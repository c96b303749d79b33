"""MathML to LaTeX. Renderers that leave no source are first read back into the same tree."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from plainweb.extract.blocks import Attributes
from plainweb.extract.math.symbols import ACCENTS, FONTS, FUNCTIONS, SYMBOLS, UNDER_ACCENTS, symbol
from plainweb.patterns import compile_lazily

TOKENS = frozenset(("mi", "mn", "mo", "mtext", "ms"))
# No formula nests this deep, and each level copies the text of those below it.
MAX_DEPTH = 150

_UNSEEN = frozenset(("annotation", "annotation-xml", "mphantom", "script", "style"))
_MATRICES = {"()": "pmatrix", "[]": "bmatrix", "{}": "Bmatrix", "||": "vmatrix", "‖‖": "Vmatrix", "{": "cases"}
_BARS = str.maketrans("∣∥", "|‖")
_LIMITED = compile_lazily(
    r"\\(?:sum|prod|coprod|i+nt|oint|big[a-z]+|lim\w*|max|min|sup|inf|det|(?:over|under)brace\{.*)"
)
_SPACED = compile_lazily(r"[=<>+]|\\(?:[lg]eq|neq|approx|equiv|to|in|pm|times|cdot)")
_SPACED_AT_END = compile_lazily(rf"(?:{_SPACED.pattern})\Z")
_OPEN_END = compile_lazily(r"(?:\\[A-Za-z]+|[_^].)\Z")
# A renderer's own space around a function's name.
_FUNCTION_SPACE = compile_lazily(rf"(?:\\,)?(\\(?:{'|'.join(sorted(FUNCTIONS))})(?![a-z])(?:_\{{[^{{}}]*\}})?)(?:\\,)?")
_ATOM = compile_lazily(r".|\\[A-Za-z]+(?:\{[^{}]*\})?|[\d.]+|\\left.*\\right\S+|\(.*\)|\\.")
_TEXT_SPECIAL = compile_lazily(r"[{}%#&$_]")


@dataclass(slots=True)
class Element:
    name: str
    children: list[Element] = field(default_factory=list)
    text: str = ""
    attributes: Attributes = field(default_factory=dict)


def read_mathml(node: LexborNode, hidden: Container[int], depth: int = 0) -> Element:
    name = (node.tag or "").rpartition(":")[2]
    if name in TOKENS or node.is_text_node:
        parts = [node] if node.is_text_node else node.iter(include_text=True)
        text = "".join(
            part.text() for part in parts if part.mem_id not in hidden and (part.is_text_node or part.is_element_node)
        )
        return Element(name if name in TOKENS else "mi", [], text, node.attributes if name in TOKENS else {})
    children = [
        Element("mrow") if child.mem_id in hidden else read_mathml(child, hidden, depth + 1)
        for child in node.iter(include_text=True, skip_empty=True)
        if (child.is_text_node or child.is_element_node) and name not in _UNSEEN and depth < MAX_DEPTH
    ]
    return Element(name, children[:1] if name in ("semantics", "maction") else children, "", node.attributes)


def to_latex(formula: Element) -> str:
    return _FUNCTION_SPACE.sub(lambda found: found[1] + " " * found[0].endswith(","), _write(formula))


def _write(element: Element) -> str:
    return _WRITERS.get(element.name, _row)(element)


def _join(parts: Iterable[str]) -> str:
    joined: list[str] = []
    for part in filter(None, parts):
        if joined and (
            _SPACED.fullmatch(part)
            or _SPACED_AT_END.search(end := joined[-1][-30:])
            or (part[0].isalnum() and _OPEN_END.search(end))
        ):
            joined.append(" ")
        joined.append(part)
    return "".join(joined)


def _arguments(element: Element, count: int) -> list[str]:
    """Its first children, and nothing for those that a broken page left out."""
    return [*map(_write, element.children[:count]), *[""] * count][:count]


def _core(element: Element) -> Element:
    while len(element.children) == 1 and element.name in ("mrow", "mstyle", "mpadded"):
        element = element.children[0]
    return element


def _row(element: Element) -> str:
    children = [_core(child) for child in element.children]
    parts: list[str] = []
    signs = [child.text.strip().translate(_BARS) if child.name == "mo" else "" for child in children]
    index = 0
    while index < len(children):
        fences = "".join(signs[index : index + 3 : 2]) if signs[index] else ""
        inner = children[index + 1] if index + 1 < len(children) else Element("mrow")
        if inner.name == "mtable" and fences in _MATRICES:
            parts.append(_table(inner, _MATRICES[fences]))
            index += 1 + len(fences)
        elif fences == "()" and inner.name == "mfrac" and _has_no_bar(inner):
            parts.append(r"\binom{{{}}}{{{}}}".format(*_arguments(inner, 2)))
            index += 3
        else:
            parts.append(_write(children[index]))
            index += 1
    is_tall = any(child.name == "mfrac" for child in children)
    if is_tall and element.name == "mrow" and len(parts) > 2 and signs[0] + signs[-1] in ("()", "[]", "{}"):
        parts[0], parts[-1] = rf"\left{parts[0]}", rf"\right{parts[-1]}"
    return _join(parts)


def _token(element: Element) -> str:
    text, variant = element.text.strip(" \t\n\r"), element.attributes.get("mathvariant") or ""
    if (word := text.rstrip("\u2061").replace("\u2009", "")) in FUNCTIONS:
        return f"\\{word}"
    latex = _join(map(symbol, unicodedata.normalize("NFC", text)))
    if variant in FONTS:
        return f"{FONTS[variant]}{{{latex}}}"
    if text.isascii() and text.isalpha() and (len(text) > 1 or variant == "normal"):
        return rf"\operatorname{{{text}}}" if element.name == "mo" else rf"\mathrm{{{text}}}"
    return latex


def _text(element: Element) -> str:
    if not element.text.strip():
        return _join(SYMBOLS.get(space, "") for space in element.text)
    text = _TEXT_SPECIAL.sub(r"\\\g<0>", element.text.replace("\\", "∖")).replace("\xa0", " ")
    return rf"\text{{{text}}}"


def _space(element: Element) -> str:
    width = element.attributes.get("width") or ""
    ems = float(found[1]) if (found := re.fullmatch(r"(\d*\.?\d+)em", width[:12])) else 0.17 * (width[:4] == "thin")
    widths = ((2, r"\qquad"), (1, r"\quad"), (0.27, r"\;"), (0.16, r"\,"))
    return next((command for least, command in widths if ems >= least), "")


def _has_no_bar(fraction: Element) -> bool:
    return bool(re.fullmatch(r"0(?:\.0+)?[a-z]*", fraction.attributes.get("linethickness") or ""))


def _fraction(element: Element) -> str:
    above, below = _arguments(element, 2)
    return rf"{{{above} \atop {below}}}" if _has_no_bar(element) else rf"\frac{{{above}}}{{{below}}}"


def _with_scripts(base: str, below: str, above: str) -> str:
    latex = base if _ATOM.fullmatch(base) else f"{{{base}}}"
    if above and not above.strip("'"):
        latex, above = latex + above, ""
    for sign, script in (("_", below), ("^", above)):
        if script:
            latex += sign + (script if len(script) == 1 else f"{{{script}}}")
    return latex


def _scripts(element: Element) -> str:
    base, first, second = _arguments(element, 3)
    return _with_scripts(base, *(("", first) if element.name == "msup" else (first, second)))


def _stacked(element: Element) -> str:
    base, first, second = _arguments(element, 3)
    below, above = ("", first) if element.name == "mover" else (first, second)
    mark = _core(element.children[1]).text.strip() if len(element.children) == 2 else ""
    if accent := (ACCENTS if element.name == "mover" else UNDER_ACCENTS).get(mark):
        wide = {r"\bar": r"\overline", r"\hat": r"\widehat", r"\vec": r"\overrightarrow"}
        return f"{accent if _ATOM.fullmatch(base) else wide.get(accent, accent)}{{{base}}}"
    if _LIMITED.fullmatch(base):
        return base + _with_scripts("x", below, above)[1:]
    for command, script in ((r"\underset", below), (r"\overset", above)):
        base = f"{command}{{{script}}}{{{base}}}" if script else base
    return base


def _multiscripts(element: Element) -> str:
    base, *scripts = _arguments(element, max(len(element.children), 1))
    names = [child.name for child in element.children[1:]]
    split = names.index("mprescripts") if "mprescripts" in names else len(names)
    after, before = scripts[:split], scripts[split + 1 :]
    prefix = _with_scripts("", _join(before[::2]), _join(before[1::2])) if before else ""
    return prefix + _with_scripts(base, _join(after[::2]), _join(after[1::2]))


def _table(element: Element, environment: str = "") -> str:
    # A labelled row starts with its equation's number.
    rows = [[*map(_write, row.children[row.name == "mlabeledtr" :])] for row in element.children]
    if not environment and len(rows) == 1:
        return _join(rows[0])
    aligned = all(len(row) < 2 or row[1].startswith(("=", "<", ">", r"\leq", r"\geq", r"\approx")) for row in rows)
    name = environment or ("aligned" if aligned and any(len(row) > 1 for row in rows) else "matrix")
    return rf"\begin{{{name}}} " + r" \\ ".join(" & ".join(row) for row in rows) + rf" \end{{{name}}}"


def _fenced(element: Element) -> str:
    given = {"open": "(", "close": ")", "separators": ",", **element.attributes}
    opening, closing, separator = (Element("mo", text=given[name] or "") for name in ("open", "close", "separators"))
    separator.text = separator.text.strip()[:1]
    inner = [part for child in element.children for part in (separator, child)][1:]
    return _row(Element("mrow", [opening, *inner, closing]))


def _enclosed(element: Element) -> str:
    notation = element.attributes.get("notation") or ""
    commands = {"box": r"\boxed", "strike": r"\cancel", "top": r"\overline", "bottom": r"\underline"}
    command = next((command for word, command in commands.items() if word in notation), "")
    return f"{command}{{{_row(element)}}}"


_WRITERS: dict[str, Callable[[Element], str]] = {
    **dict.fromkeys(("mi", "mn", "mo"), _token),
    **dict.fromkeys(("mtext", "ms"), _text),
    **dict.fromkeys(("msub", "msup", "msubsup"), _scripts),
    **dict.fromkeys(("munder", "mover", "munderover"), _stacked),
    "mspace": _space,
    "mfrac": _fraction,
    "msqrt": lambda element: rf"\sqrt{{{_row(element)}}}",
    "mroot": lambda element: r"\sqrt[{1}]{{{0}}}".format(*_arguments(element, 2)),
    "mmultiscripts": _multiscripts,
    "mtable": _table,
    "mfenced": _fenced,
    "menclose": _enclosed,
}
