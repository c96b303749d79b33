"""Spares our own mitmproxy some work. Streaming costs more than holding a body whole does, and this pays for it."""

import asyncio

from mitmproxy import http
from mitmproxy.addons.proxyserver import Proxyserver
from mitmproxy.proxy.server_hooks import ServerConnectionHookData

# As much as asyncio takes from a socket at once. mitmproxy would send it through all its layers in four pieces.
READ_BYTES = 256 * 1024


class Economy:
    def __init__(self, listener: Proxyserver) -> None:
        self._listener = listener
        # It checks the type of each field of each message, except under `python -O`.
        http.MessageData.__post_init__ = lambda _: None  # type: ignore[method-assign]

    def server_connected(self, data: ServerConnectionHookData) -> None:
        # The client may have left while the origin was being reached.
        if (handler := self._listener.connections.get(data.client.id)) and (io := handler.transports.get(data.server)):
            io.reader = _LargeReads(io.reader)  # type: ignore[assignment, arg-type]


class _LargeReads:
    def __init__(self, reader: asyncio.StreamReader) -> None:
        self._reader = reader

    async def read(self, _: int) -> bytes:
        return await self._reader.read(READ_BYTES)
