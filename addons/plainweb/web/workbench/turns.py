"""Slow loads take turns with the workbench's own requests.

A browser has six connections to the gateway. If six images held them, no pick or save would get through. So a load
that is not ready gives its connection back with a redirect to itself, and its fetch goes on meanwhile.
"""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

_TURN_SECONDS = 1
# Browsers follow 20 redirects.
_LAST_TURN = 18
# How long a finished load waits for a browser that may have left.
_KEPT_SECONDS = 15


class Turns[T]:
    def __init__(self, load: Callable[[str], Coroutine[Any, Any, T]]) -> None:
        self._load = load
        self._tasks: dict[str, asyncio.Task[T]] = {}

    async def take(self, url: str, turn: int) -> T | None:
        """None if it is not ready in this turn. The last turn waits for it."""
        if (task := self._tasks.get(url)) is None:
            task = self._tasks[url] = asyncio.create_task(self._load(url))
            task.add_done_callback(lambda done: self._expire(url, done))
        await asyncio.wait([task], timeout=_TURN_SECONDS if turn < _LAST_TURN else None)
        if not task.done():
            return None
        self._tasks.pop(url, None)
        return task.result()

    def _expire(self, url: str, task: asyncio.Task[T]) -> None:
        if not task.cancelled():
            task.exception()  # Or asyncio logs a failure that nobody came back for.
        task.get_loop().call_later(_KEPT_SECONDS, self._forget, url)

    def _forget(self, url: str) -> None:
        if url in self._tasks and self._tasks[url].done():
            del self._tasks[url]
