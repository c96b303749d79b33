"""The responses that every front door gives: a page as Markdown, or an error as Markdown."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from http import HTTPStatus

from plainweb.errors import PlainwebError
from plainweb.markdown.document import Document, Notice
from plainweb.markdown.escaping import escape_line_starts, protect, settle
from plainweb.options import OPTION_NAMES
from plainweb.reader.page import error_page, security_policy
from plainweb.service.failures import GatewayError, status_of
from plainweb.service.negotiation import is_navigation, prefers_markdown
from plainweb.service.reading import Reading
from plainweb.service.source import Source
from plainweb.service.urls import printable_url

ETAG_PREFIX = '"plainweb-'
MARKDOWN = "text/markdown; charset=utf-8"
_HTML = "text/html; charset=utf-8"

# Headers that describe the origin's bytes, or its connection, and are false of the Markdown.
_NOT_KEPT = re.compile(
    r"content-(type|length|encoding|range|disposition|digest|md5)|(repr-)?digest|accept-ranges|etag|last-modified"
    r"|transfer-encoding|trailer|connection|keep-alive|vary|x-content-type-options|x-(markdown|original)-tokens.*",
    re.IGNORECASE,
)
# At the gateway's own address, an origin's cookies, CORS and policies would apply to the gateway.
_KEPT_AT_OWN_ADDRESS = re.compile(
    "cache-control|expires|date|age|retry-after|content-(language|signal)|x-robots-tag", re.IGNORECASE
)
# The reader takes none of a site's policies, preloads or refreshes, which were written for another page.
_KEPT_IN_READER = re.compile(
    f"{_KEPT_AT_OWN_ADDRESS.pattern}|set-cookie|strict-transport-security|www-authenticate", re.IGNORECASE
)
_INERT = [
    ("Content-Security-Policy", "default-src 'none'; frame-ancestors 'none'; sandbox"),
    ("Cross-Origin-Resource-Policy", "same-origin"),
]
_VARY = ", ".join(["Accept", *(f"X-AI-{name.title()}" for name in OPTION_NAMES)])


@dataclass(frozen=True)
class Reply:
    """The front door adds `Content-Length`, and leaves the body out for HEAD."""

    status: int
    headers: list[tuple[str, str]]
    body: bytes = b""

    @property
    def raw_headers(self) -> list[tuple[bytes, bytes]]:
        return [(name.encode(), value.encode(errors="surrogateescape")) for name, value in self.headers]


def proxied_reply(reading: Reading, method: str, request: Mapping[str, str]) -> Reply:
    """A page at its origin's address. `request` is the client's headers as it sent them."""
    kept = [(name, value) for name, value in reading.source.headers if not _NOT_KEPT.fullmatch(name)]
    if _is_reader(reading):
        kept = [*((name, value) for name, value in kept if _KEPT_IN_READER.fullmatch(name)), *_confined()]
    varies = reading.source.header("vary")
    return _page_reply(reading, method, request, [*kept, ("Vary", merge_vary(varies, _VARY) if varies else _VARY)])


def own_reply(reading: Reading, method: str, request: Mapping[str, str]) -> Reply:
    """A page at the gateway's own address, where nothing of the origin's may act."""
    kept = [(name, value) for name, value in reading.source.headers if _KEPT_AT_OWN_ADDRESS.fullmatch(name)]
    policy = _confined() if _is_reader(reading) else _INERT
    reply = _page_reply(reading, method, request, [*kept, *policy, ("Vary", _VARY)])
    # No reply with these may have a body, or they would promise what does not follow.
    bodiless = reading.source.status in (204, 205, 206, 304)
    return replace(reply, status=200) if bodiless else reply


def _page_reply(reading: Reading, method: str, request: Mapping[str, str], kept: Iterable[tuple[str, str]]) -> Reply:
    source, converted = reading.source, reading.converted
    detail = "; detail=conversion-reused" if converted and converted.reused else ""
    timings = ", ".join([f"{stage};dur={seconds * 1000:.1f}" for stage, seconds in reading.timings.items()])
    headers = [*kept, ("Cache-Status", f"plainweb; {source.cache_status}{detail}"), ("Server-Timing", timings)]
    if converted is None:
        return Reply(source.status, [*_typed(_verbatim_type(source)), *headers], source.body)
    etag = f'{ETAG_PREFIX}{converted.digest}"'
    headers += [
        ("ETag", etag),
        ("X-Markdown-Tokens", str(converted.tokens)),
        *([("X-Markdown-Tokens-Estimated", "true")] if converted.tokens_estimated else []),
        ("X-Original-Tokens", str(converted.original_tokens)),
    ]
    held = {tag.strip().removeprefix("W/") for tag in request.get("if-none-match", "").split(",")}
    if source.status == 200 and method in ("GET", "HEAD") and held & {etag, "*"}:
        return Reply(304, headers)
    if converted.html:
        return Reply(source.status, [*_typed(_HTML), *headers], converted.html)
    content_type = "application/json" if converted.json else _markdown_type(request)
    return Reply(source.status, [*_typed(content_type), *headers], converted.json or converted.markdown)


def link_reply(url: str, request: Mapping[str, str]) -> Reply:
    """`ai=0` at the gateway's own address. A redirect would let any site borrow that address."""
    document = Document(url, f"The origin's own response: <{printable_url(url)}>\n")
    return Reply(200, [*_typed(_markdown_type(request)), *_INERT], document.markdown.encode())


