"""Origins that stall, reset, drip, lie, loop or send bombs."""

import gzip
import socket
import struct
import time
import zlib
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import brotli
import httpx
import pytest

from plainweb.service.compression import zstd
from tests.support import processes
from tests.support.origin import PAGE

HEAD = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n"
CHUNKED = HEAD + b"Transfer-Encoding: chunked\r\n\r\n"
WHOLE = b"Content-Length: %d\r\n\r\n%s" % (len(PAGE), PAGE.encode())
HINT = b"HTTP/1.1 103 Early Hints\r\nLink: </a.css>; rel=preload\r\n\r\n"


@pytest.fixture(scope="module")
def gateway(capped):
    with capped("--origin-timeout", 4, "--max-bytes", "8MB", megabytes=512) as running:
        yield running
        assert processes.megabytes(running.process.pid, "VmHWM") < 300


def sending(start, again=b"", pause=0.0):
    """Bytes as they are. Then it repeats `again` until the gateway hangs up, or else hangs up itself."""

    def handler(connection):
        connection.close_connection = True
        connection.wfile.write(start)
        while again:
            connection.wfile.write(again)
            time.sleep(pause)

    return handler


def stalling(handler):
    handler.wfile.write(HEAD + WHOLE[:-20])
    handler.stall()


def resetting(handler):
    handler.wfile.write(HEAD + WHOLE[:-20])
    handler.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    socket.close(handler.connection.detach())
    handler.close_connection = True


def encoded(body, coding):
    return lambda handler: handler.reply(body, headers={"Content-Encoding": coding})


BROKEN = "did not deliver|Cannot fetch"
ORIGINS = {
    "resets": (resetting, 502, BROKEN),
    "speaks no HTTP": (sending(b"SSH-2.0-OpenSSH\r\n\r\n"), 502, BROKEN),
    "sends less than it said": (sending(HEAD + WHOLE[:-20]), 502, BROKEN),
    "says too much": (sending(HEAD + b"Content-Length: 99999999999\r\n\r\n", b" ", 0.05), 502, "max_bytes"),
    "says two lengths": (sending(HEAD + b"Content-Length: 7\r\n" + WHOLE), 502, BROKEN),
    "says a length below zero": (sending(HEAD + b"Content-Length: -5\r\n\r\n<p>Hello"), 502, BROKEN),
    "says chunks and sends none": (sending(CHUNKED + b"<p>Hello\r\n"), 502, BROKEN),
    "says gzip and sends none": (encoded(PAGE, "gzip"), 502, "damaged"),
    "cuts its Brotli short": (encoded(brotli.compress(PAGE.encode())[:-9], "br"), 502, "damaged"),
    "names an unknown encoding": (encoded(PAGE, "compress"), 502, "Content-Encoding"),
    "stacks encodings": (encoded(gzip.compress(b""), "gzip, " * 1000), 502, "Content-Encoding"),
    "never ends its body": (sending(HEAD + b"\r\n", b"<p>more" * 9999), 502, "max_bytes"),
    "never ends its head": (sending(HEAD, b"X-More: more\r\n" * 9999), 502, "without end|Cannot fetch"),
    "never ends a chunk's size": (sending(CHUNKED, b"0" * 99_999), 502, "without end|Cannot fetch"),
}
SLOW = {
    "is silent": lambda handler: handler.stall(),
    "stalls": stalling,
    "drips its head": sending(HEAD + b"X-More: ", b"more", 0.05),
    "drips its body": sending(HEAD + b"\r\n", b"<p>more", 0.05),
    "never ends its hints": sending(b"", HINT * 99, 0.01),
}


def test_slow_origins(read, plain_origin, assert_explained):
    """All at once, as each takes the whole deadline."""
    with ThreadPoolExecutor(len(SLOW)) as threads:
        responses = dict(zip(SLOW, threads.map(read, map(plain_origin.route, SLOW.values())), strict=True))
    assert {fault: response.status_code for fault, response in responses.items()} == dict.fromkeys(SLOW, 504)
    for response in responses.values():
        assert_explained(response, 504, "origin_timeout")


