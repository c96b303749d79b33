import gzip
import subprocess

import pytest
import requests

from tests.support.gateway import MARKDOWN, Gateway, clean_environment
from tests.support.origin import PAGE


@pytest.fixture(scope="module")
def forced(tmp_path_factory, origin_ca_file):
    flags = ["--hosts", "*", "--force", "--upstream-ca", origin_ca_file]
    with Gateway(tmp_path_factory.mktemp("forced"), *flags) as gateway, gateway.client() as client:
        yield client


@pytest.mark.parametrize("server", ["origin", "plain_origin"])
def test_curl_requests_and_httpx_get_markdown(request, server, gateway, client, program):
    url = request.getfixturevalue(server).serve()
    curl = [program("curl"), "-sS", "-x", gateway.url, "--cacert", gateway.ca, "-H", "Accept: text/markdown", url]
    with requests.Session() as session:
        session.trust_env = False
        texts = {
            subprocess.check_output(curl, text=True, env=clean_environment()),
            session.get(url, headers=MARKDOWN, proxies={"all": gateway.url}, verify=str(gateway.ca)).text,
            client.get(url, headers=MARKDOWN).text,
            client.get(f"{url}?ai=1").text,
        }
    [text] = texts
    assert text.startswith("---\ntitle: Tides\n")
    assert f"[tide tables]({url.rpartition('/')[0]}/tables)" in text
    assert "Gift shop" not in text


def test_headers(client, origin):
    kept = {"Cache-Control": "max-age=60", "Content-Signal": "ai-train=no", "X-Frame-Options": "DENY"}
    dropped = {
        "Content-Encoding": "gzip",
        "Last-Modified": "Mon, 01 Jan 2024 00:00:00 GMT",
        "Accept-Ranges": "bytes",
        "Content-Digest": "sha-256=:x:",
        "Content-Disposition": "attachment",
    }
    sent = kept | dropped | {"Set-Cookie": ["a=1", "b=2"], "Vary": "Cookie, accept", "ETag": '"origin"'}
    response = client.get(origin.serve(gzip.compress(PAGE.encode()), headers=sent), headers=MARKDOWN)
    headers = response.headers
    assert "# Tides" in response.text
    assert {name: headers[name] for name in kept} == kept
    assert [name for name in dropped if name in headers] == []
    assert headers.get_list("Set-Cookie") == ["a=1", "b=2"]
    assert headers["Content-Type"] == "text/markdown; charset=utf-8"
    assert headers["Vary"].startswith("Cookie, accept, X-AI-")
    assert headers["X-Content-Type-Options"] == "nosniff"
    assert "origin" not in headers["ETag"]
    assert 0 < int(headers["X-Markdown-Tokens"]) < int(headers["X-Original-Tokens"])
    assert headers["Cache-Status"].startswith("plainweb;")
    assert "convert;dur=" in headers["Server-Timing"]


def test_our_parameters_never_reach_the_origin(client, origin):
    url = origin.serve(path="/a")
    text = client.get(f"{url}?x=%7e+1&ai=full&ai-model=m&ai-links=none", headers={"X-AI-Remove": ".aside"}).text
    assert origin.last.target == "/a?x=%7e+1&ai-model=m"
    assert "X-AI-Remove" not in origin.last.headers
    assert ("Gift shop" in text, "](" in text, "Spring" in text) == (True, False, False)
    assert client.get(f"{url}?ai=0", headers=MARKDOWN).text == PAGE
    assert origin.last.target == "/a"
    assert client.get(f"{url}?ai=chat").text == PAGE
    assert origin.last.target == "/a?ai=chat"


def test_a_bad_option_gets_400(client, origin):
    response = client.get(origin.serve() + "?ai=1&ai-links=%3Cb%3E%0A")
    assert (response.status_code, origin.requests) == (400, [])
    assert "inline, relative, none" in response.text
    assert "\\<b>" in response.text


def test_head_range_and_conditional_requests(client, origin):
    url = origin.serve() + "?ai=1"
    page, head = client.get(url), client.head(url)
    assert (head.content, head.headers["Content-Length"]) == (b"", str(len(page.content)))
    assert head.headers["ETag"] == page.headers["ETag"]
    conditions = {"Range": "bytes=0-9", "If-Range": '"a"', "If-None-Match": '"a"', "If-Modified-Since": "x"}
    assert client.get(url, headers=conditions).text == page.text
    assert [name for name in conditions if name in origin.last.headers] == []
    unchanged = client.get(url, headers={"If-None-Match": f'"a", W/{page.headers["ETag"]}'})
    assert (unchanged.status_code, unchanged.content) == (304, b"")
    assert client.get(url).text == page.text


