"""Mark the text that no reader can reach."""

from collections.abc import Collection

from selectolax.lexbor import LexborNode

from plainweb.extract.concealment import BOX_WAYS, TEXT, Suspicion, text_is_concealed
from plainweb.extract.disclosure import Disclosures
from plainweb.extract.page import SCREEN_READER, Page
from plainweb.extract.styles import Style
from plainweb.extract.stylesheet import SCREENS

# Hidden by the browser's own stylesheet, or by a class that means the same in every framework.
_BY_MARKUP = "[hidden], dialog:not([open]), font[color]"
_SCREEN_READER_CLASSES = frozenset(("sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text"))
# Scripts reveal these once the page has loaded.
_NEVER_HIDDEN = frozenset(("html", "body", "head", "script", "style", "link", "meta", "svg", "path", "input", "iframe"))


def mark_hidden(page: Page) -> None:
    hidden, disclosures = page.marks.hidden, Disclosures(page)
    elements = 0
    for node, ways in _suspects(page):
        if node.tag in _NEVER_HIDDEN or not (
            (has_text := bool(node.text().strip())) or node.css_first("img") is not None
        ):
            continue
        if reason := _hides_box(page, node, ways):
            if reason == SCREEN_READER or not disclosures.opens(node, reason):
                hidden[node.mem_id] = reason
                elements += has_text
        elif TEXT in ways and (concealed := text_is_concealed(page.styles, node)):
            elements += not disclosures.opens(node, concealed.reason) and _hide_text(page, node, *concealed)
    if elements:
        page.metadata.setdefault("hidden", {})["elements"] = elements


def _suspects(page: Page) -> Collection[tuple[LexborNode, frozenset[str]]]:
    """The elements that may be hidden, each with the ways in which it may be."""
    marked = (*page.tree.css(_BY_MARKUP), *page.styles.with_class(_SCREEN_READER_CLASSES))
    found = {node.mem_id: (node, frozenset([TEXT] * (node.tag == "font"))) for node in marked}
    for nodes, ways in page.styles.declaring(Suspicion(page.styles)):
        for node in nodes:
            key = node.mem_id
            found[key] = node, (found[key][1] | ways if key in found else ways)
    return found.values()


def _hides_box(page: Page, node: LexborNode, ways: Collection[str]) -> str | None:
    """Why the element and all in it cannot be seen on any screen, whatever the reader points at."""
    style, attributes = page.styles.of(node), node.attributes
    reason = _reason(node, attributes, style, ways)
    for screen in SCREENS if reason and style.varies else ():
        if not _reason(node, attributes, style.on(screen), BOX_WAYS):
            return None
    return reason


def _reason(node: LexborNode, attributes: dict[str, str | None], style: Style, ways: Collection[str]) -> str | None:
    if ("hidden" in attributes or node.tag == "dialog") and not style.get("display"):
        if "hidden" in attributes and (attributes["hidden"] or "").lower() != "until-found":
            return "hidden attribute"
        if node.tag == "dialog" and "open" not in attributes:
            return "closed dialog"
    for name, way in BOX_WAYS.items():
        if name in ways and (reason := way(style)):
            return reason
    classes = attributes.get("class") or ""
    if not _SCREEN_READER_CLASSES.isdisjoint(classes.split()) and ":not-sr-only" not in classes.replace("focus:", ""):
        return SCREEN_READER
    return None


def _hide_text(page: Page, node: LexborNode, reason: str, properties: tuple[str, ...]) -> bool:
    """Hide what inherits the concealment: a descendant can set its own size, colour or visibility."""
    found = False
    for child in node.iter(include_text=True):
        if child.is_text_node or (child.tag == "img" and "visibility" in properties):
            if not child.is_empty_text_node:
                page.marks.hidden[child.mem_id] = reason
                found = True
        elif child.is_element_node and not any(map(page.styles.of(child).get, properties)):
            # `font-size: 0` on a wrapper closes the gaps between its children, which a stylesheet then sizes.
            styled_elsewhere = page.styles.has_external and "visibility" not in properties
            if not (styled_elsewhere and (child.tag not in ("span", "b", "i", "p") or "class" in child.attributes)):
                found |= _hide_text(page, child, reason, properties)
    return found
