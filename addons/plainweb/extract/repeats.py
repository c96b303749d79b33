"""A picture or an address that the content has just given is not worth its tokens again."""

import re
from collections import Counter
from collections.abc import Iterable

from plainweb.extract.blocks import Heading, Leaf, Paragraph
from plainweb.extract.cards import Card, thin_cards
from plainweb.extract.inlines import Image, Link
from plainweb.extract.page import Page
from plainweb.patterns import compile_lazily

# Links that stand alone are one card's if no more than this many blocks of text lie between them.
_CARD_LEAVES = 6
_PICTURE_FILE = compile_lazily(r"\.(?:jpe?g|png|gif|webp|avif)(?:$|[?&#])", re.I)
# A link is given again under a heading of this level, as its section may be read alone.
_SECTION_LEVEL = 2
# Text that more pictures than this share describes none of them.
_MAX_SAME_ALTS = 2


def drop_repeats(page: Page) -> None:
    repeats = _Repeats()
    for leaf in page.leaves:
        if not (leaf.dropped or leaf.kept):
            repeats.read(leaf)
    thin_cards(page, repeats.cards)


class _Repeats:
    def __init__(self) -> None:
        self.cards: list[Card] = []
        self._texts = 0
        self._pictures: set[str] = set()
        self._alts: Counter[str] = Counter()
        self._said: set[tuple[str, str]] = set()
        # For each address, the latest link that stood alone, and how many texts came before it.
        self._alone: dict[str, tuple[int, Link, Paragraph]] = {}

    def read(self, leaf: Leaf) -> None:
        self._texts += bool(leaf.text)
        if not isinstance(leaf, Paragraph):
            return
        if type(leaf) is Heading and leaf.level <= _SECTION_LEVEL:
            self._said.clear()
        if not leaf.text and not self._has_new_picture(leaf):
            leaf.dropped = "a picture shown before"
        elif leaf.link_chars or not leaf.text:
            stands_alone = leaf.link_chars >= 0.9 * len(leaf.text)
            for link, text in _links(leaf):
                if not text:
                    link.dropped |= not leaf.text and bool(_PICTURE_FILE.search(link.href))
                elif link.owner is None or link.owner is leaf or link.owner.dropped:
                    # A link around several blocks passes to the first that stays.
                    link.owner = link.owner and leaf
                    link.dropped |= (link.href, text) in self._said and type(leaf) is not Heading
                    self._said.add((link.href, text))
                if stands_alone and not link.dropped:
                    self._join(link, leaf)

    def _has_new_picture(self, leaf: Paragraph) -> bool:
        new = False
        for run in leaf.runs:
            if type(run) is Image:
                run.dropped = run.src in self._pictures
                new |= not run.dropped
                self._pictures.add(run.src)
                self._alts[run.alt] += not run.dropped
                run.alt = run.alt if self._alts[run.alt] <= _MAX_SAME_ALTS else ""
        return new

    def _join(self, link: Link, leaf: Paragraph) -> None:
        """Of two near links to one place, leave the one on the better title."""
        texts, earlier, holder = self._alone.get(link.href, (-_CARD_LEAVES - 1, link, leaf))
        if link.owner is not None and link.owner is not leaf:
            if not leaf.text and isinstance(link.owner, Paragraph) and not link.owner.dropped:
                self.cards.append(Card(leaf, link.owner, link.href))
        elif self._texts - texts > _CARD_LEAVES or holder is leaf:
            self._alone[link.href] = self._texts, link, leaf
        else:
            if bool(leaf.text) != bool(holder.text):
                self.cards.append(Card(holder, leaf, link.href) if leaf.text else Card(leaf, holder, link.href))
            if _as_title(leaf) > _as_title(holder):
                earlier.owner, self._alone[link.href] = leaf, (self._texts, link, leaf)
            else:
                link.owner = holder


def _links(leaf: Paragraph) -> Iterable[tuple[Link, str]]:
    """Each link, and its text."""
    if len(leaf.runs) == 1:
        return [(mark, leaf.text) for mark in leaf.styles[0] if type(mark) is Link]
    texts: dict[Link, list[str]] = {}
    for run, style in zip(leaf.runs, leaf.styles, strict=True):
        for mark in style:
            if type(mark) is Link:
                texts.setdefault(mark, []).append(run)
    return [(link, "".join(runs).strip()) for link, runs in texts.items()]


def _as_title(leaf: Leaf) -> tuple[bool, int]:
    return type(leaf) is Heading, len(leaf.text)
