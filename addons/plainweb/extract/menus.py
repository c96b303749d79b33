"""Large menus, marked before the walk. They are a third of a usual page, and not worth reading to be dropped."""

from selectolax.lexbor import LexborNode

from plainweb.extract.page import Page, lineage

_MENUS = (
    ':is(nav, header, footer, [role="navigation"], [role="banner"], [role="contentinfo"], '
    'ul:is([class*="menu"], [class*="nav"]))'
)
_MIN_LINKS = 10
_MAX_CHARS_A_LINK = 45
MENU = "a menu"


def mark_menus(page: Page) -> None:
    marks = page.marks
    # A rule that points at elements may point into one.
    if marks.content or marks.kept or marks.readers:
        return
    menus: dict[int, str] = {}
    for node in page.tree.css(_MENUS):
        for each in lineage(node):
            if each.mem_id in menus or each.tag in ("main", "article"):
                break
        else:
            if _is_menu(node):
                menus[node.mem_id] = MENU
    marks.removed = menus | marks.removed


def _is_menu(node: LexborNode) -> bool:
    links = len(node.css("a"))
    if links < _MIN_LINKS or node.css_first("main, article, h1") is not None:
        return False
    code = sum(len(each.text(strip=True)) for each in node.css("script, style"))
    return len(node.text(strip=True)) - code < _MAX_CHARS_A_LINK * links
