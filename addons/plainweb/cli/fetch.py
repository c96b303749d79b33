"""Fetching a URL that the user gives on the command line, which no address policy covers."""

import asyncio
import ssl
from importlib.metadata import version

import httpx

from plainweb.cli.sources import without_password
from plainweb.errors import LimitError, PlainwebError
from plainweb.markdown.origin import is_markdown
from plainweb.options import Options
from plainweb.rules import RuleSet
from plainweb.service.conversion import Source
from plainweb.service.failures import too_large
from plainweb.settings import Settings

MAX_REDIRECTS = 10
_HTML_TYPES = ("text/html", "application/xhtml+xml", "")


class Fetcher:
    def __init__(self, settings: Settings, rules: RuleSet, options: Options) -> None:
        self._settings = settings
        self._rules = rules
        self._selects = bool(options.select or options.remove)
        self._trust = httpx.create_ssl_context()
        if settings.upstream_ca:
            try:
                self._trust.load_verify_locations(settings.upstream_ca)
            except ssl.SSLError:
                raise PlainwebError(f"upstream_ca: {settings.upstream_ca} holds no PEM certificate.") from None

    async def fetch(self, url: str) -> Source:
        """The page as it was sent, still compressed."""
        seconds = self._settings.origin_timeout
        headers = {"User-Agent": f"plainweb/{version('plainweb')}", "Accept-Encoding": "gzip, br, zstd"}
        try:
            async with asyncio.timeout(seconds), httpx.AsyncClient(verify=self._trust, timeout=None) as client:
                return await self._follow(client, client.build_request("GET", url, headers=headers))
        except TimeoutError:
            raise LimitError(f"The origin took longer than the origin_timeout limit of {seconds:g} s.") from None
        except (httpx.HTTPError, httpx.InvalidURL, ValueError, OverflowError) as error:
            cure = " Name a private CA with --upstream-ca." if "CERTIFICATE_VERIFY_FAILED" in str(error) else ""
            raise PlainwebError(f"Cannot fetch it: {str(error).rstrip('.') or type(error).__name__}.{cure}") from None

    async def _follow(self, client: httpx.AsyncClient, request: httpx.Request) -> Source:
        # Left to follow redirects itself, httpx would decompress their bodies with no limit.
        for _ in range(MAX_REDIRECTS + 1):
            needs_html = self._selects or self._rules.has_user_rule(str(request.url))
            request.headers["Accept"] = f"{'' if needs_html else 'text/markdown, '}text/html;q=0.9, */*;q=0.1"
            response = await client.send(request, stream=True)
            try:
                if response.next_request is None:
                    return await self._read(response)
                request = response.next_request
            finally:
                await response.aclose()
        raise LimitError(f"The origin redirected more than {MAX_REDIRECTS} times.")

    async def _read(self, response: httpx.Response) -> Source:
        content_type = response.headers.get("content-type", "")
        kind = content_type.partition(";")[0].strip().lower()
        if kind not in _HTML_TYPES and not is_markdown(kind):
            raise PlainwebError(f"The origin answered {response.status_code} with {kind!r}, not HTML or Markdown.")
        body = bytearray()
        async for chunk in response.aiter_raw():
            body += chunk
            if len(body) > self._settings.max_bytes:
                raise too_large(self._settings.max_bytes)
        encoding = response.headers.get("content-encoding", "")
        return Source(bytes(body), without_password(str(response.url)), content_type, encoding, response.status_code)
