"""How each HTML element is read when no recogniser claims it."""

from __future__ import annotations

import re
from collections.abc import Callable
from typing import TYPE_CHECKING

from selectolax.lexbor import LexborNode

from plainweb.extract.blocks import Attributes, Divider, Item, List, Quote
from plainweb.extract.images import read_image, read_svg
from plainweb.extract.inlines import CODE, EMPHASIS, STRIKE, STRONG, SUB, SUP, Image, Link
from plainweb.extract.tables.markup import read_table
from plainweb.extract.tables.prefilter import MIN_LEAVES, may_hold_table
from plainweb.extract.tables.pseudo import find_pseudo_table
from plainweb.extract.tables.shapes import MIN_ITEMS
from plainweb.patterns import compile_lazily

if TYPE_CHECKING:
    from plainweb.extract.walk import Walker

type ElementReader = Callable[[Walker, LexborNode, str, Attributes], None]

_MARKS = {
    **dict.fromkeys(("b", "strong"), STRONG),
    **dict.fromkeys(("i", "em"), EMPHASIS),
    **dict.fromkeys(("s", "del", "strike"), STRIKE),
    **dict.fromkeys(("code", "kbd", "samp", "tt"), CODE),
    "sub": SUB,
    "sup": SUP,
}
_BOXES = (
    "address aside caption center dd details dialog dl dt fieldset figcaption footer form header hgroup legend nav p "
    "pre search summary tbody td tfoot th thead tr"
)
_IGNORED = (
    "area audio canvas datalist embed iframe map meter noembed noframes noscript object optgroup option progress rp "
    "script select source textarea track video"
)
_NOT_BOLD = compile_lazily(r"font-weight\s*:\s*(?:normal|400)", re.I)
_PERMALINK_NAME = compile_lazily("headerlink|permalink|anchor")
_PERMALINK_TEXT = compile_lazily(r"[\W_]*|permalink|link|anchor", re.I)


def read_box(walker: Walker, node: LexborNode, tag: str, attributes: Attributes) -> None:
    walker.open(node, tag, attributes)
    walker.children(node)
    walker.close()


def _read_division(walker: Walker, node: LexborNode, tag: str, attributes: Attributes) -> None:
    """A box that means nothing by itself, and so may be a table."""
    box = walker.open(node, tag, attributes)
    index, first_block = walker.box, len(walker.blocks)
    walker.children(node)
    least = 1 if len(walker.runs) >= MIN_ITEMS else MIN_LEAVES
    walker.close()
    if box.end - box.start >= least and may_hold_table(walker.boxes, walker.leaves, index):
        find_pseudo_table(walker, index, walker.blocks, first_block)


def read_other(walker: Walker, node: LexborNode, tag: str, attributes: Attributes) -> None:
    """A span, or an element that HTML does not define: that one is a block unless it stands in a line of text."""
    if "-" in tag and not walker.runs and not walker.heading and walker.boxes[walker.box].tag != "p":
        first = next(node.iter(), None)
        if first is not None and (first.tag not in _MARKS and first.tag not in ("a", "span")):
            _read_division(walker, node, tag, attributes)
            return
    if names := attributes.get("class"):
        walker.names.append(names)
    walker.children(node)


def _read_mark(walker: Walker, node: LexborNode, tag: str, attributes: Attributes) -> None:
    # Google Docs wraps whole documents in a <b> that is not bold.
    if CODE in walker.style or (tag == "b" and _NOT_BOLD.search(attributes.get("style") or "")):
        walker.children(node)
    elif tag == "i" and node.first_child is None:
        walker.labels.append(attributes.get("aria-label") or attributes.get("title") or "")
    else:
        walker.inline(node, _MARKS[tag])


def _read_link(walker: Walker, node: LexborNode, tag: str, attributes: Attributes) -> None:
    href = (attributes.get("href") or "").strip()
    if names := attributes.get("class"):
        walker.names.append(names)
    if "#" in href and (walker.heading or href[0] == "#") and _is_permalink(walker, node, href):
        return
    if "href" not in attributes or walker.link or (walker.heading and href.startswith("#")):
        walker.children(node)
        return
    runs, start, labels = walker.runs, len(walker.runs), len(walker.labels)
    link = walker.link = Link(href)
    walker.inline(node, link)
    if walker.runs is runs and not "".join(runs[start:]).strip() and Image not in map(type, runs[start:]):
        if label := " ".join(walker.labels[labels:]).strip() or attributes.get("aria-label"):
            outer, walker.style = walker.style, (*walker.style, link)
            walker.add(label)
            walker.style = outer
    elif walker.runs is not runs and walker.runs and link.owner is None:
        walker.flush()
    walker.link = None


