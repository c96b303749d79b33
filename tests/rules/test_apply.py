import pytest

from plainweb import LimitError, convert
from plainweb.rules import apply

PAGE = """<title>Site</title><meta name="writer" content="Ann">
<nav>Menu</nav><p class="callout">Closed Monday <b hidden>Secret</b></p><p class="callout ad">Buy</p>
<div class="doc"><div class="title">Tides<a class="ad">!</a></div><p>See <a href="/t">colour</a> <code>colour</code></p>
<nav>Steps</nav></div><div class="empty"> </div><div hidden><p class="old">Secret</p></div>
<time datetime="2024-01-02" title="Tuesday">Then</time>"""


@pytest.fixture
def run(load):
    def with_rule(text, page=PAGE, **options):
        store = load(site="match: {hosts: [example.org]}\n" + text)
        assert not store.problems
        return convert(page, "https://example.org/", rules=store.current, **options)

    return with_rule


def test_the_first_content_selector_with_something_to_show_wins(run):
    document = run("content: [.missing, .old, .empty, .title, .doc]")
    assert (document.body, document.rule) == ("Tides!\n", "site")


def test_content_that_matches_nothing_falls_back_with_a_notice(run):
    document = run("content: [.missing]\nclean: false")
    assert document.body == convert(PAGE, "https://example.org/").body
    assert "may be out of date" in document.markdown
    assert "https://example.org/?ai=full" in document.markdown


def test_remove_beats_keep_and_keep_reveals_nothing(run):
    body = run("content: .title\nkeep: [.callout, .old, b]\nremove: .ad").body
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
    assert run("content: .doc\nremove: [.doc, .ad]\nkeep: .callout", select=".title").body == "Tides\n"


def test_metadata_comes_from_visible_text_and_attributes(run):
    sources = "{title: [.old, .callout], author: 'meta[name=writer]', published: time, description: time@title}"
    expected = {"title": "Closed Monday", "author": "Ann", "published": "2024-01-02", "description": "Tuesday"}
    assert run(f"metadata: {sources}").metadata.items() >= expected.items()


def test_a_slow_regex_is_stopped_and_named(run, monkeypatch):
    monkeypatch.setattr(apply, "REGEX_SECONDS", 0.02)
    with pytest.raises(LimitError, match="in the rule site"):
        run("replace: {pattern: '(a|aa)+$'}", page="a" * 200 + "!")
