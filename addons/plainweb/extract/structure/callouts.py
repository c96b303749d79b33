"""Notes and warnings, as GitHub's `> [!NOTE]`."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from selectolax.lexbor import LexborNode

from plainweb.extract.blocks import Attributes, Heading, Paragraph, Quote, leaves_of
from plainweb.extract.inlines import STRONG
from plainweb.extract.recognition import Recogniser
from plainweb.patterns import compile_lazily

if TYPE_CHECKING:
    from plainweb.extract.walk import Walker

_WORDS = {
    "NOTE": "note info information seealso notice",
    "TIP": "tip hint success",
    "IMPORTANT": "important",
    "WARNING": "warning warn attention",
    "CAUTION": "caution danger error",
}
_KINDS = {word: kind for kind, words in _WORDS.items() for word in words.split()}
_FAMILIES = "admonition admonitionblock callout notecard markdown-alert theme-admonition starlight-aside"
# These names are also given to things that are no callouts, so they count only with a kind beside them.
_WEAK_FAMILIES = "alert custom-block note tip warning caution important hint"
_FAMILY = compile_lazily(rf"(?<!\S)(?:{_FAMILIES.replace(' ', '|')})(?!\S)")
_TITLE_NAME = compile_lazily(r"title|head", re.I)
_MAX_LEAVES = 40


def read_callout(walker: Walker, node: LexborNode, attributes: Attributes) -> bool:
    if node.tag not in ("div", "aside", "blockquote", "section", "details", "p") or walker.heading or walker.link:
        return False
    names = attributes.get("class") or ""
    words = re.findall("[a-z]+", f"{names} {attributes.get('data-callout') or ''}".lower())
    # A theme adds `alert--info` to its own, more exact, name.
    kind = next((_KINDS[word] for word in words if word in _KINDS), "NOTE" if _FAMILY.search(names) else None)
    if kind is None:
        return False
    blocks = walker.collect(node, node.tag, attributes)
    leaves = list(leaves_of(blocks))
    if len(leaves) > _MAX_LEAVES or any(type(leaf) is Heading and leaf.level == 1 for leaf in leaves):
        walker.blocks += blocks
        return True
    if len(leaves) > 1 and isinstance(title := blocks[0], Paragraph):
        if _KINDS.get(title.text.strip(":! ").lower()):
            title.dropped = "said by the callout's marker"
        elif _TITLE_NAME.search(walker.boxes[title.box].attributes.get("class") or ""):
            title.styles = [style if STRONG in style else (STRONG, *style) for style in title.styles]
    if blocks:
        walker.blocks.append(Quote(blocks, kind))
    return True


RECOGNISERS = (Recogniser(read_callout, classes=f"{_FAMILIES} {_WEAK_FAMILIES}"),)
