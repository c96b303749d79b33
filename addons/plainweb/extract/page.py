"""A parsed page, and the marks that the stages leave on it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from selectolax.lexbor import LexborHTMLParser

if TYPE_CHECKING:
    from plainweb.extract.blocks import Block, Box, Leaf
    from plainweb.extract.linked_data import LinkedData
    from plainweb.extract.recognition import Reader
    from plainweb.extract.styles import Styles

# The reason given for text that is hidden from the eye but read aloud.
SCREEN_READER = "for screen readers"


class Notice(NamedTuple):
    """Something that the reader must know. `more` is the query parameter that gets more, such as `ai=full`."""

    kind: str
    text: str
    more: str | None = None


@dataclass(slots=True)
class Marks:
    """What is known of the untouched tree. Each dict is keyed by `node.mem_id`; the first four give a reason."""

    hidden: dict[int, str] = field(default_factory=dict)
    removed: dict[int, str] = field(default_factory=dict)
    kept: dict[int, str] = field(default_factory=dict)
    content: dict[int, str] = field(default_factory=dict)
    # The tag to read an element as. "span" unwraps it.
    renamed: dict[int, str] = field(default_factory=dict)
    # Reads an element in place of the built-in recognisers.
    readers: dict[int, Reader] = field(default_factory=dict)
    # Applied to prose, never to code or math.
    rewrite: Callable[[str], str] | None = None
    # Whether the generic cleaner also runs inside `content`.
    clean: bool = True


@dataclass(slots=True)
class Page:
    tree: LexborHTMLParser
    url: str | None
    # What relative links resolve against: `<base>`, or else the URL.
    base: str | None
    max_depth: int
    styles: Styles
    linked_data: LinkedData
    marks: Marks = field(default_factory=Marks)
    blocks: list[Block] = field(default_factory=list)
    # The blocks that selection keeps or drops, and the elements around them, both in page order.
    leaves: list[Leaf] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)
    metadata: dict[str, Any] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)
