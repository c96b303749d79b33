"""Each page has its site's markup around words of our own."""

import pytest

from plainweb import convert
from plainweb.rules import builtin_rules
from plainweb.rules.files import find_rule_files, read_builtin, read_rule
from plainweb.rules.store import builtin_folder

WIKIPEDIA = """<title>Kettle - Wikipedia</title><meta name="generator" content="MediaWiki 1.46.0">
<main id="content"><header><h1 id="firstHeading"><span>Kettle</span></h1><label>12 languages</label></header>
<div id="bodyContent"><div id="siteSub">From Wikipedia</div><div id="mw-content-text"><div class="mw-parser-output">
<p>A kettle has a <a class="new" href="/w/index.php?title=Spout&amp;redlink=1">spout</a>.</p>
<div class="mw-heading"><h2 id="Use">Use</h2><span class="mw-editsection">[<a href="/edit">edit</a>]</span></div>
<p>It boils water.</p><div class="navbox">Kitchen tools</div></div><div class="printfooter">Retrieved</div></div>
<div id="catlinks">Categories</div></div></main>"""
MDN = """<title>Kettle - Web APIs | MDN</title><main id="content">
<div class="reference-layout__header"><h1>Kettle</h1><p>A kettle has a spout.</p></div>
<aside class="reference-layout__toc"><nav class="reference-toc"><h2>In this article</h2></nav></aside>
<div class="reference-layout__body"><section><h2 id="use"><a class="heading-anchor" href="#use">Use</a></h2>
<div class="code-example"><div class="example-header"><span>js</span></div></div><p>It boils water.</p></section>
<section class="content-section article-footer"><h2>Help improve MDN</h2></section></div></main>"""
SPHINX = """<title>Kettle</title><script src="../_static/documentation_options.js?v=1"></script>
<div class="document"><div class="body" role="main"><section>
<h1>Kettle<a class="headerlink" href="#kettle">¶</a></h1><p>A kettle has a spout.</p>
<h2><a class="toc-backref" href="#id1">Use</a></h2>
<p>It boils water.<a href="_modules/k.html"><span class="viewcode-link">[source]</span></a></p></section></div>
<div class="sphinxsidebar" role="navigation"><h3>Quick search</h3></div></div><div class="footer">Powered</div>"""
CASES = {
    "wikipedia": ("https://de.m.wikipedia.org/wiki/Kettle", WIKIPEDIA),
    "mdn": ("https://developer.mozilla.org/en-US/docs/Web/API/Kettle", MDN),
    "sphinx": ("https://example.org/kettle.html", SPHINX),
}


@pytest.mark.parametrize("name", [rule.name for rule in builtin_rules().builtin])
def test_each_rule_keeps_the_article_alone(name):
    url, page = CASES[name]
    document = convert(page, url)
    assert (document.rule, document.title) == (name, "Kettle")
    assert document.body == "# Kettle\n\nA kettle has a spout.\n\n## Use\n\nIt boils water.\n"


def test_a_heading_alone_is_not_taken_for_the_article():
    document = convert(WIKIPEDIA.replace("mw-content-text", "renamed"), CASES["wikipedia"][0])
    assert "stale-rule" in [notice.kind for notice in document.notices]


@pytest.mark.parametrize("path", find_rule_files(builtin_folder()), ids=lambda path: path.name)
def test_a_rule_read_on_trust_equals_the_checked_one(path):
    assert read_builtin(path).rule == read_rule(path, path.read_bytes()).rule
