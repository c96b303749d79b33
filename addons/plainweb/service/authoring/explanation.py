"""Why a page came out as it did."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from selectolax.lexbor import LexborNode

from plainweb.extract.blocks import Paragraph
from plainweb.extract.inlines import Image
from plainweb.extract.page import Page
from plainweb.extract.tables.markup import JOINED
from plainweb.markdown import tokens
from plainweb.markdown.document import Document
from plainweb.options import Options
from plainweb.pipeline import convert_page
from plainweb.rules import Rule, RuleSet
from plainweb.rules.checks import split_source
from plainweb.rules.nodes import ancestors, find

_NO_CONTENT = frozenset(("script", "style", "template", "link", "meta", "svg", "-comment"))
_EXCERPT_CHARS = 200
_NOT_SELECTORS = frozenset(("style", "language", "siblings"))


class Count(NamedTuple):
    """How many elements on the page a selector matches. `key` is its place in the rule, such as `items.author`."""

    key: str
    selector: str
    matches: int


class Part(NamedTuple):
    """A leaf, or an element that was never read. A leaf's `node` is the block element around it, which may be shared.

    A text node can be hidden or removed too. `text` is its start, on one line, and `chars` its whole length.
    """

    node: LexborNode
    fate: Literal["kept", "dropped", "hidden", "removed", "outside"]
    reason: str
    text: str
    chars: int


@dataclass(frozen=True)
class Explanation:
    """`parts` has the leaves in page order, then the elements that were never read, in page order."""

    document: Document
    rule: Rule | None
    counts: list[Count]
    parts: list[Part]


def explain(page: Page, rules: RuleSet, options: Options | None = None) -> Explanation:
    """Convert a page from `pipeline.open_page`. The parts' nodes are in `page.tree`."""
    rule = rules.match(page)
    counts = [Count(key, each, len(find(page, [each]))) for key, each in _selectors(rule)] if rule else []
    document = convert_page(page, options or Options(), rules)
    # The safety net cuts up the tree.
    intact = all(notice.kind != "safety-net" for notice in document.notices)
    return Explanation(document, rule, counts, [*_leaves(page), *_unread(page)] if intact else [])


def literal_tokens(html: str) -> int | None:
    """The tokens of markdownify's conversion, or None where the page nests too deeply for it."""
    from markdownify import markdownify

    try:
        return tokens.count(markdownify(html))
    except RecursionError:
        return None


def _selectors(rule: Rule) -> Iterator[tuple[str, str]]:
    places: list[tuple[str, object]] = [
        ("match.selector", rule.match.get("selector")),
        ("match.requires", rule.match.get("requires")),
        *((key, getattr(rule, key)) for key in ("content", "remove", "keep", "unwrap")),
        ("rename", list(rule.rename)),
        *((key, getattr(rule, key)) for key in ("metadata", "code", "tables", "items", "follow")),
        ("expect.selectors", rule.expect.get("selectors")),
    ]
    for key, value in places:
        yield from _flatten(key, value)


def _flatten(key: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, str) and (selector := split_source(value)[0]):
        yield key, selector
    elif isinstance(value, list):
        for each in value:
            yield from _flatten(key, each)
    elif isinstance(value, dict):
        for name, each in value.items():
            if "." in key or name not in _NOT_SELECTORS:
                yield from _flatten(f"{key}.{name}", each)


def _leaves(page: Page) -> Iterator[Part]:
    chosen = next(iter(page.marks.content.values()), "chosen by the generic cleaner")
    for leaf in page.leaves:
        runs = leaf.runs if isinstance(leaf, Paragraph) and not leaf.text else ()
        text = " ".join((leaf.text or " ".join(f"[image: {run.alt}]" for run in runs if type(run) is Image)).split())
        node, reason = page.boxes[leaf.box].node, leaf.dropped or leaf.kept or chosen
        gone = leaf.dropped not in (None, JOINED)
        yield Part(node, "dropped" if gone else "kept", reason, text[:_EXCERPT_CHARS], len(text))


def _unread(page: Page) -> Iterator[Part]:
    """The outermost elements that are hidden, removed or outside the content, and that hold text or an image."""
    marks, body = page.marks, page.tree.body
    roots = {*marks.content, *marks.kept}
    on_the_way = ancestors(node for node in body.traverse() if node.mem_id in roots) if body else {}
    outside = "not " + next(iter(marks.content.values()), "")
    stack = [(body, not marks.content)] if body else []
    while stack:
        node, inside = stack.pop()
        key = node.mem_id
        if node.tag in _NO_CONTENT:
            continue
        if key in marks.hidden:
            yield from _part(node, "hidden", marks.hidden[key])
        elif key in marks.removed:
            yield from _part(node, "removed", marks.removed[key])
        elif not (inside or key in roots or key in on_the_way):
            yield from _part(node, "outside", outside)
        elif inside and node.tag == "noscript" and key not in marks.renamed:
            yield from _part(node, "hidden", "shown only without scripts")
        else:
            stack += [(child, inside or key in roots) for child in reversed(list(node.iter(include_text=True)))]


def _part(node: LexborNode, fate: Literal["hidden", "removed", "outside"], reason: str) -> Iterator[Part]:
    texts = [
        each.text_content or ""
        for each in ([node] if node.is_text_node else node.traverse(include_text=True))
        if each.is_text_node and each.parent is not None and each.parent.tag not in _NO_CONTENT
    ]
    text = " ".join(" ".join(texts).split())
    if text or (node.is_element_node and node.css_first("img") is not None):
        yield Part(node, fate, reason, text[:_EXCERPT_CHARS] or "[image]", len(text))
