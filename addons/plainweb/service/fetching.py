"""Fetching a page within bounds of redirects, size and time, for the command line and on a caller's behalf."""

import asyncio
import os
import socket
from collections.abc import Awaitable, Callable, Iterator
from contextlib import aclosing, contextmanager, suppress
from dataclasses import replace
from importlib.metadata import version
from urllib.parse import urljoin, urlsplit

import httpx

from plainweb.errors import LimitError, OptionError
from plainweb.extract.parse import too_large
from plainweb.service.failures import GatewayError, origin_too_slow
from plainweb.service.source import Source

PRODUCT = "plainweb"
USER_AGENT = f"{PRODUCT}/{version(PRODUCT)}"
MAX_REDIRECTS = 10


class RedirectError(LimitError):
    """An origin redirects without end."""


def parse_url(text: str) -> httpx.URL:
    """Raises OptionError unless it is a whole http or https address."""
    try:
        url = httpx.URL(_with_dotted_host(text.strip()))
        if url.scheme in ("http", "https") and url.host and (url.port is None or 0 < url.port < 65536):
            return url.copy_with(fragment=None, raw_path=url.raw_path)
    except (httpx.InvalidURL, ValueError):
        pass
    raise OptionError("Cannot fetch that url. Give a whole http or https address, such as https://example.org/page.")


def _with_dotted_host(text: str) -> str:
    """Spell 2130706433 or 0x7f.1 as the address that it is, so that every later step means the same one."""
    parts = urlsplit(text)
    userinfo, at, address = parts.netloc.rpartition("@")
    host, colon, port = address.partition(":")
    with suppress(OSError):
        return text.replace(parts.netloc, f"{userinfo}{at}{socket.inet_ntoa(socket.inet_aton(host))}{colon}{port}", 1)
    return text


def without_credentials(url: httpx.URL) -> httpx.URL:
    return url.copy_with(userinfo=b"") if url.userinfo else url


async def follow(url: httpx.URL, step: Callable[[httpx.Request], Awaitable[Source]], seconds: float) -> Source:
    """Take one `step` for each redirect. Cookies that are set on the way last only as far as the page."""
    cookies = httpx.Cookies()
    try:
        async with asyncio.timeout(seconds):
            for _ in range(MAX_REDIRECTS + 1):
                headers = {"User-Agent": USER_AGENT, "Accept-Encoding": "gzip, br, zstd"}
                request = httpx.Request("GET", url, headers=headers, cookies=cookies)
                source = await step(request)
                if not source.is_redirect:
                    return source
                sent = [header for header in source.headers if header[1].isascii()]  # httpx sends no other cookie.
                cookies.extract_cookies(httpx.Response(source.status, headers=sent, request=request))
                url = _target(url, source.header("location"))
    except TimeoutError:
        raise origin_too_slow(seconds) from None
    raise RedirectError(f"The origin redirected more than {MAX_REDIRECTS} times.")


def _target(url: httpx.URL, location: str) -> httpx.URL:
    try:
        return without_credentials(parse_url(urljoin(str(url), location)))
    except ValueError:
        raise GatewayError("The origin redirected to something that is not an http or https address.") from None


async def download(
    transport: httpx.AsyncBaseTransport,
    request: httpx.Request,
    max_bytes: int,
    check: Callable[[Source], None] | None = None,
    *,
    cut: bool = False,
) -> Source:
    """One response, still compressed. `check` may refuse it by its head. Too long a body is refused, or else `cut`."""
    with reporting_failures():
        async with aclosing(await transport.handle_async_request(request)) as response:
            head = Source.of_response(str(request.url), response.status_code, response.headers.multi_items())
            if head.is_redirect:
                return head
            if check:
                check(head)
            if not cut and head.declares_more_than(max_bytes):
                raise too_large(max_bytes)
            body = bytearray()
            async for chunk in response.aiter_raw():
                body += chunk
                if len(body) > max_bytes:
                    if not cut:
                        raise too_large(max_bytes)
                    break
            return replace(head, body=bytes(body[:max_bytes]))


@contextmanager
def reporting_failures() -> Iterator[None]:
    """Turn a failure of the network into an error that names its cause."""
    try:
        yield
    except (httpx.HTTPError, OSError) as error:
        cause = _cause_of(error)
        cure = " Name a private CA with --upstream-ca." if "CERTIFICATE_VERIFY_FAILED" in cause else ""
        raise GatewayError(f"Cannot fetch the page: {cause}.{cure}") from None


def _cause_of(error: BaseException) -> str:
    """The operating system's word for it, where the libraries above say no more than that all attempts failed."""
    inner: BaseException | None = error
    while inner := inner and (inner.__cause__ or inner.__context__):
        if isinstance(inner, ConnectionError) and inner.errno:
            return os.strerror(inner.errno)
    return str(error).rstrip(".")[:200] or type(error).__name__
