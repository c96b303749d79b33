"""The gateway as a server: mitmproxy with only the addons that it needs."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from mitmproxy import master, options
from mitmproxy.addons import core, disable_h2c, next_layer, proxyserver, tlsconfig
from mitmproxy.utils import human

from plainweb.proxy.addons import Gateway
from plainweb.proxy.certificates import ensure_ca
from plainweb.proxy.own_address import OwnAddress
from plainweb.proxy.parent import Parent
from plainweb.service.converter import Converter
from plainweb.service.hosts import is_loopback
from plainweb.service.parent_proxy import parents
from plainweb.settings import Settings, SettingsError, split_address
from plainweb.web.app import create_app


@dataclass(frozen=True)
class Server:
    url: str
    ca: Path
    converter: Converter


@asynccontextmanager
async def serve(settings: Settings) -> AsyncIterator[Server]:
    """Run the gateway for the length of the block. The port opens only when all else is ready."""
    host, port = split_address(settings.listen)
    if not is_loopback(host):
        raise SettingsError(f"listen: {host} is not a loopback address, and would let others use the gateway.")
    has_parent = bool(parents(settings))
    ca = ensure_ca(settings.certs)
    converter = Converter(settings)

    # With HTTP/2, every request to an HTTP/1 origin opens a new connection. WebSockets are relayed as bytes.
    proxy = master.Master(
        options.Options(
            listen_host="127.0.0.1" if host == "localhost" else host,
            listen_port=port,
            confdir=str(settings.certs),
            http2=False,
            websocket=False,
        )
    )
    listener = proxyserver.Proxyserver()
    proxy.addons.add(core.Core(), disable_h2c.DisableH2C(), listener, next_layer.NextLayer(), tlsconfig.TlsConfig())
    started = _Started()
    proxy.addons.add(OwnAddress(create_app(converter, ca), settings), Gateway(converter), started)
    if has_parent:
        proxy.addons.add(Parent(settings))

    async with converter.serving():
        running = asyncio.create_task(proxy.run())
        try:
            await started.event.wait()
            if not listener.listen_addrs():
                raise SettingsError(f"listen: cannot listen on {settings.listen}. If it is in use, name another port.")
            yield Server(f"http://{human.format_address(listener.listen_addrs()[0])}", ca, converter)
        finally:
            await _hang_up(listener)
            proxy.shutdown()
            await running


async def _hang_up(listener: proxyserver.Proxyserver) -> None:
    """Close the port and its connections. asyncio prints a traceback for each one that is open at exit."""
    await listener.servers.update([])
    for handler in list(listener.connections.values()):
        if handler.client in handler.transports:
            handler.close_connection(handler.client)
    with suppress(TimeoutError):
        async with asyncio.timeout(2):
            while listener.connections:
                await asyncio.sleep(0.01)


class _Started:
    def __init__(self) -> None:
        self.event = asyncio.Event()

    def running(self) -> None:
        self.event.set()
