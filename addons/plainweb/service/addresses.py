"""Which addresses the gateway may reach for someone else."""

import asyncio
import socket
from collections.abc import Iterable
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

from plainweb.service.failures import GatewayError

_NAT64 = IPv6Network("64:ff9b::/96")
_GLOBAL_UNICAST = IPv6Network("2000::/3")
# Global to some releases of `ipaddress`: multicast, protocol assignments, 6to4 relays, Azure's host, documentation.
_SPECIAL = [
    ip_network(network)
    for network in ("224.0.0.0/4", "192.0.0.0/24", "192.88.99.0/24", "168.63.129.16/32", "2001::/23", "3fff::/20")
]


class AddressError(GatewayError):
    def __init__(self, host: str) -> None:
        # The address stays out: it would tell the caller what an internal name resolves to.
        super().__init__(
            f"{host} is at a private, loopback or otherwise non-global address, which the gateway does not reach "
            "for a caller. The allow_private setting can name its range.",
            403,
        )


@dataclass(frozen=True)
class AddressPolicy:
    """Whoever connects must ask about the very address that it connects to: a name can resolve anew each time."""

    allow_private: Iterable[IPv4Network | IPv6Network] = ()

    def allows(self, address: str) -> bool:
        """Pure. Anything but an IP address in its standard spelling is refused."""
        try:
            given = ip_address(address)
        except ValueError:
            return False
        reached = _carried_ipv4(given) or given
        return _is_global(reached) or any(given in network or reached in network for network in self.allow_private)

    async def resolve(self, host: str, port: int) -> list[str]:
        """The addresses of `host` that may be connected to. Raises AddressError if there is none."""
        if allowed := [address for address in await _look_up(host, port) if self.allows(address)]:
            return allowed
        raise AddressError(host)

    async def check(self, host: str, port: int) -> None:
        """For when another, such as a parent proxy, picks the address: every one of them has to be allowed."""
        if not all(map(self.allows, await _look_up(host, port))):
            raise AddressError(host)


def _carried_ipv4(address: IPv4Address | IPv6Address) -> IPv4Address | None:
    if isinstance(address, IPv4Address):
        return None
    return IPv4Address(address.packed[-4:]) if address in _NAT64 else address.ipv4_mapped or address.sixtofour


def _is_global(address: IPv4Address | IPv6Address) -> bool:
    routable = address.version == 4 or address in _GLOBAL_UNICAST
    return routable and address.is_global and not any(address in network for network in _SPECIAL)


async def _look_up(host: str, port: int) -> list[str]:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, port, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        raise GatewayError(f"Cannot fetch the page: the name {host} does not resolve.") from None
    return list(dict.fromkeys(str(entry[4][0]) for entry in found))
