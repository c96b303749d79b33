"""A post, an item of an index and a product each keep the few words that say whose or which it is."""

import numpy as np

from plainweb.extract.blocks import Leaf, Paragraph, Table
from plainweb.extract.bylines import PROFILE
from plainweb.extract.inlines import Link
from plainweb.extract.selection.choice import Choice
from plainweb.extract.selection.landmarks import is_product
from plainweb.patterns import compile_lazily

_AUTHOR_NAMES = ("author", "username", "user-name", "user_name", "creator", "poster", "nickname", "byline")
_PRICE = compile_lazily(r"[$€£¥₹￥]\s?\d|\d\s?(?:[€£元円]|USD|EUR|GBP|CHF|kr\b|zł)")


def keep_records_whole(choice: Choice) -> None:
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


def keep_price_and_specifications(choice: Choice) -> None:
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
