"""What RFC 9111 lets a shared cache do, read strictly: one user's page must never reach another.

Request headers come as a dict with names in lower case.
"""

import math
import re
import time
from collections.abc import Mapping
from datetime import UTC
from email.utils import parsedate_to_datetime

from plainweb.service.source import Source

# Headers that say nothing of who is asking. Any other one may be a credential.
_ANONYMOUS = re.compile(
    r"host|accept(-encoding|-language|-charset)?|user-agent|(proxy-)?connection|keep-alive|te|cache-control|pragma"
    r"|priority|dnt|upgrade-insecure-requests|sec-(gpc|fetch-(site|mode|dest|user)|ch-ua(-mobile|-platform)?)"
)
_STORED_STATUSES = (200, 203, 301, 302, 307, 308, 404, 410)
_LONGEST = 2**31


def directives(cache_control: str) -> dict[str, str]:
    """Of a directive that is repeated, the first counts."""
    pairs = [directive.partition("=") for directive in cache_control.lower().split(",")]
    return {name.strip(): value.strip().strip('"') for name, _, value in reversed(pairs)}


def parse_seconds(value: str) -> int:
    """What cannot be read counts as 0."""
    digits = value.strip()
    if not (digits.isascii() and digits.isdecimal()):
        return 0
    return int(digits) if len(digits) < 10 else _LONGEST


def parse_date(value: str) -> float | None:
    try:
        date = parsedate_to_datetime(value)
        return date.replace(tzinfo=date.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        return None


def is_shareable(request: Mapping[str, str]) -> bool:
    return all(map(_ANONYMOUS.fullmatch, request)) and "no-store" not in request.get("cache-control", "").lower()


def is_anonymous(request: Mapping[str, str]) -> bool:
    """Whether it holds no credential. An origin may choose by `Referer`, so such a request is still not shareable."""
    return all(name == "referer" or _ANONYMOUS.fullmatch(name) for name in request)


def is_private(response: Source) -> bool:
    said = directives(response.header("cache-control"))
    return "private" in said or "no-store" in said or any(name.lower() == "set-cookie" for name, _ in response.headers)


def lifetime(response: Source) -> float:
    """For how many seconds from its making the origin says that anyone may be given this response."""
    said = directives(response.header("cache-control"))
    refused = "no-cache" in said or "no-cache" in response.header("pragma").lower() or "*" in response.header("vary")
    if refused or is_private(response) or response.status not in _STORED_STATUSES:
        return 0
    if (seconds := said.get("s-maxage", said.get("max-age"))) is not None:
        return parse_seconds(seconds)
    expires, date = parse_date(response.header("expires")), parse_date(response.header("date"))
    return expires - (date or time.time()) if expires else 0


def made_at(response: Source, asked_at: float) -> float:
    """When the origin made a response, at the latest."""
    stated = asked_at - parse_seconds(response.header("age").partition(",")[0])
    return min(stated, parse_date(response.header("date")) or math.inf)


def oldest_wanted(request: Mapping[str, str], lifetime: float) -> float:
    """The age from which a response of that `lifetime` no longer does for this request."""
    if "cache-control" not in request:
        return -math.inf if "no-cache" in request.get("pragma", "").lower() else lifetime
    said = directives(request["cache-control"])
    if "no-cache" in said:
        return -math.inf
    max_age = parse_seconds(said["max-age"]) if "max-age" in said else lifetime
    return min(max_age, lifetime - parse_seconds(said.get("min-fresh", "")))
