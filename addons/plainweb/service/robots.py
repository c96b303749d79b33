"""robots.txt, as RFC 9309 has it."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

import httpx
from cachetools import TLRUCache
from protego import Protego

from plainweb.service.compression import decompress
from plainweb.service.failures import GatewayError
from plainweb.service.fetching import PRODUCT, RedirectError
from plainweb.service.flights import Flights
from plainweb.service.source import Source
from plainweb.service.store import DAY

# The least that the standard has a crawler read. What follows is ignored.
MAX_ROBOTS_BYTES = 500 * 1024
_CACHE_BYTES = 4 * 1024 * 1024
# Matching a longer file would hold up the event loop.
_QUICK_BYTES = 16 * 1024
_RETRY_SECONDS = 10
_CURE = "The gateway obeys it unless the robots setting is off."


@dataclass(frozen=True)
class _File:
    status: int
    rules: Protego
    size: int


class Robots:
    """`fetch` gets a URL through its redirects."""

    def __init__(self, fetch: Callable[[httpx.URL], Awaitable[Source]]) -> None:
        self._fetch = fetch
        self._files: TLRUCache[str, _File] = TLRUCache(
            _CACHE_BYTES,
            lambda _, file, now: now + (_RETRY_SECONDS if file.status >= 500 or file.status == 429 else DAY),
            getsizeof=lambda file: file.size + 512,
        )
        self.flights = Flights[_File]()

    async def check(self, url: httpx.URL) -> None:
        """Raises GatewayError unless the URL may be fetched."""
        address = f"{url.scheme}://{url.netloc.decode()}/robots.txt"
        if url.raw_path == b"/robots.txt":
            return
        file = self._files.get(address) or await self.flights.share(address, partial(self._load, address))
        if file.status >= 500:
            raise GatewayError(f"The site's robots.txt answered {file.status}, which forbids every page. {_CURE}", 403)
        ask = partial(file.rules.can_fetch, str(url), PRODUCT)
        if not (ask() if file.size <= _QUICK_BYTES else await asyncio.to_thread(ask)):
            raise GatewayError(f"The site's robots.txt forbids this page. {_CURE}", 403)

    async def _load(self, address: str) -> _File:
        try:
            source = await self._fetch(httpx.URL(address))
        except RedirectError:
            source = Source(b"", status=404)
        file = self._files[address] = await asyncio.to_thread(_parse, source)
        return file


def _parse(source: Source) -> _File:
    body = b""
    if 200 <= source.status < 300:
        body = decompress(source.body, source.content_encoding, _CACHE_BYTES)[:MAX_ROBOTS_BYTES]
    if len(body) == MAX_ROBOTS_BYTES:  # Half a line would be another rule than the site wrote.
        body = body.rpartition(b"\n")[0]
    return _File(source.status, Protego.parse(body.decode("utf-8-sig", errors="replace")), len(body))
