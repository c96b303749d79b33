"""The converting addon: a page that is asked for as Markdown is held and converted; all else streams through."""

import time
from dataclasses import replace
from urllib.parse import urljoin, urlsplit
from weakref import WeakKeyDictionary

from mitmproxy import http

from plainweb.extract.parse import too_large
from plainweb.proxy.exchange import (
    GATEWAY_PREFIX,
    Exchange,
    ReaderWatch,
    ask_for_page,
    authority,
    is_page,
    names_one_host,
    withhold_secret,
)
from plainweb.proxy.guard import failing_closed, while_wanted
from plainweb.proxy.watch import header_dict, watch_flow, watches
from plainweb.service.converter import Converter
from plainweb.service.negotiation import HTML_TYPES, OPTION_HEADERS, Ask, Door, negotiate, split_query, wants_reader
from plainweb.service.origin_cache import Lookup
from plainweb.service.reading import read
from plainweb.service.replies import merge_vary, proxied_reply
from plainweb.service.source import Source
from plainweb.service.urls import printable_url, with_parameters

SAFE_METHODS = ("GET", "HEAD", "OPTIONS", "TRACE")
# A client that did not ask may be polling an API, so it waits only this long for another's request for the same URL.
FORCED_PATIENCE = 1.0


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
            withhold_secret(flow.request)
            if self._converter.touches(flow.request.host):
                self._exchanges[flow] = self._begin(flow)

    async def request(self, flow: http.HTTPFlow) -> None:
        """Answer from the cache. A request with a body has gone out by now, and its headers make it unshareable."""
        exchange, watch = self._exchanges.get(flow), watches.get(flow)
        if not (exchange and exchange.ask and watch and watch.method == "GET") or flow.response:
            return
        async with while_wanted(flow):
            if flow.request.raw_content != b"" or not names_one_host(flow, watch.headers):
                return
            watch.lookup = Lookup(self._converter.origins, "proxied", exchange.url, header_dict(flow.request))
            found = await watch.lookup.find(
                FORCED_PATIENCE if exchange.ask.forced else self._settings.origin_timeout / 2
            )
            if watch.answer:
                watch.release()
            elif found and is_page(found, exchange.ask):
                watch.timed, exchange.from_cache = False, True
                await self._answer(flow, found, exchange.ask)

    async def responseheaders(self, flow: http.HTTPFlow) -> None:
        response, exchange = flow.response, self._exchanges.get(flow)
        assert response
        response.stream = response.raw_content is None  # A response made by an addon has its body already.
        if not exchange or exchange.from_cache:
            return
        with failing_closed(flow):
            head = Source.of_response(exchange.url, response.status_code, response.headers.items(multi=True))
            if flow.request.method not in SAFE_METHODS:
                await self._converter.origins.forget("proxied", exchange.url)
            if exchange.ask and is_page(head, exchange.ask):
                response.stream, watches[flow].timed, exchange.held = False, True, head
                if head.declares_more_than(self._settings.max_bytes):
                    raise too_large(self._settings.max_bytes)
            else:
                self._pass(flow, response, head, exchange)

    async def response(self, flow: http.HTTPFlow) -> None:
        exchange = self._exchanges.get(flow)
        if not (exchange and exchange.ask and exchange.held and flow.response):
            return
        async with while_wanted(flow):
            watch, source = watches[flow], replace(exchange.held, body=flow.response.raw_content or b"")
            if watch.lookup:
                source = await watch.lookup.keep(source)
                watch.release()
            await self._answer(flow, source, exchange.ask)

    def error(self, flow: http.HTTPFlow) -> None:
        if watch := watches.get(flow):
            watch.release()

    def _begin(self, flow: http.HTTPFlow) -> Exchange:
        request, watch = flow.request, watch_flow(flow, self._settings)
        path, _, query_string = request.path.partition("?")
        query = split_query(query_string)
        if query.ours:
            request.path = f"{path}?{query.theirs}" if query.theirs else path
        for header in watch.headers.keys() & OPTION_HEADERS:
            del request.headers[header]
        url = watch.url = printable_url(f"{request.scheme}://{authority(request)}{request.path}")
        if wants_reader(query):
            watch = watches[flow] = ReaderWatch(**vars(watch))

        ask = negotiate(request.method, query, watch.headers, force=self._settings.force)
        if ask is None or "websocket" in watch.headers.get("upgrade", "").lower():
            del watches[flow]
            return Exchange(url, query.ours)
        if ask.form == "view":
            ask = replace(ask, door=Door(hosts=self._settings.hosts, gateway=flow.metadata.get(GATEWAY_PREFIX, "")))
        # A client that did not ask may be polling an API, so its clock starts only if a page begins to arrive.
        watch.timed = not ask.forced
        ask_for_page(request, watch.headers, ask, url, self._converter.rules)
        return Exchange(url, query.ours, ask)

    async def _answer(self, flow: http.HTTPFlow, source: Source, ask: Ask) -> None:
        watch = watches[flow]
        reading = await read(self._converter, source, ask, time.time() - flow.request.timestamp_start)
        flow.request.method = watch.method
        flow.response = watch.response(proxied_reply(reading, watch.method, watch.headers))

    def _pass(self, flow: http.HTTPFlow, response: http.Response, head: Source, exchange: Exchange) -> None:
        if head.media_type in HTML_TYPES:
            response.headers["Vary"] = merge_vary(head.header("vary"), "Accept")
        if exchange.parameters and head.is_redirect:
            response.headers["Location"] = self._redirect(exchange.url, head.header("location"), exchange.parameters)
        if watch := watches.get(flow):
            watch.timed = False
            if watch.lookup:
                watch.lookup.give_up()
            if watch.method == "HEAD":  # It went out as a GET, whose body nobody wants.
                watch.answer = response.copy()

    def _redirect(self, url: str, location: str, parameters: str) -> str:
        try:
            target = urlsplit(urljoin(url, location))
        except ValueError:
            return location
        if target.scheme in ("http", "https") and self._converter.touches(target.hostname or ""):
            return location if split_query(target.query).ours else with_parameters(location, parameters)
        return location