def _is_permalink(walker: Walker, node: LexborNode, href: str) -> bool:
    """A link to its own place in the page, shown as a symbol or an icon."""
    if not walker.heading and not _PERMALINK_NAME.search(node.attributes.get("class") or ""):
        return False
    shown = "".join(child.text() for child in node.iter(include_text=True) if child.mem_id not in walker.skipped)
    return bool(_PERMALINK_TEXT.fullmatch(shown.strip()))


def _read_heading(walker: Walker, node: LexborNode, tag: str, attributes: Attributes) -> None:
    walker.open(node, tag, attributes)
    outer, walker.heading = walker.heading, int(tag[1])
    walker.children(node)
    walker.close()
    walker.heading = outer


def _read_list(walker: Walker, node: LexborNode, tag: str, attributes: Attributes) -> None:
    index = len(walker.boxes)
    blocks = walker.collect(node, tag, attributes)
    suspect = len(blocks) >= MIN_LEAVES and may_hold_table(walker.boxes, walker.leaves, index)
    if suspect and find_pseudo_table(walker, index, blocks, 0):
        walker.blocks += blocks
        return
    items: list[Item] = []
    stray: Item | None = None
    for block in blocks:
        if isinstance(block, Item):
            items.append(block)
            stray = None
        elif stray:
            stray.blocks.append(block)
        elif items:
            # A list or a paragraph put straight into a list belongs to the item before it.
            items[-1].blocks.append(block)
        else:
            items.append(stray := Item([block]))
    if items:
        walker.blocks.append(List([*items], _first_number(items, attributes) if tag == "ol" else None))


def _first_number(items: list[Item], attributes: Attributes) -> int:
    """Where the list counts down or skips, each item is given its number too."""
    step = -1 if "reversed" in attributes else 1
    if (start := _number(attributes.get("start"))) is None:
        start = len(items) if step < 0 else 1
    if step < 0 or any(item.number is not None for item in items):
        following = start
        for item in items:
            item.number = max(following, 0) if item.number is None else item.number
            following = item.number + step
    return start


def _number(value: str | None) -> int | None:
    return int(digits) if value and (digits := value.strip()).isdecimal() and len(digits) < 9 else None


def _read_item(walker: Walker, node: LexborNode, tag: str, attributes: Attributes) -> None:
    outer, walker.checked = walker.checked, None
    if blocks := walker.collect(node, tag, attributes):
        walker.blocks.append(Item(blocks, walker.checked, _number(attributes.get("value"))))
    walker.checked = outer


def _read_input(walker: Walker, node: LexborNode, tag: str, attributes: Attributes) -> None:
    if (attributes.get("type") or "").lower() == "checkbox":
        walker.labels.append("[x]" if "checked" in attributes else "[ ]")
        if not walker.runs and walker.checked is None:
            walker.checked = "checked" in attributes


def _read_quote(walker: Walker, node: LexborNode, tag: str, attributes: Attributes) -> None:
    if blocks := walker.collect(node, tag, attributes):
        walker.blocks.append(Quote(blocks))


def _read_button(walker: Walker, node: LexborNode, tag: str, attributes: Attributes) -> None:
    """A word in a sentence or a heading stays in it; any other button is a block, so that it can go alone."""
    if walker.heading or (walker.runs and walker.boxes[walker.box].tag == "p"):
        walker.children(node)
    else:
        read_box(walker, node, tag, attributes)


def _enclosed(opening: str, closing: str) -> ElementReader:
    def read(walker: Walker, node: LexborNode, tag: str, attributes: Attributes) -> None:
        if node.text().strip():
            walker.add(opening)
            walker.children(node)
            walker.add(closing)

    return read


READERS: dict[str, ElementReader] = {
    **dict.fromkeys(_BOXES.split(), read_box),
    **dict.fromkeys(("div", "section", "article", "main", "figure"), _read_division),
    **dict.fromkeys(_IGNORED.split(), lambda *_: None),
    **dict.fromkeys(_MARKS, _read_mark),
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), _read_heading),
    **dict.fromkeys(("ul", "ol", "menu", "dir"), _read_list),
    "li": _read_item,
    "table": read_table,
    "a": _read_link,
    "img": read_image,
    "svg": read_svg,
    "input": _read_input,
    "button": _read_button,
    "blockquote": _read_quote,
    "q": _enclosed("“", "”"),
    "rt": _enclosed("(", ")"),
    "br": lambda walker, *_: walker.line_break(),
    "hr": lambda walker, *_: walker.emit(Divider("")),
}
