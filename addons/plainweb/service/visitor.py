"""Fetching on a caller's behalf: under the address policy, politely, and with nothing of the caller's."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import httpx

from plainweb.service.addresses import AddressPolicy
from plainweb.service.failures import GatewayError
from plainweb.service.fetching import download, follow, without_credentials
from plainweb.service.origin_cache import Lookup, OriginCache
from plainweb.service.pacing import Pacer
from plainweb.service.robots import MAX_ROBOTS_BYTES, Robots
from plainweb.service.source import Source
from plainweb.service.transports import OriginTransport, origin_trust
from plainweb.settings import Settings


class Visitor:
    def __init__(self, settings: Settings, cache: OriginCache) -> None:
        self._settings = settings
        self._cache = cache
        self._transport = OriginTransport(settings, origin_trust(settings), AddressPolicy(settings.allow_private))
        self._robots = Robots(partial(follow, step=self._fetch_robots, seconds=settings.origin_timeout))
        # Half of the deadline is left for the fetch itself.
        self._pacer = Pacer(settings.origin_interval, settings.origin_timeout / 2)

    async def fetch(
        self, url: httpx.URL, accept: Callable[[str], str], *, cache_control: str = "", person: bool = False
    ) -> Source:
        """`accept` gives that header for each URL on the way. robots.txt does not bind a `person`."""

        async def step(request: httpx.Request) -> Source:
            if self._settings.robots and not person:
                await self._robots.check(request.url)
            request.headers["Accept"] = accept(str(request.url))
            return await self._fetch_once(request, cache_control)

        source = await follow(without_credentials(url), step, self._settings.origin_timeout)
        return replace(source, asked="anonymously")  # A cookie that was set on the way is not the caller's.

    async def fetch_asset(self, url: httpx.URL, max_bytes: int) -> Source:
        """A stylesheet, font or image of a page that a person looks at. As in a browser, nothing paces these."""
        step = partial(download, self._transport, max_bytes=max_bytes)
        return await follow(without_credentials(url), step, self._settings.origin_timeout)

    async def aclose(self) -> None:
        await self._robots.flights.cancel()
        await self._transport.aclose()

    async def _fetch_once(self, request: httpx.Request, cache_control: str) -> Source:
        headers = dict(request.headers) | ({"cache-control": cache_control} if cache_control else {})
        lookup = Lookup(self._cache, "on-behalf", str(request.url), headers)
        try:
            if found := await lookup.find(self._settings.origin_timeout / 2):
                return found
            await self._pacer.wait_turn(request.url)
            check = partial(self._check_head, request.url)
            return await lookup.keep(await download(self._transport, request, self._settings.max_bytes, check))
        finally:
            lookup.release()

    def _check_head(self, url: httpx.URL, head: Source) -> None:
        self._pacer.heed(url, head)
        if head.kind is None:
            raise GatewayError(
                f"The origin answered {head.status} with {head.media_type[:80]}, which is not HTML, Markdown, text "
                f"or JSON. Fetch it directly: {head.url}",
                415,
            )

    async def _fetch_robots(self, request: httpx.Request) -> Source:
        request.headers.update({"Accept": "text/plain, */*;q=0.1", "Accept-Encoding": "identity"})
        return await download(
            self._transport, request, MAX_ROBOTS_BYTES, partial(self._pacer.heed, request.url), cut=True
        )
