"""Slows down the guessing of tokens."""

import math
import time
from collections.abc import Callable, Iterable
from ipaddress import IPv6Address, ip_address, ip_network

from cachetools import LRUCache

from plainweb.service.access import Tokens, secret_in
from plainweb.service.failures import GatewayError

MAX_GUESSES = 10
WINDOW_SECONDS = 60
_ADDRESSES = 10_000


class Gatekeeper:
    """An address that has had its guesses is not told whether a further one is right.

    Many people may share an address. So the tokens that it has used before go on working, and a wrong token that a
    client keeps sending counts once.
    """

    def __init__(self, tokens: Tokens, clock: Callable[[], float] = time.monotonic) -> None:
        self._tokens = tokens
        self._clock = clock
        # For each address, when each wrong secret stops counting.
        self._guesses: LRUCache[str, dict[int, float]] = LRUCache(_ADDRESSES)
        self._known: LRUCache[tuple[str, str], bool] = LRUCache(_ADDRESSES)

    def holder(self, address: str, offered: Iterable[str]) -> str | None:
        """The name of the first right token among a request's credentials. Raises GatewayError."""
        for credentials in offered:
            if not (secret := secret_in(credentials)):
                continue
            name, now = self._tokens.holder(credentials), self._clock()
            if name and self._known.get((address, name)):
                return name
            place = _place(address)
            guesses = {guess: end for guess, end in self._guesses.get(place, {}).items() if end > now}
            if len(guesses) >= MAX_GUESSES:
                wait = math.ceil(min(guesses.values()) - now)
                raise GatewayError(f"Too many wrong tokens came from this address. Try again in {wait} s.", 429, wait)
            if name:
                self._known[address, name] = True
                return name
            self._guesses[place] = {hash(secret): now + WINDOW_SECONDS} | guesses
        return None


def _place(address: str) -> str:
    """One IPv6 client can take any address in its /64."""
    given = ip_address(address.partition("%")[0])
    if isinstance(given, IPv6Address):
        return str(given.ipv4_mapped or ip_network((given, 64), strict=False))
    return address
