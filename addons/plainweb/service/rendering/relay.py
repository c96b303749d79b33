"""The browser's only way out: a private proxy that makes each request itself.

It ends the browser's TLS, so the address policy, `upstream_ca` and the parent proxy hold as for any other fetch.
"""

import ssl
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, asynccontextmanager, suppress
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from pathlib import Path

import anyio
import h11
import httpcore
import httpx
from anyio.abc import ByteStream, SocketAttribute
from anyio.streams.buffered import BufferedByteReceiveStream
from anyio.streams.stapled import StapledByteStream
from anyio.streams.tls import TLSStream
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from plainweb.errors import PlainwebError
from plainweb.service.rendering.traffic import Traffic, holds_no_text

_TLS_HANDSHAKE = b"\x16"
_CHUNK = 65536
# Each ends one connection, which the page sees as a network error.
_FAILURES = (
    *(PlainwebError, OSError, ValueError, h11.ProtocolError, httpx.InvalidURL, httpcore.NetworkError),
    *(anyio.EndOfStream, anyio.BrokenResourceError, anyio.ClosedResourceError),
)


@asynccontextmanager
async def relay(traffic: Traffic) -> AsyncIterator[str]:
    """Yields the proxy's URL. An exception from the block comes out in an ExceptionGroup."""
    async with await anyio.create_tcp_listener(local_host="127.0.0.1") as listener, anyio.create_task_group() as tasks:
        tasks.start_soon(listener.serve, partial(_serve, traffic))
        yield f"http://127.0.0.1:{listener.extra(SocketAttribute.local_port)}"
        tasks.cancel_scope.cancel()


async def _serve(traffic: Traffic, stream: ByteStream) -> None:
    async with stream:
        with suppress(*_FAILURES):
            await _Connection(traffic, stream).serve()


class _Connection:
    """`origin` is the scheme and authority inside a tunnel, where requests name only their path."""

    def __init__(self, traffic: Traffic, stream: ByteStream, origin: str = "") -> None:
        self._traffic = traffic
        self._stream = stream
        self._origin = origin
        self._http = h11.Connection(h11.SERVER)

    async def serve(self) -> None:
        while isinstance(head := await self._receive(), h11.Request):
            body = bytearray()
            while isinstance(data := await self._receive(), h11.Data):
                body += self._traffic.count(data.data)
            if head.method == b"CONNECT" and not self._origin:
                return await self._tunnel(head.target.decode())
            headers = [(name, value) for name, value in head.headers.raw_items() if name != b"Proxy-Connection"]
            url = self._origin + head.target.decode()
            with self._traffic.exchange():
                await self._forward(httpx.Request(head.method.decode(), url, headers=headers, content=bytes(body)))
            self._http.start_next_cycle()
        return None

    async def _tunnel(self, authority: str) -> None:
        await self._send(h11.Response(status_code=200, headers=[]))
        incoming = BufferedByteReceiveStream(self._stream)
        incoming.feed_data(first := await self._stream.receive())
        stream: ByteStream = StapledByteStream(self._stream, incoming)
        if secure := first.startswith(_TLS_HANDSHAKE):  # A WebSocket without TLS is tunnelled too.
            stream = await TLSStream.wrap(stream, server_side=True, ssl_context=_tls(), standard_compatible=False)
        await _Connection(self._traffic, stream, f"{'https' if secure else 'http'}://{authority}").serve()

    async def _forward(self, request: httpx.Request) -> None:
        async with aclosing(await self._traffic.send(request)) as response:
            if response.status_code == 101:
                await self._send(h11.InformationalResponse(status_code=101, headers=response.headers.raw))
                with self._traffic.endless():
                    await self._join(response.extensions["network_stream"])
            elif holds_no_text(response):
                await self._send(h11.Response(status_code=204, headers=[]), h11.EndOfMessage())
            else:
                await self._send(h11.Response(status_code=response.status_code, headers=response.headers.raw))
                async with aclosing(self._traffic.body(request, response)) as chunks:
                    async for chunk in chunks:
                        await self._send(h11.Data(chunk))
                await self._send(h11.EndOfMessage())

    async def _join(self, origin: httpcore.AsyncNetworkStream) -> None:
        async def copy(read: Callable[[int], Awaitable[bytes]], write: Callable[[bytes], Awaitable[None]]) -> None:
            with suppress(*_FAILURES):
                while data := await read(_CHUNK):
                    await write(self._traffic.count(data))
            tasks.cancel_scope.cancel()

        async with anyio.create_task_group() as tasks:
            tasks.start_soon(copy, origin.read, self._stream.send)
            tasks.start_soon(copy, self._stream.receive, origin.write)

    async def _receive(self) -> object:
        while (event := self._http.next_event()) is h11.NEED_DATA:
            self._http.receive_data(await self._stream.receive())
        return event

    async def _send(self, *events: h11.Event) -> None:
        try:
            for event in events:
                if data := self._http.send(event):
                    await self._stream.send(data)
        except OSError as error:  # The browser's leaving is no failure of the origin's.
            raise anyio.BrokenResourceError from error


@cache
def _tls() -> ssl.SSLContext:
    """A throwaway certificate. The browser checks none: the origins' are checked on this side."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=plainweb")
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + timedelta(days=365))
    pem = serialization.Encoding.PEM
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "relay.pem")).write_bytes(
            key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
            + certificate.sign(key, hashes.SHA256()).public_bytes(pem)
        )
        context.load_cert_chain(path)
    return context
