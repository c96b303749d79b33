"""What each kind of setting takes. A parser reads text or a YAML value, and raises ValueError with the cure.

pydantic takes longer to import than a page takes to convert, so only sizes and secrets use it, and only when given.
"""

from __future__ import annotations

import math
import os
import re
from collections.abc import Callable
from contextlib import suppress
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from plainweb.rules.checks import check_host, normalise_host

if TYPE_CHECKING:
    from pydantic import SecretStr

type Parser = Callable[[object], object]


def text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError("write it as text, in quotes")
    return value


def switch(value: object) -> bool:
    word = str(value).strip().lower()
    if word in ("true", "yes", "on", "1", "1.0", "t", "y"):
        return True
    if word in ("false", "no", "off", "0", "0.0", "f", "n"):
        return False
    raise ValueError("write true or false")


def _as_written(number: object) -> str:
    """YAML reads `off` as false, which for a wait or a cache means 0."""
    return str(int(number) if isinstance(number, bool) else number).strip()


def _number(value: object) -> float:
    """NaN, which passes no comparison, for anything but a finite number."""
    with suppress(ValueError):
        if math.isfinite(number := float(_as_written(value))):
            return number
    return math.nan


def count(value: object) -> int:
    if not ((number := _number(value)) >= 1 and number.is_integer()):
        raise ValueError("write a whole number from 1")
    return int(number)


def seconds(value: object) -> float:
    if not (number := _number(value)) >= 0:
        raise ValueError("write a number of seconds, such as 10 or 0.5")
    return number


def size(value: object) -> int:
    from pydantic import ByteSize, TypeAdapter

    # Alone, pydantic would read the start of `1,000` or `8 MB 2` and drop the rest.
    if re.fullmatch(r"[0-9.]+\s*[a-zA-Z]*", written := _as_written(value).replace("_", "")):
        with suppress(ValueError, OverflowError):
            return int(TypeAdapter(ByteSize).validate_python(written))
    raise ValueError("write a number of bytes, or a size such as 500kB or 8MiB")


def above_zero(parse: Callable[[object], float]) -> Parser:
    def checked(value: object) -> float:
        if not (number := parse(value)):
            raise ValueError("it must be more than 0")
        return number

    return checked


def path(value: object) -> Path:
    if not isinstance(value, Path):
        raise ValueError("write a path, in quotes")
    return value


def folder(value: object) -> Path:
    if not os.path.isdir(found := path(value)):
        raise ValueError("the path does not point to a directory")
    return found


def file(value: object) -> Path:
    if not os.path.isfile(found := path(value)):
        raise ValueError("the path does not point to a file")
    return found


def split_address(address: str) -> tuple[str, int]:
    with suppress(ValueError):
        parts = urlsplit(f"//{address}")
        if parts.hostname and parts.port is not None and parts.netloc == address:
            return parts.hostname, parts.port
    raise ValueError("write it as HOST:PORT, such as 127.0.0.1:8080")


def address(value: object) -> str:
    split_address(str(value))
    return str(value)


def host_pattern(value: object) -> str:
    pattern = text(value).strip()
    mark, host = "!" * pattern.startswith("!"), pattern.removeprefix("!").strip()
    try:
        return mark + ("*" if normalise_host(host) == "*" else check_host(host))
    except ValueError:
        raise ValueError("write example.org, *.example.org, * or !example.org, with no scheme, port or path") from None


def network(value: object) -> IPv4Network | IPv6Network:
    try:
        return ip_network(str(value), strict=False)
    except ValueError:
        raise ValueError("write an address or a range, such as 10.0.0.0/8 or ::1") from None


def secret(value: object) -> SecretStr:
    from pydantic import SecretStr

    return value if isinstance(value, SecretStr) else SecretStr(text(value))


def split_token(token: SecretStr) -> tuple[str, str]:
    """Its name, which may be empty, and its secret."""
    name, _, rest = token.get_secret_value().rpartition(":")
    return name, rest


def token(value: object) -> SecretStr:
    name, rest = split_token(whole := secret(value))
    if not (re.fullmatch(r"[\w.@-]{0,64}", name, re.ASCII) and re.fullmatch("[!-~]+", rest)):
        raise ValueError("write SECRET or NAME:SECRET, in ASCII with no spaces, and commas between several")
    return whole


def log_format(value: object) -> str:
    if (word := str(value).strip().lower()) not in ("text", "json"):
        raise ValueError("write text or json")
    return word


def rate(value: object) -> str:
    if not re.fullmatch(r"[1-9][0-9]{0,5}/(second|minute|hour|day)", str(value)):
        raise ValueError("write a number below a million and second, minute, hour or day, such as 600/minute")
    return str(value)


def public_url(value: object) -> str:
    parts = urlsplit(url := str(value).lower().removesuffix("/"))
    if not (re.fullmatch(r"https?://[a-z0-9_.:\[\]-]+", url) and parts.hostname and parts.port != 0):
        raise ValueError("write it as http[s]://HOST[:PORT], with no path")
    return url
