import subprocess
import sys

import pytest

from plainweb import LimitError, OptionError, PlainwebError, convert, pipeline
from plainweb.options import Options

URL = "https://example.org/sea/tides"
PAGE = """<title>Tides</title><nav><a href="/shop">Gift shop</a></nav>
<main><h1>Tides</h1><p>The moon pulls the sea twice a day, as the <a href="tables">tables</a> for each harbour show.
<span hidden>Secret <b>one</b></span><span style="font-size:0">Secret two</span></p>
<p class="more">Spring\u200b tides follow the full moon, &lt;b&gt;about two days later.</p>
<img src="/chart.png" alt="A chart" width="600" height="400">
<a href="javascript:go()">Go</a><script>secret()</script><noscript>Secret three</noscript><!-- Secret four --></main>"""


@pytest.fixture(params=["read_blocks", "select_content", "write"])
def broken_stage(request, monkeypatch):
    monkeypatch.setattr(pipeline, request.param, lambda *_: 1 / 0)


def test_a_page_becomes_a_document():
    document = convert(PAGE.encode(), URL)
    assert document.markdown.startswith(f"---\ntitle: Tides\nurl: {URL}\n")
    assert "[tables](https://example.org/sea/tables)" in document.body
    assert "Gift shop" not in document.body
    assert (document.title, document.rule, document.status) == ("Tides", None, 200)


def test_full_keeps_all_that_is_visible():
    body = convert(PAGE, URL, full=True).body
    assert "Gift shop" in body
    assert "secret" not in body.lower()


@pytest.mark.parametrize("full", [False, True])
def test_select_and_remove_are_a_rule_for_one_call(full):
    assert convert(PAGE, select="nav, h1", links="none", full=full).body == "Gift shop\n\n# Tides\n"
    assert "Spring" not in convert(PAGE, remove=".more", full=full).body


def test_selecting_the_root_gives_the_whole_page():
    assert convert(PAGE, select="html").body == convert(PAGE, full=True).body


@pytest.mark.parametrize("selector", [".missing", "[hidden] b", "title", "script"])
def test_a_selection_of_nothing_visible_falls_back_with_a_notice(selector):
    document = convert(PAGE, select=selector)
    assert document.body == convert(PAGE).body
    assert "no-match" in [notice.kind for notice in document.notices]


def test_the_marked_page_can_be_read_without_writing_it():
    page = pipeline.open_page(PAGE, URL)
    assert pipeline.mark(page, Options()) is None
    assert "Gift shop" in [leaf.text for leaf in page.leaves if leaf.dropped]


def test_limits_and_bad_options_are_errors():
    with pytest.raises(LimitError, match="max_bytes"):
        convert(PAGE, max_bytes=100)
    with pytest.raises(LimitError, match="max_depth"):
        convert("<div>" * 50 + "Deep", max_depth=20)
    with pytest.raises(OptionError, match="links"):
        convert(PAGE, link="none")


def test_the_safety_net_gives_the_visible_content(broken_stage):
    document = convert(PAGE, URL)
    assert document.notices[-1].kind == "safety-net"
    assert document.title == "Tides"
    assert "[tables](https://example.org/sea/tables)" in document.body
    assert "![A chart](https://example.org/chart.png)" in document.body
    assert "Spring tides" in document.body
    for unwanted in "secret", "javascript:", " <b>":
        assert unwanted not in document.body.lower()


def test_the_safety_net_obeys_options(monkeypatch):
    monkeypatch.setattr(pipeline, "write", lambda *_: 1 / 0)
    body = convert(PAGE, URL, select="main", remove=".more", links="none", images="alt").body
    assert "as the tables for" in body
    assert "A chart" in body
    for unwanted in "Gift shop", "Spring", "](":
        assert unwanted not in body


def test_the_safety_net_reaches_as_deep_as_the_limit(broken_stage):
    assert "Deep" in convert("<div>" * 1000 + "Deep").body
    with pytest.raises(LimitError):
        convert("<div>" * 1100 + "Deep")


def test_there_is_no_net_when_hidden_text_cannot_be_told_apart(monkeypatch):
    monkeypatch.setattr(pipeline, "mark_hidden", lambda page: 1 / 0)
    with pytest.raises(PlainwebError, match="hidden text"):
        convert(PAGE)


def test_converting_imports_nothing_heavy():
    script = "import sys, plainweb; plainweb.convert('<p>Tides').tokens; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"mitmproxy", "fastapi", "pydantic", "httpx", "rich", "markdownify", "tiktoken", "regex"} & {*loaded}