@pytest.mark.parametrize("fault", ORIGINS)
def test_an_origin_that(read, plain_origin, assert_explained, fault):
    handler, status, cause = ORIGINS[fault]
    assert_explained(read(plain_origin.route(handler)), status, cause)


@pytest.mark.parametrize(
    "sent",
    [
        HINT + HINT + HEAD + WHOLE,
        CHUNKED + b"%x\r\n%s\r\n0\r\nServer-Timing: db;dur=5\r\n\r\n" % (len(PAGE), PAGE.encode()),
        HEAD + WHOLE + HEAD + b"Content-Length: 9\r\n\r\n<p>Forged",
    ],
    ids=["early hints", "a trailer", "more than it said"],
)
def test_a_page_comes_in_spite_of(read, origin, sent):
    def handler(connection):
        connection.wfile.write(sent)

    assert "# Tides" in read(origin.route(handler)).text
    assert "# Tides" in read(origin.serve()).text


@cache
def bomb(coding):
    """It unpacks to twice the memory cap."""
    block, blocks = bytes(2**24), 64
    if coding == "br":
        packer = brotli.Compressor(quality=2, lgwin=24)
        return b"".join(packer.process(block) for _ in range(blocks)) + packer.finish()
    member = zstd.compress(block) if coding == "zstd" else zlib.compress(block, wbits=31)
    return gzip.compress(member * blocks) if coding == "gzip, gzip" else member * blocks


@pytest.mark.parametrize("coding", ["gzip", "br", "zstd", "gzip, gzip"])
def test_a_bomb(read, origin, assert_explained, coding):
    assert_explained(read(origin.route(encoded(bomb(coding), coding))), 502, "max_bytes")


def test_a_bomb_in_text_or_in_robots_txt(gateway, origin, plain_origin, assert_explained):
    headers = {"Content-Type": "text/plain", "Content-Encoding": "br"}
    assert_explained(gateway.request(f"/{origin.serve(bomb('br'), headers=headers)}"), 502, "max_bytes")
    plain_origin.serve(bomb("br"), headers=headers, path="/robots.txt")
    assert_explained(gateway.request(f"/{plain_origin.serve()}"), 502, "larger than")


def test_a_huge_robots_txt_is_obeyed(gateway, plain_origin, assert_explained):
    rules = "User-agent: *\n" + "".join(f"Disallow: /*{number}*x\n" for number in range(20_000))
    plain_origin.serve(rules, headers={"Content-Type": "text/plain"}, path="/robots.txt")
    assert "# Tides" in gateway.request(f"/{plain_origin.serve()}").text
    assert_explained(gateway.request(f"/{plain_origin.serve(path='/7x')}"), 403, "robots.txt")


def test_a_bomb_that_is_not_converted_passes_unopened(gateway, origin):
    with gateway.client() as client, client.stream("GET", origin.route(encoded(bomb("br"), "br"))) as response:
        assert b"".join(response.iter_raw()) == bomb("br")


def test_a_loop_of_redirects(gateway, origin, assert_explained):
    url = origin.serve("", 302, {"Location": "/loop"}, path="/loop")
    assert_explained(gateway.request(f"/{url}"), 502, "redirected more than")
    with gateway.client(follow_redirects=True) as client, pytest.raises(httpx.TooManyRedirects):
        client.get(f"{url}?ai=1")
    assert origin.last.target == "/loop"


def test_a_redirect_back_to_the_gateway(gateway, origin):
    url = origin.serve("", 302, {"Location": f"{gateway.url}/{origin.url}/back"}, path="/back")
    assert gateway.request(f"/{url}").status_code == 508
    assert origin.hits(url) == 1
