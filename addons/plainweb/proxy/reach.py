"""The address policy on proxied traffic and tunnels."""

import asyncio
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from mitmproxy import http
from mitmproxy.proxy.server_hooks import ServerConnectionHookData

from plainweb.proxy.parent import parent_of
from plainweb.service.addresses import AddressPolicy
from plainweb.service.parent_proxy import address_of, parents
from plainweb.settings import Settings

# True in a task while it connects for a client. The same loop also connects to Redis and to the browser.
_for_client = ContextVar("for_client", default=False)


class Reach:
    """`check` refuses early, with a reason. As a name can resolve anew, `enforced` checks each socket too."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._policy = AddressPolicy(settings.allow_private)
        self._parents = set(map(address_of, parents(settings)))

    async def check(self, request: http.Request) -> None:
        """Raises GatewayError. The parent's address is allowed as the way out, and not as a client's destination."""
        if parent_of(request, self._settings) or (request.host, request.port) in self._parents:
            await self._policy.check(request.host, request.port)
        else:
            await self._policy.resolve(request.host, request.port)

    @contextmanager
    def enforced(self) -> Iterator[None]:
        """No hook of mitmproxy's comes between its look-up of a name and the connection. The loop's method does."""
        loop = asyncio.get_running_loop()
        connect = loop.sock_connect

        async def checked_connect(sock: socket.socket, address: Any) -> None:
            if _for_client.get() and not self._policy.allows(address[0]):
                raise PermissionError("the address is not a global one, and allow_private does not cover it")
            await connect(sock, address)

        loop.sock_connect = checked_connect  # type: ignore[method-assign]
        try:
            yield
        finally:
            del loop.sock_connect

    # These three run in the task that connects.

    def server_connect(self, data: ServerConnectionHookData) -> None:
        _for_client.set(True)  # Set first, so that the check holds if the next line fails.
        _for_client.set(data.server.address not in self._parents)

    def server_connected(self, _: ServerConnectionHookData) -> None:
        _for_client.set(False)

    server_connect_error = server_connected
