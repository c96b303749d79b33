import pytest
from httpx import Headers

from plainweb.errors import OptionError
from plainweb.service.negotiation import negotiate, prefers_markdown, split_query

NAVIGATION = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate", "Sec-Fetch-Dest": "document"}


def ask(query="", headers=None, method="GET", force=False):
    return negotiate(method, split_query(query), Headers(headers), force=force)


@pytest.mark.parametrize(
    ("accept", "markdown"),
    [
        ("text/markdown, text/html, */*", True),
        ("text/markdown, text/plain;q=0.9, */*;q=0.8", True),
        ("Text/X-Markdown; charset=utf-8", True),
        ("text/markdown;q=0.5, text/html;q=0.4, */*", True),
        ("text/html;q=1.0, text/markdown;q=0.7", False),
        ("text/markdown;q=0.5, */*", False),
        ("text/markdown;q=0.5, text/*, */*;q=0.1", False),
        ("text/markdown;q=0", False),
        ('text/markdown;variant="a,b";q=0', False),
        ('text/markdown;variant="a;q=0"', True),
        ('text/html;note="no, text/markdown, thanks"', False),
        ("text/markdown;q=nan", False),
        ("text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8", False),
        ("*/*", False),
        (",;=;q,", False),
    ],
)
def test_accept(accept, markdown):
    assert prefers_markdown(accept) is markdown


def test_the_rest_of_the_query_keeps_its_bytes():
    query = split_query("a=%7e+b&ai=full&&flag&ai-links=none&ai=chat&ai-model=x&ai-version=3")
    assert query.theirs == "a=%7e+b&&flag&ai=chat&ai-model=x"
    assert query.ours == "ai=full&ai-links=none&ai-version=3"


def test_query_beats_header():
    options = ask("ai=full&ai-links=none", {"X-AI-Links": "relative", "x-ai-images": "alt"}).options
    assert options.keywords() == {"full": True, "links": "none", "images": "alt"}


def test_an_option_alone_does_not_ask():
    assert ask("ai-links=nonsense") is None


def test_a_bad_option_names_the_valid_values():
    with pytest.raises(OptionError, match="inline, relative, none"):
        ask("ai=1&ai-links=nonsense")


@pytest.mark.parametrize(
    ("request_", "converted"),
    [
        ({}, True),
        ({"headers": {"Accept": "text/html", "Sec-Fetch-Dest": "document"}}, True),
        ({"headers": {"Accept": "*/*", "Sec-Fetch-Mode": "cors"}}, True),
        ({"headers": {"Accept": "*/*", "Sec-Fetch-Dest": "empty"}}, False),
        ({"headers": {"Accept": "application/json"}}, False),
        ({"headers": {"Range": "bytes=5-"}}, False),
        ({"method": "POST"}, False),
        ({"query": "ai=0"}, False),
    ],
)
def test_force(request_, converted):
    assert (ask(**request_, force=True) is not None) is converted


def test_another_site_may_only_navigate_and_without_selectors():
    assert ask("ai=1", {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Mode": "cors"}) is None
    assert ask("ai=1", {"Origin": "https://other.example", "Host": "example.org"}) is None
    assert ask("ai=1", {"Origin": "https://example.org", "Host": "example.org"})
    assert ask("ai=1", NAVIGATION, method="POST") is None
    assert ask("ai=1&ai-select=p&ai-links=none", NAVIGATION).options.keywords() == {"links": "none", "render": "0"}


@pytest.mark.parametrize("query", ["ai=1", "ai=1&ai-render=1"])
def test_another_site_cannot_have_a_page_rendered(query):
    assert ask(query, NAVIGATION).options.render == "0"
