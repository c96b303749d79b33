"""Bytes to a tree, within the limits of size and depth."""

import re
import sys
from collections import Counter
from urllib.parse import urljoin

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from plainweb.errors import LimitError
from plainweb.extract.assemble import assemble
from plainweb.extract.linked_data import LinkedData
from plainweb.extract.page import Page
from plainweb.extract.styles import Styles
from plainweb.patterns import compile_lazily

MAX_BYTES = 32 * 1024 * 1024
MAX_DEPTH = 1024

# The parser's time is quadratic in depth. With fewer tags than this, it stays under a second however they nest.
_TAGS_WORTH_A_SCAN = 30_000
_FRAMES_PER_LEVEL = 8
_TAG = compile_lazily(
    r"<!--.*?(?:-->|\Z)|<(script|style|textarea)\b.*?(?:</\1|\Z)|<(/?)([a-z][^\s/<>]*)[^<>]*", re.I | re.S
)
_NEVER_NESTED = frozenset(
    "a area base body br col dd dt embed form head hr html img input li link meta nobr option p param source tbody "
    "td th thead tr track wbr".split()
)
_ENDS_PHRASES = frozenset(("p", "li", "td", "dd"))
_PHRASES = frozenset(("span", "font", "b", "i", "u", "em", "strong"))
_SVG_SHAPES = frozenset(
    ["circle", "ellipse", "g", "line", "path", "polygon", "polyline", "rect", "stop", "text", "use"]
)


def decode(source: str | bytes, content_type: str | None = None) -> str:
    if isinstance(source, str):
        return source.removeprefix("\ufeff")
    from w3lib.encoding import html_to_unicode

    return html_to_unicode(content_type, source)[1]


def parse(
    source: str | bytes,
    url: str | None,
    content_type: str | None = None,
    *,
    max_bytes: int = MAX_BYTES,
    max_depth: int = MAX_DEPTH,
) -> Page:
    if len(source) > max_bytes:
        raise too_large(max_bytes)
    html = decode(source, content_type)
    if len(html) > 3 * _TAGS_WORTH_A_SCAN and html.count("<") > _TAGS_WORTH_A_SCAN and _nests_deeper(html, max_depth):
        raise too_deep(max_depth)
    # Every later stage recurses down the tree.
    sys.setrecursionlimit(max(sys.getrecursionlimit(), 1000 + max_depth * _FRAMES_PER_LEVEL))
    try:
        tree = LexborHTMLParser(html)
        # An <iframe/> in a <noscript> never ends. It takes the rest of the page, except in a browser that runs scripts.
        if any("</noscript" in frame.text().lower() for frame in tree.tags("iframe")):
            tree = LexborHTMLParser(html, scripting=True)
            # Each now holds its markup as text, which nothing may take for content.
            tree.strip_tags(["noscript"])
    except SelectolaxError as error:
        # Any text is HTML, so the parser has no other way to fail.
        raise MemoryError from error
    assemble(tree)
    return Page(tree, url, _base(tree, url), max_depth, Styles(tree), LinkedData(tree))


def too_large(max_bytes: int) -> LimitError:
    return LimitError(f"The page is larger than the max_bytes limit of {max_bytes:,} bytes.")


def too_deep(max_depth: int) -> LimitError:
    return LimitError(f"The page nests elements deeper than the limit of {max_depth:,} levels (max_depth).")


def _nests_deeper(html: str, limit: int) -> bool:
    """Estimate the depth from the tags alone, erring low: the walk measures it exactly."""
    stack: list[str] = []
    open_tags: Counter[str] = Counter()
    for match in _TAG.finditer(html):
        name = (match[3] or "").lower()
        while name in _ENDS_PHRASES and stack and stack[-1] in _PHRASES:
            open_tags[stack.pop()] -= 1
        if not name or name in _NEVER_NESTED or (name in _SVG_SHAPES and match[0].endswith("/")):
            continue
        if not match[2]:
            stack.append(name)
            open_tags[name] += 1
            # The margin is for the other ways in which the parser closes what was left open.
            if len(stack) > limit * 8:
                return True
        elif open_tags[name]:
            while (closed := stack.pop()) != name:
                open_tags[closed] -= 1
            open_tags[name] -= 1
    return False


def _base(tree: LexborHTMLParser, url: str | None) -> str | None:
    node = tree.head.css_first("base[href]") if tree.head else None
    if node is None:
        return url
    try:
        base = urljoin(url or "", (node.attributes["href"] or "").strip())
    except ValueError:
        return url
    return base if base.lower().startswith(("http://", "https://")) else url
