"""The cascade of a page's own CSS, worked out only for the elements and properties that are asked about."""

from __future__ import annotations

import re
import weakref
from collections import defaultdict
from collections.abc import Callable, Iterator, Set
from functools import cached_property

from selectolax.lexbor import LexborHTMLParser, LexborNode

from plainweb.extract.page import lineage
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
from plainweb.patterns import compile_lazily

# A selector, its rule's position, screens, and body as `normalise` gives it.
type Entry = tuple[str, int, int, str]
# One value of one property: important, specificity, position, screens, selector, the selector at rest, value.
type Candidate = tuple[bool, int, int, int, str, str, str]

_VARIABLE = compile_lazily(r"var\(\s*(--[\w-]+)\s*(?:,([^()]*))?\)")
_LINKED = 'link:is([rel~="stylesheet" i], [as="style"]):not(noscript > *)'
_FEW_NAMES = 24


class Style:
    """One element's own declarations on one screen, in lower case. Nothing is inherited."""

    __slots__ = ("_inline", "_node", "_opened", "_rules", "_screen", "_styles", "_values", "varies")

    def __init__(self, styles: Styles, node: LexborNode, rules: Rules, inline: str, screen: int = 0) -> None:
        self._styles, self._node, self._rules, self._inline = styles, node, rules, inline
        self._screen, self._opened = screen or DESKTOP, bool(screen)
        self._values: dict[str, str] = {}
        # Whether anything asked for so far may differ on another screen, or once the reader acts.
        self.varies = False

    def get(self, name: str) -> str:
        """The winning value with its custom properties filled in, or "" where none is declared."""
        if name not in self._rules.text and name not in self._inline:
            return ""
        if (value := self._values.get(name)) is None:
            self._values[name] = ""
            value = self._winner(name)
            value = self._values[name] = _VARIABLE.sub(self._look_up, value) if "var(" in value else value
        return value

    def on(self, screen: int) -> Style:
        """As on another screen, with everything hovered, focused and opened."""
        return Style(self._styles, self._node, self._rules, self._inline, screen)

    def _winner(self, name: str) -> str:
        own, own_is_important = parse_declarations(self._inline).get(name, ("", False))
        matches = self._styles.matcher.matches
        for important, _, _, screens, selector, resting, value in self._rules[name]:
            if own and (own_is_important or not important):
                break
            self.varies |= screens != ALL_SCREENS or resting != selector
            if screens & self._screen and (
                not selector or matches(self._node, selector) or (self._opened and matches(self._node, resting))
            ):
                return value
        return own

    def _look_up(self, variable: re.Match[str]) -> str:
        for holder in lineage(self._node) if self._styles.defines(variable[1]) else ():
            if holder.is_element_node and (found := self._styles.of(holder).get(variable[1])):
                return found[:200]
        return variable[0] if self._styles.has_external or variable[2] is None else variable[2].strip()


class Rules(dict[str, list[Candidate]]):
    """The rules that may apply to all elements with the same names: each property's values, strongest first."""

    def __init__(self, entries: list[tuple[str, Entry]]) -> None:
        self._entries = entries
        self.text = "".join([entry[3] for _, entry in entries])

    def __missing__(self, name: str) -> list[Candidate]:
        found = self[name] = []
        for key, (selector, order, screens, body) in self._entries:
            if name in body and (declared := parse_declarations(body).get(name)):
                # A selector that is the key itself needs no test.
                test = "" if selector == key else selector
                found.append((declared[1], specificity(selector), order, screens, test, at_rest(test), declared[0]))
        found.sort(reverse=True)
        return found


