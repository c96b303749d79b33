"""Stopping: the port closes first, and then the connections, at once or when their work is done."""

import asyncio
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from weakref import WeakKeyDictionary, ref

from mitmproxy import connection, http
from mitmproxy.addons.proxyserver import Proxyserver
from mitmproxy.proxy.server import ConnectionHandler

logger = logging.getLogger(__name__)

# Nothing says whether a tunnel or a WebSocket is in use, so it counts as idle after this long without a byte.
QUIET_SECONDS = 3


class Drain:
    """Add it last, so that it sees each response as it will be sent."""

    def __init__(self, listener: Proxyserver) -> None:
        self._listener = listener
        self._latest: WeakKeyDictionary[connection.Client, ref[http.HTTPFlow]] = WeakKeyDictionary()
        self._draining = False

    def requestheaders(self, flow: http.HTTPFlow) -> None:
        self._latest[flow.client_conn] = ref(flow)

    def response(self, flow: http.HTTPFlow) -> None:
        assert flow.response
        if flow.response.status_code == 101:
            self._latest.pop(flow.client_conn, None)
        elif self._draining:
            flow.response.headers["Connection"] = "close"

    responseheaders = response

    async def finish(self, seconds: float) -> None:
        """Close the port, and wait at most `seconds` for what is under way."""
        self._draining = True
        await self._listener.servers.update([])
        logger.info("Stopping: the port is closed, and requests under way have %g s to finish", seconds)
        await _wait_while(lambda: any(map(self._is_busy, self._listener.connections.values())), seconds)

    async def hang_up(self) -> None:
        """Close the port and its connections. asyncio prints a traceback for each one that is open at exit."""
        await self._listener.servers.update([])
        for handler in list(self._listener.connections.values()):
            if handler.client in handler.transports:
                handler.close_connection(handler.client)
        await _wait_while(lambda: bool(self._listener.connections), 2)

    def _is_busy(self, handler: ConnectionHandler) -> bool:
        if not (to_client := handler.transports.get(handler.client)):
            return False
        if isinstance(to_client.writer, asyncio.StreamWriter) and to_client.writer.transport.get_write_buffer_size():
            return True
        if latest := self._latest.get(handler.client):
            return bool((flow := latest()) and flow.live)
        return time.time() - handler.timeout_watchdog.last_activity < QUIET_SECONDS


async def _wait_while(condition: Callable[[], bool], seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            while condition():
                await asyncio.sleep(0.01)
