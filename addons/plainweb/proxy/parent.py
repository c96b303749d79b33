"""Sends proxied traffic on through the parent proxy.

mitmproxy's upstream mode is for all hosts or none, and its per-flow `via` neither covers tunnels nor sends plain HTTP
without CONNECT, which many proxies refuse. So the choice is made in its HTTP stream, where an error also fails closed.
"""

from base64 import b64encode
from typing import Literal
from urllib.parse import unquote_to_bytes, urlsplit

from mitmproxy import http
from mitmproxy.net.server_spec import ServerSpec
from mitmproxy.proxy.layer import CommandGenerator
from mitmproxy.proxy.layers import http as layer
from mitmproxy.proxy.layers.http import HttpStream
from mitmproxy.proxy.layers.http._events import ErrorCode, ResponseProtocolError

from plainweb.service.parent_proxy import address_of, parent_for
from plainweb.settings import Settings


class Parent:
    """Make it after `Gateway`, whose HTTP stream it extends."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        bases = (layer.HttpStream, _RoutedStream)
        layer.HttpStream = type("RoutedStream", bases, {"_parent_settings": settings})  # type: ignore[misc, assignment]

    def http_connect_upstream(self, flow: http.HTTPFlow) -> None:
        if parent := parent_of(flow.request, self._settings):
            _authorise(flow.request, parent)


class _RoutedStream(HttpStream):
    _parent_settings: Settings

    def handle_connect_regular(self) -> CommandGenerator[None]:
        if parent := parent_of(self.flow.request, self._parent_settings):
            self.context.server.via = _spec(parent)
            yield from self.handle_connect_upstream()  # type: ignore[no-untyped-call]
        else:
            yield from super().handle_connect_regular()  # type: ignore[no-untyped-call]

    def make_server_connection(self) -> CommandGenerator[bool]:
        request = self.flow.request
        # Inside a CONNECT the route is already chosen.
        parent = self.mode is layer.HTTPMode.regular and parent_of(request, self._parent_settings)
        if not parent:
            return (yield from super().make_server_connection())
        if request.scheme == "https":
            wanted = layer.GetHttpConnection((request.host, request.port), True, _spec(parent))
        else:
            wanted = layer.GetHttpConnection(address_of(parent), parent.startswith("https:"), None)
            # With an authority, the request line holds the whole URL.
            request.authority = _authority(request).removesuffix(":80")
            _authorise(request, parent)
        connection, error = yield wanted
        if error:
            failure = ResponseProtocolError(self.stream_id, f"parent proxy: {error}", ErrorCode.CONNECT_FAILED)
            yield from self.handle_protocol_error(failure)
            return False
        self.context.server = self.flow.server_conn = connection
        return True


def _authority(request: http.Request) -> str:
    return f"[{request.host}]:{request.port}" if ":" in request.host else f"{request.host}:{request.port}"


def parent_of(request: http.Request, settings: Settings) -> str | None:
    # CONNECT has no scheme.
    return parent_for(f"{request.scheme or 'https'}://{_authority(request)}", settings)


def _spec(parent: str) -> ServerSpec:
    scheme: Literal["http", "https"] = "https" if parent.startswith("https:") else "http"
    return scheme, address_of(parent)


def _authorise(request: http.Request, parent: str) -> None:
    request.headers.pop("Proxy-Authorization", None)
    if (parts := urlsplit(parent)).username is not None:
        credentials = unquote_to_bytes(f"{parts.username}:{parts.password or ''}")
        request.headers["Proxy-Authorization"] = f"Basic {b64encode(credentials).decode()}"
