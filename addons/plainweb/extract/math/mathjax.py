"""MathJax's drawings, which keep the names of the MathML elements but hold glyphs in place of text."""

import re
from collections.abc import Container, Iterator

from selectolax.lexbor import LexborNode

from plainweb.extract.math.mathml import MAX_DEPTH, TOKENS, Element
from plainweb.patterns import compile_lazily

_LAYOUTS = frozenset(
    "math menclose mfrac mlabeledtr mmultiscripts mover mpadded mphantom mroot mrow msqrt mstyle msub msubsup msup "
    "mtable mtd mtr munder munderover texatom".split()
)
# Wrappers, by parent and name, whose children are one argument.
_ARGUMENTS = {("mjx-sqrt", "box"), ("mjx-frac", "num"), ("mjx-frac", "den"), ("mroot", "g")}
_GLYPH_CLASS = compile_lazily(r"mjx-c([0-9A-F]+)")
# HTML draws the parts from top to bottom; these are their places in MathML's order.
_HTML_ORDER = {"mover": (1, 0), "munderover": (1, 2, 0), "msubsup": (0, 2, 1), "mroot": (1, 0)}


def read_drawing(node: LexborNode, hidden: Container[int]) -> Element:
    return Element("math", list(_elements(node, hidden, 0)))


def _elements(parent: LexborNode, hidden: Container[int], depth: int) -> Iterator[Element]:
    for node in parent.iter():
        attributes, is_html = node.attributes, node.tag != "g"
        name = (attributes.get("data-mml-node") or (node.tag or "").removeprefix("mjx-")).lower()
        if node.mem_id in hidden or depth > MAX_DEPTH or name in ("defs", "surd", "mphantom", "assistive-mml"):
            continue
        if name in TOKENS:
            yield Element(name, text=_glyphs(node, hidden))
            continue
        children = list(_elements(node, hidden, depth + 1))
        if name == "munder" and parent.tag == "mjx-box" and parent.parent and parent.parent.tag == "mjx-munderover":
            yield from children
        elif name == "mspace":
            width = re.search(r"width: ([\d.]+em)", attributes.get("style") or "")
            yield Element(name, attributes={"width": width[1] if width else "thinmathspace"})
        elif name in _LAYOUTS:
            yield _layout(node, name, children, is_html)
        elif (parent.attributes.get("data-mml-node") or parent.tag, name) in _ARGUMENTS:
            yield Element("mrow", children)
        else:
            yield from children


def _layout(node: LexborNode, name: str, children: list[Element], is_html: bool) -> Element:
    parts = [child.tag for child in node.iter()]
    if is_html and name == "munderover" and "mjx-script" in parts:
        name = "msubsup"
    order = _HTML_ORDER.get(name, ()) if is_html and (name == "msubsup" or "mjx-script" not in parts) else ()
    if order and len(order) == len(children):
        children = [children[place] for place in order]
    elif not is_html and name in ("msubsup", "munderover") and _second_is_higher(node):
        children[1:] = children[:0:-1]
    elif not is_html and name == "msqrt":
        children = children[:-1]
    first = next(node.iter(), None)
    has_bar = "rect" in parts or (is_html and first is not None and "atop" not in first.attributes)
    return Element("mrow" if name == "texatom" else name, children, "", {} if has_bar else {"linethickness": "0"})


def _second_is_higher(node: LexborNode) -> bool:
    """Versions differ in which script they draw first."""
    moves = [re.search(r"[, ](-?\d+)[.\d]*\)", part.attributes.get("transform") or "") for part in node.iter()]
    heights = [int(move[1][:9]) for move in moves[1:] if move]
    return len(heights) == 2 and heights[0] > heights[1]


def _glyphs(token: LexborNode, hidden: Container[int]) -> str:
    codes = []
    if any(part.mem_id in hidden for part in token.traverse(include_text=True)):
        return ""
    for part in token.traverse():
        attributes = part.attributes
        found = _GLYPH_CLASS.search(attributes.get("class") or "")
        if re.fullmatch("[0-9A-F]{1,5}", code := found[1] if found else attributes.get("data-c") or ""):
            codes.append(int(code, 16))
    glyphs = "".join(chr(code) for code in codes if not 0xD800 <= code < 0xE000)
    return token.text().strip() or _whole(glyphs)


def _whole(glyphs: str) -> str:
    """A tall bracket is drawn in pieces."""
    tops = dict(zip("⎛⎞⎡⎤⎧⎫∣", "()[]{}|", strict=True))
    return tops.get(glyphs[:1], glyphs) if len(glyphs) > 1 else glyphs
