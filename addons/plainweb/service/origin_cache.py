"""The cache of origins' responses. It also lets concurrent requests for one page share a fetch."""

import asyncio
import math
import re
import secrets
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from cachetools import TTLCache

from plainweb.service import freshness
from plainweb.service.source import Source
from plainweb.service.store import DAY, Store, key_of, pack, unpack

type Scope = Literal["proxied", "on-behalf"]

# Origins often choose by these without saying so in `Vary`.
_ALWAYS_VARIES = {"accept", "accept-language"}
# For this long after a page proved not to be shareable, its requests do not wait for each other.
_UNSHAREABLE_SECONDS = 60


class OriginCache:
    """A URL's entry names the headers that the page varies by, and a generation under which its variants are kept."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.fetching: dict[str, asyncio.Event] = {}
        self.unshareable: TTLCache[str, bool] = TTLCache(10_000, _UNSHAREABLE_SECONDS)

    async def forget(self, scope: Scope, url: str) -> None:
        await self.store.delete(key_of("url", scope, url))


class Lookup:
    """One GET's dealings with the cache: `find`; failing that, fetch and `keep`; and in any case `release`.

    `request` holds the headers as they go to the origin, with names in lower case.
    """

    def __init__(self, cache: OriginCache, scope: Scope, url: str, request: Mapping[str, str]) -> None:
        self._cache = cache
        self._request = request
        self._key = key_of("url", scope, url)
        self._shareable = freshness.is_shareable(request)
        self._asked_at = time.time()
        self._leads = False

    async def find(self, patience: float) -> Source | None:
        """A fresh response. If another request is fetching the page, wait up to `patience` seconds for that."""
        if not self._shareable:
            return None
        if found := await self._read():
            return found
        if self._key in self._cache.unshareable or freshness.oldest_wanted(self._request, math.inf) <= 0:
            return None
        if (fetched := self._cache.fetching.get(self._key)) is None:
            self._cache.fetching[self._key], self._leads = asyncio.Event(), True
            return None
        with suppress(TimeoutError):
            await asyncio.wait_for(fetched.wait(), patience)
        self._asked_at = time.time()
        return await self._read()

    async def keep(self, response: Source) -> Source:
        """Store the response if that is allowed. Returns it, marked with what is now known of it."""
        anonymous = self._shareable or freshness.is_anonymous(self._request)
        response = replace(response, asked="anonymously" if anonymous else "with credentials")
        if not self._shareable:
            return response
        response = replace(await response.with_digest(), private=freshness.is_private(response))
        made, lifetime = freshness.made_at(response, self._asked_at), freshness.lifetime(response)
        if (seconds := min(made + lifetime - time.time(), DAY)) <= 0:
            await self._cache.store.delete(self._key)
            self.give_up()
            return replace(response, cache_status="fwd=miss")
        self._cache.unshareable.pop(self._key, None)
        varies = re.findall(r"[\w-]+", response.header("vary").lower(), re.ASCII)
        names = sorted({*varies, *_ALWAYS_VARIES} - {"accept-encoding"})  # Every client's page is decompressed.
        index = await self._cache.store.get(self._key)
        if not index or index.decode().split()[1:] != names:
            index = " ".join([secrets.token_hex(16), *names]).encode()
        head = {
            "url": response.url,
            "status": response.status,
            "headers": [(name, value) for name, value in response.headers if name.lower() != "age"],
            "digest": response.digest,
            "made": made,
            "lifetime": lifetime,
        }
        await self._cache.store.set(self._variant(index), pack(head, response.body), seconds)
        await self._cache.store.set(self._key, index, DAY)
        return replace(response, cache_status="fwd=miss; stored")

    def give_up(self) -> None:
        """The response is none that is kept."""
        if self._shareable:
            self._cache.unshareable[self._key] = True
        self.release()

    def release(self) -> None:
        """Let the requests that wait for this one go on."""
        if self._leads:
            self._leads = False
            self._cache.fetching.pop(self._key).set()

    async def _read(self) -> Source | None:
        index = await self._cache.store.get(self._key)
        if not (entry := index and await self._cache.store.get(self._variant(index))):
            return None
        head, [body] = unpack(entry)
        age = max(time.time() - head["made"], 0)
        if age >= freshness.oldest_wanted(self._request, head["lifetime"]):
            return None
        headers = [*map(tuple, head["headers"]), ("Age", str(int(age)))]
        status = f"hit; ttl={int(head['lifetime'] - age)}"
        known = {"digest": head["digest"], "private": False, "cache_status": status, "asked": "anonymously"}
        return Source.of_response(head["url"], head["status"], headers, body, **known)

    def _variant(self, index: bytes) -> str:
        generation, *names = index.decode().split()
        return key_of("response", generation, [self._request.get(name) for name in names])
