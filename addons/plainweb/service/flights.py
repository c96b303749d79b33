"""Doing a piece of work once for all who ask for it at the same time."""

import asyncio
from collections.abc import Callable, Coroutine, Hashable
from typing import Any


class Flights[T]:
    """The work goes on while any caller waits for it, and is cancelled when the last one leaves."""

    def __init__(self) -> None:
        self._running: dict[Hashable, asyncio.Task[T]] = {}
        self._callers: dict[asyncio.Task[T], int] = {}

    async def share(self, key: Hashable, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        task = self._running.get(key)
        if task is None or task.cancelling():
            task = self._running[key] = asyncio.create_task(work())
            self._callers[task] = 0
            task.add_done_callback(lambda landed: self._land(key, landed))
        self._callers[task] += 1
        try:
            return await asyncio.shield(task)
        finally:
            if not task.done():
                self._callers[task] -= 1
                if not self._callers[task]:
                    task.cancel()

    async def cancel(self) -> None:
        for task in self._callers:
            task.cancel()
        await asyncio.gather(*self._callers, return_exceptions=True)

    def _land(self, key: Hashable, task: asyncio.Task[T]) -> None:
        del self._callers[task]
        if self._running.get(key) is task:
            del self._running[key]
        if not task.cancelled():
            task.exception()  # Or asyncio logs a failure that nobody waited for.
