"""Content that a page gives only to readers without scripts, or only to search engines."""

import re
from html import escape

from selectolax.lexbor import LexborHTMLParser

from plainweb.extract.menus import MENU
from plainweb.extract.page import Page
from plainweb.extract.visibility import mark_hidden
from plainweb.extract.walk import read_blocks

# A fallback is used when it is this long, and this many times the prose that the page shows.
_MIN_CHARS = 300
_TIMES_SHOWN = 2
_PROSE_CHARS = 60


def read_fallback(page: Page) -> None:
    shown = sum(len(leaf.text) for leaf in page.leaves if len(leaf.text) - leaf.link_chars > _PROSE_CHARS)
    needed = max(_MIN_CHARS, _TIMES_SHOWN * shown)
    if page.marks.content or shown > 3000 or (body := page.tree.body) is None:
        return
    unscripted = [
        node
        for node in page.tree.tags("noscript")
        if len(node.text(strip=True)) - sum(len(style.text()) for style in node.css("style")) > needed
    ]
    if unscripted:
        page.marks.renamed.update((node.mem_id, "div") for node in unscripted)
    elif len(text := next(iter(page.linked_data.texts("articleBody") or page.linked_data.texts("text")), "")) > needed:
        if not re.search(r"</\w+>", text):
            text = "".join(f"<p>{escape(line)}</p>" for line in text.splitlines())
        article = LexborHTMLParser(f"<article>{text}</article>").css("article")[0]
        body.insert_child(article)
        mark_hidden(page)
    elif not page.leaves and MENU in page.marks.removed.values():
        # The menu is all there is.
        page.marks.passes_menus = False
        page.marks.removed = {key: reason for key, reason in page.marks.removed.items() if reason != MENU}
    else:
        return
    page.blocks, page.leaves, page.boxes = [], [], []
    read_blocks(page)
