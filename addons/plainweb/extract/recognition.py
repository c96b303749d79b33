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
        # The numbers of the recognisers that a whole class name triggers, its start, and its end.
        self._by_name: dict[str, list[int]] = defaultdict(list)
        self._by_start: dict[str, list[int]] = defaultdict(list)
        # Ends are spelt backwards: a search skips quickly from one space to the next, and looks at what follows.
        self._by_end: dict[str, list[int]] = defaultdict(list)
        for number, (read, tags, classes, attributes) in enumerate(recognisers):
            for tag in tags:
                self.by_tag[tag] = (*self.by_tag.get(tag, ()), read)
            for name, _, value in (attribute.partition("=") for attribute in attributes):
                by_value = self._by_attribute.setdefault(name, {"": ()})
                by_value[value] = (*by_value.get(value, ()), read)
            for name in classes.split():
                if name[0] == "*":
                    self._by_end[name[:0:-1]].append(number)
                else:
                    (self._by_start if name[-1] == "*" else self._by_name)[name.rstrip("*")].append(number)
        self.attributes = frozenset(self._by_attribute)
        self._names = frozenset(self._by_name)
        self._starts, self._ends = (re.compile(f" ({'|'.join(each)})") for each in (self._by_start, self._by_end))

    def for_classes(self, names: str) -> tuple[Reader, ...]:
        words = names.split()
        spaced = f" {' '.join(words)} "
        starts, ends = self._starts.findall(spaced), self._ends.findall(spaced[::-1])
        if not starts and not ends and self._names.isdisjoint(words):
            return ()
        numbers: set[int] = set()
        for table, keys in ((self._by_start, starts), (self._by_end, ends), (self._by_name, self._names & {*words})):
            numbers.update(*map(table.__getitem__, keys))
        return tuple([self._readers[number] for number in sorted(numbers)])

    def for_attributes(self, attributes: Attributes) -> tuple[Reader, ...]:
        readers: tuple[Reader, ...] = ()
        for name in attributes:
            if by_value := self._by_attribute.get(name):
                readers += by_value.get(attributes[name]) or by_value[""]
        return readers
