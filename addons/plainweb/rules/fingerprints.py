"""Telling a platform by its markup, with as few passes over the page as possible."""

import re
from collections.abc import Iterable, Set
from functools import cached_property

from plainweb.extract.page import Page
from plainweb.patterns import compile_lazily
from plainweb.rules.schema import Rule

_WITHIN_HEAD = compile_lazily(r"head [^,+~]+")
_ARGUMENTS = compile_lazily(r"""\[(?:"[^"]*"|'[^']*'|[^\]"'])*+\]|\(.*\)""", re.DOTALL)
_NAME = compile_lazily(r"[.#][\w-]+")


def has_fingerprint(rule: Rule) -> bool:
    return bool(rule.match.get("generator") or rule.match.get("selector"))


class Fingerprints:
    """Tests one page. Nothing is searched until a rule needs it."""

    def __init__(self, page: Page) -> None:
        self._page = page

    def fit(self, rule: Rule) -> bool:
        generators, selectors = rule.match.get("generator"), rule.match.get("selector")
        if generators and not any(name.lower() in self.generator for name in generators):
            return False
        return not selectors or any(self.has(each, in_head=_in_head(each)) for each in selectors)

    @cached_property
    def generator(self) -> str:
        head = self._page.tree.head
        tags = head.css("meta[name=generator i]") if head else []
        return "\n".join(tag.attrs.get("content") or "" for tag in tags).lower()

    def among(self, names: Set[str]) -> Set[str]:
        """Which of these `.class` and `#id` names the page has."""
        return self._page.styles.among(names)

    def has(self, selector: str, *, in_head: bool) -> bool:
        scope = self._page.tree.head if in_head else self._page.tree.root
        return scope is not None and scope.css_first(selector) is not None


class Platforms:
    """Rules for any host, each filed under something that a page must have for it to fit."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        self._by_generator: list[tuple[str, Rule]] = []
        self._by_name: dict[str, list[Rule]] = {}
        # Selectors that need a search, by whether it is of the head alone.
        self._searched: dict[bool, list[tuple[str, Rule]]] = {}
        for rule in rules:
            generators = rule.match.get("generator", ())
            self._by_generator += [(name.lower(), rule) for name in generators]
            for selector in () if generators else rule.match["selector"]:
                if not _in_head(selector) and (name := _required_name(selector)):
                    self._by_name.setdefault(name, []).append(rule)
                else:
                    self._searched.setdefault(_in_head(selector), []).append((selector, rule))

    def possible(self, page: Fingerprints) -> list[Rule]:
        """All the rules that fit, and few others."""
        found = []
        if self._by_generator and (generator := page.generator):
            found += [rule for name, rule in self._by_generator if name in generator]
        if self._by_name:
            found += [rule for name in page.among(self._by_name.keys()) for rule in self._by_name[name]]
        for in_head, entries in self._searched.items():
            # One pass looks for them all, and most pages have none.
            if page.has(", ".join([selector for selector, _ in entries]), in_head=in_head):
                found += [rule for _, rule in entries]
        return list({rule.name: rule for rule in found}.values())


def _in_head(selector: str) -> bool:
    """Whether only `<head>` need be searched, which is a small part of a page."""
    return bool(_WITHIN_HEAD.fullmatch(selector))


def _required_name(selector: str) -> str | None:
    """A `.class` or `#id` that the page must have. The longest is likely the rarest."""
    bare = _ARGUMENTS.sub(" ", selector)
    # A comma between two pairs of brackets goes with their arguments.
    if "\\" in selector or "," in bare or ("," in selector and selector.count("(") > 1):
        return None
    return max(_NAME.findall(bare), key=len, default=None)
