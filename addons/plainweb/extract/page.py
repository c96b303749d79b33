"""A parsed page, and the marks that the stages leave on it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode

from plainweb.extract.characters import strip_invisible

if TYPE_CHECKING:
    from plainweb.extract.blocks import Block, Box, Leaf
    from plainweb.extract.linked_data import LinkedData
    from plainweb.extract.recognition import Reader
    from plainweb.extract.styles import Styles

# The reason given for text that is hidden from the eye but read aloud.
SCREEN_READER = "for screen readers"
_NOT_TEXT = frozenset(("script", "style", "template", "noscript", "svg"))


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
    # The label of each element that is a footnote.
    footnotes: dict[int, str] = field(default_factory=dict)
    # Applied to prose, never to code or math.
    rewrite: Callable[[str], str] | None = None
    # Whether the generic cleaner also runs inside `content`.
    clean: bool = True
    # Whether the walk marks menus as removed, and passes over them.
    passes_menus: bool = False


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
    _ids: dict[str | None, LexborNode] | None = field(default=None, init=False)
    _has: dict[str, bool] = field(default_factory=dict, init=False)
    _positions: dict[int, int] | None = field(default=None, init=False)

    @property
    def host(self) -> str:
        return "".join((self.url or "").split("/")[2:3])

    def position(self, node: LexborNode) -> int:
        """The element's place in page order."""
        if self._positions is None:
            self._positions = {each.mem_id: index for index, each in enumerate(self.tree.css("*"))}
        return self._positions.get(node.mem_id, 0)

    def has(self, selector: str) -> bool:
        if (found := self._has.get(selector)) is None:
            found = self._has[selector] = self.tree.css_first(selector) is not None
        return found

    def by_id(self, identifier: str) -> LexborNode | None:
        if self._ids is None:
            self._ids = {node.id: node for node in reversed(self.tree.css("[id]")) if node.id}
        return self._ids.get(identifier)

    def shows(self, node: LexborNode) -> bool:
        """Whether neither the node nor anything around it is hidden or removed."""
        return not any(map(self._is_gone, lineage(node)))

    def visible_text(self, node: LexborNode) -> str:
        """The text under `node` that is neither hidden nor removed, on one line."""
        texts, stack = [], [node]
        while stack:
            node = stack.pop()
            if self._is_gone(node) or node.tag in _NOT_TEXT:
                continue
            if node.is_text_node or node.tag == "br":
                texts.append(node.text_content or " ")
            else:
                stack += reversed(list(node.iter(include_text=True)))
        return " ".join(strip_invisible("".join(texts)).split())

    def _is_gone(self, node: LexborNode) -> bool:
        return node.mem_id in self.marks.hidden or node.mem_id in self.marks.removed


def lineage(node: LexborNode | None) -> Iterator[LexborNode]:
    """The node, then its ancestors."""
    while node is not None:
        yield node
        node = node.parent