def error_reply(error: PlainwebError, request: Mapping[str, str], url: str | None = None) -> Reply:
    """Name the cause and, given the page's `url`, the way to the origin's own response."""
    status = HTTPStatus(status_of(error))
    title = f"plainweb: {status.phrase}"
    cause = "".join(filter(str.isprintable, " ".join(str(error).split())))
    body = f"# {title}\n\n{escape_line_starts(settle(protect(cause)))}\n"
    if url:
        body += f"\nThe origin's own response: <{Document(url).link('ai=0')}>\n"
    notice = Notice("error", cause, "ai=0" if url else None)
    document = Document(url=url, body=body, metadata={"title": title}, notices=(notice,), status=status.value)
    headers = [*_typed(_markdown_type(request)), *_error_headers(error)]
    return Reply(status.value, headers, document.markdown.encode(errors="replace"))


def reader_error_reply(error: PlainwebError, original: str | None) -> Reply:
    """An error for one who asked for the reader. `original` is where the origin's own response is."""
    status = HTTPStatus(status_of(error))
    headers = [*_typed(_HTML), *_confined(), *_error_headers(error)]
    return Reply(status.value, headers, error_page(f"{status.value} {status.phrase}", str(error), original))


def _error_headers(error: PlainwebError) -> list[tuple[str, str]]:
    wait = isinstance(error, GatewayError) and error.retry_after
    return [("Cache-Control", "no-store"), *([("Retry-After", str(wait))] if wait else [])]


def _is_reader(reading: Reading) -> bool:
    return bool(reading.converted and reading.converted.html)


def _confined() -> list[tuple[str, str]]:
    return [
        ("Content-Security-Policy", security_policy()),
        ("Cross-Origin-Resource-Policy", "same-origin"),
        ("Referrer-Policy", "no-referrer"),
    ]


def _markdown_type(request: Mapping[str, str]) -> str:
    # Browsers may offer text/markdown as a download.
    as_text = is_navigation(request) and not prefers_markdown(request.get("accept", ""))
    return "text/plain; charset=utf-8" if as_text else MARKDOWN


def _verbatim_type(source: Source) -> str:
    declared = re.search(r"charset=\"?([\w-]{1,40})", source.content_type or "", re.IGNORECASE | re.ASCII)
    if source.kind == "json":
        return f"application/json; charset={declared[1]}" if declared else "application/json"
    return f"text/plain; charset={declared[1] if declared else 'utf-8'}"


def _typed(content_type: str) -> list[tuple[str, str]]:
    return [("Content-Type", content_type), ("X-Content-Type-Options", "nosniff")]


def merge_vary(*lists: str) -> str:
    merged: dict[str, str] = {}
    for name in " ".join(lists).replace(",", " ").split():
        merged.setdefault(name.lower(), name)
    return "*" if "*" in merged else ", ".join(merged.values())
