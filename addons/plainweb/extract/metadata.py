"""What a page says about itself."""

from plainweb.extract.characters import strip_invisible
from plainweb.extract.page import Page

_SOURCES = {
    "title": ("og:title", "twitter:title"),
    "author": ("author",),
    "published": ("article:published_time",),
    "description": ("description", "og:description"),
}


def read_metadata(page: Page) -> None:
    tags: dict[str, str] = {}
    for node in page.tree.css("meta[content]"):
        attributes = node.attributes
        tags.setdefault(
            (attributes.get("property") or attributes.get("name") or "").lower(), attributes["content"] or ""
        )
    title = page.tree.css_first("title")
    for key, names in _SOURCES.items():
        value = next(filter(None, map(tags.get, names)), title.text() if key == "title" and title else "")
        if value := " ".join(strip_invisible(value).split()):
            page.metadata.setdefault(key, value)