class Styles:
    def __init__(self, tree: LexborHTMLParser) -> None:
        self._tree = tree
        self._of: dict[int, Style] = {}
        self._rules: dict[frozenset[str], Rules] = {}
        # The plain colour behind each element that was asked about.
        self.backgrounds: dict[int, tuple[float, float, float, float] | None] = {}
        self._defined: dict[str, bool] = {}
        # A cycle would keep the tree in memory until a collection.
        self._weakly: Styles = weakref.proxy(self)
        self.matcher = Matcher(tree)

    def of(self, node: LexborNode) -> Style:
        """The element's style on a desktop screen."""
        if (style := self._of.get(node.mem_id)) is None:
            index, attributes = self._index, node.attributes
            keys = frozenset(filter(index.__contains__, keys_of(node.tag or "", attributes)) if index else ())
            if (rules := self._rules.get(keys)) is None:
                rules = self._rules[keys] = Rules([(key, entry) for key in keys for entry in index[key]])
            style = self._of[node.mem_id] = Style(self._weakly, node, rules, normalise(attributes.get("style") or ""))
        return style

    def declaring[T](self, test: Callable[[str, bool], T]) -> Iterator[tuple[list[LexborNode], T]]:
        """The elements that are, on a desktop, under declarations whose normalised text passes `test`; and its result.

        Its second argument says whether the declarations are inline.
        """
        by_name: dict[str, dict[tuple[str, T], None]] = defaultdict(dict)
        for body, uses in self._by_body.items():
            if result := test(body, False):
                for key, selector in uses:
                    by_name[key if key[0] in ".#" else ""][selector, result] = None
        by_result: dict[T, list[str]] = defaultdict(list)
        for selector, result in by_name.pop("", ()):
            by_result[result].append(selector)
        yield from ((self.matcher.select(*selectors), result) for result, selectors in by_result.items())
        matches = self.matcher.matches
        for key, nodes in self._having(by_name.keys()) if by_name else ():
            for selector, result in by_name[key]:
                yield nodes if selector == key else [node for node in nodes if matches(node, selector)], result
        for inline, nodes in self._inline:
            if result := test(inline, True):
                yield nodes, result

    def declarations(self) -> Iterator[str]:
        """Every block of declarations that may apply to the page."""
        yield from self._by_body
        yield from (inline for inline, _ in self._inline)

    def defines(self, variable: str, start: str = "") -> bool:
        """Whether the page gives a custom property a value, and one with this start."""
        if (defined := self._defined.get(text := f"{variable}:{start}")) is None:
            defined = self._defined[text] = text in self._all_declarations
        return defined

    @cached_property
    def has_external(self) -> bool:
        """Whether CSS that we cannot see takes part."""
        return self._tree.css_first(_LINKED) is not None or any("@import" in css[:2000] for _, css in self._sheets)

    def among(self, names: Set[str]) -> Set[str]:
        """Which of these `.class` and `#id` names the page has."""
        # They are all listed already if the page has CSS of its own. If not, a search for a few is quicker.
        if not self._index and len(names) <= _FEW_NAMES and not self._tree.css_first(", ".join(names)):
            return set()
        return names & self._named

    def with_class(self, classes: Set[str]) -> list[LexborNode]:
        names = {"." + name for name in classes}
        if not self._index:
            return self._tree.css(", ".join(names))
        return [node for _, nodes in self._having(names & self._named) for node in nodes]

    @cached_property
    def _named(self) -> set[str]:
        """Every `.class` and `#id` on the page."""
        classes = set[str]().union(*[words for words, _ in self._by_class])
        return set(f".{' .'.join(classes)} #{' #'.join(self._by_id)}".split())

    @cached_property
    def _all_declarations(self) -> str:
        return ";".join([*self.declarations(), ""]).replace(" ", "")

    @cached_property
    def _sheets(self) -> list[tuple[LexborNode, str]]:
        nodes = self._tree.tags("style")
        return [(node, node.text()) for node in nodes if (parent := node.parent) and parent.tag != "noscript"]

    @cached_property
    def _inline(self) -> list[tuple[str, list[LexborNode]]]:
        return [(normalise(style), nodes) for style, nodes in self._by_attribute("style").items()]

    @cached_property
    def _by_body(self) -> dict[str, list[tuple[str, str]]]:
        """The keys and selectors under which each body applies on a desktop."""
        found: dict[str, list[tuple[str, str]]] = {}
        for key, entries in self._index.items():
            for selector, _, screens, body in entries:
                uses = found.setdefault(body, [])
                if screens & DESKTOP:
                    uses.append((key, selector))
        return found

    @cached_property
    def _by_class(self) -> list[tuple[list[str], list[LexborNode]]]:
        return [(names.split(), nodes) for names, nodes in self._by_attribute("class").items()]

    @cached_property
    def _by_id(self) -> dict[str, list[LexborNode]]:
        return self._by_attribute("id")

    def _having(self, keys: Set[str]) -> Iterator[tuple[str, list[LexborNode]]]:
        """The elements that have each `.class` or `#id`."""
        yield from ((key, self._by_id.get(key[1:], [])) for key in keys if key[0] == "#")
        classes = {key[1:] for key in keys if key[0] == "."}
        for words, nodes in self._by_class if classes else ():
            if not classes.isdisjoint(words):
                yield from (("." + name, nodes) for name in classes.intersection(words))

    def _by_attribute(self, name: str) -> dict[str, list[LexborNode]]:
        found: dict[str, list[LexborNode]] = defaultdict(list)
        for node in self._tree.css(f"[{name}]"):
            found[node.attrs[name] or ""].append(node)
        return found

    @cached_property
    def _index(self) -> dict[str, list[Entry]]:
        """Selectors that can match this page, by a name that the element which they style must have."""
        rules: list[Rule] = []
        # Pages repeat a stylesheet beside each element that uses it. The last copy is the one that counts.
        for css, media in reversed(dict.fromkeys(_scoped(node, css) for node, css in reversed(self._sheets) if css)):
            rules += split_rules(css, media_screens(media))
        index: dict[str, list[Entry]] = {}
        named = self._named if rules else set()
        for order, (selectors, body, screens) in enumerate(rules):
            normalised = None
            for selector in split_selectors(selectors) if "," in selectors else (selectors,):
                if key := key_of(selector, named):
                    normalised = normalised or normalise(body)
                    index.setdefault(key, []).append((selector, order, screens, normalised))
        return index


def _scoped(node: LexborNode, css: str) -> tuple[str, str]:
    """A style element's CSS, held to its shadow host if it has one, and its media."""
    attributes = node.attributes
    host = attributes.get("data-shadow-of")
    return f'[data-shadow-host="{host}"]{{{css}}}' if host else css, attributes.get("media") or "all"
