"""The gateway as a server: mitmproxy with only the addons that it needs."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from mitmproxy import master, options
from mitmproxy.addons import core, disable_h2c, next_layer, proxyserver, tlsconfig

from plainweb.proxy.addons import Gateway
from plainweb.proxy.admission import Admission
from plainweb.proxy.certificates import ensure_ca
from plainweb.proxy.drain import Drain
from plainweb.proxy.economy import Economy
from plainweb.proxy.own_address import OwnAddress
from plainweb.proxy.parent import Parent
from plainweb.proxy.reach import Reach
from plainweb.service.access import check_exposure
from plainweb.service.converter import Converter
from plainweb.service.parent_proxy import parents
from plainweb.service.rates import Rates
from plainweb.service.urls import local_url
from plainweb.settings import Settings, SettingsError, split_address
from plainweb.web.app import create_app

if TYPE_CHECKING:
    from plainweb.service.redis_store import RedisStore


@dataclass(frozen=True)
class Server:
    # Where this machine reaches it.
    url: str
    ca: Path
    converter: Converter
    drain: Drain


@asynccontextmanager
async def serve(settings: Settings) -> AsyncIterator[Server]:
    """Run the gateway for the length of the block. The port opens only when all else is ready."""
    check_exposure(settings)
    has_parent = bool(parents(settings))
    ca = ensure_ca(settings.certs)
    async with AsyncExitStack() as stack:
        redis = open_redis(settings)
        if redis:
            await stack.enter_async_context(aclosing(redis))
        converter = Converter(settings, shared=redis)
        proxy, listener = _mitmproxy(settings)
        proxy.addons.add(OwnAddress(create_app(converter, ca), settings))
        reach = Reach(settings) if settings.token else None
        rates = Rates(settings.rate_limit, redis) if settings.rate_limit else None
        if reach:
            stack.enter_context(reach.enforced())
            proxy.addons.add(reach)
        if reach or rates:
            proxy.addons.add(Admission(converter, rates, reach))
        drain, started = Drain(listener), _Started()
        gateway = Gateway(converter)
        # One by one: mitmproxy searches an addon that holds others anew for every hook.
        proxy.addons.add(*gateway.addons, next_layer.NextLayer(), Economy(listener), drain, started)
        if has_parent:
            proxy.addons.add(Parent(settings))

        await stack.enter_async_context(converter.serving())
        running = asyncio.create_task(proxy.run())
        try:
            await started.event.wait()
            if not listener.listen_addrs():
                raise SettingsError(f"listen: cannot listen on {settings.listen}. If it is in use, name another port.")
            yield Server(local_url(*listener.listen_addrs()[0][:2]), ca, converter, drain)
        finally:
            await drain.hang_up()
            proxy.shutdown()
            await running


def open_redis(settings: Settings) -> "RedisStore | None":
    """It connects at first use. Raises SettingsError."""
    if not settings.redis_url:
        return None
    if not find_spec("redis"):
        raise SettingsError("redis_url: this needs an extra: pip install 'plainweb[redis]'")
    from plainweb.service.redis_store import RedisStore

    return RedisStore(settings.redis_url.get_secret_value())


def _mitmproxy(settings: Settings) -> tuple[master.Master, proxyserver.Proxyserver]:
    host, port = split_address(settings.listen)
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
    proxy.addons.add(core.Core(), disable_h2c.DisableH2C(), listener, tlsconfig.TlsConfig())
    return proxy, listener


class _Started:
    def __init__(self) -> None:
        self.event = asyncio.Event()

    def running(self) -> None:
        self.event.set()
