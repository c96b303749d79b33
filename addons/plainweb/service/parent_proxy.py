"""Which parent proxy, if any, the gateway reaches a URL through."""

import ipaddress
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from urllib.parse import urlsplit
from urllib.request import getproxies_environment, proxy_bypass_environment  # type: ignore[attr-defined]

from plainweb.service.hosts import is_loopback
from plainweb.settings import Settings, SettingsError, split_address

DEFAULT_PORTS = {"http": 80, "https": 443}


def parent_for(url: str, settings: Settings) -> str | None:
    """The parent's URL, with its credentials, or None to connect directly. Raises SettingsError for a bad one."""
    parts = urlsplit(url)
    variables = getproxies_environment()
    if _is_exempt(parts.hostname or "", parts.port or DEFAULT_PORTS.get(parts.scheme), variables.get("no", "")):
        return None
    return _parent(parts.scheme, settings, variables)


def parents(settings: Settings) -> set[str]:
    """Every parent in use. Raises SettingsError for a bad one."""
    return {parent for scheme in DEFAULT_PORTS if (parent := _parent(scheme, settings, getproxies_environment()))}


def address_of(proxy: str) -> tuple[str, int]:
    parts = urlsplit(proxy)
    return parts.hostname or "", parts.port or DEFAULT_PORTS[parts.scheme]


def is_gateway(proxy: str, settings: Settings) -> bool:
    (host, port), (own_host, own_port) = address_of(proxy), split_address(settings.listen)
    return port == own_port and (host in (own_host, "0.0.0.0", "::") or is_loopback(host))


def checked_proxy(proxy: str, source: str) -> str:
    """`proxy` as a whole URL. The error does not repeat it, as it may hold a password."""
    proxy = proxy.strip() if "://" in proxy else f"http://{proxy.strip()}"
    with suppress(ValueError, KeyError):
        parts = urlsplit(proxy)
        if parts.scheme in DEFAULT_PORTS and address_of(proxy)[0] and parts.path in ("", "/"):
            return f"{parts.scheme}://{parts.netloc}"
    raise SettingsError(
        f"{source}: write the parent proxy as http[s]://[USER:PASSWORD@]HOST:PORT. SOCKS is not supported."
    )


def _parent(scheme: str, settings: Settings, variables: Mapping[str, str]) -> str | None:
    found = [(f"{name.upper()}_PROXY", variables.get(name)) for name in (scheme, "https", "all")]
    for source, value in [("parent_proxy", settings.parent_proxy), *found]:
        if value:
            proxy = checked_proxy(value, source)
            return None if is_gateway(proxy, settings) else proxy
    return None


@lru_cache(maxsize=1024)
def _is_exempt(host: str, port: int | None, no_proxy: str) -> bool:
    """The standard library reads names and ports. Most clients also take `*.domain` and address ranges."""
    entries = [entry.removeprefix("*.") for entry in no_proxy.replace(",", " ").split()]
    for entry in entries:
        with suppress(ValueError):
            if entry == "*" or ipaddress.ip_address(host) in ipaddress.ip_network(entry.strip("[]"), strict=False):
                return True
    return bool(proxy_bypass_environment(f"{host}:{port}", {"no": ",".join(entries)}))
