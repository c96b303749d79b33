"""The pages read lately, kept for the home page and the workbench, and how each rule has fared."""

import time
from dataclasses import dataclass
from typing import NamedTuple

from cachetools import FIFOCache

from plainweb.rules.expectations import STALE
from plainweb.service.conversion import Converted
from plainweb.service.negotiation import Ask
from plainweb.service.source import Source
from plainweb.service.store import key_of

MAX_BYTES = 32 * 1024 * 1024
MAX_PAGES = 50


class RecentPage(NamedTuple):
    id: str
    url: str
    title: str | None
    status: int
    rule: str | None
    stale: bool
    tokens: int
    # Whether `tokens` counts less than the whole page, and so says nothing of the saving.
    excerpt: bool
    original_tokens: int
    read_at: float


@dataclass
class RuleHealth:
    """Of the readings that had status 200: all of them, and those on which the rule's `expect` failed."""

    rule: str
    pages: int = 0
    stale: int = 0


class Recent:
    """Subscribe it with `converter.observers.append(recent.observe)`. It never holds what may be private."""

    def __init__(self, max_bytes: int = MAX_BYTES, max_pages: int = MAX_PAGES) -> None:
        # Each page costs at least its share, which bounds their number too.
        self._entries: FIFOCache[str, tuple[RecentPage, Source]] = FIFOCache(
            max_bytes, lambda entry: max(_size(*entry), max_bytes // max_pages)
        )
        self._health: dict[str, RuleHealth] = {}

    def observe(self, source: Source, ask: Ask, converted: Converted) -> None:
        stale = source.status == 200 and STALE in converted.notices
        if converted.rule and source.status == 200 and ask.options.page == 1:
            health = self._health.setdefault(converted.rule, RuleHealth(converted.rule))
            health.pages += 1
            health.stale += stale
        if source.private or not source.url:
            return
        page = RecentPage(
            key_of("recent", source.url)[-16:],
            source.url,
            converted.title and converted.title[:300],
            source.status,
            converted.rule,
            stale,
            converted.tokens,
            converted.excerpt,
            converted.original_tokens,
            time.time(),
        )
        self._entries.pop(page.id, None)
        if _size(page, source) <= self._entries.maxsize:
            self._entries[page.id] = page, source

    def pages(self) -> list[RecentPage]:
        """The newest first, and each URL once."""
        return [page for page, _ in self._entries.values()][::-1]

    def source(self, id: str) -> Source | None:
        """The page as its origin sent it, perhaps compressed, or None once it is forgotten."""
        entry = self._entries.get(id)
        return entry[1] if entry else None

    def health(self) -> list[RuleHealth]:
        """The rules that have matched a page, the ailing first."""
        return sorted(self._health.values(), key=lambda each: (-each.stale, -each.pages, each.rule))


def _size(page: RecentPage, source: Source) -> int:
    return len(source.body) + len(page.url) + sum(len(name) + len(value) for name, value in source.headers)
