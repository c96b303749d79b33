"""What a page says about itself in JSON-LD, Open Graph and meta tags."""

import re
from collections.abc import Iterable, Iterator
from html import unescape

from plainweb.extract.blocks import Heading
from plainweb.extract.bylines import clean_author
from plainweb.extract.characters import strip_invisible
from plainweb.extract.dates import find_date
from plainweb.extract.linked_data import types_of
from plainweb.extract.page import Page
from plainweb.patterns import compile_lazily

# Where each value is looked for, in order. A name that starts with `@` is a JSON-LD key; the rest are meta tags.
_SOURCES = {
    "title": "og:title twitter:title @headline citation_title dc.title",
    "author": "@author author citation_author article:author dc.creator parsely-author sailthru.author byl",
    "published": "@datePublished article:published_time datepublished citation_publication_date citation_date "
    "og:published_time parsely-pub-date pubdate publishdate publish-date publish_date dc.date.issued dc.date "
    "dcterms.created date @dateCreated",
    "modified": "@dateModified article:modified_time datemodified og:updated_time last-modified dcterms.modified",
    "description": "description og:description twitter:description @description dc.description",
    "language": "content-language @inLanguage og:locale dc.language",
    "site": "og:site_name application-name @publisher",
    "category": "article:section @articleSection @category category",
    "tags": "article:tag @keywords keywords news_keywords",
}
_SEPARATOR = compile_lazily(r" [-|–—·•»:/]{1,2} |\s?[|｜]\s?|(?<=[\u3000-\u9fff])[-_]")
_MAX_CHARS = 500


def read_metadata(page: Page) -> None:
    """Fill `page.metadata`. A value that a rule has set stays."""
    tags: dict[str, list[str]] = {}
    for node in page.tree.tags("meta"):
        attributes = node.attributes
        name = attributes.get("property") or attributes.get("name") or attributes.get("itemprop")
        # Many sites escape these twice.
        if content := attributes.get("content"):
            tags.setdefault((name or attributes.get("http-equiv") or "").lower(), []).append(unescape(content))

    def declared(key: str) -> Iterator[list[str]]:
        for name in _SOURCES[key].split():
            if values := page.linked_data.texts(name[1:]) if name[0] == "@" else tags.get(name):
                yield [_tidy(value) for value in values[:20]]

    def first(key: str) -> str:
        return next((values[0] for values in declared(key) if values[0]), "")

    site = first("site")
    root = page.tree.root
    found = {
        "title": _title(page, [values[0] for values in declared("title")], site),
        "author": next(filter(None, (_authors(names, site) for names in declared("author"))), None),
        "published": next(filter(None, (find_date(values[0]) for values in declared("published"))), None),
        "modified": next(filter(None, (find_date(values[0]) for values in declared("modified"))), None),
        "description": first("description"),
        "language": (_tidy(root.attributes.get("lang") or "") if root else "") or first("language").replace("_", "-"),
        "site": site,
        "category": first("category"),
        "tags": _unique(tag for value in next(declared("tags"), []) for tag in re.split("[,;，、]", value)),
        "types": _unique(
            [*(name for thing in page.linked_data.subjects[:10] for name in types_of(thing)), *tags.get("og:type", ())]
        ),
    }
    for key, value in found.items():
        if value:
            page.metadata.setdefault(key, value)


def _title(page: Page, declared: list[str], site: str) -> str:
    """The main heading, where the page's titles bear it out; or else the best title without the site's name."""
    node = page.tree.head.css_first("title") if page.tree.head else None
    names = _letters(site), _letters(page.host)
    titles = [_without_site(title, names) for title in [*declared, _tidy(node.text()) if node else ""] if title]
    headings = [leaf for leaf in page.leaves if type(leaf) is Heading and leaf.level <= 2 and leaf.text != site]
    top = [heading.text for heading in headings if heading.level == 1]
    best = next((title for title in titles if title != site), titles[0] if titles else "")
    for text in top or [heading.text for heading in headings[:10]]:
        if any(_parts_with(title, text) for title in titles):
            return text[:_MAX_CHARS]
    for text in top:
        if len(best) / 2 < len(text) < 2 * len(best) + 20 and _overlap(text, best) > 0.5:
            return text[:_MAX_CHARS]
    return best or (top[0][:_MAX_CHARS] if top else "")


def _parts_with(title: str, heading: str) -> bool:
    """Whether `title` is the heading, followed by nothing or by a separator."""
    return title.startswith(heading) and (title == heading or bool(_SEPARATOR.match(title, len(heading))))


def _without_site(title: str, names: tuple[str, str]) -> str:
    """`names` are the letters of the site's name and of its host."""

    def is_site(part: str) -> bool:
        letters = _letters(part)
        return len(letters) > 2 and (letters in names[1] or letters in names[0] or letters.startswith(names[0] or " "))

    separators = list(_SEPARATOR.finditer(title))
    if not separators:
        return title
    head, tail = title[: separators[-1].start()], title[separators[-1].end() :]
    if head and is_site(tail):
        return head
    if is_site(title[: separators[0].start()]) and len(separators) == 1:
        return tail or title
    return head if len(tail) < 30 and len(head) > len(tail) / 2 else title


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def _overlap(text: str, other: str) -> float:
    words, others = set(re.findall(r"\w+", text.lower())), set(re.findall(r"\w+", other.lower()))
    return len(words & others) / (min(len(words), len(others)) or 1)


def _tidy(text: str) -> str:
    return " ".join(strip_invisible(text[: 2 * _MAX_CHARS]).split())[:_MAX_CHARS].encode(errors="ignore").decode()


def _unique(values: Iterable[str | None]) -> list[str]:
    return list(dict.fromkeys(filter(None, (_tidy(value) for value in values if value))))[:20]


def _authors(names: list[str], site: str) -> str:
    return ", ".join(_unique(clean_author(name) for name in names if name != site))
