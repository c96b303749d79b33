"""What the hooks and the HTTP stream tell each other about a flow that the gateway may have to answer itself."""

import asyncio
import logging
import time
from dataclasses import dataclass
from weakref import WeakKeyDictionary, WeakSet

from mitmproxy import http
from mitmproxy.net.http.status_codes import RESPONSES

from plainweb.errors import PlainwebError
from plainweb.service import metrics
from plainweb.service.failures import status_of
from plainweb.service.origin_cache import Lookup
from plainweb.service.replies import Reply, error_reply
from plainweb.service.urls import url_without_secrets
from plainweb.settings import Settings

logger = logging.getLogger(__name__)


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
