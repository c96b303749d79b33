"""A web server on loopback whose answers each test sets, and which records what it was asked."""

import itertools
import ssl
import sys
import threading
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

PAGE = """<!doctype html><html><head><title>Tides</title></head><body>
<nav><a href="/">Home</a> <a href="/shop">Gift shop</a></nav>
<main><h1>Tides</h1><p>The moon pulls the sea towards it twice a day, and the <a href="/tables">tide tables</a>
say when the water will stand highest in each harbour.</p><p class="aside">Spring tides follow the full moon.</p></main>
</body></html>"""
FRESH = {"Cache-Control": "max-age=600"}
TOPICS = ["anchors", "buoys", "charts", "dredging", "estuaries", "ferries"]
LONG_PAGE = "<title>Harbour guide</title><main><h1>Harbour guide</h1>{}</main>".format(
    "".join(
        f"<h2>{topic.title()}</h2>"
        + "".join(
            f"<p>Note {n} on {topic} says that the pilot should look twice and write it down.</p>" for n in range(8)
        )
        for topic in TOPICS
    )
)


@dataclass
class Received:
    method: str
    target: str
    headers: Message
    body: bytes


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def answer(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(Received(self.command, self.path, self.headers, body))
        self.server.routes.get(self.path.partition("?")[0], lambda handler: handler.reply(status=404))(self)

    do_GET = do_HEAD = do_POST = do_PUT = answer

    def begin(self, status=200, headers=None):
        """Send the head. A list gives a header several times, and None leaves it out."""
        self.send_response(status)
        for name, values in ({"Content-Type": "text/html; charset=utf-8"} | (headers or {})).items():
            for value in values if isinstance(values, list) else [] if values is None else [values]:
                self.send_header(name, value)
        self.end_headers()

    def reply(self, body=PAGE, status=200, headers=None):
        body = body.encode() if isinstance(body, str) else body
        self.begin(status, {"Content-Length": len(body)} | (headers or {}))
        if self.command != "HEAD":
            self.wfile.write(body)

    def stall(self):
        """Say nothing until the other side hangs up."""
        self.close_connection = True
        self.rfile.read(1)

    def log_message(self, *_):
        pass


class Origin(ThreadingHTTPServer):
    """Serves HTTPS if given a `trustme.CA`. It answers as `localhost` and as `127.0.0.1`."""

    request_queue_size = 128
    # Ports come round again, and a shared gateway may still have an earlier origin's page in its cache.
    _numbers = itertools.count()

    def __init__(self, ca=None, host="127.0.0.1"):
        super().__init__((host, 0), Handler)
        self.routes = {}
        self.requests = []
        self.url = f"{'https' if ca else 'http'}://{'localhost' if host == '127.0.0.1' else host}:{self.server_port}"
        if ca:
            context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            ca.issue_cert("localhost", "127.0.0.1").configure_cert(context)
            self.socket = context.wrap_socket(self.socket, server_side=True, do_handshake_on_connect=False)
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def route(self, handler, path=None):
        """Have `handler(Handler)` answer at `path`, or at a new path. Returns the URL."""
        path = path or f"/page-{next(self._numbers)}"
        self.routes[path] = handler
        return self.url + path

    def serve(self, body=PAGE, status=200, headers=None, path=None):
        return self.route(lambda handler: handler.reply(body, status, headers), path)

    def hits(self, url):
        """How often the page at `url` was asked for."""
        return sum(self.url + request.target.partition("?")[0] == url for request in self.requests)

    @property
    def last(self):
        return self.requests[-1]

    def handle_error(self, *args):
        if not isinstance(sys.exception(), OSError):  # Clients hang up on purpose.
            super().handle_error(*args)

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
