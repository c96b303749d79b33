"""Fetching on a caller's behalf, in this process. Every address here is one that the test listens on."""

import asyncio
import gzip
import socket
import time

import pytest

from plainweb.errors import PlainwebError
from plainweb.service.failures import status_of
from plainweb.service.fetching import parse_url
from plainweb.service.origin_cache import OriginCache
from plainweb.service.store import MemoryStore
from plainweb.service.visitor import Visitor
from plainweb.settings import load_settings
from tests.support.origin import PAGE, Origin

TEXT = {"Content-Type": "text/plain"}


def visit(*urls, person=False, **settings):
    """Fetch each in turn. Gives the statuses, and the last response or error."""

    async def main():
        given = {"allow_private": "127.0.0.1", "origin_interval": 0} | settings
        visitor, statuses = Visitor(load_settings(given), OriginCache(MemoryStore(10**6))), []
        for url in urls:
            try:
                last = await visitor.fetch(parse_url(url), lambda _: "text/html", person=person)
                statuses.append(last.status)
            except PlainwebError as error:
                statuses.append(status_of(last := error))
        await visitor.aclose()
        return statuses, last

    return asyncio.run(main())


@pytest.fixture
def inner():
    """An origin outside the range that `visit` allows."""
    with Origin(host="127.0.0.2") as server:
        yield server


def resolving(monkeypatch, answer):
    """Have `site.test` resolve to what `answer()` gives."""
    real = socket.getaddrinfo

    def look_up(host, *args, **named):
        hosts = answer() if host in ("site.test", b"site.test") else [host]
        return [entry for each in hosts for entry in real(each, *args, **named)]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)


@pytest.mark.parametrize("robots", [True, False])
def test_loopback_is_refused_however_it_is_spelled(plain_origin, robots):
    hosts = ["127.0.0.1", "localhost", "2130706433", "0x7f.1", "0177.0.0.1", "127.1", "[::ffff:127.0.0.1]", "a@127.1"]
    urls = [plain_origin.serve().replace("localhost", host) for host in hosts]
    statuses, error = visit(*urls, allow_private=[], robots=robots)
    assert (set(statuses), plain_origin.requests) == ({403}, [])
    assert "allow_private" in str(error)


@pytest.mark.parametrize("path", ["/page", "/robots.txt"])
def test_every_redirect_is_checked(plain_origin, inner, path):
    plain_origin.serve("", 302, {"Location": inner.serve()}, path=path)
    assert (visit(plain_origin.url + "/page")[0], inner.requests) == ([403], [])


def test_a_name_that_changes_its_address_gains_nothing(plain_origin, monkeypatch):
    with socket.create_server(("127.0.0.2", plain_origin.server_port)) as forbidden:
        answers = iter([["127.0.0.2", "127.0.0.1"]])
        resolving(monkeypatch, lambda: next(answers, ["127.0.0.2"]))
        url = plain_origin.serve(headers={"Connection": "close"}).replace("localhost", "site.test")
        assert visit(url, url, robots=False)[0] == [200, 403]
        forbidden.setblocking(False)
        with pytest.raises(BlockingIOError):
            forbidden.accept()


def test_behind_a_parent_proxy_every_resolved_address_counts(plain_origin, monkeypatch):
    plain_origin.serve(path="http://site.test/a")
    for addresses, status in [(["127.0.0.1"], 200), (["127.0.0.1", "127.0.0.2"], 403)]:
        resolving(monkeypatch, addresses.copy)
        assert visit("http://site.test/a", parent_proxy=plain_origin.url)[0] == [status]
    assert [request.target for request in plain_origin.requests] == [
        "http://site.test/robots.txt",
        "http://site.test/a",
    ]


