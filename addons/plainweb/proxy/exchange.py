"""A request to a configured host: what it asks for, and how it goes on to the origin."""

from dataclasses import dataclass

from mitmproxy import http
from mitmproxy.net.http.url import hostport

from plainweb.errors import PlainwebError
from plainweb.markdown.document import Document
from plainweb.proxy.watch import Watch
from plainweb.rules import RuleSet
from plainweb.service.compression import decodable
from plainweb.service.negotiation import HTML_TYPES, MARKDOWN_TYPES, SECRET_COOKIE, Ask, accept_for
from plainweb.service.replies import ETAG_PREFIX, reader_error_reply
from plainweb.service.source import Source

CONDITIONS = ("if-none-match", "if-modified-since", "if-match", "if-unmodified-since", "range", "if-range")
# The key in a flow's metadata for the gateway's own address. In a stock mitmproxy it has none.
GATEWAY_PREFIX = "plainweb.gateway"


class ReaderWatch(Watch):
    """Tells a failure as a page of the reader."""

    def fail(self, error: PlainwebError) -> None:
        super().fail(error)
        self.answer = self.response(reader_error_reply(error, Document(self.url).link("ai=0")))


@dataclass
class Exchange:
    url: str
    parameters: str
    ask: Ask | None = None
    # The head of a response that is being held to be converted.
    held: Source | None = None
    from_cache: bool = False


def authority(request: http.Request) -> str:
    """Of the host that is connected to, whatever the `Host` header says."""
    return hostport(request.scheme, f"[{request.host}]" if ":" in request.host else request.host, request.port)


def names_one_host(flow: http.HTTPFlow, headers: dict[str, str]) -> bool:
    """Whether `Host`, the request line and the TLS name all agree. If not, the answer may be another site's page."""
    request = flow.request
    expected = authority(request).lower()
    spellings = (expected, f"{expected}:{request.port}")
    named = headers.get("host", "").lower() in spellings and request.authority.lower() in ("", *spellings)
    return named and (flow.client_conn.sni or request.host).lower() == request.host.lower()


def withhold_secret(request: http.Request) -> None:
    """A browser sends the cookie of a gateway on this machine to the machine's other ports too."""
    if SECRET_COOKIE not in request.headers.get("cookie", ""):
        return
    pairs = [pair.strip() for header in request.headers.get_all("cookie") for pair in header.split(";")]
    kept = "; ".join(pair for pair in pairs if not pair.startswith(SECRET_COOKIE))
    request.headers.set_all("cookie", [kept] if kept else [])


def ask_for_page(request: http.Request, sent: dict[str, str], ask: Ask, url: str, rules: RuleSet) -> None:
    """Change the request so that a whole page comes back, in a form that can be converted. `sent` is its headers."""
    if "accept-encoding" in sent:
        request.headers["accept-encoding"] = decodable(sent["accept-encoding"])
    if not ask.forced:
        request.headers["accept"] = accept_for(url, ask.options, rules)
    if request.method == "HEAD":  # The length, ETag and token counts come from the body.
        request.method = "GET"
    # Under `force`, the origin's validators belong to assets: converted pages never hand them out.
    revalidates_asset = ask.forced and not (
        ETAG_PREFIX in sent.get("if-none-match", "") or "text/html" in sent.get("accept", "")
    )
    # On a write, the conditions guard against a lost update.
    if request.method == "GET" and not revalidates_asset:
        for name in sent.keys() & CONDITIONS:
            del request.headers[name]


def is_page(head: Source, ask: Ask) -> bool:
    if head.status < 200 or head.status in (204, 205, 206, 304) or head.is_redirect:
        return False
    if ask.forced:
        return head.media_type in HTML_TYPES and "no-transform" not in head.header("cache-control").lower()
    return head.media_type in (*HTML_TYPES, *MARKDOWN_TYPES)
