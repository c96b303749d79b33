"""An HTTPS origin and a client that know just enough HTTP/1.1.

They share the machine's cores with what is measured, and a library's would cost more a request than a tunnel does.
"""

import asyncio
import multiprocessing
import re
import socket
import ssl
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from bench.doors.report import WrongAnswerError, require

_PATIENCE = 120
_LENGTH = re.compile(rb"\r\ncontent-length: *(\d+)")


@contextmanager
def origin(pages: Mapping[str, bytes], context: ssl.SSLContext) -> Iterator[int]:
    """Serve HTML by path from a process of its own, and give the port. Only with `?fresh` may a page be reused."""

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError, EOFError):
            while True:
                path, _, query = (await reader.readuntil(b"\r\n\r\n")).split(b" ", 2)[1].decode().partition("?")
                status, body = ("200 OK", pages[path]) if path in pages else ("404 Not Found", b"")
                head = (
                    f"HTTP/1.1 {status}\r\nContent-Type: text/html; charset=utf-8\r\nContent-Length: {len(body)}\r\n"
                    f"Cache-Control: max-age={3600 if query == 'fresh' else 0}\r\n\r\n"
                )
                writer.write(head.encode() + body)
                await writer.drain()

    async def serve() -> None:
        await (await asyncio.start_server(answer, sock=listener, ssl=context)).serve_forever()

    # asyncio turns Nagle's algorithm off only on sockets that name their protocol.
    with socket.socket(proto=socket.IPPROTO_TCP) as listener:
        listener.bind(("127.0.0.1", 0))
        listener.listen()
        process = multiprocessing.get_context("fork").Process(target=lambda: asyncio.run(serve()), daemon=True)
        process.start()
        try:
            yield listener.getsockname()[1]
        finally:
            process.kill()
            process.join()


class Reply(NamedTuple):
    """`head` is in lower case."""

    head: bytes
    body: bytes


class Client(NamedTuple):
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter
    host: str

    async def get(self, path: str, headers: str) -> Reply:
        """Raises WrongAnswerError unless the status is 200."""
        self.writer.write(f"GET {path} HTTP/1.1\r\nHost: {self.host}\r\n{headers}\r\n".encode())
        try:
            async with asyncio.timeout(_PATIENCE):
                head = (await self.reader.readuntil(b"\r\n\r\n")).lower()
                length = _LENGTH.search(head)
                reply = Reply(head, await self.reader.readexactly(int(length[1]) if length else 0))
        except (OSError, EOFError) as error:
            raise WrongAnswerError(f"no answer for {path}: {error!r:.200}") from None
        require(length and head.startswith(b"http/1.1 200"), f"status 200 and a length for {path}", reply)
        return reply


class Route(NamedTuple):
    """A way to the origin through a proxy. Trusting one CA alone proves that it is intercepted, or that it is not."""

    proxy_port: int
    origin_port: int
    trust: Path
    host: str = "localhost"

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[Client]:
        reader, writer = await asyncio.open_connection("127.0.0.1", self.proxy_port, limit=2**20)
        try:
            host = f"{self.host}:{self.origin_port}"
            writer.write(f"CONNECT {host} HTTP/1.1\r\nHost: {host}\r\n\r\n".encode())
            head = await reader.readuntil(b"\r\n\r\n")
            require(head.startswith(b"HTTP/1.1 200"), "a tunnel", head)
            await writer.start_tls(ssl.create_default_context(cafile=self.trust), server_hostname=self.host)
            yield Client(reader, writer, host)
        finally:
            writer.transport.abort()