def test_head_of_a_download_does_not_wait_for_it(client, origin):
    def endless(handler):
        handler.begin(headers={"Content-Type": "application/zip", "Content-Length": 10**9})
        handler.stall()

    assert client.head(origin.route(endless), headers=MARKDOWN).headers["Content-Length"] == str(10**9)
    assert "# Tides" in client.get(origin.serve(), headers=MARKDOWN).text


def test_a_write_keeps_its_body_and_conditions(client, origin):
    response = client.put(origin.serve(), content=b"new", headers=MARKDOWN | {"If-Match": '"v1"'})
    assert (origin.last.body, origin.last.headers["If-Match"]) == (b"new", '"v1"')
    assert "# Tides" in response.text


def test_an_error_page_keeps_its_status(client, origin):
    response = client.get(origin.serve(status=404), headers=MARKDOWN | {"If-None-Match": "*"})
    assert response.status_code == 404
    assert "\nstatus: 404\n" in response.text


@pytest.mark.parametrize(
    ("location", "expected"),
    [
        ("/next?a=1#top", "/next?a=1&ai=full&ai-links=none#top"),
        ("/next?ai=0", "/next?ai=0"),
        ("https://elsewhere.example/", "https://elsewhere.example/"),
    ],
)
def test_a_redirect_to_a_configured_host_keeps_our_parameters(client, origin, location, expected):
    response = client.get(origin.serve(status=302, headers={"Location": location}) + "?ai=full&ai-links=none")
    assert (response.status_code, response.headers["Location"]) == (302, expected)


def test_the_origins_own_markdown_is_preferred_unless_a_selector_applies(client, origin):
    def negotiating(handler):
        if handler.headers["Accept"].startswith("text/markdown, text/html"):
            handler.reply("# Own\n\nSee [this](/a).\n", headers={"Content-Type": "text/markdown"})
        else:
            handler.reply()

    url = origin.route(negotiating)
    assert "# Own\n\nSee this." in client.get(url, headers=MARKDOWN | {"X-AI-Links": "none"}).text
    assert "Spring tides" in client.get(f"{url}?ai=1&ai-select=.aside").text


def test_the_charset_of_the_header_is_read(client, origin):
    url = origin.serve("<p>Привет, мир</p>".encode("koi8-r"), headers={"Content-Type": "text/html; charset=koi8-r"})
    assert "Привет, мир" in client.get(url, headers=MARKDOWN).text


def test_a_browser_navigation_gets_text(client, origin):
    response = client.get(origin.serve() + "?ai=1", headers={"Sec-Fetch-Mode": "navigate", "Accept": "text/html"})
    assert response.headers["Content-Type"] == "text/plain; charset=utf-8"


def test_the_log_line_holds_no_secret(gateway, client, origin):
    client.get(origin.serve(path="/logged") + "?key=hunter2&ai=1")
    gateway.wait_for_log(r"200 https://localhost:\d+/logged\?\.\.\. rule=- tokens=~\d+->~\d+ time=\d+ms")
    assert "hunter2" not in gateway.log


def test_force(forced, origin):
    url = origin.serve()
    assert "# Tides" in forced.get(url).text
    assert origin.last.headers["Accept"] == "*/*"
    assert forced.get(f"{url}?ai=0").text == PAGE
    assert forced.get(url, headers={"Sec-Fetch-Dest": "empty"}).text == PAGE
    assert forced.get(origin.serve(headers={"Cache-Control": "no-transform"})).text == PAGE
    assert forced.get(url, headers={"If-None-Match": forced.get(url).headers["ETag"]}).status_code == 304
    assert "If-None-Match" not in origin.last.headers


@pytest.mark.parametrize("header", [{"Range": "bytes=5-"}, {"If-None-Match": '"v1"'}])
def test_force_leaves_downloads_alone(forced, origin, header):
    assert forced.get(origin.serve("# A", headers={"Content-Type": "text/markdown"}), headers=header).text == "# A"
    assert header.items() <= dict(origin.last.headers).items()
