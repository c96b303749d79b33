"""Tell what is hidden for good from what a reader can open, or a script is about to show."""

import re
from functools import cached_property

from selectolax.lexbor import LexborNode

from plainweb.extract.page import Page
from plainweb.patterns import compile_lazily

_TARGETS = ("aria-controls", "data-target", "data-bs-target", "data-tab", "data-toggle-target", "popovertarget", "href")
_CONTROLS = ':is([aria-controls], [data-target], [data-bs-target], [data-tab], [popovertarget], a[href^="#"])'
_PANEL_NAME = compile_lazily(
    r"(?<![a-z])(?:tabs?|tabbed|tab(?:pane|panel|content|item)|accordi[oa]n|collaps[a-z]+|faqs?|answer|spoiler|"
    r"toggle|expand[a-z]*|slides?|carousel|(?:read|show)-?more|full-?text)(?![a-z])"
)
_OVERLAY_NAME = compile_lazily(r"modal|dialog|popup|menu|nav|cookie|consent")
# These keep the layout in place, so they are what pages use for content that is about to appear.
_AWAITED = ("opacity: 0", "visibility: hidden")
_ANIMATED_NAME = compile_lazily(r"anim|fade|reveal|appear|elementor-invisible|\bwow\b|\baos\b|lazy")
_ANIMATED_ATTRIBUTE = compile_lazily(r"data-(?:w-id|aos|sal|framer|anim|scroll|reveal)")
_ANIMATED_PROPERTIES = ("animation", "animation-name", "transition", "transition-property", "transform", "will-change")
# How much of a page's text one hidden wrapper must hold to be the page itself, waiting for a script.
_WHOLE_PAGE = 0.6
_ARTICLE_CHARS = 300


class Disclosures:
    def __init__(self, page: Page) -> None:
        self._page = page

    def opens(self, node: LexborNode, reason: str) -> bool:
        if reason in ("off screen", "zero font size", "transparent text", "same colour as its background"):
            return False
        attributes = node.attributes
        names = _names(node)
        if attributes.get("role") in ("dialog", "alertdialog", "menu") or node.tag == "dialog":
            return False
        if reason in _AWAITED and self._is_animated(node, names):
            return True
        slides_open = "height" in self._page.styles.of(node).get("transition")
        if slides_open or attributes.get("role") == "tabpanel" or "x-show" in attributes:
            return not _OVERLAY_NAME.search(names)
        if not _OVERLAY_NAME.search(names) and (_looks_like_panel(node, names) or self._has_control(node)):
            return True
        return self._is_whole_page(node) or (reason in _AWAITED and self._is_only_text(node))

    def _is_animated(self, node: LexborNode, names: str) -> bool:
        style = self._page.styles.of(node)
        if style.get("position") == "fixed" or _OVERLAY_NAME.search(names):
            return False
        return bool(
            any(style.get(name) not in ("", "none") for name in _ANIMATED_PROPERTIES)
            or _ANIMATED_NAME.search(names)
            or any(map(_ANIMATED_ATTRIBUTE.match, node.attributes))
        )

    def _has_control(self, node: LexborNode) -> bool:
        if node.id and node.id in self._controlled:
            return True
        before = node.prev
        while before is not None and not before.is_element_node:
            before = before.prev
        return before is not None and before.css_first('[aria-expanded="false"]:not([aria-controls])') is not None

    def _is_whole_page(self, node: LexborNode) -> bool:
        if len(node.css("h1")) < self._titles or node.css_first("h1, h2, h3, main, article") is None:
            return False
        # A saved page may have lost its scripts; then nothing else may be there to read.
        share = _WHOLE_PAGE if self._page.has("script") else 0.98
        return _text_length(node) > share * self._text_length

    def _is_only_text(self, node: LexborNode) -> bool:
        """A scripted page with next to nothing else to read is waiting to show this."""
        if node.tag == "p" or node.css_first("p") is None or not self._page.has("script"):
            return False
        hidden = _text_length(node)
        return hidden > _ARTICLE_CHARS and self._text_length - hidden < min(_ARTICLE_CHARS, hidden / 2)

    @cached_property
    def _titles(self) -> int:
        return len(self._page.tree.tags("h1"))

    @cached_property
    def _text_length(self) -> int:
        return _text_length(self._page.tree.body)

    @cached_property
    def _controlled(self) -> set[str]:
        found: set[str] = set()
        for control in self._page.tree.css(_CONTROLS):
            attributes = control.attributes
            for name in _TARGETS:
                if value := attributes.get(name):
                    found.update(value.replace("#", "").split())
        return found


def _names(node: LexborNode) -> str:
    attributes = node.attributes
    names = f"{attributes.get('class') or ''} {attributes.get('id') or ''}"
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "-", names).lower()


def _looks_like_panel(node: LexborNode, names: str) -> bool:
    """Named as a panel, or by its parent, and not alone: a label or another panel stands beside it."""
    parent = node.parent
    if parent is None or node.tag in ("span", "a", "button", "img"):
        return False
    if _PANEL_NAME.search(names):
        return True
    return node.tag != "p" and bool(_PANEL_NAME.search(_names(parent))) and parent.tag != "body"


def _text_length(node: LexborNode | None) -> int:
    return sum(len(block.text(strip=True)) for block in node.css("p, h1, h2, h3")) if node is not None else 0
