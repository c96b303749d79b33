from urllib.parse import quote

import jsonschema
import pytest

from plainweb.options import OPTIONS
from tests.support.origin import LONG_PAGE, PAGE


@pytest.fixture
def rewrite(fetching_gateway):
    return lambda **fields: fetching_gateway.request("/rewrite", "POST", json=fields)


def test_a_page_comes_as_markdown_and_nothing_of_the_callers_goes_out(fetching_gateway, origin):
    url = origin.serve(path="/a%2Fb%20c")
    secrets = {"Cookie": "a=1", "Authorization": "Bearer b", "X-Api-Key": "c", "Referer": "http://localhost/"}
    response = fetching_gateway.request(f"/{url}?x=%7e+1&ai-links=none&ai-model=m", headers=secrets)
    assert response.headers["Content-Type"] == "text/markdown; charset=utf-8"
    assert "the tide tables" in response.text
    assert origin.last.target == "/a%2Fb%20c?x=%7e+1&ai-model=m"
    assert origin.last.headers["User-Agent"].startswith("plainweb/")
    assert [name for name in secrets if name in origin.last.headers] == []


def test_an_address_may_be_encoded_or_have_its_slashes_merged(fetching_gateway, origin):
    url = origin.serve() + "?a=1"
    for spelled in (quote(url, safe=""), url.replace("://", ":/")):
        assert f"url: {url}\n" in fetching_gateway.request(f"/{spelled}").text


def test_nothing_of_the_origins_acts_at_the_gateways_address(fetching_gateway, origin):
    acting = {"Set-Cookie": "a=1", "Access-Control-Allow-Origin": "*", "Refresh": "0", "Clear-Site-Data": '"*"'}
    url = origin.serve(status=404, headers=acting | {"Content-Signal": "ai-train=no"})
    response = fetching_gateway.request(f"/{url}")
    assert (response.status_code, response.headers["Content-Signal"]) == (404, "ai-train=no")
    assert [name for name in acting if name in response.headers] == []
    assert "sandbox" in response.headers["Content-Security-Policy"]
    link = fetching_gateway.request(f"/{url}?ai=0")
    assert (f"<{url}>" in link.text, origin.hits(url)) == (True, 1)


@pytest.mark.parametrize(
    ("sent", "served"),
    [
        ("text/plain; charset=koi8-r", "text/plain; charset=koi8-r"),
        ("text/javascript", "text/plain; charset=utf-8"),
        ("text/xml", "text/plain; charset=utf-8"),
        ("application/ld+json", "application/json"),
    ],
)
def test_text_and_json_come_back_as_they_are(fetching_gateway, rewrite, origin, sent, served):
    url = origin.serve('["<b>*a*</b>"]', headers={"Content-Type": sent})
    response = fetching_gateway.request(f"/{url}")
    assert (response.text, response.headers["Content-Type"]) == ('["<b>*a*</b>"]', served)
    assert response.headers["X-Content-Type-Options"] == "nosniff"
    assert rewrite(url=url).json()["jsonld"]["text"] == '["<b>*a*</b>"]'


@pytest.mark.parametrize("content_type", ["application/pdf", None])
def test_any_other_type_gets_415(fetching_gateway, origin, content_type):
    url = origin.serve(b"%PDF-1.7", headers={"Content-Type": content_type})
    response = fetching_gateway.request(f"/{url}")
    assert (response.status_code, url in response.text) == (415, True)


def test_private_addresses_are_refused_by_default(gateway, origin):
    url = origin.serve()
    assert gateway.request(f"/{url}").status_code == 403
    assert gateway.request("/rewrite", "POST", json={"url": url}).status_code == 403
    assert gateway.request("/rewrite", "POST", json={"url": url, "html": PAGE}).json()["title"] == "Tides"
    assert origin.requests == []


def test_another_site_cannot_drive_it(fetching_gateway, origin):
    url, site = origin.serve(), {"Sec-Fetch-Site": "cross-site"}
    assert fetching_gateway.request(f"/{url}", headers=site).status_code == 403
    assert (
        fetching_gateway.request("/rewrite", "POST", json={"url": url}, headers={"Origin": "null"}).status_code == 403
    )
    assert origin.requests == []
    navigation = site | {"Sec-Fetch-Mode": "navigate", "Sec-Fetch-Dest": "document"}
    assert "The moon" in fetching_gateway.request(f"/{url}?ai-select=.aside", headers=navigation).text


def test_an_origin_cannot_send_the_gateway_round_in_circles(fetching_gateway, origin):
    url = origin.serve("", 302, {"Location": f"{fetching_gateway.url}/{origin.url}/loop"}, path="/loop")
    assert (fetching_gateway.request(f"/{url}").status_code, origin.hits(url)) == (508, 1)


def test_rewrite_gives_what_openapi_describes(fetching_gateway, rewrite, origin):
    url = origin.serve(LONG_PAGE)
    page = rewrite(url=origin.serve("", 301, {"Location": url}), chunk_tokens=100, section="buoys").json()
    described = fetching_gateway.request("/openapi.json").json()
    jsonschema.validate(page, {"$ref": "#/components/schemas/Rewritten", **described})
    assert (page["url"], page["title"], page["char_count"]) == (url, "Harbour guide", len(page["markdown"]))
    assert (page["jsonld"]["headline"], page["jsonld"]["url"]) == ("Harbour guide", url)
    assert {chunk["heading_path"][-1] for chunk in page["chunks"]} == {"Buoys"}
    assert "chunks" not in rewrite(url=url).json()
    body = described["paths"]["/rewrite"]["post"]["requestBody"]["content"]["application/json"]["schema"]
    assert body["properties"].keys() >= {spec.keyword for spec in OPTIONS}


def test_our_parameters_in_a_posted_url_never_reach_the_origin(rewrite, origin):
    page = rewrite(url=origin.serve(LONG_PAGE, path="/a") + "?ai-links=odd&b=1#top", max_tokens=400).json()
    assert (origin.last.target, "odd" in page["next"]) == ("/a?b=1", False)


def test_supplied_html_is_paged_by_fields(rewrite):
    page = rewrite(url="https://a.test/", html=LONG_PAGE, **{"max-tokens": 400}).json()
    assert page["next"].startswith("POST /rewrite(url, html, max_tokens=400, page=2, version=")


@pytest.mark.parametrize(
    ("body", "named"),
    [
        ("{", "not JSON"),
        ("[" * 100_000, "not JSON"),
        ("[]", "url"),
        ('{"html": "a"}', "url"),
        ('{"url": 3}', "url"),
        ('{"url": "a.test"}', "url"),
        ('{"url": "http://a.test:99999/", "html": ""}', "url"),
        ('{"url": "http://a.test/\\ud800", "html": ""}', "url"),
        ('{"url": "http://a.test/", "html": []}', "html"),
        ('{"url": "http://a.test/", "html": "", "max_tokens": true}', "max_tokens"),
        ('{"url": "http://a.test/", "html": "", "chunk_tokens": 0}', "chunk_tokens"),
        ('{"url": "http://a.test/", "html": "", "colour": 1}', "colour"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_body_gets_400_that_names_the_field(gateway, body, named):
    response = gateway.request("/rewrite", "POST", content=body)
    assert (response.status_code, named in response.text) == (400, True)
