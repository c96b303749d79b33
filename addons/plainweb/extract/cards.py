"""A card is an item of an index: a small box whose picture and title lead to one place. It needs one picture."""

from collections import Counter
from typing import NamedTuple

from plainweb.extract.blocks import Paragraph
from plainweb.extract.bylines import PROFILE
from plainweb.extract.inlines import Image, Link
from plainweb.extract.page import Page

_MAX_CHARS, _MAX_LEAVES = 600, 80
_MIN_IN_INDEX = 3


class Card(NamedTuple):
    picture: Paragraph
    title: Paragraph
    href: str


def thin_cards(page: Page, cards: list[Card]) -> None:
    # A poster's portrait and name are linked alike too, and the pictures beside them are the post.
    by_place = {card.href: card for card in sorted(cards, key=lambda card: len(card.title.text))}
    boxes = {card: _common_box(page, card) for href, card in by_place.items() if not PROFILE.search(href)}
    cards_within: Counter[int] = Counter()
    for index in boxes.values():
        cards_within[index] += 1
        while index and cards_within[index] <= _MIN_IN_INDEX:
            cards_within[index := page.boxes[index].parent] += 1
    for card, inner in boxes.items():
        # In an index, a card is all that lies between its neighbours.
        outer = inner
        while outer and cards_within[page.boxes[outer].parent] == 1:
            outer = page.boxes[outer].parent
        in_index = cards_within[page.boxes[outer].parent] >= _MIN_IN_INDEX
        for index in (outer, inner) if in_index else (inner,):
            if cards_within[index] == 1 and _thin(page, card, index):
                break


def _common_box(page: Page, card: Card) -> int:
    first, second = card.picture.box, card.title.box
    while first != second:
        first, second = min(first, second), page.boxes[max(first, second)].parent
    return first


def _thin(page: Page, card: Card, index: int) -> bool:
    """The other pictures are the item from behind, or in other colours. The title says what the first shows."""
    box = page.boxes[index]
    if box.end - box.start > _MAX_LEAVES or box.tag in ("body", "main"):
        return False
    leaves = [leaf for leaf in page.leaves[box.start : box.end] if not leaf.dropped]
    if sum(len(leaf.text) for leaf in leaves) > _MAX_CHARS:
        return False
    first: Image | None = None
    for leaf in leaves:
        if type(leaf) is Paragraph and not (leaf.text or leaf.kept):
            had_one = first is not None
            for run, style in zip(leaf.runs, leaf.styles, strict=True):
                if type(run) is Image and not run.dropped:
                    if first is None and any(type(mark) is Link and mark.href == card.href for mark in style):
                        first = run
                    run.dropped = first is not None and run is not first
            leaf.dropped = "another picture of the same item" if had_one else None
    if first is not None and _says_the_same(first.alt.lower(), card.title.text.lower()):
        first.alt = ""
    return True


def _says_the_same(alt: str, title: str) -> bool:
    return alt in title or (title in alt and len(alt) < 1.5 * len(title))
