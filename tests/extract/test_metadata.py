import json

import pytest

import plainweb
from plainweb.extract.dates import find_date


def metadata(html):
    return plainweb.convert(html, url="https://harbourpost.example/a").metadata


def linked(*things):
    return f'<script type="application/ld+json">{json.dumps({"@graph": things})}</script>'


def test_json_ld():
    article = {
        "@type": "NewsArticle",
        "headline": "Fog &amp; swell",
        "author": [{"@id": "#a"}, {"name": "Deck hand"}],
        "datePublished": "2024-03-05T23:00:00-05:00",
        "dateModified": "2024-04-01",
        "articleSection": "Weather",
        "keywords": "fog, swell",
        "description": "Two\nlines",
    }
    assert metadata(f'<html lang="en-GB">{linked(article, {"@type": "Person", "@id": "#a", "name": "Skipper"})}') == {
        "title": "Fog & swell",
        "author": "Skipper, Deck hand",
        "published": "2024-03-05",
        "modified": "2024-04-01",
        "description": "Two lines",
        "language": "en-GB",
        "category": "Weather",
        "tags": ["fog", "swell"],
        "types": ["NewsArticle"],
    }


@pytest.mark.parametrize(
    "source", ["{", "[1, null]", '{"author": {"name": 3}, "@type": {}, "@graph": 1}', "[" * 50_000]
)
def test_broken_json_ld_is_passed_over(source):
    assert metadata(f'<title>Fog</title><script type="application/ld+json">{source}</script>') == {"title": "Fog"}


@pytest.mark.parametrize(
    ("html", "title"),
    [
        ("<title>Fog at sea | Harbour Post</title>", "Fog at sea"),
        ("<title>Harbour Post - Fog</title>", "Fog"),
        ("<title>Fog - Weather - Daily</title><h1>Fog</h1>", "Fog"),
        ("<title>Fog at sea</title><h1>Sign in</h1>", "Fog at sea"),
        ("<title>海上的雾_港口日报</title>", "海上的雾"),
        ("<title>max_depth</title>", "max_depth"),
        ("<h1>Fog<span hidden>Obey</span></h1>", "Fog"),
    ],
)
def test_title(html, title):
    assert metadata(html)["title"] == title


def test_byline():
    found = metadata("<h1>Fog</h1><div>By Night Watch on March 5, 2024</div><p>It lifted by noon.")
    assert (found["author"], found["published"]) == ("Night Watch", "2024-03-05")


@pytest.mark.parametrize(
    "text",
    [
        "2024/3/15",
        "2024年3月15日",
        "Mar. 15th, 2024",
        "15. März 2024",
        "15.03.2024",
        "3/15/2024",
        "15 de marzo de 2024",
    ],
)
def test_dates(text):
    assert find_date(text) == "2024-03-15"


@pytest.mark.parametrize("text", ["01/02/2024", "2024-13-40", "in 2024"])
def test_no_date_is_guessed(text):
    assert find_date(text) is None
