"""Conversion as a service: workers that hold the current rules and the token vocabulary."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property, partial
from importlib.metadata import version
from typing import TYPE_CHECKING, Self

import watchfiles

from plainweb.markdown import tokens
from plainweb.rules import RuleStore
from plainweb.service.conversion import Converted, convert_source, prepare_worker, present
from plainweb.service.flights import Flights
from plainweb.service.negotiation import Ask
from plainweb.service.origin_cache import OriginCache
from plainweb.service.source import Source
from plainweb.service.store import DAY, MemoryStore, Store, key_of
from plainweb.service.workers import Worker, Workers
from plainweb.settings import Settings

if TYPE_CHECKING:
    from plainweb.service.visitor import Visitor

logger = logging.getLogger(__name__)

VOCABULARY_TIMEOUT = 300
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

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.totals = Totals()
        # Each is told of every page that is read, on the event loop, so it must be quick.
        self.observers: list[Callable[[Source, Ask, Converted], None]] = []
        self.rule_store = RuleStore(settings.rule_folders)
        self.rules = self.rule_store.current
        self._workers = Workers(settings.workers, settings.convert_timeout)
        self._counts_exactly = False
        self.origins = OriginCache(MemoryStore(settings.cache_bytes // 2))
        # What is private goes to `_local`, which must never leave this process.
        self._local = MemoryStore(settings.cache_bytes // 2)
        self.conversions: Store = self._local
        self._flights = Flights[tuple[bytes, dict[str, bytes]]]()
        self._ready = asyncio.Event()
        self._closing = asyncio.Event()
        self._refreshing = asyncio.Lock()

    async def __aenter__(self) -> Self:
        self._report_problems()
        await self._refresh_workers()
        self._ready.set()
        return self

    async def __aexit__(self, *_: object) -> None:
        if "visitor" in vars(self):
            await self.visitor.aclose()
        await self._flights.cancel()
        await self._workers.stop()

    @cached_property
    def visitor(self) -> "Visitor":
        """Fetches on a caller's behalf. Most proxies and batches never do, and are spared its start."""
        from plainweb.service.visitor import Visitor

        return Visitor(self.settings, self.origins)

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[Self]:
        """Also follow edits to the rules, and fetch the vocabulary if it is missing."""
        chores = [asyncio.create_task(self._follow_rules()), asyncio.create_task(self._fetch_vocabulary())]
        async with self:
            try:
                yield self
            finally:
                self._closing.set()  # Cancelling alone leaves the watcher's thread running for seconds.
                for chore in chores:
                    chore.cancel()
                await asyncio.wait(chores)

    async def run[**P, T](self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Call a picklable function in a worker, which is killed at `convert_timeout`. Raises PlainwebError."""
        await self._ready.wait()
        return await self._workers.run(function, *args, **kwargs)

    async def present(self, source: Source, ask: Ask) -> Converted:
        """The view that `ask` names: from the cache, or made in a worker from a conversion. Raises PlainwebError."""
        await self._ready.wait()
        source, rules = await source.with_digest(), self.rules
        page = source.digest, source.content_type, source.content_encoding, source.url, source.status
        limits = self.settings.max_bytes, self.settings.max_depth
        key = key_of("conversion", _VERSION, rules.version, limits, page, ask.options.keywords(views=False))
        view = ask.options.keywords(), ask.form, vars(ask.door), ask.version, ask.chunk_tokens
        view_key = key_of("view", key, view, self._counts_exactly)
        store = self._local if source.private else self.conversions
        if entry := await store.get(view_key):
            return Converted.read(entry, reused=True)

        async def keep(name: str, value: bytes) -> None:
            if self.rules is rules:  # Else the job may have run under newer rules than its key says.
                await store.set(name, value, DAY)

        async def convert() -> tuple[bytes, dict[str, bytes]]:
            conversion, entry = await self._workers.run(convert_source, replace(source, headers=()), ask, *limits)
            await keep(key, conversion)
            return conversion, {view_key: entry} if entry else {}

        stored = await store.get(key)
        conversion, made = (stored, {}) if stored else await self._flights.share(key, convert)
        entry = made.get(view_key) or await self._workers.run(present, conversion, ask)
        await keep(view_key, entry)
        return Converted.read(entry, reused=bool(stored))

    async def _refresh_workers(self) -> None:
        async with self._refreshing:
            rules = self.rule_store.current
            await self._workers.start(partial(prepare_worker, rules, self.settings.vocabulary))
            self.rules = rules
            self._counts_exactly = await self._workers.run(tokens.is_exact)

    async def _follow_rules(self) -> None:
        for folder in self.settings.rule_folders:
            with suppress(OSError):  # Only a folder that exists can be watched; a read-only home just goes without.
                folder.mkdir(parents=True, exist_ok=True)
        if not (folders := [folder for folder in self.settings.rule_folders if folder.is_dir()]):
            return
        try:
            async for _ in watchfiles.awatch(*folders, ignore_permission_denied=True, stop_event=self._closing):
                await self._reload_rules()
        except (OSError, RuntimeError) as error:
            logger.warning("Cannot watch the rule folders, so edits need a restart: %s", error)

    async def _reload_rules(self) -> None:
        try:
            changed = await asyncio.to_thread(self.rule_store.reload)
            self._report_problems()
            if changed:
                await self._refresh_workers()
                logger.info("Reloaded the rules")
        except Exception:
            logger.exception("Could not reload the rules; the last good ones stay in force")

    def _report_problems(self) -> None:
        for problem in self.rule_store.problems:
            logger.warning("%s", problem)

    async def _fetch_vocabulary(self) -> None:
        await self._ready.wait()
        if self._counts_exactly:
            return
        if self.settings.download_vocabulary and await self._download_vocabulary():
            await self._refresh_workers()
            logger.info("Fetched the token vocabulary: counts are exact from now on")
        else:
            logger.info("No token vocabulary in %s: counts are estimates", self.settings.vocabulary)

    async def _download_vocabulary(self) -> bool:
        # A process of its own can be ended mid-download, and takes the loaded vocabulary's memory with it.
        worker = Worker()
        try:
            download = partial(tokens.load_vocabulary, self.settings.vocabulary, download=True)
            return await worker.run(download, VOCABULARY_TIMEOUT)
        except TimeoutError:
            return False
        finally:
            await worker.stop()
