"""Menus, which the walk passes over. They are a third of a usual page, and not worth reading to be dropped."""

from __future__ import annotations

from typing import TYPE_CHECKING

from selectolax.lexbor import LexborNode

from plainweb.extract.blocks import Attributes
from plainweb.extract.recognition import Recogniser
from plainweb.patterns import compile_lazily

if TYPE_CHECKING:
    from plainweb.extract.walk import Walker

MENU = "a menu"
_TAGS = ("nav", "header", "footer")
_ROLES = ("navigation", "banner", "contentinfo")
_NAMES = ("nav", "navbar", "navigation", "menu", "header", "footer", "sidebar", "dropdown", "drawer")
_CONTENT = "main, article, h1"
# A wrapper of the whole page may be named for what it has.
_HAS = compile_lazily(r"(?<![a-z])(?:has|with|without|no|show|hide)(?![a-z])")
_MIN_LINKS, _MIN_LINKS_BESIDE_CONTENT = 10, 5
_MAX_CHARS_A_LINK = 45


def _pass_menu(walker: Walker, node: LexborNode, attributes: Attributes) -> bool:
    if not walker.page.marks.passes_menus or node.first_child is None:
        return False
    box = walker.boxes[walker.box]
    while box.tag != "body":
        if box.tag in ("main", "article"):
            return False
        box = walker.boxes[box.parent]
    links = len(node.css("a"))
    if links < _MIN_LINKS_BESIDE_CONTENT:
        return False
    tag, names = node.tag, attributes.get("class") or ""
    declared = tag in _TAGS or attributes.get("role") in _ROLES or (tag == "ul" and ("menu" in names or "nav" in names))
    # A name alone is trusted only where the page's markup shows that its content is elsewhere.
    if not (declared and links >= _MIN_LINKS) and (_HAS.search(names) or not walker.page.has(_CONTENT)):
        return False
    if node.css_first(_CONTENT) is not None or not _is_terse(node, _MAX_CHARS_A_LINK * links):
        return False
    walker.page.marks.removed[node.mem_id] = MENU
    walker.skipped.add(node.mem_id)
    return True


def _is_terse(node: LexborNode, limit: int) -> bool:
    chars = len(node.text(strip=True))
    return chars < limit or chars - sum(len(code.text(strip=True)) for code in node.css("script, style")) < limit


RECOGNISERS = (
    Recogniser(
        _pass_menu,
        tags=(*_TAGS, "aside"),
        classes=" ".join(f"*{name} *{name.title()}" for name in _NAMES),
        attributes=(*(f"role={role}" for role in _ROLES), *(f"id={name}" for name in _NAMES)),
    ),
)
