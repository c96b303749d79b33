"""Mends mitmproxy's HTTP/1 reader, which holds a head of any size, stalls at a trailer, and takes 103 for the page."""

import re

import h11
from h11._readers import ChunkedReader
from h11._receivebuffer import ReceiveBuffer
from mitmproxy.proxy import commands, events
from mitmproxy.proxy.layer import CommandGenerator
from mitmproxy.proxy.layers import http as layer
from mitmproxy.proxy.layers.http import _http1
from mitmproxy.proxy.layers.http._base import HttpEvent, ReceiveHttp
from mitmproxy.proxy.layers.http._events import ErrorCode, ResponseData, ResponseHeaders, ResponseProtocolError

# Bodies are handed on as they come. What piles up is a head, a chunk's size line, or requests sent ahead of their turn.
MAX_UNREAD_BYTES = 1024 * 1024
# Requests sent ahead are answered whether or not the client reads. Past this, the rest need a new connection.
MAX_PIPELINED_BYTES = 8 * 1024 * 1024
_INTERIM = re.compile(rb"HTTP/1\.[01] 1(?!01)\d\d")
_make_body_reader = _http1.make_body_reader


def install() -> None:
    layer.Http1Server, layer.Http1Client = _FromClient, _FromOrigin  # type: ignore[attr-defined]
    _http1.make_body_reader = _body_reader


class _FromClient(_http1.Http1Server):
    _sent_ahead = 0

    def make_pipe(self) -> CommandGenerator[None]:
        # A tunnel buffers nothing, so its bytes need not come by the methods below.
        self.send, self._handle_event = super().send, super()._handle_event  # type: ignore[method-assign]
        yield from super().make_pipe()

    def send(self, event: HttpEvent) -> CommandGenerator[None]:
        if isinstance(event, ResponseData):
            self._sent_ahead = self._sent_ahead + len(event.data) if self.buf else 0
        elif isinstance(event, ResponseHeaders) and self.buf and self._sent_ahead > MAX_PIPELINED_BYTES:
            event.response.headers["Connection"] = "close"
        yield from super().send(event)

    def _handle_event(self, event: events.Event) -> CommandGenerator[None]:
        yield from super()._handle_event(event)
        if len(self.buf) > MAX_UNREAD_BYTES:
            self.buf.maybe_extract_at_most(len(self.buf))
            if self.state == self.read_headers:
                yield commands.SendData(self.conn, _http1.make_error_response(431, "The request's head is too large."))
            yield commands.CloseConnection(self.conn)


class _FromOrigin(_http1.Http1Client):
    def _handle_event(self, event: events.Event) -> CommandGenerator[None]:
        yield from super()._handle_event(event)
        if len(self.buf) > MAX_UNREAD_BYTES:
            self.buf.maybe_extract_at_most(len(self.buf))
            yield commands.CloseConnection(self.conn)
            if self.stream_id:
                cause = "its headers, or a chunk's size, go on without end"
                yield ReceiveHttp(ResponseProtocolError(self.stream_id, cause, ErrorCode.GENERIC_SERVER_ERROR))

    def read_headers(self, event: events.ConnectionEvent) -> CommandGenerator[None]:
        while self.request and _INTERIM.match(self.buf._data) and self.buf.maybe_extract_lines():
            pass
        yield from super().read_headers(event)


class _ChunkedReader(ChunkedReader):
    def __call__(self, buf: ReceiveBuffer) -> h11.Data | h11.EndOfMessage | None:
        event = super().__call__(buf)
        return h11.EndOfMessage() if isinstance(event, h11.EndOfMessage) else event


def _body_reader(expected_size: int | None) -> _http1.TBodyReader:
    return _ChunkedReader() if expected_size is None else _make_body_reader(expected_size)
