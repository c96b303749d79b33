"""From the model's chances to a choice of leaves that reads whole.

The model is scored on words, so it cares little for a heading, a picture or a name. Readers do. Each mend below looks
after one such thing.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from plainweb.extract.blocks import Code, Leaf, Math, Paragraph, Table, leaves_of
from plainweb.extract.bylines import PROFILE
from plainweb.extract.inlines import FootnoteReference, Link
from plainweb.extract.menus import MENU
from plainweb.extract.page import Page
from plainweb.extract.selection.features import Features
from plainweb.extract.selection.landmarks import is_product
from plainweb.extract.selection.words import Floats, Numbers
from plainweb.patterns import compile_lazily

_ADVERT = r"ads?|adv|advert[a-z]*|adsbygoogle|sponsored|werbung|watermark"
_LINK_BOX = (
    r"share|sharing|sharedaddy|social|related|relatedposts|recommend[a-z]*|breadcrumbs?|read-?(?:more|next|also)"
)
_CLUTTER = compile_lazily(rf"[\s_-](?=[abrsw])(({_ADVERT})|{_LINK_BOX})(?![^\s_-])")
_CONTROL_TAGS = ("button", "form", "nav", "aside", "footer")
_PROSE_TAGS = frozenset("p ul ol li dl dt dd blockquote details summary figure figcaption h2 h3 h4 h5 h6".split())
_STRUCTURE_TAGS = ("ul", "ol", "dl", "blockquote", "details", "figure")
_CALLOUT = compile_lazily(r"admonition|callout|markdown-alert|custom-block|notecard")
_AUTHOR_NAMES = ("author", "username", "user-name", "user_name", "creator", "poster", "nickname", "byline")
_PRICE = compile_lazily(r"[$€£¥₹￥]\s?\d|\d\s?(?:[€£元円]|USD|EUR|GBP|CHF|kr\b|zł)")
# Below this expected F1, or above this expected share of content left out, the reader is told.
_UNSURE, _LEFT_OUT = 0.65, 0.3
_PLAIN_PAGE_LEAVES = 30


class Choice:
    def __init__(self, page: Page, features: Features, chances: Floats) -> None:
        self.page, self.leaves, self.features, self.chances = page, page.leaves, features, chances
        self.keep = np.ones(len(chances), bool)
        self.reasons: dict[int, str] = {}
        self.sizes = self.within(features.sizes)

    def within(self, values: Numbers) -> Floats:
        """The sum over each group's leaves."""
        running = np.zeros(len(values) + 1)
        np.add.accumulate(values, dtype=np.float64, out=running[1:])
        sums: Floats = running[self.features.ends] - running[self.features.starts]
        return sums

    def kept_sizes(self) -> Floats:
        return self.within(self.features.sizes * self.keep)

    def span(self, group: int) -> range:
        box = self.features.boxes[group]
        return range(box.start, box.end)

    def drop(self, group: int, reason: str) -> None:
        span = self.span(group)
        self.keep[span.start : span.stop] = False
        self.reasons.update(dict.fromkeys(span, reason))


def _calibrated(choice: Choice) -> Floats:
    """On a site that it has not seen, the model is surer than it should be; less so of a declared article."""
    types = " ".join(choice.page.metadata.get("types", ())).lower()
    sharpness = 0.8 if "article" in types or "blogposting" in types else 0.4
    odds: Floats = 0.5 * ((choice.chances + 1e-6) / (1 - choice.chances + 1e-6)) ** sharpness
    return (odds / (1 + odds)) ** 0.8


def take_likeliest(choice: Choice) -> float:
    """Keep the set of leaves with the best expected F1, and return that."""
    chances, sizes = _calibrated(choice), choice.features.sizes
    order = np.argsort(-chances)
    gains = np.cumsum((chances * sizes)[order])
    scores = 2 * gains / (np.cumsum(sizes[order]) + gains[-1] + 1e-6)
    choice.keep = (chances >= chances[order[scores.argmax()]]) & (sizes > 0)
    return float(scores.max())


def is_doubtful(choice: Choice, expected: float) -> bool:
    """Whether much content may have been left out."""
    sizes, keep = choice.features.sizes, choice.keep
    content = _calibrated(choice) * sizes
    left_out = content[~keep].sum() / (content.sum() + 1e-6)
    return bool(left_out > _LEFT_OUT or (expected < _UNSURE and sizes[~keep].sum() > sizes[keep].sum()))


def _trust_plain_markup(choice: Choice) -> None:
    """The model has seen few hand-written pages. On those, `<article>` or `<main>` means what it says."""
    features = choice.features
    if len(choice.leaves) > _PLAIN_PAGE_LEAVES or MENU in choice.page.marks.removed.values():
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


def _fill_holes(choice: Choice) -> None:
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


def _keep_headings_with_sections(choice: Choice) -> None:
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


