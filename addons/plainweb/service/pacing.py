"""Spacing the requests to one origin, and leaving it alone for as long as it asks."""

import asyncio
import math
import time
from dataclasses import dataclass

import httpx
from cachetools import LRUCache

from plainweb.service.failures import GatewayError
from plainweb.service.freshness import parse_date, parse_seconds
from plainweb.service.source import Source

MAX_PAUSE = 60 * 60
_ORIGINS = 10_000


@dataclass
class _Pace:
    next_turn: float = 0
    paused_until: float = 0


class Pacer:
    """A request that would have to wait longer than `patience` is refused at once, with 429."""

    def __init__(self, interval: float, patience: float) -> None:
        self._interval = interval
        self._patience = patience
        self._origins: LRUCache[bytes, _Pace] = LRUCache(_ORIGINS)

    async def wait_turn(self, url: httpx.URL) -> None:
        pace, last_moment = self._origins.setdefault(url.netloc, _Pace()), time.monotonic() + self._patience
        while True:
            now = time.monotonic()
            turn = max(now, pace.next_turn, pace.paused_until)
            if turn > last_moment:
                seconds = math.ceil(turn - now)
                reason = "It asked for a pause" if turn == pace.paused_until else "Too many requests wait for it"
                raise GatewayError(f"The origin was not asked. {reason}: try again in {seconds} s.", 429, seconds)
            pace.next_turn = turn + self._interval
            await asyncio.sleep(turn - now)
            if pace.paused_until <= turn:  # Else the origin asked for a pause while this request waited.
                return

    def heed(self, url: httpx.URL, response: Source) -> None:
        if response.status in (429, 503) and (value := response.header("retry-after")):
            sent = parse_date(response.header("date")) or time.time()
            seconds = parse_seconds(value) or (parse_date(value) or sent) - sent
            pace = self._origins.setdefault(url.netloc, _Pace())
            pace.paused_until = max(pace.paused_until, time.monotonic() + min(seconds, MAX_PAUSE))
