"""The views, through each door that speaks HTTP."""

import asyncio

import pytest
import yaml

from plainweb.options import parse_options
from plainweb.service.converter import Converter, Totals
from plainweb.service.negotiation import Ask
from plainweb.service.reading import read
from plainweb.service.source import Source
from plainweb.settings import load_settings
from tests.support.origin import LONG_PAGE, TOPICS


@pytest.fixture(params=["proxy", "own address"])
def door(request, fetching_gateway):
    """What goes before a page's URL, and a client that follows whole URLs."""
    with fetching_gateway.client() as client:
        yield "" if request.param == "proxy" else f"{fetching_gateway.url}/", client


def front_matter(markdown):
    return yaml.safe_load(markdown.split("---\n")[1])


def test_next_works_as_it_stands_and_keeps_options_that_came_in_headers(door, origin):
    prefix, client = door
    headers = {"Accept": "text/markdown", "X-AI-Max-Tokens": "400", "X-AI-Links": "none"}
    pages = [client.get(f"{prefix}{origin.serve(LONG_PAGE)}?lang=en", headers=headers)]
    while link := front_matter(pages[-1].text).get("next"):
        assert link.startswith(prefix)
        pages.append(client.get(link))
    assert len(pages) > 2
    assert all(int(page.headers["X-Markdown-Tokens"]) <= 400 and "notice" not in page.text for page in pages)
    assert "".join(page.text for page in pages).count("should look twice") == 8 * len(TOPICS)
    assert origin.last.target.endswith("?lang=en")


def test_a_page_that_changed_says_so(door, origin):
    prefix, client = door
    first = client.get(f"{prefix}{origin.serve(LONG_PAGE, path='/a')}?ai=1&ai-max-tokens=400")
    origin.serve(LONG_PAGE.replace("pilot", "master"), path="/a")
    assert "changed" in front_matter(client.get(front_matter(first.text)["next"]).text)["notice"]


def test_outline_section_query_and_a_page_too_far(door, origin):
    prefix, client = door
    url = prefix + origin.serve(LONG_PAGE)
    outline = client.get(f"{url}?ai=outline").text
    assert "`buoys`" in outline
    link = next(word for word in outline.split() if "ai-section=ID" in word)
    for text in (client.get(link.replace("=ID", "=buoys")).text, client.get(f"{url}?ai=1&ai-q=buoys").text):
        assert ("on buoys" in text, "on ferries" in text) == (True, False)
    assert client.get(f"{url}?ai=1&ai-links=none&ai-page=9").status_code == 400


def test_json_leads_on_to_json(door, origin):
    prefix, client = door
    url = origin.serve(LONG_PAGE)
    first = client.get(f"{prefix}{url}?ai=json&ai-max-tokens=400")
    assert first.headers["Content-Type"] == "application/json"
    second = client.get(first.json()["next"]).json()
    assert (second["url"], second["page"][:5], len(second["outline"])) == (url, "2 of ", 1 + len(TOPICS))


def test_the_caller_beats_the_rule_and_totals_count_a_paged_original_once(plainweb_home):
    (plainweb_home / "rules").mkdir()
    (plainweb_home / "rules/a.yaml").write_text("match: {hosts: [a.test]}\noptions: {max-tokens: 300}")
    source = Source(LONG_PAGE.encode(), "https://a.test/", "text/html")

    async def main():
        async with Converter(load_settings({"workers": 1})) as converter:
            asks = [Ask(parse_options(given)) for given in ({}, {"max_tokens": 600, "page": 2})]
            readings = await asyncio.gather(*(read(converter, source, ask) for ask in asks))
            return converter.totals, *(reading.converted for reading in readings)

    totals, ruled, asked = asyncio.run(main())
    assert ruled.tokens <= 300 < asked.tokens <= 600
    assert totals == Totals(1, ruled.tokens + asked.tokens, ruled.original_tokens)
