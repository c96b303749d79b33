"""What a recogniser is, and how the walk finds the few that can apply to an element."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from selectolax.lexbor import LexborNode

from plainweb.extract.blocks import Attributes

if TYPE_CHECKING:
    from plainweb.extract.walk import Walker

# Reads the element through the walker and returns True, or leaves the walker alone and returns False.
type Reader = Callable[[Walker, LexborNode, Attributes], bool]

_MAX_REMEMBERED = 20_000


class Recogniser(NamedTuple):
    """A reader, and what makes an element worth showing to it. Any one trigger is enough.

    Attribute triggers are tried first, then classes, then tags. `classes` is a regex that must match one whole
    class name. An entry of `attributes` is a name, or `name=value`.
    """

    read: Reader
    tags: tuple[str, ...] = ()
    classes: str = ""
    attributes: tuple[str, ...] = ()


class Index:
    def __init__(self, recognisers: Iterable[Recogniser]) -> None:
        self.by_tag: dict[str, tuple[Reader, ...]] = {}
        self._by_attribute: dict[str, tuple[Reader, ...]] = {}
        self._by_class: list[tuple[re.Pattern[str], Reader]] = []
        for recogniser in recognisers:
            for table, keys in ((self.by_tag, recogniser.tags), (self._by_attribute, recogniser.attributes)):
                for key in keys:
                    table[key] = (*table.get(key, ()), recogniser.read)
            if recogniser.classes:
                self._by_class.append((re.compile(recogniser.classes), recogniser.read))
        self.attributes = frozenset(key.partition("=")[0] for key in self._by_attribute)
        self._any_class = re.compile("|".join(f"(?:{pattern.pattern})" for pattern, _ in self._by_class) or "$^")
        # Names that have been found to trigger nothing, which is nearly all.
        self._plain: set[str] = set()

    def for_classes(self, names: str) -> tuple[Reader, ...]:
        if self._plain.issuperset(words := names.split()):
            return ()
        if not (triggers := list(filter(self._any_class.fullmatch, set(words) - self._plain))):
            if len(self._plain) > _MAX_REMEMBERED:
                self._plain = set()
            self._plain.update(words if len(names) < 1000 else ())
            return ()
        return tuple(read for pattern, read in self._by_class if any(map(pattern.fullmatch, triggers)))

    def for_attributes(self, attributes: Attributes) -> tuple[Reader, ...]:
        readers: tuple[Reader, ...] = ()
        for name in sorted(self.attributes.intersection(attributes)):
            readers += self._by_attribute.get(name, ()) + self._by_attribute.get(f"{name}={attributes[name]}", ())
        return readers
