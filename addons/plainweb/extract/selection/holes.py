"""No holes: what stands among kept text stays with it."""

from collections.abc import Iterable, Iterator

import numpy as np

from plainweb.extract.blocks import Code, Leaf, Math, Paragraph, Table, leaves_of
from plainweb.extract.inlines import FootnoteReference
from plainweb.extract.selection.choice import Choice
from plainweb.patterns import compile_lazily

_CONTROL_TAGS = ("button", "form", "nav", "aside", "footer")
_PROSE_TAGS = frozenset("p ul ol li dl dt dd blockquote details summary figure figcaption h2 h3 h4 h5 h6".split())
_STRUCTURE_TAGS = ("ul", "ol", "dl", "blockquote", "details", "figure")
_CALLOUT = compile_lazily(r"admonition|callout|markdown-alert|custom-block|notecard")
_PLAIN_PAGE_LEAVES, _PLAIN_PAGE_LINKS = 30, 40


def trust_plain_markup(choice: Choice) -> None:
    """The model has seen few hand-written pages. On those, `<article>` or `<main>` means what it says."""
    features = choice.features
    if len(choice.leaves) > _PLAIN_PAGE_LEAVES or len(choice.page.tree.tags("a")) > _PLAIN_PAGE_LINKS:
        return
    kept = features.sizes * choice.keep
    holders = [box for box in choice.page.boxes if box.tag in ("article", "main")]
    if main := next((box for box in holders[::-1] if kept[box.start : box.end].sum() > 0.8 * kept.sum()), None):
        wanted = np.zeros_like(choice.keep)
        wanted[main.start : main.end] = True
        for box in choice.page.boxes:
            if box.tag in ("nav", "form", "button") and box.start > main.start:
                wanted[box.start : box.end] = False
        choice.keep |= wanted


def fill_holes(choice: Choice) -> None:
    """Bring back what was dropped from among kept text, unless it is set apart and the model is sure of it."""
    features, keep, sizes = choice.features, choice.keep, choice.sizes
    kept = choice.kept_sizes()
    in_body = kept > 0.6 * sizes
    before = np.concatenate([[0], np.cumsum(keep)])
    starts, ends, parents = features.starts, features.ends, features.parents
    between = (before[starts[parents]] < before[starts]) & (before[ends] < before[ends[parents]])
    chances = choice.within(choice.chances * features.sizes) / (sizes + 1e-6)
    linked = choice.within(features.linked * features.sizes) / (sizes + 1e-6)
    inside = in_body.copy()
    restored: list[int] = []
    # Groups come outermost first, so one that is let in lets its own parts ask.
    for group in np.flatnonzero(kept < sizes - 1e-3).tolist():
        if not inside[parent := parents[group]] or inside[group]:
            continue
        span = choice.span(group)
        enclosed = between[group] or not in_body[parent] or _is_part(choice, group)
        if chances[group] >= _chance_needed(choice, group, enclosed, linked[group]):
            inside[group] = True
            if len(span) == 1:
                restored.append(span.start)
    # Text that stands loose in a body, with no element of its own.
    own = features.leaf_group
    for index in np.flatnonzero(~keep & inside[own] & (ends - starts > 1)[own] & (features.sizes > 0)).tolist():
        enclosed = before[starts[own[index]]] < before[index] < before[ends[own[index]]]
        if not in_body[own[index]] or _is_exact(choice, index) or (enclosed and choice.chances[index] > 0.03):
            restored.append(index)
    # The label of a box that stays out stays out with it.
    for index in sorted(restored, reverse=True):
        is_label = features.headings[index] or (
            choice.leaves[index].text.endswith((":", "：")) and features.sizes[index] < 8
        )
        keep[index] = not is_label or keep[index + 1 : index + 3].any()


def _is_part(choice: Choice, group: int) -> bool:
    """Whether the group is a piece of a list or a quote, which reads wrong without it."""
    boxes = choice.features.boxes
    return boxes[group].tag in ("li", "dt", "dd") or boxes[choice.features.parents[group]].tag in ("li", "blockquote")


def _is_exact(choice: Choice, index: int) -> bool:
    return type(choice.leaves[index]) in (Code, Math, Table) and bool(choice.features.linked[index] < 0.5)


def _chance_needed(choice: Choice, group: int, enclosed: bool, linked: float) -> float:
    box, names, span = choice.features.boxes[group], choice.features.names[group], choice.span(group)
    exact = len(span) < 6 and any(_is_exact(choice, index) for index in span)
    if exact or (enclosed and linked < 0.5 and _CALLOUT.search(names)):
        return 0
    bare = "class" not in box.attributes and linked < 0.5
    if box.tag in _CONTROL_TAGS:
        # A quote's source, or a remark beside the text.
        return 1 if not enclosed else 0 if bare and box.tag in ("aside", "footer") else 0.3
    if not enclosed:
        return 0 if bare and box.tag in _STRUCTURE_TAGS else 0.25 if box.tag in _PROSE_TAGS else 1
    # Links as long as headlines lead to other stories.
    teases = linked > 0.5 and choice.sizes[group] / len(span) > 4
    plain = box.tag in _PROSE_TAGS or "class" not in box.attributes
    return 0 if plain and not teases else 0.1


def keep_headings_with_sections(choice: Choice) -> None:
    features, keep = choice.features, choice.keep
    texts = np.flatnonzero(features.sizes > 0)
    places = texts.tolist()
    for position in np.flatnonzero(features.headings[texts])[::-1].tolist():
        before, index, following = places[position - 1], places[position], places[position + 1 : position + 4]
        if keep[index]:
            keep[index] = choice.chances[index] >= 0.6 or features.linked[index] >= 0.5 or keep[following].any()
        elif following and keep[following[0]]:
            # Under a poster's name, a second heading is their rank.
            is_subtitle = keep[before] and features.headings[before] and choice.chances[index] < 0.1
            keep[index] = not (is_subtitle and features.linked[before])


def _with_cells(leaves: Iterable[Leaf]) -> Iterator[Leaf]:
    for leaf in leaves:
        yield leaf
        if isinstance(leaf, Table):
            yield from _with_cells(
                leaves_of(block for row in (leaf.header, *leaf.rows) for cell in row for block in cell)
            )


def keep_footnotes(choice: Choice) -> None:
    """A note that the content refers to stays, so that no reference leads nowhere."""
    if not choice.page.marks.footnotes:
        return
    kept = _with_cells(leaf for leaf, keep in zip(choice.leaves, choice.keep, strict=True) if keep)
    cited = {run for leaf in kept if isinstance(leaf, Paragraph) for run in leaf.runs if type(run) is FootnoteReference}
    for box in choice.page.boxes:
        if choice.page.marks.footnotes.get(box.node.mem_id) in cited:
            choice.keep[box.start : box.end] = True


def keep_pictures(choice: Choice) -> None:
    """A picture or a divider shares the fate of the text around it."""
    features = choice.features
    texts, pictures = features.sizes.nonzero()[0], (features.sizes == 0).nonzero()[0]
    if not len(pictures) or not len(texts):
        choice.keep[pictures] = True
        return
    groups = features.leaf_group[pictures]
    while (wordless := choice.sizes[groups] == 0).any():
        groups[wordless] = features.parents[groups[wordless]]
    after = texts.searchsorted(pictures)
    beside = choice.keep[texts.take(after - 1, mode="clip")] | choice.keep[texts.take(after, mode="clip")]
    choice.keep[pictures] = beside & (choice.kept_sizes() > 0.5 * choice.sizes)[groups]
