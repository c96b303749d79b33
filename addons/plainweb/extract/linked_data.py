"""A page's JSON-LD, as a flat list of the things that it describes."""

import json
from collections.abc import Iterator
from html import unescape
from typing import Any

from selectolax.lexbor import LexborHTMLParser

type Thing = dict[str, Any]

# These describe the site around the page.
_FURNITURE = frozenset(
    ("WebSite", "Organization", "BreadcrumbList", "ImageObject", "Person", "SiteNavigationElement", "VideoObject")
)
_PROSE_KEYS = frozenset(("articleBody", "description", "text", "name", "headline", "reviewBody"))
_MAX_VALUES, _MAX_PROSE = 1000, 12_000


class LinkedData:
    def __init__(self, tree: LexborHTMLParser) -> None:
        self.things: list[Thing] = []
        for script in tree.css('script[type="application/ld+json" i]'):
            try:
                self.things += _flatten(json.loads(script.text(), strict=False))
            except (ValueError, RecursionError):
                continue
        # An article says more of the page than the WebPage that holds it.
        subjects = [thing for thing in self.things if _FURNITURE.isdisjoint(types_of(thing))]
        self.subjects = sorted(subjects, key=lambda thing: "headline" not in thing)

    def texts(self, key: str) -> list[str]:
        """The values of `key` on the first of the page's subjects that has any."""
        return next(filter(None, (self._texts(thing.get(key)) for thing in self.subjects)), [])

    def prose(self) -> str:
        """The names and texts that the page declares, which say what it takes for its content."""
        found: list[str] = []
        pending: list[Any] = list(self.subjects)
        for value in pending:
            if type(value) is dict:
                for key, inner in value.items():
                    if type(inner) is not str:
                        pending.append(inner)
                    elif key in _PROSE_KEYS:
                        found.append(inner)
            elif type(value) is list:
                pending += value[:100]
            if len(pending) > _MAX_VALUES:
                break
        return " ".join(found)[:_MAX_PROSE]

    def _texts(self, value: object) -> list[str]:
        if isinstance(value, list):
            return [text for each in value[:50] if not isinstance(each, list) for text in self._texts(each)]
        if isinstance(value, dict):
            same = (thing for thing in self.things if "@id" in value and thing.get("@id") == value["@id"])
            value = value.get("name") or next((thing["name"] for thing in same if "name" in thing), None)
        return [unescape(value)] if isinstance(value, str) and value.strip() else []


def types_of(thing: Thing) -> list[str]:
    types = thing.get("@type")
    return [name for name in (types if isinstance(types, list) else [types]) if isinstance(name, str)]


def _flatten(value: object) -> Iterator[Thing]:
    if isinstance(value, list):
        for each in value:
            yield from _flatten(each)
    elif isinstance(value, dict):
        yield value
        yield from _flatten(value.get("@graph"))
        if isinstance(main := value.get("mainEntity"), dict):
            yield from _flatten(main)
