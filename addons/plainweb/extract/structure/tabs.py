"""Tabs: each label moves from the row of tabs to the top of its panel."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from selectolax.lexbor import LexborNode

from plainweb.extract.blocks import Attributes, paragraph
from plainweb.extract.inlines import STRONG
from plainweb.extract.recognition import Recogniser

if TYPE_CHECKING:
    from plainweb.extract.walk import Walker

_TARGETS = ("aria-controls", "data-bs-target", "data-target", "href")
_PANELS = '[role="tabpanel"], .tab-pane, .tabbed-block'
_MAX_TABS = 50
# How far above the row of tabs the element that also holds the panels may be.
_LEVELS = 3


def read_tabs(walker: Walker, node: LexborNode, attributes: Attributes) -> bool:
    tabs = node.css('[role="tab"]') or [child for child in node.iter() if child.tag in ("label", "li", "button")]
    if not 1 < len(tabs) <= _MAX_TABS or node.css_first(_PANELS) is not None:
        return False
    panels = _by_reference(walker, tabs) or _by_order(node, len(tabs))
    if not panels:
        return False
    for tab, panel in zip(tabs, panels, strict=True):
        if label := walker.page.visible_text(tab):
            walker.read_with(panel, partial(_label_panel, label))
    return True


def _label_panel(label: str, walker: Walker, node: LexborNode, attributes: Attributes) -> bool:
    walker.open(node, "div", {})
    walker.emit(paragraph(label, (STRONG,)))
    walker.element(node, node.tag or "")
    walker.close()
    return True


def _by_reference(walker: Walker, tabs: list[LexborNode]) -> list[LexborNode]:
    panels = []
    for tab in tabs:
        attributes = (tab.css_first("[aria-controls], [href]") or tab).attributes
        name = next(filter(None, map(attributes.get, _TARGETS)), "")
        if (panel := walker.page.by_id(name.removeprefix("#"))) is None:
            return []
        panels.append(panel)
    return panels if len({panel.mem_id for panel in panels}) == len(panels) else []


def _by_order(row: LexborNode, count: int) -> list[LexborNode]:
    """As many siblings as there are tabs, right after the row or in the element that follows it."""
    holder: LexborNode | None = row
    for _ in range(_LEVELS):
        if holder is None:
            break
        following: list[LexborNode] = []
        sibling = holder.next
        while sibling is not None and len(following) <= count:
            if sibling.is_element_node and sibling.tag not in ("script", "style"):
                following.append(sibling)
            sibling = sibling.next
        for panels in (following[:count], list(following[0].iter()) if following else []):
            wrapped = len(following) == 1 and row.css_first("label") is not None
            if len(panels) == count and (wrapped or all(panel.css_matches(_PANELS) for panel in panels)):
                return panels
        holder = holder.parent
    return []


RECOGNISERS = (Recogniser(read_tabs, classes="tabs tabbed-labels nav-tabs", attributes=("role=tablist",)),)