def _keep_records_whole(choice: Choice) -> None:
    """A post keeps its author, and an item of an index its link."""
    features, kept = choice.features, choice.kept_sizes()
    families = features.parents * len(kept) + features.shapes
    holding = np.flatnonzero((kept > 0) & (features.ends - features.starts > 1))
    if not len(holding):
        return
    _, family, counts = np.unique(families[holding], return_inverse=True, return_counts=True)
    # A few teasers beside an article do not make it an index.
    is_record = (counts[family] > 1) & (np.bincount(family, kept[holding])[family] > 0.3 * kept[0])
    covered = 0
    for group in holding[is_record].tolist():
        span = choice.span(group)
        # Something this small inside a record is a part of it, not a reply.
        if span.start < covered and len(span) < 3:
            continue
        covered = max(covered, span.stop)
        head = [index for index in span[:12] if choice.leaves[index].text]
        author = next((index for index in (*head, *span[-6:]) if _is_author(choice, index)), None)
        links = [index for index in head if features.linked[index] > 0.8]
        if author is not None:
            choice.keep[author] = True
        if links and len(span) <= 12 and author is None and not any(features.linked[i] for i in span if choice.keep[i]):
            longest = max(links, key=lambda index: features.sizes[index])
            choice.keep[longest] |= features.sizes[longest] > 3


def _is_author(choice: Choice, index: int) -> bool:
    leaf = choice.leaves[index]
    if not isinstance(leaf, Paragraph) or not 1 < len(leaf.text) < 80:
        return False
    names = f"{leaf.names} {choice.features.names[choice.features.leaf_group[index]]}".lower()
    links = [mark.href for style in leaf.styles[:4] for mark in style if type(mark) is Link] if leaf.link_chars else ()
    return any(map(names.__contains__, _AUTHOR_NAMES)) or any(map(PROFILE.search, links))


def _keep_price_and_specifications(choice: Choice) -> None:
    if not is_product(choice.page):
        return
    title = choice.features.title
    near = [*range(title, min(title + 25, len(choice.leaves))), *range(max(title - 4, 0), title)]
    if (price := next((index for index in near if _is_price(choice.leaves[index])), None)) is not None:
        choice.keep[price] = True
    for index in range(title, len(choice.leaves)):
        if type(leaf := choice.leaves[index]) is Table and choice.features.linked[index] < 0.3:
            choice.keep[index] |= choice.chances[index] > 0.03 or len(leaf.rows[0]) == 2


def _is_price(leaf: Leaf) -> bool:
    return len(leaf.text) < 60 and bool(_PRICE.search(leaf.text))


def _with_cells(leaves: Iterable[Leaf]) -> Iterator[Leaf]:
    for leaf in leaves:
        yield leaf
        if isinstance(leaf, Table):
            yield from _with_cells(
                leaves_of(block for row in (leaf.header, *leaf.rows) for cell in row for block in cell)
            )


def _keep_footnotes(choice: Choice) -> None:
    """A note that the content refers to stays, so that no reference leads nowhere."""
    if not choice.page.marks.footnotes:
        return
    kept = _with_cells(leaf for leaf, keep in zip(choice.leaves, choice.keep, strict=True) if keep)
    cited = {run for leaf in kept if isinstance(leaf, Paragraph) for run in leaf.runs if type(run) is FootnoteReference}
    for box in choice.page.boxes:
        if choice.page.marks.footnotes.get(box.node.mem_id) in cited:
            choice.keep[box.start : box.end] = True


def _keep_pictures(choice: Choice) -> None:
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


def drop_clutter(choice: Choice) -> None:
    """Adverts, share bars and boxes of links: their names say so, and what they hold bears it out."""
    features = choice.features
    linked = choice.within(features.linked * features.sizes)
    kept = choice.kept_sizes()
    small = (choice.within(choice.keep) > 0) & (kept < 0.3 * kept[0])
    for group in np.flatnonzero(small & ((linked >= 0.4 * choice.sizes) | (choice.sizes < 25))).tolist():
        box = features.boxes[group]
        # A section's id is often made from its heading.
        match = _CLUTTER.search(
            f" {box.attributes.get('class') or ''}".lower() if box.tag == "section" else features.names[group]
        )
        if match and (match[2] or linked[group] >= 0.4 * choice.sizes[group]) and features.headings[box.start] != 1:
            choice.drop(group, f"named {match[1]}")


def _drop_copies(choice: Choice) -> None:
    """Pages hold a section once for each size of screen."""
    features, seen = choice.features, set()
    groups = np.flatnonzero(choice.kept_sizes() > 15)[1:]
    # Only siblings of one size can be copies.
    marks = (features.parents[groups] * 1e9 + choice.sizes[groups].round(1)).tolist()
    counts = Counter(marks)
    for group, mark in zip(groups.tolist(), marks, strict=True):
        if counts[mark] > 1 and (box := features.boxes[group]).tag in ("div", "section"):
            key = (mark, *(leaf.text for leaf in choice.leaves[box.start : box.end]))
            if key in seen:
                choice.drop(group, "a copy")
            seen.add(key)


MENDS: tuple[Callable[[Choice], None], ...] = (
    _trust_plain_markup,
    _fill_holes,
    _keep_price_and_specifications,
    _keep_records_whole,
    _keep_headings_with_sections,
    _keep_footnotes,
    _keep_pictures,
    drop_clutter,
    _drop_copies,
)
