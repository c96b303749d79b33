"""Where the caches keep their entries, and the form that entries take. Only bytes are stored, never objects."""

import hashlib
import json
from collections.abc import Mapping
from itertools import accumulate, pairwise
from typing import Any, Protocol

from cachetools import TLRUCache

DAY = 24 * 60 * 60
# What the key and the bookkeeping of one entry cost in memory, so that small entries count too.
_ENTRY_BYTES = 512


class Store(Protocol):
    """A store may forget any entry at any time. One that is out of order misses; it never raises."""

    async def get(self, key: str) -> bytes | None: ...

    async def set(self, key: str, value: bytes, seconds: float) -> None: ...

    async def delete(self, key: str) -> None: ...


class MemoryStore:
    """Holds at most `max_bytes`, and drops what was used least recently."""

    def __init__(self, max_bytes: int) -> None:
        self._entries: TLRUCache[str, tuple[bytes, float]] = TLRUCache(
            max_bytes, lambda _, entry, now: now + entry[1], getsizeof=lambda entry: len(entry[0]) + _ENTRY_BYTES
        )

    async def get(self, key: str) -> bytes | None:
        entry = self._entries.get(key)
        return entry[0] if entry else None

    async def set(self, key: str, value: bytes, seconds: float) -> None:
        try:
            self._entries[key] = value, seconds
        except ValueError:  # It is larger than the whole store.
            await self.delete(key)

    async def delete(self, key: str) -> None:
        self._entries.pop(key, None)


def key_of(kind: str, *parts: object) -> str:
    """The same in every process, given `parts` that are text, numbers, None, or lists and dicts of them."""
    return f"{kind}:{hashlib.sha256(ascii(parts).encode()).hexdigest()}"


def pack(head: Mapping[str, Any], *bodies: bytes) -> bytes:
    """A line of JSON and then the bodies, which are read back with no decoding."""
    return b"".join([json.dumps([head, [len(body) for body in bodies]]).encode(), b"\n", *bodies])


def unpack(entry: bytes) -> tuple[dict[str, Any], list[bytes]]:
    start = entry.index(b"\n") + 1
    head, lengths = json.loads(entry[:start].decode())
    return head, [entry[begin:end] for begin, end in pairwise(accumulate(lengths, initial=start))]
