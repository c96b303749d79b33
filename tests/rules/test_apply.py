import pytest

from plainweb import LimitError, convert
from plainweb.rules import rewriting

PAGE = """<title>Site</title><meta name="writer" content="Ann">
<nav>Menu</nav><p class="hours">Closed Monday <b hidden>Secret</b></p><p class="hours ad">Buy</p>
<div class="doc"><div class="title">Tides<a class="ad">!</a></div><p>See <a href="/t">colour</a> <code>colour</code></p>
<nav>Steps</nav></div><div class="empty"> </div><div hidden><p class="old">Secret</p></div>
<time datetime="2024-01-02" title="Tuesday">Then</time>"""


@pytest.fixture
def run(read):
    return lambda text, page=PAGE, **options: read(text, page, **options)


def test_the_first_content_selector_with_something_to_show_wins(run):
    document = run("content: [.missing, .old, .empty, .title, .doc]")
    assert (document.body, document.rule) == ("Tides!\n", "site")


def test_content_that_matches_nothing_falls_back_with_a_notice(run):
    document = run("content: [.missing]\nclean: false")
    assert document.body == convert(PAGE, "https://example.org/").body
    assert "may be out of date" in document.markdown
    assert "https://example.org/?ai=full" in document.markdown


def test_remove_beats_keep_and_keep_reveals_nothing(run):
    body = run("content: .title\nkeep: [.hours, .old, b]\nremove: .ad").body
    assert body == "Closed Monday\n\nTides\n"


def test_keep_and_clean_outrank_the_generic_cleaner(run):
    assert "Menu" not in run("").body
    assert "Menu" in run("keep: nav").body
    assert "Menu" in run("clean: false").body
    assert "Steps" in run("content: .doc\nclean: false").body


def test_unwrap_rename_and_replace(run):
    rule = (
        "content: .doc\nremove: nav\nunwrap: a\nrename: {.title: h2}\nreplace: [{pattern: '(col)our', with: '\\1or'}]"
    )
    assert run(rule).body == "## Tides!\n\nSee color `colour`\n"


def test_full_ignores_only_content_and_remove(run):
    document = run("content: .doc\nremove: .ad\nrename: {.title: h2}\nmetadata: {title: .title}", full=True)
    assert "Buy\n\n## Tides!" in document.body
    assert document.title == "Tides"


def test_select_outranks_the_rule(run):
    assert run("content: .doc\nremove: [.doc, .ad]\nkeep: .hours", select=".title").body == "Tides\n"


def test_metadata_comes_from_visible_text_and_attributes(run):
    sources = "{title: [.old, .hours], author: 'meta[name=writer]', published: time, description: time@title}"
    expected = {"title": "Closed Monday", "author": "Ann", "published": "2024-01-02", "description": "Tuesday"}
    assert run(f"metadata: {sources}").metadata.items() >= expected.items()


def test_a_slow_regex_is_stopped_and_named(run, monkeypatch):
    monkeypatch.setattr(rewriting, "REGEX_SECONDS", 0.02)
    with pytest.raises(LimitError, match="in the rule site"):
        run("replace: {pattern: '(a|aa)+$'}", page="a" * 200 + "!")


def test_a_regex_that_is_slow_on_many_runs_is_stopped_too(run, monkeypatch):
    monkeypatch.setattr(rewriting, "REGEX_SECONDS", 0.1)
    with pytest.raises(LimitError, match=r"a\|aa"):
        run("replace: {pattern: '(a|aa)+$'}", page=f"<p>{'a' * 21}!" * 2000)


@pytest.mark.parametrize("content", ["noscript", "noscript > div", ".text"])
def test_content_reaches_into_noscript(run, content):
    page = "<body><p>Loading</p><noscript><div><p class=text>High water<b hidden>Secret</b></div></noscript>"
    document = run(f"content: {content}\nexpect: {{selectors: .text, contains: High water}}", page)
    assert (document.body, document.notices) == ("High water\n", ())


def test_the_callers_options_beat_the_rules(run):
    rule = "content: .doc p\noptions: {links: none, max-tokens: 500, render: 0}"
    document = run(rule)
    assert (document.body, document.metadata["options"]) == (
        "See colour `colour`\n",
        {"max_tokens": 500, "render": "0"},
    )
    assert "[colour](https://example.org/t)" in run(rule, links="inline").body
    assert "options" not in run("options: {links: none}").metadata


@pytest.mark.parametrize(
    ("links", "url"),
    [
        ("<a class=next href='?p=2#top'>Next</a>", "https://example.org/?p=2"),
        ("<a class=next href='#top'>Up</a><a class=next href='javascript:go()'>Next</a>", None),
        ("<a class=next href='/trap' hidden>Next</a><a class=next href='http://[bad'>Next</a>", None),
        ("<nav><a class=next href='/two'>Next</a></nav>", "https://example.org/two"),
        ("<button data-to='/more'>More</button>", "https://example.org/more"),
    ],
)
def test_follow_gives_the_next_parts_address(run, links, url):
    assert run("remove: nav\nfollow: [.next, button@data-to]", f"<p>One</p>{links}").metadata.get("follow") == url
