"""KaTeX's HTML output, for pages that leave out its MathML. A `vlist` stacks its rows from the bottom up."""

from collections.abc import Container
from itertools import zip_longest

from selectolax.lexbor import LexborNode

from plainweb.extract.blocks import Attributes
from plainweb.extract.math.mathml import MAX_DEPTH, Element

_VARIANTS = {
    "mathbb": "double-struck",
    "mathbf": "bold",
    "boldsymbol": "bold-italic",
    "mathcal": "script",
    "mathfrak": "fraktur",
    "mathrm": "normal",
}
# KaTeX's fonts keep the slash of a negated relation here.
_NEGATION = str.maketrans("\ue020", "\u0338", "\u200b")


class KatexReader:
    def __init__(self, hidden: Container[int]) -> None:
        self._hidden = hidden
        self._depth = 0

    def read(self, node: LexborNode) -> Element:
        if node.mem_id in self._hidden or self._depth > MAX_DEPTH or "transparent" in (node.attrs.get("style") or ""):
            return Element("mrow")
        self._depth += 1
        element = self._element(node, _classes(node))
        self._depth -= 1
        return element

    def _element(self, node: LexborNode, classes: set[str]) -> Element:
        parts = list(node.iter())
        has_scripts = bool(parts) and "msupsub" in _classes(parts[-1])
        if "text" in classes or not parts or ("mop" in classes and not has_scripts and "op-limits" not in classes):
            return self._token(node, classes)
        if has_scripts:
            base = Element("mrow", [self.read(part) for part in parts[:-1]])
            if "mop" in classes and node.text().isascii() and len(parts) > 2:
                base = Element("mo", text="".join(map(self._text, parts[:-1])))
            return self._scripts(base, parts[-1])
        if "mtable" in classes:
            columns = [self._stack(part) for part in parts if any("col-align" in name for name in _classes(part))]
            rows = zip_longest(*columns, fillvalue=Element("mrow"))
            return Element("mtable", [Element("mtr", list(row)) for row in rows])
        if "mfrac" in classes:
            stack = self._stack(node)
            bar: Attributes = {} if len(stack) == 3 else {"linethickness": "0"}
            return Element("mfrac", [*stack[-1:], *stack[:1]], "", bar)
        if "sqrt" in classes:
            index = self._stack(parts[0]) if len(parts) > 1 else []
            return Element("mroot" if index else "msqrt", [*self._stack(parts[-1])[:1], *index])
        if classes & {"accent", "overline", "underline"}:
            return self._accent(node, classes)
        if "op-limits" in classes:
            return self._limits(node)
        return Element("mrow", _negated([self.read(part) for part in parts if "nulldelimiter" not in _classes(part)]))

    def _token(self, node: LexborNode, classes: set[str]) -> Element:
        text = self._text(node).translate(_NEGATION)
        if not text:
            return Element("mrow")
        if "text" in classes:
            return Element("mtext", text=text)
        if "mord" in classes:
            variant = next((_VARIANTS[name] for name in _VARIANTS if name in classes), None)
            return Element(
                "mi" if variant or len(text) == 1 else "mn", [], text.replace("∣", "|"), {"mathvariant": variant}
            )
        return Element("mo", text=text)

    def _text(self, node: LexborNode) -> str:
        if node.mem_id in self._hidden:
            return ""
        return node.text_content or "".join(map(self._text, node.iter(include_text=True)))

    def _stack(self, node: LexborNode) -> list[Element]:
        return [self.read(row) for row in self._rows(node)]

    def _rows(self, node: LexborNode) -> list[LexborNode]:
        stack: LexborNode | None = node
        while stack is not None and stack.mem_id not in self._hidden:
            if "vlist" in _classes(stack):
                return list(stack.iter())
            stack = next(stack.iter(), None)
        return []

    def _scripts(self, base: Element, scripts: LexborNode) -> Element:
        stack = self._stack(scripts)
        # Only a stack that reaches below the line has a second row.
        hangs = any("vlist-t2" in _classes(part) for part in scripts.iter())
        return Element("msubsup" if len(stack) == 2 else "msub" if hangs else "msup", [base, *stack])

    def _accent(self, node: LexborNode, classes: set[str]) -> Element:
        stack = self._stack(node)
        if "underline" in classes:
            return Element("munder", [*stack[-1:], Element("mo", text="_")])
        # An arrow is drawn, and has no text.
        drawn = "".join(row.text() for row in self._rows(node)[1:]).strip() or "→"
        return Element("mover", [*stack[:1], Element("mo", text="―" if "overline" in classes else drawn[:1])])

    def _limits(self, node: LexborNode) -> Element:
        rows = self._rows(node)
        # Limits are set smaller than their operator.
        sizes = [any("sizing" in _classes(part) for part in row.iter()) for row in rows]
        stack = [self.read(row) for row in rows]
        if len(stack) > 1 and sizes[0]:
            return Element("munderover" if len(stack) == 3 else "munder", [stack[1], stack[0], *stack[2:]])
        return Element("mover", stack)


def _classes(node: LexborNode) -> set[str]:
    return {name.removeprefix("katex-") for name in (node.attributes.get("class") or "").split()}


def _negated(row: list[Element]) -> list[Element]:
    """A slash and an equals sign are one symbol."""
    signs = [_only_text(element) for element in row]
    return [Element("mo", text="≠")] if "".join(signs) == "\u0338=" and len(row) <= 3 else row


def _only_text(element: Element) -> str:
    return element.text or ("".join(map(_only_text, element.children)) if len(element.children) <= 3 else "?")