def test_cookies_last_through_redirects_and_no_longer(plain_origin):
    final = plain_origin.serve()
    first = plain_origin.serve("", 302, {"Location": final, "Set-Cookie": ["seen=1", "name=é"]})
    assert visit(first.replace("://", "://ann:secret@"), final)[0] == [200, 200]
    *_, redirected, again = plain_origin.requests
    assert ("seen=1" in redirected.headers["Cookie"], again.headers["Cookie"]) == (True, None)
    assert not any("Authorization" in request.headers for request in plain_origin.requests)


def test_robots_txt_binds_agents_at_every_redirect_and_is_read_once(plain_origin):
    rules = "\ufeffUser-agent: plainweb\nDisallow: /shut\nAllow: /shut/but$\n\nUser-agent: *\nDisallow: /\n"
    moved = plain_origin.serve(gzip.compress(rules.encode()), headers=TEXT | {"Content-Encoding": "gzip"})
    robots = plain_origin.serve("", 301, {"Location": moved}, path="/robots.txt")
    shut, but = plain_origin.serve(path="/shut"), plain_origin.serve(path="/shut/but")
    statuses, error = visit(plain_origin.serve(), but, shut, plain_origin.serve("", 302, {"Location": shut}))
    assert (statuses, plain_origin.hits(robots), plain_origin.hits(shut)) == ([200, 200, 403, 403], 1, 0)
    assert "robots.txt" in str(error)
    assert visit(shut, person=True)[0] == visit(shut, robots=False)[0] == [200]


@pytest.mark.parametrize(
    ("answer", "status"),
    [
        (("", 403), 200),
        (("", 503), 403),
        (("", 429, {"Retry-After": 120}), 429),
        (("", 302, {"Location": "/robots.txt"}), 200),
        (("User-agent: *\nDisallow: /\n" + "# padding\n" * 100_000, 200, TEXT), 403),
    ],
)
def test_a_robots_txt_that_is_out_of_order(plain_origin, answer, status):
    plain_origin.serve(*answer, path="/robots.txt")
    assert visit(plain_origin.serve())[0] == [status]


def test_requests_to_one_origin_are_spaced(plain_origin):
    arrivals = [time.monotonic()]
    url = plain_origin.route(lambda handler: (arrivals.append(time.monotonic()), handler.reply()))
    assert visit(url, url, url, origin_interval=0.1, robots=False)[0] == [200] * 3
    assert arrivals[-1] - arrivals[0] >= 0.2
    assert visit(url, url, origin_interval=100)[0] == [200, 429]


@pytest.mark.parametrize("pause", ["120", "Fri, 01 Jan 2100 00:00:00 GMT"])
def test_retry_after_is_honoured(plain_origin, pause):
    busy, other = plain_origin.serve("", 503, {"Retry-After": pause}), plain_origin.serve()
    statuses, error = visit(busy, other)
    assert (statuses, plain_origin.hits(other)) == ([503, 429], 0)
    assert 60 < error.retry_after <= 3600


@pytest.mark.parametrize(
    ("answer", "status", "cause"),
    [
        (lambda handler: handler.stall(), 504, "origin_timeout"),
        (lambda handler: handler.reply(PAGE * 10), 502, "max_bytes"),
        (lambda handler: handler.reply("", 302, {"Location": handler.path}), 502, "redirected more than"),
        (lambda handler: handler.reply("", 302, {"Location": "mailto:ann@site.test"}), 502, "not an http"),
        (lambda handler: handler.reply("x", 200, {"Content-Type": "image/svg+xml"}), 415, "image/svg+xml"),
    ],
)
def test_a_bad_origin(plain_origin, answer, status, cause):
    statuses, error = visit(plain_origin.route(answer), max_bytes=1000, origin_timeout=0.3 if status == 504 else 20)
    assert (statuses, cause in str(error)) == ([status], True)


def test_an_unreachable_or_untrusted_origin_names_the_cause(origin):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        assert "Connection refused" in str(visit(f"http://127.0.0.1:{deaf.getsockname()[1]}/")[1])
    statuses, error = visit(origin.serve())
    assert (statuses, "--upstream-ca" in str(error)) == ([502], True)
