"""Keeps the workers supplied with the current rules and the token vocabulary."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial

import watchfiles

from plainweb.markdown import tokens
from plainweb.rules import RuleStore
from plainweb.service.conversion import prepare_worker
from plainweb.service.worker import Worker, WorkerLostError
from plainweb.service.workers import START_SECONDS, Workers
from plainweb.settings import Settings

logger = logging.getLogger(__name__)

VOCABULARY_TIMEOUT = 300


class Upkeep:
    def __init__(self, settings: Settings, workers: Workers, rule_store: RuleStore) -> None:
        self._settings = settings
        self._workers = workers
        self._rule_store = rule_store
        # What the workers hold. The store has newer rules while their successors start.
        self.rules = rule_store.current
        self.counts_exactly = False
        self.ready = asyncio.Event()
        self._closing = asyncio.Event()
        self._refreshing = asyncio.Lock()

    async def start(self) -> None:
        self._report_problems()
        await self._refresh_workers()
        self.ready.set()

    @asynccontextmanager
    async def following(self) -> AsyncIterator[None]:
        """Follow edits to the rules, and fetch the vocabulary if it is missing."""
        chores = [asyncio.create_task(self._follow_rules()), asyncio.create_task(self._fetch_vocabulary())]
        try:
            yield
        finally:
            self._closing.set()  # Cancelling alone leaves the watcher's thread running for seconds.
            for chore in chores:
                chore.cancel()
            await asyncio.wait(chores)

    async def _refresh_workers(self) -> None:
        async with self._refreshing:
            rules = self._rule_store.current
            await self._workers.start(partial(prepare_worker, rules, self._settings.vocabulary))
            self.rules = rules
            self.counts_exactly = await self._workers.run(tokens.is_exact)

    async def _follow_rules(self) -> None:
        for folder in self._settings.rule_folders:
            with suppress(OSError):  # Only a folder that exists can be watched; a read-only home just goes without.
                folder.mkdir(parents=True, exist_ok=True)
        if not (folders := [folder for folder in self._settings.rule_folders if folder.is_dir()]):
            return
        try:
            async for _ in watchfiles.awatch(*folders, ignore_permission_denied=True, stop_event=self._closing):
                await self._reload_rules()
        except (OSError, RuntimeError) as error:
            logger.warning("Cannot watch the rule folders, so edits need a restart: %s", error)

    async def _reload_rules(self) -> None:
        try:
            changed = await asyncio.to_thread(self._rule_store.reload)
            self._report_problems()
            if changed:
                await self._refresh_workers()
                logger.info("Reloaded the rules")
        except Exception:
            logger.exception("Could not reload the rules; the last good ones stay in force")

    def _report_problems(self) -> None:
        for problem in self._rule_store.problems:
            logger.warning("%s", problem)

    async def _fetch_vocabulary(self) -> None:
        await self.ready.wait()
        if self.counts_exactly:
            return
        if self._settings.download_vocabulary and await self._download_vocabulary():
            await self._refresh_workers()
            logger.info("Fetched the token vocabulary: counts are exact from now on")
        else:
            logger.info("No token vocabulary in %s: counts are estimates", self._settings.vocabulary)

    async def _download_vocabulary(self) -> bool:
        # A process of its own can be ended mid-download, and takes the loaded vocabulary's memory with it.
        worker = Worker()
        try:
            await worker.start(START_SECONDS)
            download = partial(tokens.load_vocabulary, self._settings.vocabulary, download=True)
            return await worker.run(download, VOCABULARY_TIMEOUT)
        except (TimeoutError, WorkerLostError):
            return False
        finally:
            await worker.stop()
