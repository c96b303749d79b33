"""A rule's `items`: which elements are records, what each says of itself, and which replies to which."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from selectolax.lexbor import LexborNode

from plainweb.extract.blocks import Attributes
from plainweb.extract.dates import find_date
from plainweb.extract.elements import read_box
from plainweb.extract.page import Page, lineage
from plainweb.extract.walk import Walker
from plainweb.patterns import compile_lazily
from plainweb.rules.nodes import Nearest, Records, ancestors, find, mark
from plainweb.rules.schema import Items
from plainweb.rules.threads import Record, Thread

_NUMBER = compile_lazily(r"\d{1,9}")
_BARE_SCORE = compile_lazily(r"[-+−]?[\d.,]+[km]?", re.IGNORECASE)
# Around an item or its text these are layout, whatever they would mean elsewhere.
_LAYOUT = frozenset("div ul ol li dl dt dd table thead tbody tfoot tr th td noscript blockquote".split())
_SECTIONS = frozenset(("main", "article", "section", "figure"))
_BODY_LAYOUT = frozenset(("li", "dd", "td", "blockquote", "noscript"))


def mark_items(page: Page, specs: Sequence[Items], name: str, *, full: bool) -> None:
    """Give each item a reader. With `full`, nothing in an item is left out."""
    spec_of = {node.mem_id: spec for spec in specs for node in find(page, [spec["selector"]])}
    records: dict[int, Record] = {}
    for node in find(page, [spec["selector"] for spec in specs]):
        spec = spec_of[node.mem_id]
        following = islice(_following(node, spec_of), spec.get("siblings", 0))
        records[node.mem_id] = Record([node, *following], listed=spec.get("style") == "list")
    parts = [part for record in records.values() for part in record.parts]
    owner = Nearest({part.mem_id: record.parts[0] for record in records.values() for part in record.parts})
    for record in records.values():
        if (outer := owner(record.parts[0].parent)) is not None:
            record.parent = records[outer.mem_id]

    bodies: list[LexborNode] = []
    trimmed: list[LexborNode] = []
    for spec in specs:
        own = {key: record for key, record in records.items() if spec_of[key] is spec}
        found = Records(page, [record.parts[0] for record in own.values()], owner)
        _nest(own, found.first(spec.get("depth", ())))
        _describe(page, own, found, spec)
        mark(page.marks.removed, found.taken, f"moved to an item's first line by the rule {name}")
        matches = found.within(spec.get("body", ()))
        bodies += [node for nodes in matches.values() for node in nodes]
        for key, record in own.items() if "body" in spec and not full else ():
            # An item with no body or title has markup that the rule does not know, which must not cost its text.
            if key in matches or record.title or not spec["body"]:
                trimmed += record.parts
    _trim(page, trimmed, [*bodies, *parts], {node.mem_id for node in bodies}, name)
    _flatten(page, parts, bodies)

    thread = Thread(f"items in the rule {name}")
    for record in records.values():
        thread.add(page, record)


def _following(node: LexborNode, items: dict[int, Items]) -> Iterator[LexborNode]:
    sibling = node.next
    while sibling is not None and sibling.mem_id not in items:
        if sibling.is_element_node:
            yield sibling
        sibling = sibling.next


def _nest(records: dict[int, Record], depths: dict[int, tuple[str, LexborNode]]) -> None:
    """Flat rows: each replies to the last one that is less deep, whatever the unit."""
    above: list[tuple[int, Record]] = []
    for key, record in records.items() if depths else ():
        number = _NUMBER.search(depths[key][0]) if key in depths else None
        depth = int(number[0]) if number else 0
        while above and above[-1][0] >= depth:
            above.pop()
        if above:
            record.parent = above[-1][1]
        above.append((depth, record))


def _describe(page: Page, records: dict[int, Record], found: Records, spec: Items) -> None:
    rewrite = page.marks.rewrite or str

    def values(sources: Sequence[str]) -> Iterator[tuple[Record, str, LexborNode]]:
        for key, (value, node) in found.first(sources).items():
            if value := rewrite(value).strip():
                yield records[key], value, node

    for record, title, node in values(spec.get("title", ())):
        record.title, record.href = title, _link_of(node, record)
    for record, author, _ in values(spec.get("author", ())):
        record.author = author
    for record, date, _ in values(spec.get("date", ())):
        record.details.append(find_date(date) or date)
    for record, score, _ in values(spec.get("score", ())):
        if score != "0":
            record.details.append(f"score {score}" if _BARE_SCORE.fullmatch(score) else score)
    for label, sources in spec.get("fields", {}).items():
        for record, value, _ in values(sources):
            record.details.append(value if label.lower() in value.lower() else f"{label}: {value}")
    for word, selector in spec.get("flags", {}).items():
        for key in found.within([selector]):
            records[key].details.append(word)


def _link_of(title: LexborNode, record: Record) -> str | None:
    link = title.css_first("a[href]")
    for outer in lineage(title) if link is None else ():
        if outer.tag == "a":
            link = outer
        if link is not None or outer.mem_id == record.parts[0].mem_id:
            break
    return link.attributes.get("href") if link is not None else None


def _trim(page: Page, roots: list[LexborNode], wanted: list[LexborNode], whole: set[int], name: str) -> None:
    """Remove all under `roots` but the bodies, other items, and what the rule keeps."""
    marks, reason = page.marks, f"outside an item's body in the rule {name}"
    kept = [node for node in find(page, ["*"] if roots and marks.kept else []) if node.mem_id in marks.kept]
    ends = {node.mem_id for node in (*wanted, *kept)}
    on_the_way = ancestors([*wanted, *kept])
    stack = [root for root in roots if root.mem_id not in whole]
    while stack:
        for child in stack.pop().iter(include_text=True):
            if child.mem_id in ends:
                continue
            if child.mem_id in on_the_way:
                stack.append(child)
            elif not child.is_empty_text_node:
                marks.removed.setdefault(child.mem_id, reason)


def _flatten(page: Page, parts: list[LexborNode], bodies: list[LexborNode]) -> None:
    """Read what stands around items and their text as plain boxes, never as a list or a table."""
    marks = page.marks
    cells = [cell for part in parts if part.tag == "tr" for cell in part.iter() if cell.is_element_node]
    holders = [body for body in bodies if body.tag in _BODY_LAYOUT]
    for node in (*ancestors([*parts, *bodies]).values(), *cells, *holders):
        if node.mem_id not in marks.renamed:
            marks.readers.setdefault(node.mem_id, _read_layout)


def _read_layout(walker: Walker, node: LexborNode, attributes: Attributes) -> bool:
    tag = node.tag or ""
    if tag not in _LAYOUT and tag not in _SECTIONS and "-" not in tag:
        return False
    read_box(walker, node, tag if tag in _SECTIONS else "div", attributes)
    return True
