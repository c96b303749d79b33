"""Connections to origins: direct or through the parent proxy, and under the address policy if there is one."""

import ssl
from collections.abc import Iterable
from contextlib import suppress

import httpcore
import httpx

from plainweb.service.addresses import AddressPolicy
from plainweb.service.parent_proxy import parent_for
from plainweb.settings import Settings, SettingsError

_LIMITS = httpx.Limits(max_connections=256, max_keepalive_connections=16, keepalive_expiry=5)
# How long an address that does not answer holds up the host's next one.
_FALLBACK_SECONDS = 2
_has_expired = httpcore.AsyncHTTP11Connection.has_expired


def _is_spent(self: httpcore.AsyncHTTP11Connection) -> bool:
    """httpcore would take what an origin sent past its Content-Length for the response to the next request."""
    return _has_expired(self) or (self.is_idle() and bool(self._h11_state.trailing_data[0]))


httpcore.AsyncHTTP11Connection.has_expired = _is_spent  # type: ignore[method-assign]


def origin_trust(settings: Settings) -> ssl.SSLContext:
    trust = httpx.create_ssl_context()
    if settings.upstream_ca:
        try:
            trust.load_verify_locations(settings.upstream_ca)
        except ssl.SSLError:
            raise SettingsError(f"upstream_ca: {settings.upstream_ca} holds no PEM certificate.") from None
    return trust


class OriginTransport(httpx.AsyncBaseTransport):
    def __init__(self, settings: Settings, trust: ssl.SSLContext, policy: AddressPolicy | None) -> None:
        self._settings = settings
        self._trust = trust
        self._policy = policy
        self._routes: dict[str | None, httpx.AsyncBaseTransport] = {None: _Direct(self._trust, policy)}

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        parent = parent_for(str(request.url), self._settings)
        if parent and self._policy:
            await self._policy.check(request.url.raw_host.decode(), request.url.port or 0)
        if parent not in self._routes:
            self._routes[parent] = httpx.AsyncHTTPTransport(self._trust, limits=_LIMITS, proxy=parent)
        return await self._routes[parent].handle_async_request(request)

    async def aclose(self) -> None:
        for route in self._routes.values():
            await route.aclose()


class _Direct(httpx.AsyncHTTPTransport):
    # httpx has no argument for the backend. With its own pool never made, a change in httpx cannot skip the policy.
    def __init__(self, trust: ssl.SSLContext, policy: AddressPolicy | None) -> None:
        backend = _CheckedBackend(policy) if policy else None
        self._pool = httpcore.AsyncConnectionPool(trust, network_backend=backend, **vars(_LIMITS))


class _CheckedBackend(httpcore.AsyncNetworkBackend):
    """Resolves a name once and connects to an address that passed, so that DNS cannot answer differently between."""

    def __init__(self, policy: AddressPolicy) -> None:
        self._policy = policy
        self._network = httpcore.AnyIOBackend()

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,
        local_address: str | None = None,
        socket_options: Iterable[httpcore.SOCKET_OPTION] | None = None,
    ) -> httpcore.AsyncNetworkStream:
        *others, last = await self._policy.resolve(host, port)
        for address in others:
            with suppress(httpcore.ConnectError, httpcore.ConnectTimeout):
                return await self._network.connect_tcp(address, port, _FALLBACK_SECONDS, local_address, socket_options)
        return await self._network.connect_tcp(last, port, timeout, local_address, socket_options)
