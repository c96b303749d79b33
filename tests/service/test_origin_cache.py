"""The caches, through the doors that use them."""

import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.support.gateway import MARKDOWN, wait_for
from tests.support.origin import FRESH, LONG_PAGE, PAGE


@pytest.fixture
def proxied(fetching_gateway):
    with fetching_gateway.client(headers=MARKDOWN) as client:
        yield client


@pytest.fixture(params=["proxied", "on behalf"])
def get(request, proxied, fetching_gateway):
    if request.param == "proxied":
        return proxied.get
    return lambda url, **arguments: fetching_gateway.request(f"/{url}", **arguments)


def numbered(origin, headers=FRESH):
    """A page that differs each time that it is sent."""
    return origin.route(lambda handler: handler.reply(f"<p>Visit {len(origin.requests)}.</p>", headers=headers))


def test_a_fresh_page_is_fetched_and_converted_once_for_all_its_views(get, origin):
    url = origin.serve(LONG_PAGE, headers=FRESH | {"Age": 100})
    first, second, outline = get(url), get(url), get(f"{url}?ai=outline")
    assert (first.text, origin.hits(url)) == (second.text, 1)
    assert first.headers["Cache-Status"] == "plainweb; fwd=miss; stored"
    assert outline.headers["Cache-Status"].startswith("plainweb; hit; ttl=4")
    assert outline.headers["Cache-Status"].endswith("conversion-reused")
    assert int(second.headers["Age"]) >= 100
    assert get(url, headers={"If-None-Match": first.headers["ETag"]}).status_code == 304
    assert origin.hits(url) == 1
    get(url, headers={"Cache-Control": "no-cache"})
    assert origin.hits(url) == 2


@pytest.mark.parametrize(
    "headers",
    [
        {},
        FRESH | {"Age": 600},
        FRESH | {"Set-Cookie": "session=ann"},
        FRESH | {"Vary": "*"},
        *({"Cache-Control": f"max-age=600, {word}"} for word in ("private", "no-store", "no-cache")),
    ],
)
def test_what_the_origin_does_not_offer_to_all_is_not_reused(get, plain_origin, headers):
    url = numbered(plain_origin, headers)
    assert get(url).text != get(url).text


@pytest.mark.parametrize("name", ["Cookie", "Authorization", "X-Api-Key", "Referer", "Host"])
def test_one_users_page_never_reaches_another(proxied, plain_origin, name):
    url, own = numbered(plain_origin), {name: "ann.test"}
    pages = [proxied.get(url, headers=headers).text for headers in (own, {}, own, {})]
    assert (len(set(pages)), pages[1]) == (3, pages[3])


def test_variants_are_kept_apart(proxied, plain_origin):
    url = numbered(plain_origin, FRESH | {"Vary": "User-Agent"})
    asked = [{"User-Agent": "a"}, {"User-Agent": "b"}, {"User-Agent": "a", "Accept-Language": "de"}]
    pages = [proxied.get(url, headers=headers).text for headers in asked * 2]
    assert (len(set(pages)), pages[:3]) == (3, pages[3:])


def test_proxied_and_on_behalf_fetches_share_nothing(gateway, client, proxied, fetching_gateway, plain_origin):
    url = numbered(plain_origin)
    assert proxied.get(url).text != fetching_gateway.request(f"/{url}").text
    client.get(url, headers=MARKDOWN)
    assert gateway.request(f"/{url}").status_code == 403


def test_only_get_is_cached_and_a_write_ends_the_entry(proxied, plain_origin):
    url = numbered(plain_origin)
    assert len({proxied.get(url).text, proxied.post(url).text, proxied.get(url).text}) == 3
    assert proxied.get(f"{url}?ai=0").text.startswith("<p>")


def test_the_same_bytes_are_not_converted_again(get, plain_origin):
    url = plain_origin.serve()
    statuses = [get(url + query).headers["Cache-Status"] for query in ("", "", "?ai-links=none")]
    assert [status.endswith("conversion-reused") for status in statuses] == [False, True, False]
    assert plain_origin.hits(url) == 3


@pytest.mark.parametrize(("headers", "fetches"), [(FRESH, 1), ({"Cache-Control": "private"}, 6)])
def test_concurrent_requests_share_a_fetch_only_if_it_is_shareable(get, plain_origin, headers, fetches):
    sent = threading.Barrier(6)

    def slow(handler):
        threading.Event().wait(0.2)
        handler.reply(f"<p>Request {id(handler)}, {len(plain_origin.requests)}.</p>", headers=headers)

    url = plain_origin.route(slow)
    with ThreadPoolExecutor(6) as pool:
        pages = set(pool.map(lambda _: (sent.wait(), get(url).text)[1], range(6)))
    assert (plain_origin.hits(url), len(pages)) == (fetches, fetches)


def test_a_fetch_that_fails_or_is_left_does_not_hold_up_the_next(proxied, plain_origin):
    def once_broken(handler):
        if len(plain_origin.requests) == 1:
            handler.close_connection = True
        elif len(plain_origin.requests) == 2:
            handler.stall()
        else:
            handler.reply(headers=FRESH)

    url = plain_origin.route(once_broken)
    assert proxied.get(url).status_code == 502
    with pytest.raises(httpx.ReadTimeout):
        proxied.get(url, timeout=1)
    assert len(plain_origin.requests) == 2
    assert proxied.get(url, timeout=8).status_code == 200


def test_a_rule_edit_reaches_a_cached_page(start_gateway, plain_origin):
    gateway, url = start_gateway("--allow-private", "127.0.0.1"), plain_origin.serve(PAGE, headers=FRESH)
    rule = gateway.home / "rules" / "tides.yaml"
    for selector, stays in [("h1", True), (".aside", False), ("h1", True)]:
        reloads = gateway.log.count("Reloaded")
        rule.write_text(f"match: {{hosts: [localhost]}}\nclean: false\nremove: ['{selector}']")
        wait_for(lambda: gateway.log.count("Reloaded") > reloads)  # noqa: B023
        assert ("Spring tides" in gateway.request(f"/{url}").text) is stays
    assert plain_origin.hits(url) == 1
