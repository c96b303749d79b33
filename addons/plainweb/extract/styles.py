"""The cascade of a page's own CSS, worked out only for the elements and properties that are asked about."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser, LexborNode

from plainweb.extract.selectors import Matcher, at_rest, key_of, keys_of, specificity
from plainweb.extract.stylesheet import (
    ALL_SCREENS,
    DESKTOP,
    Rule,
    media_screens,
    normalise,
    parse_declarations,
    split_rules,
    split_selectors,
)

# A selector, its rule's position, screens, and body as `normalise` gives it.
type Entry = tuple[str, int, int, str]

_VARIABLE = re.compile(r"var\(\s*(--[\w-]+)\s*(?:,([^()]*))?\)")
_FIRST_CLASS = re.compile(r"[.#][\w-]++(?!\\)")
_INLINE = 1 << 40


class Style:
    """One element's own declarations on one screen, in lower case. Nothing is inherited."""

    def __init__(self, styles: Styles, node: LexborNode, entries: list[Entry], screen: int, opened: bool) -> None:
        self._styles, self._node, self._entries, self._screen, self._opened = styles, node, entries, screen, opened
        self._values: dict[str, str] = {}

    def get(self, name: str) -> str:
        """The winning value with its custom properties filled in, or "" where none is declared."""
        if (value := self._values.get(name)) is None:
            self._values[name] = ""
            value = self._winner(name)
            value = self._values[name] = _VARIABLE.sub(self._look_up, value) if "var(" in value else value
        return value

    def on(self, screen: int) -> Style:
        """As on another screen, with everything hovered, focused and opened."""
        return Style(self._styles, self._node, self._entries, screen, True)

    @property
    def varies(self) -> bool:
        return any(screens != ALL_SCREENS or at_rest(selector) != selector for selector, _, screens, _ in self._entries)

    def _winner(self, name: str) -> str:
        ranked = [
            (declared[1], specificity(selector) if selector else _INLINE, order, selector, declared[0])
            for selector, order, screens, body in self._entries
            if name in body and screens & self._screen and (declared := parse_declarations(body).get(name))
        ]
        matches = self._styles.matcher.matches
        for _, _, _, selector, value in sorted(ranked, reverse=True):
            if not selector or matches(self._node, selector):
                return value
            if self._opened and (resting := at_rest(selector)) != selector and matches(self._node, resting):
                return value
        return ""

    def _look_up(self, variable: re.Match[str]) -> str:
        holder: LexborNode | None = self._node
        while holder is not None and holder.is_element_node:
            if found := self._styles.of(holder).get(variable[1]):
                return found[:200]
            holder = holder.parent
        return variable[0] if self._styles.has_external or variable[2] is None else variable[2].strip()


class Styles:
    def __init__(self, tree: LexborHTMLParser) -> None:
        self._tree = tree
        self._of: dict[int, Style] = {}
        self.matcher = Matcher(tree)

    def of(self, node: LexborNode) -> Style:
        """The element's style on a desktop screen."""
        if (style := self._of.get(node.mem_id)) is None:
            index = self._index
            entries = [entry for key in keys_of(node) if key in index for entry in index[key]] if index else []
            if inline := node.attrs.get("style"):
                entries.append(("", 0, ALL_SCREENS, normalise(inline)))
            style = self._of[node.mem_id] = Style(self, node, entries, DESKTOP, False)
        return style

    def declaring(self, test: Callable[[str, bool], object]) -> Iterator[LexborNode]:
        """The elements that may be, on a desktop, under declarations whose normalised text passes `test`.

        Its second argument says whether the declarations are inline.
        """
        others: list[str] = []
        for key, entries in self._index.items():
            selectors = [selector for selector, _, screens, body in entries if screens & DESKTOP and test(body, False)]
            if selectors and key[0] in ".#" and (key in selectors or len(self._named[key]) < 8):
                yield from self._named[key]
            else:
                others += selectors
        yield from self.matcher.select(*dict.fromkeys(others))
        by_style: dict[str, list[LexborNode]] = {}
        for node in self._tree.css("[style]"):
            by_style.setdefault(node.attrs.get("style") or "", []).append(node)
        for inline, nodes in by_style.items():
            if test(normalise(inline), True):
                yield from nodes

    @cached_property
    def has_external(self) -> bool:
        """Whether CSS that we cannot see takes part."""
        return any(node.tag == "link" or "@import" in css for node, css in self._sheets)

    @cached_property
    def rules(self) -> list[Rule]:
        rules: list[Rule] = []
        for node, css in self._sheets:
            attributes = node.attributes
            if css and (parent := node.parent) is not None and parent.tag != "noscript":
                if host := attributes.get("data-shadow-of"):
                    css = f'[data-shadow-host="{host}"]{{{css}}}'
                rules += split_rules(css, media_screens(attributes.get("media") or "all"))
        return rules

    @cached_property
    def _sheets(self) -> list[tuple[LexborNode, str]]:
        return [(node, node.text()) for node in self._tree.css('style, link[rel~="stylesheet" i], link[as="style"]')]

    @cached_property
    def _named(self) -> dict[str, list[LexborNode]]:
        """The page's elements by `.class` and `#id`."""
        named: dict[str, list[LexborNode]] = {}
        by_classes: dict[str, list[LexborNode]] = {}
        for node in self._tree.css("[class]"):
            by_classes.setdefault(node.attrs.get("class") or "", []).append(node)
        for classes, nodes in by_classes.items():
            for name in classes.split():
                named.setdefault("." + name, []).extend(nodes)
        for node in self._tree.css("[id]"):
            named.setdefault(f"#{node.id}", []).append(node)
        return named

    @cached_property
    def _index(self) -> dict[str, list[Entry]]:
        """Selectors that can match this page, by a name that the element which they style must have."""
        index: dict[str, list[Entry]] = {}
        named = self._named if self.rules else {}
        for order, (selectors, body, screens) in enumerate(self.rules):
            normalised = None
            for selector in split_selectors(selectors):
                # Most rules are for other pages, and their first class says so.
                first = _FIRST_CLASS.match(selector)
                if (not first or first[0] in named) and (key := key_of(selector, named)):
                    normalised = normalised or normalise(body)
                    index.setdefault(key, []).append((selector, order, screens, normalised))
        return index
