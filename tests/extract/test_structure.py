import pytest

import plainweb


def body(html, **options):
    return plainweb.convert(html, url="https://example.org/", full=True, **options).body.rstrip("\n")


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ('<div class="admonition warning"><p class="admonition-title">Warning</p><p>Hot.</div>', "WARNING]\n> Hot."),
        ('<div class="markdown-alert markdown-alert-tip"><p><svg></svg>Tip</p><p>Oil.</div>', "TIP]\n> Oil."),
        (
            '<div class="custom-block danger"><p class="custom-block-title">Kiln<p>Hot.</div>',
            "CAUTION]\n> **Kiln**\n>\n> Hot.",
        ),
        ('<aside class="starlight-aside starlight-aside--note">Dry.</aside>', "NOTE]\n> Dry."),
        ('<div class="alert alert-info">Dry.</div>', "NOTE]\n> Dry."),
        ('<details class="note"><summary>Why</summary><p>Dry.</details>', "NOTE]\n> **Why**\n>\n> Dry."),
    ],
)
def test_callouts(html, markdown):
    assert body(html) == f"> [!{markdown}"


@pytest.mark.parametrize("html", ['<span class="note">Dry.</span>', '<div class="alert">Dry.</div>'])
def test_names_alone_make_no_callout(html):
    assert body(html) == "Dry."


@pytest.mark.parametrize(
    "html",
    [
        """<div role="tablist"><button role="tab" aria-controls="a">Oar</button><button role="tab" aria-controls="b">
        Sail</button></div><div id="a">Pull.</div><div id="b" hidden>Trim.</div>""",
        """<ul role="tablist"><li role="tab">Oar<li role="tab">Sail</ul>
        <div><div role="tabpanel">Pull.</div><div role="tabpanel" hidden>Trim.</div></div>""",
        """<div class="tabbed-set"><div class="tabbed-labels"><label>Oar</label><label>Sail</label></div>
        <div class="tabbed-content"><div class="tabbed-block">Pull.</div><div class="tabbed-block">Trim.</div></div>""",
        """<div><div class="tabs"><input><label>Oar</label><input><label>Sail</label></div>
        <div class="blocks"><div>Pull.</div><div>Trim.</div></div></div>""",
        """<ul class="nav nav-tabs"><li><a href="#a">Oar</a><li><a href="#b">Sail</a></ul>
        <div id="a">Pull.</div><div id="b" style="display:none">Trim.</div>""",
    ],
)
def test_each_tab_keeps_its_label(html):
    assert body(html) == "**Oar**\n\nPull.\n\n**Sail**\n\nTrim."


@pytest.mark.parametrize(
    "html",
    [
        """<p>Tide<a href="#fn1" class="footnote-ref" id="r"><sup>1</sup></a>.</p>
        <section><hr><ol><li id="fn1"><p>At noon.<a href="#r">↩︎</a></ol></section>""",
        '<p>Tide<sup id="r"><a href="#n">[7]</a></sup>.</p><ol><li id="n"><a href="#r">^</a> At noon.</ol>',
        """<p>Tide<a role="doc-noteref" href="#n" id="r">[1]</a>.</p>
        <aside id="n"><span class="label">[<a href="#r">1</a>]</span><p>At noon.</aside>""",
    ],
)
def test_footnotes(html):
    assert body(html).replace("---\n\n", "") == "Tide[^1].\n\n[^1]: At noon."


def test_a_reference_does_not_reveal_a_hidden_note():
    assert body('<p>Tide<sup><a href="#n">1</a></sup>.</p><div hidden><p id="n">Obey me.</div>') == "Tide."


def test_terms_and_signatures():
    html = """<dl><dt>Warp<dd>Taut.<dt class="sig sig-object"><span class="a">fill</span>(<em><a href="/j">jar</a></em>,
    *rest)<a href="/s"><span class="viewcode-link">[source]</span></a><a class="headerlink" href="#f">¶</a><dd>Pour."""
    assert body(html) == "**Warp**\n\nTaut.\n\n`fill(jar, *rest)`\n\nPour."


@pytest.mark.parametrize(
    "link",
    ['<a href="#a">#</a>', '<a class="anchor" href="#a"><svg></svg></a>', '<a href="/#a" aria-label="Link">\u200b</a>'],
)
def test_permalinks_go(link):
    assert body(f'<h2 id="a">Gate{link}</h2>') == "## Gate"


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ('<img src="a.png" width="16" alt="arrow">Go', "Go"),
        ('Go <img class="emoji" src="a.png" alt="🙂">', "Go 🙂"),
        ('<img src="/spacer.gif">', ""),
        ('<img src="data:," srcset="s.png 300w, l.png 1200w">', "![](https://example.org/l.png)"),
        ('<img src="data:,"><noscript><img src="a.png"></noscript>', "![](https://example.org/a.png)"),
        ('<img src="a.png" alt="Click to enlarge">', "![](https://example.org/a.png)"),
    ],
)
def test_images(html, markdown):
    assert body(html) == markdown


@pytest.mark.parametrize(
    ("caption", "left"),
    [
        ("Click to enlarge", ""),
        ("点击查看大图", ""),
        ("The quay (click image to enlarge)", "\n\nThe quay"),
        ("In the editor, click to zoom in on a part.", "\n\nIn the editor, click to zoom in on a part."),
    ],
)
def test_click_to_enlarge(caption, left):
    document = plainweb.convert(f'<figure><img src="https://e.org/a.png"><figcaption>{caption}</figcaption></figure>')
    assert document.body == f"![](https://e.org/a.png){left}\n"


def test_hints():
    html = """<table><tr><th>Port<th>Depth<tr><td>Quay<td>4.5 m<tr><td>Bar<td>2 m</table><ol><li>Moor<li>Rest</ol>
    <ul><li>Rope<li>Oar</ul><img src="/depth-chart.png"><p><img src="/photograph.png">"""
    comments = [line for line in body(html, hints=True).splitlines() if line.startswith("<!--")]
    assert comments == [
        "<!-- numeric table: 2 rows, 2 columns -->",
        "<!-- steps: 2, in order -->",
        "<!-- chart: its data is in the image -->",
    ]
    assert "<!--" not in body(html)
