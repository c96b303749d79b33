"""The one place that reaches into mitmproxy's HTTP state machine.

Its hooks cannot end a flow that is under way with a response of their own, so a stalled, endless or broken origin
would mean a hang, unbounded memory or an HTML error page. A flow that has a `Watch` gets Markdown instead.
"""

import asyncio
import logging
import time
from dataclasses import dataclass
from weakref import WeakKeyDictionary, WeakSet

from mitmproxy import http
from mitmproxy.net.http.status_codes import RESPONSES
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

from plainweb.errors import PlainwebError
from plainweb.extract.parse import too_large
from plainweb.service import metrics
from plainweb.service.failures import GatewayError, origin_too_slow, status_of
from plainweb.service.origin_cache import Lookup
from plainweb.service.replies import Reply, error_reply
from plainweb.service.urls import url_without_secrets
from plainweb.settings import Settings

logger = logging.getLogger(__name__)

# mitmproxy's timers cannot be cancelled and keep their flow in memory, so a deadline is a series of short ones.
TICK_SECONDS = 1.0


@dataclass
class Watch:
    settings: Settings
    method: str
    headers: dict[str, str]
    """As the client sent them, by names in lower case."""
    url: str | None = None
    timed: bool = False
    """While true, the origin is under `origin_timeout`."""
    answer: http.Response | None = None
    """Set by a hook, ends the flow with this response and drops the origin."""
    lookup: Lookup | None = None
    client_left: bool = False
    work: asyncio.Timeout | None = None
    """Surrounds what a hook is doing for the client."""

    def response(self, reply: Reply) -> http.Response:
        """`Response.make` searches and rewrites the headers, which costs more than all the rest of a cache hit."""
        length = [] if reply.status == 304 else [(b"content-length", b"%d" % len(reply.body))]
        headers, body = (*reply.raw_headers, *length), b"" if self.method == "HEAD" else reply.body
        reason, now = RESPONSES.get(reply.status, "").encode(), time.time()
        return http.Response(b"HTTP/1.1", reply.status, reason, headers, body, None, now, now)

    def release(self) -> None:
        if self.lookup:
            self.lookup.release()

    def abandon(self) -> None:
        self.client_left = True
        if self.work and not self.work.expired():
            self.work.reschedule(0)

    def fail(self, error: PlainwebError) -> None:
        self.release()
        metrics.count_error(error)
        if self.url:
            fields = {"status": status_of(error), "url": url_without_secrets(self.url), "error": str(error)}
            logger.warning("%d %s %r", *fields.values(), extra={"fields": fields})
        self.answer = self.response(error_reply(error, self.headers, self.url))


# Not in `flow.metadata`, which has to stay serialisable for `mitmdump -w`.
watches: WeakKeyDictionary[http.HTTPFlow, Watch] = WeakKeyDictionary()
# Requests sent to the port as to a web server, not as to a proxy. mitmproxy erases the difference before any hook.
direct_requests: WeakSet[http.HTTPFlow] = WeakSet()


def header_dict(request: http.Request) -> dict[str, str]:
    """mitmproxy's own mapping searches all fields at each look-up."""
    headers: dict[str, str] = {}
    for raw_name, raw_value in request.headers.fields:
        name, value = raw_name.decode(errors="surrogateescape").lower(), raw_value.decode(errors="surrogateescape")
        headers[name] = f"{headers[name]}, {value}" if name in headers else value
    return headers


def watch_flow(flow: http.HTTPFlow, settings: Settings) -> Watch:
    headers = header_dict(flow.request)
    headers.setdefault("host", flow.request.authority)
    watch = watches[flow] = Watch(settings, flow.request.method, headers)
    return watch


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
