"""The author and the date as a page shows them, for pages that do not declare them."""

import re
from collections.abc import Iterator

from plainweb.extract.blocks import Leaf, Paragraph
from plainweb.extract.dates import find_date
from plainweb.extract.page import Page
from plainweb.patterns import compile_lazily

_BY = (
    r"(?:(?:written|post(?:ed)?|authored|published|started|words) )?by:?\s"
    r"|(?:author|autor(?:in)?|auteur|text)\s?:|von\s|par\s|作者\s?[:：]"
)
_LEADING_BY = compile_lazily(rf"^\s*(?:{_BY})\s*", re.I)
_BYLINE = compile_lazily(rf"(?:^|[|·•\d] ?|, )(?i:{_BY})\s*([^\Wa-z\d].*)")
_AFTER_NAME = compile_lazily(
    r"\s(?:on|in|am|le|at|[-–—/])\s|[|·•(»]|\s?\b(?:[Uu]pdated|[Pp]ublished|[Pp]osted|Last|Reviewed)\b|\s\d"
)
_MONTH_AT_END = compile_lazily(r",?\s(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?$")
_AUTHOR_NAME = compile_lazily(r"author|byline|username|user-name|nickname|creator", re.I)
_NOT_A_NAME = compile_lazily(r"https?:|www\.|@.*\.|^(?:admin|authors?|about\b.*|by|written by|[\W\d]*)$", re.I)
PROFILE = compile_lazily(r"/(?:u|users?|members?|profile|people|author)/|member(?:list)?\.php|space-uid|user\?id=")
_DATED_PATH = compile_lazily(r"/(20\d\d/\d\d/\d\d)/")
# How far before and after the start of the content a byline may stand, in leaves.
_BEFORE, _AFTER = 10, 16
_MAX_CHARS = 160


def clean_author(text: str) -> str | None:
    name = _LEADING_BY.sub("", text).strip(" ,:;")
    return None if len(name) > 100 or _NOT_A_NAME.search(name) else name


def read_byline(page: Page) -> None:
    """Look around the title and the start of the chosen content."""
    title = page.metadata.get("title")
    leaves = page.leaves
    start = next((index for index, leaf in enumerate(leaves) if not leaf.dropped and len(leaf.text) > 80), 0)
    heading = next(
        (index for index in range(min(start, len(leaves) - 1), -1, -1) if leaves[index].text == title), start
    )
    places = [
        *range(heading, heading + _AFTER),
        *range(max(start - _BEFORE, heading), start),
        *range(heading - 3, heading),
    ]
    near = [leaves[index] for index in dict.fromkeys(places) if 0 <= index < len(leaves)]
    near = [leaf for leaf in near if 0 < len(leaf.text) < _MAX_CHARS and leaf.text != title]
    for key, values in (("author", _authors(page, near)), ("published", _dates(page, near))):
        if key not in page.metadata and (value := next(filter(None, values), None)):
            page.metadata[key] = value


def _authors(page: Page, leaves: list[Leaf]) -> Iterator[str | None]:
    for leaf in leaves:
        attributes = page.boxes[leaf.box].attributes
        names = f"{attributes.get('class')} {attributes.get('itemprop')} {isinstance(leaf, Paragraph) and leaf.names}"
        byline = _BYLINE.search(leaf.text)
        if byline or _AUTHOR_NAME.search(names):
            name = _MONTH_AT_END.sub("", _AFTER_NAME.split(byline[1] if byline else leaf.text)[0])
            if len(name.split()) <= 6:
                yield clean_author(name)


def _dates(page: Page, leaves: list[Leaf]) -> Iterator[str | None]:
    for leaf in leaves:
        time = page.boxes[leaf.box].node.css_first("time[datetime]")
        yield find_date(leaf.text) or (find_date(time.attributes["datetime"] or "") if time is not None else None)
    if dated := _DATED_PATH.search(page.url or ""):
        yield find_date(dated[1])
    yield page.metadata.get("modified")
    if (node := page.tree.css_first('[itemprop="datePublished"], time[datetime]')) is not None:
        attributes = node.attributes
        yield find_date(attributes.get("datetime") or attributes.get("content") or node.text()[:_MAX_CHARS])
