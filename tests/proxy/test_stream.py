"""Origins that misbehave get a Markdown error that names the cause and the way to the original."""

import gzip
import socket
import time

import pytest
import trustme

from tests.support.gateway import MARKDOWN, Gateway
from tests.support.origin import PAGE, Origin


@pytest.fixture(scope="module")
def strict(tmp_path_factory, origin_ca_file):
    flags = ["--hosts", "localhost", "--upstream-ca", origin_ca_file, "--origin-timeout", 1, "--max-bytes", "200kB"]
    with Gateway(tmp_path_factory.mktemp("strict"), *flags) as gateway, gateway.client(headers=MARKDOWN) as client:
        yield client
    assert "Traceback" not in gateway.log


def assert_explained(response, status, cause):
    assert (response.status_code, response.headers["Content-Type"]) == (status, "text/markdown; charset=utf-8")
    front_matter = response.text.split("---\n")[1]
    assert cause in front_matter
    assert f"{response.url}?ai=0" in front_matter


def silent(handler):
    handler.stall()


def dripping(handler):
    handler.begin(headers={"Connection": "close"})
    while True:
        handler.wfile.write(b"<p>more")
        time.sleep(0.1)


def endless(handler):
    handler.begin(headers={"Transfer-Encoding": "chunked"})
    while True:
        handler.wfile.write(b"1000\r\n" + b"x" * 0x1000 + b"\r\n")


def huge(handler):
    handler.begin(headers={"Content-Length": 10**10})
    handler.stall()


def cut_short(handler):
    handler.reply(headers={"Content-Length": 5000, "Connection": "close"})


def hanging_up(handler):
    handler.close_connection = True


def bomb(handler):
    handler.reply(gzip.compress(bytes(10_000_000)), headers={"Content-Encoding": "gzip"})


def mislabelled(handler):
    handler.reply(headers={"Content-Encoding": "br"})


def deep(handler):
    handler.reply("<div>" * 30_000 + "text")


@pytest.mark.parametrize(
    ("handler", "status", "cause"),
    [
        (silent, 504, "origin_timeout"),
        (dripping, 504, "origin_timeout"),
        (endless, 502, "max_bytes"),
        (huge, 502, "max_bytes"),
        (bomb, 502, "max_bytes"),
        (deep, 502, "max_depth"),
        (cut_short, 502, "did not deliver"),
        (hanging_up, 502, "did not deliver"),
        (mislabelled, 502, "damaged"),
    ],
)
def test_bad_origin(strict, origin, handler, status, cause):
    assert_explained(strict.get(origin.route(handler)), status, cause)
    assert "# Tides" in strict.get(origin.serve()).text


def test_an_origin_that_refuses_or_never_shakes_hands(strict):
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        url = f"https://localhost:{listener.getsockname()[1]}/"
        assert_explained(strict.get(url), 502, "did not deliver")
        assert_explained(strict.post(url, content=b"form"), 502, "did not deliver")
        listener.listen()
        assert_explained(strict.get(url), 504, "origin_timeout")
        assert strict.head(url).status_code == 504


def test_the_origins_certificate_is_verified(strict):
    with Origin(trustme.CA()) as stranger:
        assert_explained(strict.get(stranger.serve()), 502, "upstream_ca")
        assert stranger.requests == []


def test_the_limits_spare_what_is_not_converted(strict, origin):
    def slow_download(handler):
        handler.begin(headers={"Content-Type": "application/zip", "Content-Length": 500_000})
        time.sleep(1.3)
        handler.wfile.write(bytes(500_000))

    assert len(strict.get(origin.route(slow_download)).content) == 500_000
    assert strict.get(origin.serve(PAGE * 1000) + "?ai=0").text == PAGE * 1000
