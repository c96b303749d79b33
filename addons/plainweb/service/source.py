"""A page as its origin sent it."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

from plainweb.service.negotiation import HTML_TYPES, MARKDOWN_TYPES, media_type

type Kind = Literal["page", "text", "json"]

# Hashing more than this would hold up the event loop. For less, a thread costs more than the hash.
_QUICK_BYTES = 1024 * 1024


@dataclass(frozen=True)
class Source:
    body: bytes = field(repr=False)
    url: str | None = None
    content_type: str | None = None
    content_encoding: str = ""
    status: int = 200
    headers: tuple[tuple[str, str], ...] = field(default=(), repr=False)
    # False only when known: an anonymous GET's response that is not `private` or `no-store` and sets no cookie.
    private: bool = True
    cache_status: str = "fwd=bypass"
    # A hash of `body`. Empty it when you replace the body.
    digest: str = ""
    # How the GET for it was made. None for another method, and for a page that was supplied.
    asked: Literal["anonymously", "with credentials"] | None = None
    # The fragment by which a script chooses the page to show, such as `#/guide`.
    route: str = ""

    @classmethod
    def of_response(
        cls, url: str | None, status: int, headers: Iterable[tuple[str, str]], body: bytes = b"", **known: Any
    ) -> Self:
        headers = tuple(headers)
        return cls(
            body, url, _join(headers, "content-type"), _join(headers, "content-encoding"), status, headers, **known
        )

    def header(self, name: str) -> str:
        """All values of a header that is named in lower case."""
        return _join(self.headers, name)

    @property
    def media_type(self) -> str:
        return media_type(self.content_type or "")

    @property
    def kind(self) -> Kind | None:
        """A page is converted. Text and JSON are read as they are. None is anything else."""
        name = self.media_type
        if name in (*HTML_TYPES, *MARKDOWN_TYPES, ""):
            return "page"
        if name == "application/json" or name.endswith("+json"):
            return "json"
        return "text" if name.startswith("text/") and name != "text/event-stream" else None

    @property
    def is_redirect(self) -> bool:
        return 300 <= self.status < 400 and bool(self.header("location"))

    def declares_more_than(self, max_bytes: int) -> bool:
        length = self.header("content-length")
        return length.isdecimal() and int(length[:20]) > max_bytes

    async def with_digest(self) -> Self:
        if self.digest:
            return self
        import asyncio  # `convert` reads a file without it, and starts sooner.

        quick = len(self.body) <= _QUICK_BYTES
        digest = hashlib.sha256(self.body) if quick else await asyncio.to_thread(hashlib.sha256, self.body)
        return replace(self, digest=digest.hexdigest())


def _join(headers: Iterable[tuple[str, str]], name: str) -> str:
    return ", ".join([value for each, value in headers if each.lower() == name])
