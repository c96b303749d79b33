"""Regexes that compile when first used. A page needs few of them, and all would take a sixth of a command's time."""

import re
from typing import cast


def compile_lazily(source: str, flags: int = 0) -> re.Pattern[str]:
    """As `re.compile`. Call the result's methods: the functions of `re` do not take it."""
    return cast(re.Pattern[str], _Deferred(source, flags))


class _Deferred:
    def __init__(self, source: str, flags: int) -> None:
        self._arguments = source, flags

    def __getattr__(self, name: str) -> object:
        found = getattr(re.compile(*self._arguments), name)
        setattr(self, name, found)
        return found
