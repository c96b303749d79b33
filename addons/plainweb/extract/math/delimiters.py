"""LaTeX that stands in a paragraph's text, waiting for a script to render it."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate, pairwise

from plainweb.extract.inlines import BREAK, CODE, EMPHASIS, Formula, Style
from plainweb.extract.math.source import has_latex, is_prose, tidy
from plainweb.extract.page import Page
from plainweb.patterns import compile_lazily

# Stands for code, images and rendered formulas, which no formula reaches across.
_BARRIER = "\0"
_ENVIRONMENT = r"(?:equation|align|alignat|gather|multline|eqnarray)\*?"
_FORMULA = compile_lazily(
    r"\\\\|\\\$"
    r"|\$\$(?P<display>(?:[^$\0]|\$(?!\$))++)\$\$"
    r"|\\\[(?P<brackets>(?:[^\\\0]|\\[^\[\]\0])++)\\\]"
    r"|\\\((?P<parentheses>(?:[^\\\0]|\\[^()\0])++)\\\)"
    rf"|(?P<environment>\\begin\{{(?P<name>{_ENVIRONMENT})\}}"
    rf"(?:(?!\\(?:begin|end)\{{{_ENVIRONMENT}\}})[^\0])*+\\end\{{(?P=name)\}})"
    r"|(?<![A-Za-z\d$])\$(?P<dollars>(?:[^$\\\0]|\\[^\0])++)\$(?![\d$])"
    r"|\[latex\](?P<shortcode>(?:(?!\[/?latex\])[^\0])++)\[/latex\]"
)
_DISPLAYED = ("display", "brackets", "environment")
# An amount and then a word, or one that leads up to the next amount.
_PRICE = compile_lazily(r"[\d.,]++(?:[kKmMbB]?\s+[^\W\d]{2}|.*[-–/,(]\Z)", re.S)
_WITH_COMMAND = compile_lazily(r"\$[^$\\\n]{0,80}+\\[^$\n]{1,200}+\$")
_RENDERER = compile_lazily(r"mathjax|katex", re.I)


class Displayed(Formula):
    """A formula that interrupts its paragraph."""

    __slots__ = ()


class RawFormulas:
    def __init__(self, page: Page) -> None:
        self._page = page

    def split(
        self, runs: list[str], styles: list[Style], visible: Callable[[str], str]
    ) -> tuple[list[str], list[Style]]:
        """The same runs, with a `Formula` in place of each stretch that is one."""
        texts = [
            run if CODE not in style and (type(run) is str or run is BREAK) else _BARRIER
            for run, style in zip(runs, styles, strict=True)
        ]
        ends = list(accumulate(map(len, texts)))
        # A renderer does not look across a link or a superscript. Emphasis may be the formula's own underscores.
        marks = [[mark for mark in style if mark != EMPHASIS] for style in styles]
        edges = [end for end, (this, following) in zip(ends, pairwise(marks), strict=False) if this != following]
        formulas = [
            found
            for found in self._find("".join(texts))
            if bisect_right(edges, found.start()) == bisect_left(edges, found.end())
        ][::-1]
        if not formulas:
            return runs, styles
        pieces: list[tuple[str, Style]] = []
        latex: list[str] = []
        before: Style = ()
        for run, text, style, end in zip(runs, texts, styles, ends, strict=True):
            start = position = end - len(text)
            while formulas and (found := formulas[-1]).start() < end:
                inner_start, inner_end = found.span(found.lastgroup or 0)
                if position < found.start():
                    pieces.append((text[position - start : found.start() - start], style))
                elif position > found.start() and (EMPHASIS in style) != (EMPHASIS in before):
                    # A Markdown engine took two underscores for emphasis.
                    latex.append("_")
                latex.append(text[max(inner_start - start, 0) : max(inner_end - start, 0)])
                position = min(found.end(), end)
                if found.end() > end:
                    break
                kind = Displayed if formulas.pop().lastgroup in _DISPLAYED else Formula
                source = tidy(visible("".join(latex)))
                pieces.append((kind(source) if source else "", style))
                latex = []
            if position == start or position < end:
                pieces.append((run if position == start else text[position - start :], style))
            before = style
        return [run for run, _ in pieces], [style for _, style in pieces]

    def _find(self, text: str) -> Iterator[re.Match[str]]:
        position = 0
        while found := _FORMULA.search(text, position):
            position = found.end()
            if found.lastgroup and self._is_formula(found, found.lastgroup):
                yield found
            elif found.lastgroup == "dollars":
                # The second sign may open a formula of its own.
                position -= 1

    def _is_formula(self, found: re.Match[str], kind: str) -> bool:
        latex = found[kind]
        if kind in ("environment", "shortcode"):
            return True
        if kind == "dollars":
            after = found.string[found.end() : found.end() + 1]
            padded = latex[0].isspace(), latex[-1].isspace()
            if _PRICE.match(latex) or padded[0] != padded[1] or is_prose(latex):
                return False
            # `$HOME/$USER` and `$a=$b` are variables.
            if latex[-1] in "/:=.,;-+_" and (after.isalpha() or after == "{"):
                return False
            if padded[0] or latex[0] in "{(":
                return has_latex(latex) and ("\\" in latex or self._is_rendered)
        if has_latex(latex):
            return not is_prose(latex) or self._is_rendered
        return any(map(str.isalnum, latex)) and not is_prose(latex) and self._is_rendered

    @cached_property
    def _is_rendered(self) -> bool:
        """Whether the page loads something that renders these, or plainly holds others."""
        tree = self._page.tree
        if tree.css_first(":is(script[src*=mathjax i], script[src*=katex i], link[href*=katex i], .arithmatex)"):
            return True
        if any(_RENDERER.search(script.text()[:2000]) for script in tree.css("script:not([src], [type*=json])")):
            return True
        formulas = _WITH_COMMAND.findall("\n".join(paragraph.text() for paragraph in tree.css("p:not(p p)")))
        return sum(map(has_latex, formulas)) > 1
