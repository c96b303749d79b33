"""Telling a platform by its markup, with as few passes over the page as possible."""

import re
from collections.abc import Sequence
from functools import cache, cached_property

from selectolax.lexbor import LexborHTMLParser, LexborNode

from plainweb.rules.schema import Rule

_WITHIN_HEAD = re.compile(r"head [^,+~]+")


def has_fingerprint(rule: Rule) -> bool:
    return bool(rule.match.get("generator") or rule.match.get("selector"))


class Fingerprints:
    """Tests one page against `rules`. Nothing is searched until a rule needs it."""

    def __init__(self, tree: LexborHTMLParser, rules: Sequence[Rule]) -> None:
        self._tree = tree
        self._rules = rules
        self._hits: dict[bool, list[LexborNode]] = {}

    def fit(self, rule: Rule) -> bool:
        generators, selectors = rule.match.get("generator"), rule.match.get("selector")
        if generators and not any(name.lower() in self._generator for name in generators):
            return False
        return not selectors or any(map(self._has, selectors))

    @cached_property
    def _generator(self) -> str:
        tags = self._tree.head.css("meta[name=generator i]") if self._tree.head else []
        return "\n".join(tag.attrs.get("content") or "" for tag in tags).lower()

    def _has(self, selector: str) -> bool:
        # One pass looks for every rule's selectors, and most pages have none of them.
        in_head = _in_head(selector)
        scope = self._tree.head if in_head else self._tree.root
        if scope is None:
            return False
        if in_head not in self._hits:
            wanted = [s for rule in self._rules for s in rule.match.get("selector", ()) if _in_head(s) == in_head]
            self._hits[in_head] = scope.css(", ".join(wanted))
        hits = self._hits[in_head]
        return any(node.css_matches(selector) for node in (hits if len(hits) < 8 else [scope]))


@cache
def _in_head(selector: str) -> bool:
    """Whether only `<head>` need be searched, which is a small part of a page."""
    return bool(_WITHIN_HEAD.fullmatch(selector))
