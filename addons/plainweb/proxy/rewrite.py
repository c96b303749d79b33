"""The converting addon: a page that is asked for as Markdown is held and converted; all else streams through."""

import time
from dataclasses import dataclass
from urllib.parse import urljoin, urlsplit
from weakref import WeakKeyDictionary

from mitmproxy import http
from mitmproxy.net.http.url import unparse

from plainweb.proxy.guard import failing_closed
from plainweb.proxy.stream import watch_flow, watches
from plainweb.service.compression import decodable
from plainweb.service.conversion import Source
from plainweb.service.converter import Converter
from plainweb.service.failures import too_large
from plainweb.service.hosts import is_configured
from plainweb.service.negotiation import (
    HTML_TYPES,
    MARKDOWN_TYPES,
    OPTION_HEADERS,
    Ask,
    media_type,
    negotiate,
    split_query,
)
from plainweb.service.replies import (
    ETAG_PREFIX,
    log_conversion,
    markdown_reply,
    merge_vary,
    printable_url,
    with_parameters,
)

ACCEPT_HTML = "text/html, application/xhtml+xml, */*;q=0.8"
ACCEPT_EITHER = "text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, */*;q=0.8"
CONDITIONS = ("if-none-match", "if-modified-since", "if-match", "if-unmodified-since", "range", "if-range")


@dataclass
class Exchange:
    """A request to a configured host."""

    parameters: str
    ask: Ask | None
    held: bool = False


class Rewrite:
    def __init__(self, converter: Converter) -> None:
        self._converter = converter
        self._settings = converter.settings
        self._exchanges: WeakKeyDictionary[http.HTTPFlow, Exchange] = WeakKeyDictionary()

    def requestheaders(self, flow: http.HTTPFlow) -> None:
        if flow in watches or flow.error:  # The gateway's own address has taken it, or it is malformed.
            return
        with failing_closed(flow):
            flow.request.stream = True
            if self._touches(flow.request.host):
                self._exchanges[flow] = self._begin(flow)

    def responseheaders(self, flow: http.HTTPFlow) -> None:
        assert flow.response
        flow.response.stream = flow.response.raw_content is None  # A response made by an addon has its body already.
        if exchange := self._exchanges.get(flow):
            with failing_closed(flow):
                exchange.held = exchange.ask is not None and _is_page(flow.response, exchange.ask)
                if exchange.held:
                    self._hold(flow, flow.response)
                else:
                    self._pass(flow, flow.response, exchange)

    async def response(self, flow: http.HTTPFlow) -> None:
        exchange = self._exchanges.get(flow)
        if not (exchange and exchange.ask and exchange.held and flow.response):
            return
        with failing_closed(flow):
            watch, origin = watches[flow], flow.response
            source = Source(
                origin.raw_content or b"",
                watch.url,
                origin.headers.get("content-type"),
                origin.headers.get("content-encoding", ""),
                origin.status_code,
            )
            arrived = time.time()
            converted = await self._converter.convert(source, exchange.ask.options.keywords())
            timings = {"origin": arrived - flow.request.timestamp_start, "convert": time.time() - arrived}
            reply = markdown_reply(converted, watch.method, watch.headers, origin.headers.items(multi=True), timings)
            flow.request.method = watch.method
            flow.response = watch.response(reply)
            log_conversion(converted, timings["convert"])

    def _touches(self, host: str) -> bool:
        return is_configured(host, self._settings.hosts, self._converter.rules)

    def _begin(self, flow: http.HTTPFlow) -> Exchange:
        request, watch = flow.request, watch_flow(flow, self._settings)
        path, _, query_string = request.path.partition("?")
        query = split_query(query_string)
        if query.ours:
            request.path = f"{path}?{query.theirs}" if query.theirs else path
        for header in OPTION_HEADERS:
            request.headers.pop(header, None)
        host = f"[{request.host}]" if ":" in request.host else request.host
        watch.url = printable_url(unparse(request.scheme, host, request.port, request.path))

        ask = negotiate(request.method, query, watch.headers, force=self._settings.force)
        if ask is None or "websocket" in request.headers.get("upgrade", "").lower():
            del watches[flow]
            return Exchange(query.ours, None)
        # A client that did not ask may be polling an API, so its clock starts only if a page begins to arrive.
        watch.timed = not ask.forced
        self._ask_for_page(request, ask, watch.url)
        return Exchange(query.ours, ask)

    def _ask_for_page(self, request: http.Request, ask: Ask, url: str) -> None:
        headers = request.headers
        if "accept-encoding" in headers:
            headers["accept-encoding"] = decodable(headers["accept-encoding"])
        if not ask.forced:
            needs_html = ask.options.select or ask.options.remove or self._converter.rules.has_user_rule(url)
            headers["accept"] = ACCEPT_HTML if needs_html else ACCEPT_EITHER
        if request.method == "HEAD":  # The length, ETag and token counts come from the body.
            request.method = "GET"
        # Under `force`, the origin's validators belong to assets: converted pages never hand them out.
        revalidates_asset = ask.forced and not (
            ETAG_PREFIX in headers.get("if-none-match", "") or "text/html" in headers.get("accept", "")
        )
        # On a write, the conditions guard against a lost update.
        if request.method == "GET" and not revalidates_asset:
            for name in CONDITIONS:
                headers.pop(name, None)

    def _hold(self, flow: http.HTTPFlow, response: http.Response) -> None:
        response.stream = False
        watches[flow].timed = True
        length = response.headers.get("content-length", "")
        if length.isdecimal() and int(length) > self._settings.max_bytes:
            raise too_large(self._settings.max_bytes)

    def _pass(self, flow: http.HTTPFlow, response: http.Response, exchange: Exchange) -> None:
        headers = response.headers
        if media_type(headers.get("content-type", "")) in HTML_TYPES:
            headers["Vary"] = merge_vary(headers.get("vary", ""), "Accept")
        if exchange.parameters and _is_redirect(response):
            headers["Location"] = self._redirect(flow.request.url, headers["location"], exchange.parameters)
        if watch := watches.get(flow):
            watch.timed = False
            if watch.method == "HEAD":  # It went out as a GET, whose body nobody wants.
                watch.answer = response.copy()

    def _redirect(self, url: str, location: str, parameters: str) -> str:
        try:
            target = urlsplit(urljoin(url, location))
        except ValueError:
            return location
        if target.scheme in ("http", "https") and self._touches(target.hostname or ""):
            return location if split_query(target.query).ours else with_parameters(location, parameters)
        return location


def _is_redirect(response: http.Response) -> bool:
    return 300 <= response.status_code < 400 and "location" in response.headers


def _is_page(response: http.Response, ask: Ask) -> bool:
    if response.status_code < 200 or response.status_code in (204, 205, 206, 304) or _is_redirect(response):
        return False
    kind = media_type(response.headers.get("content-type", ""))
    if ask.forced:
        return kind in HTML_TYPES and "no-transform" not in response.headers.get("cache-control", "").lower()
    return kind in HTML_TYPES or kind in MARKDOWN_TYPES
