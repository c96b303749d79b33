"""Rendering as a service: a bounded pool, a deadline, and a cache."""

import asyncio
import os
import time
from importlib.util import find_spec
from typing import TYPE_CHECKING, NamedTuple

import httpx

from plainweb.errors import PlainwebError
from plainweb.service.addresses import AddressPolicy
from plainweb.service.chromium import find_chromium
from plainweb.service.failures import DeadlineError, GatewayError
from plainweb.service.flights import Flights
from plainweb.service.rendering.traffic import Input, Traffic
from plainweb.service.source import Source
from plainweb.service.store import Store, key_of, pack, unpack
from plainweb.service.transports import OriginTransport, origin_trust
from plainweb.settings import Settings

if TYPE_CHECKING:
    from plainweb.service.rendering.browser import Browser

# Scripts also read the clock, so the same inputs do not give the same page for ever.
KEPT_SECONDS = 600
# The share of the time left that a page may take to settle. The rest is for reading it.
_SETTLING = 0.6


class Rendering(NamedTuple):
    html: bytes
    # Where the browser ended up, after redirects and the page's own navigations.
    url: str
    private: bool
    # Why part of the page may be missing.
    shortfall: str | None = None


def obstacle(settings: Settings) -> str | None:
    """Why nothing can be rendered, and the cure."""
    if not find_spec("playwright"):
        return "Rendering needs the browser extra, pip install 'plainweb[browser]', and Chromium."
    if not find_chromium(settings):
        return "Rendering needs Chromium: install it, or give its path in the chromium setting."
    if settings.chromium_sandbox and hasattr(os, "geteuid") and os.geteuid() == 0:
        return "Chromium has no sandbox as root: run plainweb as another user, or pass --no-chromium-sandbox."
    return None


class Renderer:
    """`store` must stay within this process: renderings of private responses go there too."""

    def __init__(self, settings: Settings, store: Store) -> None:
        self._settings = settings
        self._store = store
        self._trust = origin_trust(settings)
        self._pages = asyncio.Semaphore(settings.render_pages)
        self._flights = Flights[tuple[object, Rendering]]()
        self._browser: Browser | None = None

    async def render(self, source: Source, *, own: bool) -> Rendering:
        """Load the page anew, with nothing of the caller's. `own` marks the user's own URL. Raises PlainwebError."""
        url, caller = f"{source.url}{source.route}", object()
        key = key_of("rendering", url, own)
        # A caller who was not given the page from the cache may have asked for a reload.
        trusting = source.cache_status.startswith("hit")

        async def work() -> tuple[object, Rendering]:
            seconds = self._settings.render_timeout
            deadline = time.monotonic() + seconds
            try:
                async with asyncio.timeout(seconds):
                    async with OriginTransport(self._settings, self._trust, await self._policy(url, own)) as transport:
                        kept = await self._kept(key, transport, trusting)
                        return caller, kept or await self._render(key, url, transport, deadline)
            except TimeoutError:
                raise DeadlineError(f"Rendering took longer than the render_timeout limit of {seconds:g} s.") from None

        made_for, rendering = await self._flights.share(key, work)
        return (await work())[1] if rendering.private and made_for is not caller else rendering

    async def aclose(self) -> None:
        await self._flights.cancel()
        if self._browser:
            await self._browser.aclose()

    async def _policy(self, url: str, own: bool) -> AddressPolicy | None:
        """The user's own private page may load what they could. A public page's scripts are nobody's own."""
        policy, host = AddressPolicy(self._settings.allow_private), httpx.URL(url).raw_host.decode()
        try:
            await (AddressPolicy().check(host, 0) if own else policy.resolve(host, 0))
        except PlainwebError:
            if own:
                return None
            raise
        return policy

    async def _kept(self, key: str, transport: OriginTransport, trusting: bool) -> Rendering | None:
        """An earlier rendering stands while each response that went into it is fresh, or comes back the same."""
        if not (entry := await self._store.get(key)):
            return None
        head, [html] = unpack(entry)
        inputs = [Input(*each) for each in head["inputs"]]
        stale = [each for each in inputs if not trusting or each.fresh_until <= time.time()]
        traffic = Traffic(transport, self._settings.max_bytes)
        if await traffic.unchanged(stale):
            return Rendering(html, head["url"], head["private"] or traffic.private)
        await self._store.delete(key)
        return None

    async def _render(self, key: str, url: str, transport: OriginTransport, deadline: float) -> Rendering:
        traffic = Traffic(transport, self._settings.max_bytes)
        async with self._pages:
            wait_until = deadline - (1 - _SETTLING) * (deadline - time.monotonic())
            html, url, settled = await self._open().load(url, traffic, wait_until)
        shortfall = None if settled else "It was still loading when its time (render_timeout) ran out."
        if traffic.refusal:
            shortfall = f"One of its requests was refused. {traffic.refusal}"
        if traffic.repeatable and not shortfall:
            head = {"url": url, "private": traffic.private, "inputs": traffic.inputs}
            await self._store.set(key, pack(head, html), KEPT_SECONDS)
        return Rendering(html, url, traffic.private, shortfall)

    def _open(self) -> "Browser":
        from plainweb.service.rendering.browser import Browser

        if not self._browser:
            if not (program := find_chromium(self._settings)):
                raise GatewayError(f"{obstacle(self._settings)}")
            self._browser = Browser(self._settings, program)
        return self._browser
