"""Redis or Valkey, where replicas share what they would otherwise each keep. It needs the `redis` extra."""

import asyncio
import logging
import math
import re
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from importlib.metadata import version

from limits.aio.storage import RedisStorage
from redis import RedisError
from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from plainweb.service import metrics
from plainweb.settings import SettingsError

logger = logging.getLogger(__name__)

TIMEOUT_SECONDS = 1.0
# After a failure it is left alone for this long, so that one request does not wait for it at every step.
REST_SECONDS = 2.0
# The form of an entry may change with the version, and two versions run side by side during an upgrade.
_PREFIX = f"plainweb:{version('plainweb')}:"


class RedisStore:
    """A `Store`. While the server is away, every entry misses."""

    def __init__(self, url: str) -> None:
        try:
            # The one retry replaces a connection that a restart of the server broke.
            self._pool = BlockingConnectionPool.from_url(re.sub("^valkey", "redis", url), retry=Retry(NoBackoff(), 1))
            self._pool.make_connection()  # type: ignore[no-untyped-call]  # Unopened; it checks the URL's options.
        except (ValueError, TypeError, RedisError):
            raise SettingsError("redis_url: write it as redis://[USER:PASSWORD@]HOST:PORT/DB") from None
        self._redis = Redis(connection_pool=self._pool)
        self._resting_until: float | None = None

    async def get(self, key: str) -> bytes | None:
        value = await self.attempt(lambda: self._redis.get(_PREFIX + key))
        return value if isinstance(value, bytes) else None

    async def set(self, key: str, value: bytes, seconds: float) -> None:
        await self.attempt(lambda: self._redis.set(_PREFIX + key, value, px=math.ceil(seconds * 1000)))

    async def delete(self, key: str) -> None:
        await self.attempt(lambda: self._redis.delete(_PREFIX + key))

    def counters(self) -> RedisStorage:
        """For rate limits. Use it through `attempt`."""
        return RedisStorage(
            "async+redis://",
            implementation="redispy",
            key_prefix="plainweb:rate",
            connection_pool=self._pool,  # type: ignore[arg-type]
        )

    async def attempt[T](self, operation: Callable[[], Awaitable[T]]) -> T | None:
        """None if the server fails, is slow, or did so a moment ago."""
        if self._resting_until:
            if time.monotonic() < self._resting_until:
                return None
            self._resting_until = time.monotonic() + REST_SECONDS  # This request alone finds out.
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                result = await operation()
        except (RedisError, OSError) as error:
            metrics.REDIS_FAILURES.inc()
            if not self._resting_until:
                reason = str(error) or "no answer in time"
                logger.warning("Redis failed, so nothing is shared and limits count per replica: %r", reason)
            self._resting_until = time.monotonic() + REST_SECONDS
            return None
        if self._resting_until:
            self._resting_until = None
            logger.info("Redis answers again")
        return result

    async def aclose(self) -> None:
        with suppress(RedisError, OSError):
            await asyncio.wait_for(self._pool.aclose(), TIMEOUT_SECONDS)
