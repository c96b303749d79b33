"""The reader's page and headers, through a running gateway."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.support.origin import LONG_PAGE, PAGE

NAVIGATION = {"Sec-Fetch-Mode": "navigate", "Sec-Fetch-Dest": "document", "Sec-Fetch-Site": "none"}
AS_MARKDOWN = {"Content-Type": "text/markdown"}


def links(response, within="body"):
    return {node.text(): node.attributes.get("href") for node in LexborHTMLParser(response.text).css(f"{within} a")}


def text_of(response, selector):
    return [node.text().strip() for node in LexborHTMLParser(response.text).css(selector)]


def test_links_stay_in_the_reader_and_no_other_host_gets_its_parameter(gateway, client, origin):
    elsewhere = origin.url.replace("localhost", "127.0.0.1")
    markdown = f"[near](/b?x=1#c) [far]({elsewhere}/d) [file](/e.pdf) [mail](mailto:a@b.org) [down](#Low_Water)"
    url = origin.serve(f"{markdown} [app](intent:x)\n\n## Low water\n", headers=AS_MARKDOWN)
    assert links(client.get(f"{url}?ai=view"), "article > div") == {
        "near": f"{origin.url}/b?x=1&ai=view#c",
        "far": f"{gateway.url}/{elsewhere}/d?ai=view",
        "file": f"{origin.url}/e.pdf",
        "mail": "mailto:a@b.org",
        "down": "#low-water",
        "app": None,
    }


def test_at_the_gateways_address_links_stay_there_but_for_the_original(fetching_gateway, origin):
    url = origin.serve()
    found = links(fetching_gateway.request(f"/{url}?ai=view"))
    assert found["tide tables"] == f"{fetching_gateway.url}/{origin.url}/tables?ai=view"
    assert found["Full page"] == f"{fetching_gateway.url}/{url}?ai=view&ai=full"
    assert found["Original"] == url


@pytest.mark.parametrize(("modes", "agent"), [("ai=view", "ai=1"), ("ai=view&ai=full", "ai=full")])
def test_each_page_holds_what_an_agent_gets_and_leads_to_the_next(client, origin, modes, agent):
    url = origin.serve(LONG_PAGE)
    first = client.get(f"{url}?{modes}&ai-max-tokens=400")
    second = client.get(links(first)["Next page"])
    for number, page in enumerate([first, second], 1):
        markdown = client.get(f"{url}?{agent}&ai-max-tokens=400&ai-page={number}")
        assert text_of(page, ".source") == [markdown.text.strip()]
        assert text_of(page, ".badge")[0].lstrip("~") == f"{markdown.headers['X-Markdown-Tokens']} tokens"
    assert text_of(client.get(links(second)["Previous"]), ".source") == text_of(first, ".source")
    assert {request.target for request in origin.requests} == {url.removeprefix(origin.url)}


def test_the_sites_policies_give_way_to_the_readers(client, origin):
    policies = {"Refresh": "0; url=/", "Link": "</a.js>; rel=preload", "Cross-Origin-Opener-Policy": "same-origin"}
    kept = {"Set-Cookie": "a=1", "Cache-Control": "private"}
    url = origin.serve(headers=policies | kept | {"Content-Security-Policy": "script-src *"})
    page = client.get(f"{url}?ai=view")
    unchanged = client.get(f"{url}?ai=view", headers={"If-None-Match": page.headers["ETag"]})
    assert (page.headers["Content-Type"], unchanged.status_code) == ("text/html; charset=utf-8", 304)
    assert page.headers["ETag"] != client.get(f"{url}?ai=1").headers["ETag"]
    for response in (page, unchanged):
        (policy,) = response.headers.get_list("Content-Security-Policy")
        assert "sandbox" in policy and "allow-same-origin" not in policy
        assert {name: response.headers.get(name) for name in policies | kept} == dict.fromkeys(policies) | kept


def test_metadata_stays_text(client, origin):
    text = "</title></pre><script>x()</script>\"'"
    escaped = text.replace("<", "&lt;").replace('"', "&quot;")
    head = f'<html lang="{escaped}"><title>{escaped}</title><meta name=author content="{escaped}">'
    page = client.get(origin.serve(f"{head}<p>Tides.</p><h2>{escaped} a</h2><p>Ebb.<h2>b</h2><p>Flow.") + "?ai=view")
    assert text_of(page, "h1") == [text]
    assert len(text_of(page, "script")) == 1


@pytest.mark.parametrize(
    ("body", "headings"),
    [("## Tides\n\nEbb.", ["Tides"]), ("# Tides\n\nEbb.", ["Tides"]), ("Ebb.\n\n# An answer", ["Tides", "An answer"])],
)
def test_the_title_shows_once(client, origin, body, headings):
    page = client.get(origin.serve(f"---\ntitle: Tides\n---\n{body}", headers=AS_MARKDOWN) + "?ai=view")
    assert text_of(page, "h1, h2") == headings


def test_a_status_and_a_notice_show(client, origin):
    page = client.get(origin.serve(PAGE, 404) + "?ai=view&ai-section=nowhere")
    assert page.status_code == 404
    assert text_of(page, ".notice") == [
        "The site answered with status 404.",
        "No section has that id or heading, so this is the outline.",
    ]


def test_errors_are_pages_that_lead_to_the_original(gateway, client, origin):
    url = origin.serve("not gzip", headers={"Content-Encoding": "gzip"})
    for response, status, original in [
        (client.get(f"{url}?ai=view"), 502, f"{url}?ai=0"),
        (client.get(f"{url}?ai=view&ai-links=<b>"), 400, f"{url}?ai=0"),
        (gateway.request(f"/{url}?ai=view"), 403, url),
        (gateway.request("/javascript://%0ax()?ai=view"), 400, None),
    ]:
        assert (response.status_code, links(response).get("Open the original page")) == (status, original)
        assert "sandbox" in response.headers["Content-Security-Policy"]
        assert not text_of(response, "b")


def test_robots_txt_binds_all_but_a_person_in_the_reader(fetching_gateway, origin):
    origin.serve("User-agent: *\nDisallow: /", headers={"Content-Type": "text/plain"}, path="/robots.txt")
    url = origin.serve()
    asked = [("view", NAVIGATION), ("view", {}), ("1", NAVIGATION)]
    statuses = [fetching_gateway.request(f"/{url}?ai={mode}", headers=sent).status_code for mode, sent in asked]
    assert statuses == [200, 403, 403]
