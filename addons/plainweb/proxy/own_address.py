"""Serves the web app at the gateway's own address, on the proxy's port."""

import asyncio
from urllib.parse import unquote, urlsplit
from weakref import WeakSet

from mitmproxy import http
from starlette.types import ASGIApp, Message, Scope

from plainweb.proxy.exchange import GATEWAY_PREFIX
from plainweb.proxy.guard import failing_closed, while_wanted
from plainweb.proxy.watch import direct_requests, watch_flow, watches
from plainweb.service.failures import GatewayError
from plainweb.service.hosts import is_loopback
from plainweb.service.negotiation import is_cross_site, is_top_level_navigation
from plainweb.service.parent_proxy import address_of
from plainweb.service.urls import local_url
from plainweb.settings import Settings, split_address


class OwnAddress:
    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._settings = settings
        public = settings.public_url
        self._names = {split_address(settings.listen)[0], urlsplit(public or "").hostname}
        self._public = address_of(public) if public else None
        self._flows: WeakSet[http.HTTPFlow] = WeakSet()

    def requestheaders(self, flow: http.HTTPFlow) -> None:
        with failing_closed(flow):
            request, (host, port, *_) = flow.request, flow.client_conn.sockname
            own = ((host, port), ("localhost", port), self._public)
            through_proxy = request.scheme == "http" and (request.host, request.port) in own
            if flow.error or not (flow in direct_requests or through_proxy):
                flow.metadata[GATEWAY_PREFIX] = f"{self._settings.public_url or local_url(host, port)}/"
                return
            watch = watch_flow(flow, self._settings)
            named = request.pretty_host.lower()
            # DNS rebinding: another site's name, pointed at this port.
            if not (is_loopback(named) or named == host or named in self._names):
                raise GatewayError(
                    f"Unknown Host. Reach the gateway as localhost:{port} or at its public_url, or use it as a proxy.",
                    403,
                )
            if is_cross_site(watch.headers) and not is_top_level_navigation(request.method, watch.headers):
                raise GatewayError("Another site may not send requests to the gateway.", 403)
            self._flows.add(flow)

    async def request(self, flow: http.HTTPFlow) -> None:
        if flow in self._flows:
            async with while_wanted(flow):
                flow.response = await call_app(self._app, flow)
                if watches[flow].method == "HEAD":
                    flow.response.raw_content = b""


async def call_app(app: ASGIApp, flow: http.HTTPFlow) -> http.Response:
    """mitmproxy's own bridge quotes the path twice and gives the scheme in upper case."""
    incoming: asyncio.Queue[Message] = asyncio.Queue()
    incoming.put_nowait({"type": "http.request", "body": flow.request.raw_content or b""})
    sent: list[Message] = []

    async def send(message: Message) -> None:
        sent.append(message)
        if message["type"] == "http.response.body" and not message.get("more_body"):
            incoming.put_nowait({"type": "http.disconnect"})

    await app(_scope(flow), incoming.get, send)
    start, *parts = sent
    response = http.Response.make(start["status"], b"", [])
    response.headers = http.Headers((name, value) for name, value in start.get("headers", []))
    response.raw_content = b"".join(part.get("body", b"") for part in parts)
    if response.status_code not in (204, 304):
        response.headers.setdefault("content-length", str(len(response.raw_content)))
    return response


def _scope(flow: http.HTTPFlow) -> Scope:
    request = flow.request
    raw_path, _, query = request.data.path.partition(b"?")
    return {
        "type": "http",
        "asgi": {"version": "3.0", "spec_version": "2.3"},
        "http_version": request.http_version.removeprefix("HTTP/"),
        # A HEAD is a GET whose body is left out, which spares each route from declaring both.
        "method": "GET" if request.method == "HEAD" else request.method,
        "scheme": "http",
        "path": unquote(raw_path),
        "raw_path": raw_path,
        "root_path": "",
        "query_string": query,
        "headers": [(name.lower(), value) for name, value in request.headers.fields],
        "client": flow.client_conn.peername[:2],
        "server": flow.client_conn.sockname[:2],
    }
