"""How often one client may ask."""

import math
import time
from typing import TYPE_CHECKING

from plainweb.service.failures import GatewayError

if TYPE_CHECKING:
    from limits.aio.strategies import MovingWindowRateLimiter

    from plainweb.service.redis_store import RedisStore


class Rates:
    """Counts in Redis if there is one that answers, and else in this process."""

    def __init__(self, rate: str, redis: "RedisStore | None" = None) -> None:
        # Most gateways have no rate limit, and are spared this library's memory.
        import limits
        from limits.aio.storage import MemoryStorage
        from limits.aio.strategies import MovingWindowRateLimiter

        self._rate = rate
        self._limit = limits.parse(rate)
        self._local = MovingWindowRateLimiter(MemoryStorage())
        self._shared = redis and (redis, MovingWindowRateLimiter(redis.counters()))

    async def count(self, client: str) -> None:
        """Raises GatewayError, and counts nothing, if `client` has had its share."""
        wait = None
        if self._shared:
            redis, limiter = self._shared
            wait = await redis.attempt(lambda: self._seconds_to_wait(limiter, client))
        if wait is None:
            wait = await self._seconds_to_wait(self._local, client)
        if wait:
            raise GatewayError(f"{client} is over the rate_limit of {self._rate}. Try again in {wait} s.", 429, wait)

    async def _seconds_to_wait(self, limiter: "MovingWindowRateLimiter", client: str) -> int:
        if await limiter.hit(self._limit, client):
            return 0
        window = await limiter.get_window_stats(self._limit, client)
        return max(1, math.ceil(window.reset_time - time.time()))
