"""A rule's `replace`, under a time limit for the whole page."""

from time import perf_counter

import regex

from plainweb.errors import LimitError
from plainweb.rules.schema import Rule

REGEX_SECONDS = 1.0
# Only slow calls count: a long page makes very many quick ones.
_QUICK_SECONDS = 0.001


class Rewriter:
    def __init__(self, rule: Rule) -> None:
        self._name = rule.name
        self._replacements = [(regex.compile(each["pattern"]), each.get("with", "")) for each in rule.replace]
        self._spent = dict.fromkeys((pattern for pattern, _ in self._replacements), 0.0)

    def __call__(self, text: str) -> str:
        for pattern, template in self._replacements:
            start = perf_counter()
            try:
                text = pattern.sub(template, text, timeout=max(REGEX_SECONDS - self._spent[pattern], 1e-6))
            except TimeoutError:
                limit = f"the limit of {REGEX_SECONDS:g} s a page"
                message = f"The regex {pattern.pattern!r} in the rule {self._name} ran past {limit}: simplify it."
                raise LimitError(message) from None
            if (seconds := perf_counter() - start) > _QUICK_SECONDS:
                self._spent[pattern] += seconds
        return text
