"""Who may use a gateway that is shared. Nothing here touches the network."""

import base64
import hashlib
import hmac
from collections.abc import Iterable
from urllib.parse import quote, urlsplit

from pydantic import SecretStr

from plainweb.service.hosts import is_loopback
from plainweb.settings import Settings, SettingsError, split_address, split_token


def check_exposure(settings: Settings) -> None:
    """Raises SettingsError if other machines could use the gateway with no token."""
    hosts = {"listen": split_address(settings.listen)[0], "public_url": urlsplit(settings.public_url or "").hostname}
    for name, host in hosts.items():
        if host and not is_loopback(host) and not settings.token:
            raise SettingsError(
                f"{name}: {host} is not a loopback address, and would let anyone use the gateway. "
                "To share it, set PLAINWEB_TOKEN."
            )


class Tokens:
    def __init__(self, tokens: Iterable[SecretStr]) -> None:
        named = [split_token(token) for token in tokens]
        self._digests = [
            (name or f"token-{number}", _digest(secret.encode())) for number, (name, secret) in enumerate(named, 1)
        ]

    def holder(self, credentials: str) -> str | None:
        """The name of the token in an `Authorization` or `Proxy-Authorization` value."""
        # Digests are of one length, and all are compared: the time tells nothing of a secret.
        given = _digest(secret_in(credentials))
        names = [name for name, digest in self._digests if hmac.compare_digest(digest, given)]
        return names[0] if names else None


def with_token(url: str, settings: Settings) -> str:
    """The gateway's `url` as a client's proxy setting or request, with the first token if there is one."""
    if not settings.token:
        return url
    return url.replace("://", f"://plainweb:{quote(split_token(settings.token[0])[1], safe='')}@", 1)


def secret_in(credentials: str) -> bytes:
    scheme, _, value = credentials.strip().encode(errors="replace").partition(b" ")
    if scheme.lower() != b"basic":
        return value.strip() if scheme.lower() == b"bearer" else b""
    try:
        user, _, password = base64.b64decode(value.strip(), validate=True).partition(b":")
    except ValueError:
        return b""
    return password or user


def _digest(secret: bytes) -> bytes:
    return hashlib.sha256(secret).digest()
