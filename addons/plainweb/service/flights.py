"""Doing a piece of work once for all who ask for it at the same time."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable
from typing import Any


class Flights[T]:
    """The work must end by a deadline of its own: it goes on when a caller leaves, as others may be waiting."""

    def __init__(self) -> None:
        self._running: dict[Hashable, asyncio.Task[T]] = {}

    async def share(self, key: Hashable, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        if key not in self._running:
            self._running[key] = asyncio.create_task(work())
            self._running[key].add_done_callback(lambda _: self._land(key))
        return await asyncio.shield(self._running[key])

    async def cancel(self) -> None:
        for task in self._running.values():
            task.cancel()
        await asyncio.gather(*self._running.values(), return_exceptions=True)

    def _land(self, key: Hashable) -> None:
        task = self._running.pop(key)
        if not task.cancelled():
            task.exception()  # Or asyncio logs a failure that nobody waited for.
