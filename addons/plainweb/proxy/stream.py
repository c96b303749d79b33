"""Deadlines and size limits inside mitmproxy's HTTP state machine.

Its hooks cannot end a flow that is under way with a response of their own, so a stalled, endless or broken origin
would mean a hang, unbounded memory or an HTML error page. A flow that has a `Watch` gets Markdown instead.
"""

import time

from mitmproxy import http
from mitmproxy.proxy import commands, events
from mitmproxy.proxy.layer import CommandGenerator
from mitmproxy.proxy.layers import http as layer
from mitmproxy.proxy.layers.http._events import (
    ErrorCode,
    RequestProtocolError,
    ResponseData,
    ResponseEndOfMessage,
    ResponseHeaders,
    ResponseProtocolError,
)

from plainweb.extract.parse import too_large
from plainweb.proxy.watch import Watch, direct_requests, watches
from plainweb.service.failures import GatewayError, origin_too_slow

# mitmproxy's timers cannot be cancelled and keep their flow in memory, so a deadline is a series of short ones.
TICK_SECONDS = 1.0


def install() -> None:
    layer.HttpStream = WatchedStream  # type: ignore[misc]


class WatchedStream(layer.HttpStream):
    _answered = False
    _connected = False
    _deadline: float | None = None
    _tick: commands.RequestWakeup | None = None

    @property
    def _watch(self) -> Watch | None:
        return watches.get(self.flow) if hasattr(self, "flow") and not self._answered else None

    def handle_event(self, event: events.Event) -> CommandGenerator[None]:
        watch = self._watch
        # These are taken here because the base class queues events while it waits for a hook or a connection.
        if watch and isinstance(event, RequestProtocolError):
            watch.abandon()
        if isinstance(event, events.Wakeup) and event.command is self._tick:
            self._tick = None
        elif not self._answered and not (watch and watch.answer):
            yield from super().handle_event(event)
        if (watch := self._watch) and self.flow.live:
            yield from self._enforce_limits(watch)
            if watch.answer:
                yield from self._answer(watch, watch.answer)

    def check_invalid(self, request: bool) -> CommandGenerator[bool]:
        if request and self.mode is not layer.HTTPMode.transparent and not self.flow.request.authority:
            direct_requests.add(self.flow)
        return (yield from super().check_invalid(request))

    def handle_connect_finish(self) -> CommandGenerator[None]:
        if not self._watch:  # All that goes through the tunnel would come by the method above, for nothing.
            self.handle_event = super().handle_event  # type: ignore[method-assign]
        yield from super().handle_connect_finish()  # type: ignore[no-untyped-call]

    def make_server_connection(self) -> CommandGenerator[bool]:
        self._connected = yield from super().make_server_connection()
        return self._connected

    def send_response(self, already_streamed: bool = False) -> CommandGenerator[None]:
        if watch := self._watch:
            watch.timed = False
        yield from super().send_response(already_streamed)

    def handle_protocol_error(self, event: RequestProtocolError | ResponseProtocolError) -> CommandGenerator[None]:
        watch = self._watch
        unanswered = self.server_state not in (self.state_stream_response_body, self.state_done, self.state_errored)
        if watch and unanswered and not watch.client_left and isinstance(event, ResponseProtocolError):
            cure = " To trust a private CA, set upstream_ca." if "verify failed" in event.message else ""
            watch.fail(GatewayError(f"The origin did not deliver the page: {event.message[:200]}.{cure}"))
        else:
            yield from super().handle_protocol_error(event)

    def _enforce_limits(self, watch: Watch) -> CommandGenerator[None]:
        max_bytes, timeout = watch.settings.max_bytes, watch.settings.origin_timeout
        if watch.answer:
            return
        if len(self.response_body_buf) > max_bytes:
            watch.fail(too_large(max_bytes))
        elif len(self.request_body_buf) > max_bytes:
            watch.fail(GatewayError(f"The request is larger than the max_bytes limit of {max_bytes:,} bytes.", 413))
        elif not watch.timed or self.client_state == self.state_stream_request_body:
            self._deadline = None
        else:
            now = time.monotonic()
            self._deadline = self._deadline or now + timeout
            if now >= self._deadline:
                watch.fail(origin_too_slow(timeout))
            elif self._tick is None:
                self._tick = commands.RequestWakeup(min(TICK_SECONDS, self._deadline - now))
                yield self._tick

    def _answer(self, watch: Watch, response: http.Response) -> CommandGenerator[None]:
        self._answered = True
        self.flow.live = False
        self.flow.request.method = watch.method
        self.flow.response = response
        self.request_body_buf.clear()
        self.response_body_buf.clear()
        if self._connected:
            cancel = RequestProtocolError(self.stream_id, "cancelled", ErrorCode.CANCEL)
            yield layer.SendHttp(cancel, self.context.server)
        # Closing also ends a connection attempt that hangs, and forgets one that failed.
        response.headers["Connection"] = "close"
        body, client = response.raw_content, self.context.client
        yield layer.DropStream(self.stream_id)
        yield layer.SendHttp(ResponseHeaders(self.stream_id, response, not body), client)
        if body:
            yield layer.SendHttp(ResponseData(self.stream_id, body), client)
        yield layer.SendHttp(ResponseEndOfMessage(self.stream_id), client)
