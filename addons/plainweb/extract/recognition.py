"""What a recogniser is, and how the walk finds the few that can apply to an element."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from selectolax.lexbor import LexborNode

from plainweb.extract.blocks import Attributes

if TYPE_CHECKING:
    from plainweb.extract.walk import Walker

# Reads the element through the walker and returns True, or leaves the walker alone and returns False.
type Reader = Callable[[Walker, LexborNode, Attributes], bool]


class Recogniser(NamedTuple):
    """A reader, and what makes an element worth showing to it. Any one trigger is enough.

    Attribute triggers are tried first, then classes, then tags. `classes` holds names with spaces between them, and
    each may start or end with `*`. An entry of `attributes` is a name, or `name=value`.
    """

    read: Reader
    tags: tuple[str, ...] = ()
    classes: str = ""
    attributes: tuple[str, ...] = ()


class Index:
    def __init__(self, recognisers: Sequence[Recogniser]) -> None:
        self._readers = [recogniser.read for recogniser in recognisers]
        self.by_tag: dict[str, tuple[Reader, ...]] = {}
        # An attribute's readers by its value, and under "" those for any value.
        self._by_attribute: dict[str, dict[str | None, tuple[Reader, ...]]] = {}
        # The numbers of the recognisers that a whole class name triggers, and that a part of one does.
        self._by_name: dict[str, list[int]] = defaultdict(list)
        self._by_part: dict[str, list[int]] = defaultdict(list)
        parts = []
        for number, (read, tags, classes, attributes) in enumerate(recognisers):
            for tag in tags:
                self.by_tag[tag] = (*self.by_tag.get(tag, ()), read)
            for name, _, value in (attribute.partition("=") for attribute in attributes):
                by_value = self._by_attribute.setdefault(name, {"": ()})
                by_value[value] = (*by_value.get(value, ()), read)
            for name in classes.split():
                (self._by_part if "*" in name else self._by_name)[name.strip("*")].append(number)
                # Each starts with plain text, which the search skips to.
                if "*" in name and (part := re.escape(name.strip("*"))):
                    parts.append(rf"{part}(?!\S)" if name[0] == "*" else rf"{part}(?<!\S{part})")
        self.attributes = frozenset(self._by_attribute)
        self._names = frozenset(self._by_name)
        self._parts = re.compile("|".join(parts))

    def for_classes(self, names: str) -> tuple[Reader, ...]:
        words, parts = names.split(), self._parts.findall(names)
        if not parts and self._names.isdisjoint(words):
            return ()
        numbers = {number for part in parts for number in self._by_part[part]}
        numbers.update(*[self._by_name[name] for name in self._names.intersection(words)])
        return tuple([self._readers[number] for number in sorted(numbers)])

    def for_attributes(self, attributes: Attributes) -> tuple[Reader, ...]:
        readers: tuple[Reader, ...] = ()
        for name in attributes:
            if by_value := self._by_attribute.get(name):
                readers += by_value.get(attributes[name]) or by_value[""]
        return readers
