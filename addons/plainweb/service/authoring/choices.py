"""The selectors to offer a person who has pointed at an element."""

import re

from selectolax.lexbor import LexborNode

from plainweb.extract.page import Page
from plainweb.rules.suggest import proposals

_POSITION = re.compile(r":nth-[a-z-]+\(\d+\)")
_OPENING = re.compile(r"\w[\w ,.!?]{7,39}")
# One of these may be alone on this page, and beside another that holds content on the next.
_USED_ALL_OVER = ("aside", "header", "footer", "form")
# Longer text is the page's own, and will not be on the next one.
_MAX_STOCK_CHARS = 300


def choices(page: Page, node: LexborNode) -> list[str]:
    """Each matches the element, and the most lasting comes first. On the next page, a position is something else."""
    found = proposals(page, node)
    if node.tag in _USED_ALL_OVER:
        found.sort(key=lambda each: (each.matches, each.selector == node.tag))
    alone, *wider = (each.selector for each in found)
    if not is_positional(alone):
        return [alone, *wider]
    return list(dict.fromkeys([*wider, *_by_words(node), alone, _POSITION.sub("", alone)]))


def is_positional(selector: str) -> bool:
    return bool(_POSITION.search(selector))


def _by_words(node: LexborNode) -> list[str]:
    own = (child.text_content or "" for child in node.iter(include_text=True) if child.is_text_node)
    words = next(filter(None, map(_OPENING.search, own)), None)
    if not words or not re.fullmatch("[a-z0-9]+", node.tag or "") or len(node.text()) > _MAX_STOCK_CHARS:
        return []
    return [f'{node.tag}:lexbor-contains("{words[0].strip()}")']
