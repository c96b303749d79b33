"""Which of a stylesheet's selectors can match a page, and whether one matches an element."""

import re
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from plainweb.extract.stylesheet import unescape
from plainweb.patterns import compile_lazily

_NAME = r"(?:[\w-]|\\[0-9a-fA-F]{1,6} ?|\\.)++"
_NAMES = compile_lazily(f"[.#]{_NAME}")
_ARGUMENTS = compile_lazily(r"(?<!\\)(?:\[[^\[\]]*+\]|\((?:[^()]++|\([^()]*+\))*+\))")
_COMPOUND = compile_lazily(r"(?:[^\s>+~\\]++|\\[0-9a-fA-F]{1,6} ?|\\.)++")
_TAG = compile_lazily(r"[a-zA-Z][\w-]*")
_PSEUDO_ELEMENT = compile_lazily(r"::|(?<!\\):(?:before|after|first-l|-m[so])")
# States that a reader can bring about, by pointing at something or by a click that a script answers.
_STATES = "active open opened show shown visible selected current expanded in".split()
_STATE_NAMES = frozenset(f".{prefix}{state}" for prefix in ("", "is-", "js-") for state in _STATES)
_STATE = compile_lazily(
    r"(?<![\\(]):(?:hover|focus(?:-within|-visible)?|active|checked|target)\b"
    rf"|(?<=[\w\]])(?:\.(?:is-|js-)?(?:{'|'.join(_STATES)})(?![\w-])"
    r"""|\[(?:open|aria-(?:expanded|selected)=["']?true["']?|data-state=["']?(?:open|active)["']?)\])"""
)
# A subject such as `:where(.button)`, which needs what its one argument needs.
_WRAPPED = compile_lazily(r"(?:^|[\s>+~]):(?:is|where)\(([^(),]+)\)(?::[\w-]+(?:\([^()]*\))?)*$")
_PLAIN_NAMES = compile_lazily(r"[.#][\w-]+")
# The usual selector, with no arguments, escapes or pseudo-classes. It ends in a tag or in a name.
_PLAIN = compile_lazily(r"(?:[\w.#-]*+[\s>+~]++)*+(?:([a-zA-Z][\w-]*+)|[\w-]*+(?:[.#][\w-]++)++)")
# A name that the selector starts with, or that follows a mere tag.
_FIRST_NAME = compile_lazily(r"(?::root )?[a-z ]*+([.#][\w-]*+(?:\\[^\w\\][\w-]*+)*+)(?!\\)")
# Past this many single tests, one query over the whole page is cheaper.
_TESTS_BEFORE_A_QUERY = 24


def key_of(selector: str, names: set[str]) -> str | None:
    """The `.class`, `#id`, tag, `[attribute` or `*` that a matching element has; None if none can be on the page."""
    # Most rules are for other pages, and their first name says so.
    if (first := _FIRST_NAME.match(selector)) and (name := first[1].replace("\\", "")) not in names:
        if name not in _STATE_NAMES or not first.start(1):
            return None
    elif first and first[1] == selector:
        return name
    elif plain := _PLAIN.fullmatch(selector):
        if names.issuperset(needed := _PLAIN_NAMES.findall(selector)):
            return plain[1].lower() if plain[1] else needed[-1]
        if _STATE_NAMES.isdisjoint(set(needed) - names):
            return None
    bare = _ARGUMENTS.sub("", selector) if "(" in selector or "[" in selector else selector
    for name in _NAMES.findall(bare):
        if name not in names and unescape(name) not in names and name not in _STATE_NAMES:
            return None
    if not selector or (":" in bare and _PSEUDO_ELEMENT.search(bare)):
        return None
    compounds = _COMPOUND.findall(bare)
    subject = compounds[-1] if compounds and bare[-1] not in " >+~" else ""
    if own := _NAMES.findall(subject):
        return next((name for name in map(unescape, own) if name in names), None)
    if tag := _TAG.match(subject):
        return tag[0].lower()
    if attribute := re.search(r"(\[[\w-]+)[^\[\]]*+\]$", selector):
        return attribute[1].lower()
    if wrapped := _WRAPPED.search(selector):
        return key_of(wrapped[1], names)
    return "html" if subject == ":root" else "*"


def keys_of(tag: str, attributes: dict[str, str | None]) -> list[str]:
    classes = " .".join((attributes.get("class") or "").split())
    return f"* {tag} #{attributes.get('id') or ''} .{classes} [{' ['.join(attributes)}".split()


@lru_cache(maxsize=4096)
def at_rest(selector: str) -> str:
    """The selector without the states that a reader can bring about."""
    return _STATE.sub("", selector)


@lru_cache(maxsize=4096)
def specificity(selector: str) -> int:
    if ":where(" in selector:
        selector = re.sub(r":where\([^()]*\)", "", selector)
    classes = len(re.findall(r"(?<!\\)(?:[.\[]|:(?!not|is|has))", selector))
    return (selector.count("#") << 20) + (classes << 10) + len(re.findall(r"(?:^|[\s>+~(])[a-zA-Z]", selector))


class Matcher:
    """A selector that Lexbor does not know matches nothing, as in a browser."""

    def __init__(self, tree: LexborHTMLParser) -> None:
        self._tree = tree
        self._selected: dict[str, set[int]] = {}
        self._tests: dict[str, int] = {}

    def matches(self, node: LexborNode, selector: str) -> bool:
        if (selected := self._selected.get(selector)) is not None:
            return node.mem_id in selected
        tests = self._tests[selector] = self._tests.get(selector, 0) + 1
        if tests <= _TESTS_BEFORE_A_QUERY:
            try:
                # A query from a node starts with the node itself.
                first = node.css_first(selector)
            except SelectolaxError:
                return False
            return first is not None and first.mem_id == node.mem_id
        selected = self._selected[selector] = {match.mem_id for match in self.select(selector)}
        return node.mem_id in selected

    def select(self, *selectors: str) -> list[LexborNode]:
        try:
            return self._tree.css(", ".join(selectors)) if selectors else []
        except SelectolaxError:
            return [node for selector in selectors for node in self.select(selector)] if len(selectors) > 1 else []
