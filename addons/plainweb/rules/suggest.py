"""Short, stable selectors for an element."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from plainweb.extract.page import Page, lineage
from plainweb.patterns import compile_lazily
from plainweb.rules.names import is_stable

_LANDMARKS = frozenset("html body main article nav aside header footer form h1".split())
_ATTRIBUTES = ("itemprop", "role", "data-testid", "data-test", "data-component", "data-role", "aria-label")
_TAG = compile_lazily(r"[a-z][a-z0-9-]*")
# Each proposal costs a pass over the page.
_MAX_NAMES, _MAX_ANCHORS = 6, 12


class Proposal(NamedTuple):
    selector: str
    matches: int


def selector_for(page: Page, node: LexborNode) -> str:
    """A selector that matches this element alone. It counts on positions only where nothing else will do."""
    return next((each.selector for each in _named(page, node) if each.matches == 1), None) or _by_position(page, node)


def proposals(page: Page, node: LexborNode) -> list[Proposal]:
    """The selector for this element alone, then those that also match others of its kind, narrowest first."""
    best = Proposal(selector_for(page, node), 1)
    others = [each for each in _counted(page, own_selectors(node)) if each != best]
    return [best, *sorted(others, key=lambda each: each.matches)]


def named_selectors(page: Page, node: LexborNode) -> Iterator[str]:
    """The selectors that match this element alone by names, not by its position, best first."""
    return (each.selector for each in _named(page, node) if each.matches == 1)


def own_selectors(node: LexborNode) -> list[str]:
    """Selectors made of what the element says of itself, best first."""
    tag, attributes = _tag(node), node.attributes
    classes = [name for name in (attributes.get("class") or "").split() if is_stable(name)][:_MAX_NAMES]
    found = [tag] if tag in _LANDMARKS or ("-" in tag and is_stable(tag)) else []
    if is_stable(identifier := attributes.get("id") or ""):
        found.append(f"#{identifier}")
    found += [f".{name}" for name in classes]
    for name in _ATTRIBUTES:
        words = (attributes.get(name) or "").split(" ")
        if len(words) < 4 and all(map(is_stable, words)):
            found.append(f"[{name}={words[0]}]" if len(words) == 1 else f'[{name}="{" ".join(words)}"]')
    return found


def _named(page: Page, node: LexborNode) -> Iterator[Proposal]:
    tag, own = _tag(node), own_selectors(node)
    classes = [each for each in own if each[0] == "."]
    narrower = [tag + each for each in classes if tag != "*"] + (["".join(classes[:3])] if len(classes) > 1 else [])
    yield from _counted(page, own + narrower)
    anchors = ((depth, each) for depth, outer in enumerate(lineage(node.parent)) for each in _anchors(outer))
    for depth, anchor in islice(anchors, _MAX_ANCHORS):
        joint = " " if depth else " > "
        yield from _counted(page, [anchor + joint + each for each in own[:2] or [tag]])


def _anchors(node: LexborNode) -> list[str]:
    return own_selectors(node)[:2] if node.is_element_node and node.tag != "html" else []


def _counted(page: Page, selectors: list[str]) -> Iterator[Proposal]:
    return (Proposal(selector, len(page.tree.css(selector))) for selector in selectors)


def _by_position(page: Page, node: LexborNode) -> str:
    steps: list[str] = []
    while (parent := node.parent) is not None and parent.is_element_node:
        tag, siblings = _tag(node), [each for each in parent.iter() if each.is_element_node]
        alike = [each.mem_id for each in siblings if tag in (each.tag, "*")]
        kind = "child" if tag == "*" else "of-type"
        steps.insert(0, tag if len(alike) == 1 else f"{tag}:nth-{kind}({alike.index(node.mem_id) + 1})")
        if anchor := next((each for each in _counted(page, own_selectors(parent)) if each.matches == 1), None):
            return " > ".join([anchor.selector, *steps])
        node = parent
    return " > ".join([":root", *steps])


def _tag(node: LexborNode) -> str:
    """A tag such as `o:p` cannot be written in a selector as it is."""
    return node.tag if node.tag and _TAG.fullmatch(node.tag) else "*"
