"""A picture or an address that the content has just given is not worth its tokens again."""

from plainweb.extract.blocks import Paragraph
from plainweb.extract.inlines import Image, Link
from plainweb.extract.page import Page

# A card links its picture and its title to one place, within this many blocks.
_CARD_LEAVES = 6


def drop_repeats(page: Page) -> None:
    pictures: set[str] = set()
    latest: dict[str, tuple[int, Link, Paragraph]] = {}
    kept = (leaf for leaf in page.leaves if not leaf.dropped)
    for index, leaf in enumerate(kept):
        # Only blocks that are nothing but a picture or a link: in a sentence, each link is the author's.
        if not isinstance(leaf, Paragraph) or leaf.kept or leaf.link_chars < 0.9 * len(leaf.text):
            continue
        if not leaf.text:
            sources = {run.src for run in leaf.runs if isinstance(run, Image)}
            if sources <= pictures:
                leaf.dropped = "a picture shown before"
                continue
            pictures |= sources
        for link in dict.fromkeys(mark for style in leaf.styles for mark in style if isinstance(mark, Link)):
            place, earlier, holder = latest.get(link.href, (-_CARD_LEAVES - 1, link, leaf))
            if link.owner not in (None, leaf):
                continue
            if index - place > _CARD_LEAVES or holder is leaf:
                latest[link.href] = index, link, leaf
            elif leaf.text and not holder.text:
                earlier.owner = leaf
                latest[link.href] = index, link, leaf
            elif not leaf.text or leaf.text == holder.text:
                link.owner = holder
