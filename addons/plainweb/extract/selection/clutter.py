"""What goes from inside the content."""

from collections import Counter

import numpy as np

from plainweb.extract.selection.choice import Choice
from plainweb.patterns import compile_lazily

_ADVERT = r"ads?|adv|advert[a-z]*|adsbygoogle|sponsored|werbung|watermark"
_LINK_BOX = (
    r"share|sharing|sharedaddy|social|related|relatedposts|recommend[a-z]*|breadcrumbs?|read-?(?:more|next|also)"
)
_CLUTTER = compile_lazily(rf"[\s_-](?=[abrsw])(({_ADVERT})|{_LINK_BOX})(?![^\s_-])")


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


def drop_copies(choice: Choice) -> None:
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
