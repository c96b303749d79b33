"""Conversion as a service: each page is converted once, in a worker, and each view of it is kept."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.metadata import version
from typing import TYPE_CHECKING, Self

from plainweb.rules import RuleSet, RuleStore
from plainweb.service.conversion import Converted
from plainweb.service.drafts import Draft, Whole, draft_source, present_draft, present_whole
from plainweb.service.failures import GatewayError
from plainweb.service.flights import Flights
from plainweb.service.hosts import is_configured
from plainweb.service.negotiation import Ask
from plainweb.service.origin_cache import OriginCache
from plainweb.service.source import Source
from plainweb.service.store import DAY, MemoryStore, Store, key_of
from plainweb.service.upkeep import Upkeep
from plainweb.service.workers import Workers
from plainweb.settings import Settings

if TYPE_CHECKING:
    from plainweb.service.rendering.renderer import Renderer
    from plainweb.service.visitor import Visitor

_VERSION = version("plainweb")


@dataclass
class Totals:
    """What has been served so far."""

    pages: int = 0
    tokens: int = 0
    original_tokens: int = 0

    def add(self, converted: Converted, ask: Ask) -> None:
        self.tokens += converted.tokens
        if ask.options.page == 1:  # Later pages are more of the same original.
            self.pages += 1
            self.original_tokens += converted.original_tokens


class Converter:
    """Use `async with converter` for a batch, and `async with converter.serving()` in a server."""

    def __init__(self, settings: Settings, *, renders: bool = True, shared: Store | None = None) -> None:
        """`shared` takes the place of this process's memory for all that is not private."""
        shared = shared if settings.cache_bytes else None
        self.settings = settings
        self.renders = renders
        self.totals = Totals()
        # Each is told of every page that is read, on the event loop, so it must be quick.
        self.observers: list[Callable[[Source, Ask, Converted], None]] = []
        # Likewise, of the seconds that each stage took.
        self.timers: list[Callable[[Mapping[str, float]], None]] = []
        self.rule_store = RuleStore(settings.rule_folders)
        self._workers = Workers(settings.workers, settings.convert_timeout)
        self._upkeep = Upkeep(settings, self._workers, self.rule_store)
        self.origins = OriginCache(shared or MemoryStore(settings.cache_bytes // 2))
        # What is private goes to `_local`, which must never leave this process.
        self._local = MemoryStore(settings.cache_bytes // 2)
        self.conversions: Store = shared or self._local
        self._serving = False
        self._flights = Flights[tuple[bytes, dict[str, bytes]]]()

    async def __aenter__(self) -> Self:
        await self._upkeep.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        if "visitor" in vars(self):
            await self.visitor.aclose()
        if "renderer" in vars(self):
            await self.renderer.aclose()
        await self._flights.cancel()
        await self._workers.stop()

    @property
    def rules(self) -> RuleSet:
        return self._upkeep.rules

    def touches(self, host: str) -> bool:
        return is_configured(host, self.settings.hosts, self.rules)

    @property
    def queue_length(self) -> int:
        return self._workers.waiting

    @cached_property
    def visitor(self) -> "Visitor":
        """Fetches on a caller's behalf. Most proxies and batches never do, and are spared its start."""
        from plainweb.service.visitor import Visitor

        return Visitor(self.settings, self.origins)

    @cached_property
    def renderer(self) -> "Renderer":
        from plainweb.service.rendering.renderer import Renderer

        return Renderer(self.settings, self._local)

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[Self]:
        """Also follow edits to the rules, fetch the vocabulary if it is missing, and refuse work past `max_queue`."""
        self._serving = True
        # The watching begins while the workers start, and ends before they stop.
        async with AsyncExitStack() as stack:
            stack.push_async_exit(self)
            await stack.enter_async_context(self._upkeep.following())
            await self._upkeep.start()
            yield self

    async def run[**P, T](self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Call a picklable function in a worker, which is killed at `convert_timeout`. Raises PlainwebError."""
        await self._upkeep.ready.wait()
        if self._serving and self.queue_length >= self.settings.max_queue:
            raise GatewayError("The gateway is busy: its max_queue of conversions is full. Try again shortly.", 503, 1)
        return await self._workers.run(function, *args, **kwargs)

    async def present(
        self, source: Source, ask: Ask, complete: Callable[[Draft], Awaitable[Whole]] | None = None
    ) -> Converted:
        """The view that `ask` names: from the cache, or made in a worker from a conversion. Raises PlainwebError.

        `complete` is called for a page that needs rendering or has further parts.
        """
        await self._upkeep.ready.wait()
        source, rules = await source.with_digest(), self.rules
        store, key = self._store_for(source), self._conversion_key(source, ask)
        # Only a page that needs nothing more has views under its own key.
        view_key = self._view_key(key, ask)
        if entry := await store.get(view_key):
            return Converted.read(entry, reused=True)
        draft, views = await self._draft(source, ask, key)
        if not draft.needs.anything:
            entry = views.get(view_key) or await self.run(present_draft, draft.conversion, ask)
            await self._keep(store, view_key, entry, rules)
            return Converted.read(entry, reused=draft.reused)
        parts, notices = await complete(draft) if complete else Whole([draft])
        store = self._store_for(*(part.source for part in parts))
        view_key = self._view_key(key_of("whole", [part.key for part in parts], notices), ask)
        if not (entry := await store.get(view_key)):
            entry = await self.run(present_whole, [part.conversion for part in parts], notices, ask)
            await self._keep(store, view_key, entry, rules)
        return Converted.read(entry, reused=all(part.reused for part in parts))

    async def draft(self, source: Source, ask: Ask) -> Draft:
        """The conversion of one source, with no view. Raises PlainwebError."""
        source = await source.with_digest()
        return (await self._draft(source, ask, self._conversion_key(source, ask)))[0]

    async def _draft(self, source: Source, ask: Ask, key: str) -> tuple[Draft, dict[str, bytes]]:
        """Also gives the view that was made on the way, by its key."""
        store, rules, view_key = self._store_for(source), self.rules, self._view_key(key, ask)

        async def convert() -> tuple[bytes, dict[str, bytes]]:
            limits = self.settings.max_bytes, self.settings.max_depth
            entry, view = await self.run(draft_source, replace(source, headers=()), ask, *limits)
            await self._keep(store, key, entry, rules)
            return entry, {view_key: view} if view else {}

        stored = await store.get(key)
        entry, views = (stored, {}) if stored else await self._flights.share(key, convert)
        return Draft.read(source, key, entry, reused=bool(stored)), views

    def _conversion_key(self, source: Source, ask: Ask) -> str:
        page = source.digest, source.content_type, source.content_encoding, source.url, source.status
        limits = self.settings.max_bytes, self.settings.max_depth
        return key_of("conversion", _VERSION, self.rules.version, limits, page, ask.options.keywords(views=False))

    def _view_key(self, key: str, ask: Ask) -> str:
        view = ask.options.keywords(), ask.form, vars(ask.door), ask.version, ask.chunk_tokens
        return key_of("view", key, view, self._upkeep.counts_exactly)

    def _store_for(self, *sources: Source) -> Store:
        return self._local if any(source.private for source in sources) else self.conversions

    async def _keep(self, store: Store, key: str, value: bytes, rules: RuleSet) -> None:
        if self.rules is rules:  # Else the job may have run under newer rules than its key says.
            await store.set(key, value, DAY)
