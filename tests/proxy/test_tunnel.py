import asyncio
import gzip
import os
import ssl
import threading

import aiohttp
import httpx
import pytest
from aiohttp import web

from tests.support.gateway import MARKDOWN
from tests.support.origin import PAGE


def test_another_host_keeps_its_certificate_and_its_plain_http(gateway, origin, plain_origin, origin_ca_file):
    with gateway.client(trust=origin_ca_file) as client:
        for server in (origin, plain_origin):
            url = server.serve(path="/a").replace("localhost", "127.0.0.1")
            response = client.get(f"{url}?ai=1", headers=MARKDOWN | {"X-AI-Links": "none"})
            assert (response.text, response.headers.get("Vary")) == (PAGE, None)
            assert (server.last.target, server.last.headers["X-AI-Links"]) == ("/a?ai=1", "none")


def test_html_gains_vary_and_nothing_else(client, origin):
    packed = gzip.compress(PAGE.encode())
    with client.stream("GET", origin.serve(packed, headers={"Content-Encoding": "gzip"})) as response:
        assert b"".join(response.iter_raw()) == packed
    assert set(response.headers) == {"server", "date", "content-type", "content-length", "content-encoding", "vary"}
    assert response.headers["Vary"] == "Accept"


def test_uploads_and_downloads_pass_byte_for_byte(client, origin):
    data = os.urandom(3_000_000)
    response = client.post(origin.serve(data, headers={"Content-Type": "image/png"}), content=data, headers=MARKDOWN)
    assert response.content == origin.last.body == data


@pytest.mark.parametrize("headers", [{}, MARKDOWN])
def test_events_arrive_as_they_are_sent(client, origin, headers):
    seen = threading.Event()

    def events(handler):
        handler.begin(headers={"Content-Type": "text/event-stream", "Connection": "close"})
        handler.wfile.write(b"data: first\n")
        handler.wfile.write(b"data: second\n" if seen.wait(20) else b"")

    with client.stream("GET", origin.route(events), headers=headers) as response:
        lines = response.iter_lines()
        assert next(lines) == "data: first"
        seen.set()
        assert next(lines) == "data: second"


def test_websockets(gateway, origin_ca):
    async def echo(request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        async for message in socket:
            await socket.send_str(message.data)
        return socket

    async def main():
        app, context = web.Application(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        app.router.add_get("/", echo)
        origin_ca.issue_cert("localhost").configure_cert(context)
        runner = web.AppRunner(app)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=context).start()
        url, trust = f"wss://localhost:{runner.addresses[0][1]}/", ssl.create_default_context(cafile=gateway.ca)
        async with aiohttp.ClientSession() as session, session.ws_connect(url, proxy=gateway.url, ssl=trust) as socket:
            for word in ("one", "two", "three"):
                await socket.send_str(word)
                assert await socket.receive_str(timeout=20) == word
        await runner.cleanup()

    asyncio.run(main())


def test_a_host_is_tunnelled_after_a_client_rejects_the_certificate(start_gateway, origin, origin_ca_file):
    gateway, url = start_gateway("--hosts", "localhost"), origin.serve()
    with gateway.client(trust=origin_ca_file, headers=MARKDOWN) as client:
        with pytest.raises(httpx.ConnectError):
            client.get(url)
        gateway.wait_for_log("rejected the gateway's certificate for localhost")
        assert client.get(url).text == PAGE
