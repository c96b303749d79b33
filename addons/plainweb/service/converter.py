"""Conversion as a service: workers that hold the current rules and the token vocabulary."""

import asyncio
import logging
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import watchfiles

from plainweb.markdown import tokens
from plainweb.rules import RuleStore
from plainweb.service.conversion import Converted, Source, convert_source, prepare_worker
from plainweb.service.workers import Worker, Workers
from plainweb.settings import Settings

logger = logging.getLogger(__name__)

VOCABULARY_TIMEOUT = 300


@dataclass
class Totals:
    """What has been served so far."""

    pages: int = 0
    tokens: int = 0
    original_tokens: int = 0


class Converter:
    """Use `async with converter` for a batch, and `async with converter.serving()` in a server."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.totals = Totals()
        self._store = RuleStore(settings.rule_folders)
        self.rules = self._store.current
        self._workers = Workers(settings.workers, settings.convert_timeout)
        self._ready = asyncio.Event()
        self._refreshing = asyncio.Lock()

    async def __aenter__(self) -> Self:
        self._report_problems()
        await self._refresh_workers()
        self._ready.set()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._workers.stop()

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[Self]:
        """Also follow edits to the rules, and fetch the vocabulary if it is missing."""
        chores = [asyncio.create_task(self._follow_rules()), asyncio.create_task(self._fetch_vocabulary())]
        async with self:
            try:
                yield self
            finally:
                for chore in chores:
                    chore.cancel()
                await asyncio.wait(chores)

    async def convert(self, source: Source, options: Mapping[str, Any]) -> Converted:
        """Convert in a worker. `options` are keywords of `plainweb.convert`. Raises PlainwebError."""
        await self._ready.wait()
        limits = self.settings.max_bytes, self.settings.max_depth
        converted = await self._workers.run(convert_source, source, options, *limits)
        self.totals.pages += 1
        self.totals.tokens += converted.tokens
        self.totals.original_tokens += converted.original_tokens
        return converted

    async def _refresh_workers(self) -> None:
        async with self._refreshing:
            rules = self._store.current
            await self._workers.start(partial(prepare_worker, rules, self.settings.vocabulary))
            self.rules = rules

    async def _follow_rules(self) -> None:
        for folder in self.settings.rule_folders:
            with suppress(OSError):  # Only a folder that exists can be watched; a read-only home just goes without.
                folder.mkdir(parents=True, exist_ok=True)
        if not (folders := [folder for folder in self.settings.rule_folders if folder.is_dir()]):
            return
        try:
            async for _ in watchfiles.awatch(*folders, ignore_permission_denied=True):
                await self._reload_rules()
        except (OSError, RuntimeError) as error:
            logger.warning("Cannot watch the rule folders, so edits need a restart: %s", error)

    async def _reload_rules(self) -> None:
        try:
            changed = await asyncio.to_thread(self._store.reload)
            self._report_problems()
            if changed:
                await self._refresh_workers()
                logger.info("Reloaded the rules")
        except Exception:
            logger.exception("Could not reload the rules; the last good ones stay in force")

    def _report_problems(self) -> None:
        for problem in self._store.problems:
            logger.warning("%s", problem)

    async def _fetch_vocabulary(self) -> None:
        await self._ready.wait()
        if await self._workers.run(tokens.is_exact):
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
