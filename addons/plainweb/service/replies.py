"""The responses that every front door gives: a page as Markdown, or an error as Markdown."""

import hashlib
import logging
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import quote, urlsplit

from plainweb.errors import PlainwebError
from plainweb.markdown.document import Document, Notice
from plainweb.markdown.escaping import escape_line_starts, protect, settle
from plainweb.service.conversion import Converted
from plainweb.service.failures import status_of
from plainweb.service.negotiation import OPTION_HEADERS, prefers_markdown

logger = logging.getLogger(__name__)

ETAG_PREFIX = '"plainweb-'
MARKDOWN = "text/markdown; charset=utf-8"

# Headers that describe the origin's bytes, or its connection, and are false of the Markdown.
_NOT_KEPT = re.compile(
    r"content-(type|length|encoding|range|disposition|digest|md5)|(repr-)?digest|accept-ranges|etag|last-modified"
    r"|transfer-encoding|trailer|connection|keep-alive|vary|x-content-type-options|x-(markdown|original)-tokens.*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Reply:
    """The front door adds `Content-Length`, and leaves the body out for HEAD."""

    status: int
    headers: list[tuple[str, str]]
    body: bytes = b""

    @property
    def raw_headers(self) -> list[tuple[bytes, bytes]]:
        return [(name.encode(), value.encode(errors="surrogateescape")) for name, value in self.headers]


def markdown_reply(
    converted: Converted,
    method: str,
    request: Mapping[str, str],
    origin_headers: Iterable[tuple[str, str]] = (),
    timings: Mapping[str, float] | None = None,
) -> Reply:
    """`request` is the client's headers as it sent them; `timings` gives each stage's seconds."""
    origin_headers = list(origin_headers)
    etag = f'{ETAG_PREFIX}{hashlib.sha256(converted.markdown).hexdigest()[:32]}"'
    varies = [value for name, value in origin_headers if name.lower() == "vary"]
    headers = [
        *((name, value) for name, value in origin_headers if not _NOT_KEPT.fullmatch(name)),
        ("Vary", merge_vary(", ".join(varies), "Accept", *OPTION_HEADERS)),
        ("ETag", etag),
        ("X-Markdown-Tokens", str(converted.tokens)),
        *([("X-Markdown-Tokens-Estimated", "true")] if converted.tokens_estimated else []),
        ("X-Original-Tokens", str(converted.original_tokens)),
        ("Cache-Status", "plainweb; fwd=bypass"),
        *(("Server-Timing", f"{stage};dur={seconds * 1000:.1f}") for stage, seconds in (timings or {}).items()),
    ]
    status = converted.document.status
    held = {tag.strip().removeprefix("W/") for tag in request.get("if-none-match", "").split(",")}
    if status == 200 and method in ("GET", "HEAD") and held & {etag, "*"}:
        return Reply(304, headers)
    return Reply(status, [*_type_headers(request), *headers], converted.markdown)


def error_reply(error: PlainwebError, request: Mapping[str, str], url: str | None = None) -> Reply:
    """Name the cause and, given the page's `url`, the way to the origin's own response."""
    status = HTTPStatus(status_of(error))
    title = f"plainweb: {status.phrase}"
    cause = "".join(filter(str.isprintable, " ".join(str(error).split())))
    body = f"# {title}\n\n{escape_line_starts(settle(protect(cause)))}\n"
    if url:
        body += f"\nThe origin's own response: <{Document(url).link('ai=0')}>\n"
    notice = Notice("error", cause, "ai=0")
    document = Document(url=url, body=body, metadata={"title": title}, notices=(notice,), status=status.value)
    headers = [*_type_headers(request), ("Cache-Control", "no-store")]
    return Reply(status.value, headers, document.markdown.encode(errors="replace"))


def _type_headers(request: Mapping[str, str]) -> list[tuple[str, str]]:
    # Browsers may offer text/markdown as a download. Over plain HTTP they send no Sec-Fetch headers.
    navigates = request.get("sec-fetch-mode") == "navigate" or "upgrade-insecure-requests" in request
    as_text = navigates and not prefers_markdown(request.get("accept", ""))
    return [
        ("Content-Type", "text/plain; charset=utf-8" if as_text else MARKDOWN),
        ("X-Content-Type-Options", "nosniff"),
    ]


def merge_vary(vary: str, *names: str) -> str:
    merged: dict[str, str] = {}
    for name in (*vary.replace(",", " ").split(), *names):
        merged.setdefault(name.lower(), name)
    return "*" if "*" in merged else ", ".join(merged.values())


def with_parameters(url: str, parameters: str) -> str:
    address, mark, fragment = url.partition("#")
    return f"{address}{'&' if '?' in address else '?'}{parameters}{mark}{fragment}"


def printable_url(url: str) -> str:
    """Percent-encode whatever could end the URL in Markdown, a header or a log line."""
    return quote(url, safe="%/:?#[]@!$&'()*+,;=", errors="surrogateescape")


def url_without_secrets(url: str) -> str:
    parts = urlsplit(url)
    path = parts.path.partition(";")[0]
    return printable_url(f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{path}") + ("?..." if parts.query else "")


def log_conversion(converted: Converted, seconds: float) -> None:
    document = converted.document
    logger.info(
        "%d %s rule=%s tokens=~%d->%s%d time=%.0fms%s",
        document.status,
        url_without_secrets(document.url or ""),
        document.rule or "-",
        converted.original_tokens,
        "~" if converted.tokens_estimated else "",
        converted.tokens,
        seconds * 1000,
        "".join(f" notice={notice.kind}" for notice in document.notices),
    )
