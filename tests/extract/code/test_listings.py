import pytest

from tests.support.blocks import fences_of, markdown_of

PRE = "<pre><code>a = 1\nb = 2</code></pre>"


def fenced(language=""):
    return f"```{language}\na = 1\nb = 2\n```"


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        (f"<div><div><span>Python</span><button>Copy code</button></div>{PRE}</div>", fenced("python")),
        (f"<div class=code-toolbar>{PRE}<div class=toolbar><a>Select all</a></div></div>", fenced()),
        (f"<p>Run:</p><button>Copy</button>{PRE}", f"Run:\n\n{fenced()}"),
        (
            "<pre><div><div>ruby</div><div>复制代码</div><div><code>a = 1\nb = 2</code></div></div></pre>",
            fenced("ruby"),
        ),
        ("<pre>a = 1\nb = 2<span class=copy-btn>Copy</span></pre>", fenced()),
        (f"<figure><figcaption>src/a.py</figcaption>{PRE}</figure>", f"`src/a.py`\n\n{fenced('python')}"),
        (f"<div><div>In [3]:</div>{PRE}</div>", fenced()),
        (f"<div class=prompt><pre>[3]:\n</pre></div>{PRE}", fenced()),
        ("<pre>\n  <code>\n\t<xmp>a = 1\nb = 2</xmp>\n\t</code>\n</pre>", fenced()),
        (
            "<div class=crayon-syntax><div class=crayon-toolbar><span class=crayon-language>Ruby</span></div><div>"
            "<table><tr><td class=crayon-nums>1<br>2</td><td class=crayon-code>a = 1<br>\nb = 2</table>",
            fenced("ruby"),
        ),
        (
            "<div class=gist-file><div><table class=highlight data-tagsearch-lang=Go><tr><td data-line-number=1>"
            "<td class=blob-code>a = 1<tr><td data-line-number=2><td class=blob-code>b = 2</table></div>"
            "<div class=gist-meta><a href=/r>view raw</a> <a href=/f>a.go</a> hosted with ❤ by <a href=/>GitHub</a>",
            f"`a.go`\n\n{fenced('go')}",
        ),
    ],
)
def test_the_frame_goes(html, expected):
    assert markdown_of(html) == expected


@pytest.mark.parametrize(
    "before",
    [
        "<h3>Python</h3>",
        "<p>Python</p>",
        "<div><span>Python</span> <span>Ruby</span></div>",
        "<div class=tab-title>Python</div>",
        "<div class=Copy__body>Python is a fine choice.</div>",
        "<div class=toolbar><span class=title>Python at work</span></div>",
    ],
)
def test_content_beside_a_block_stays(before):
    assert "Python" in markdown_of(f"<div>{before}{PRE}</div>")


@pytest.mark.parametrize(
    ("html", "language"),
    [
        (f"<div class='highlight highlight-source-shell'>{PRE}</div>", "shell"),
        (f"<div class='highlight-nim notranslate'><div class=highlight>{PRE}</div></div>", "nim"),
        (f"<div class='highlight-default notranslate'>{PRE}</div>", ""),
        (f"<figure class='highlight ruby'>{PRE}</figure>", "ruby"),
        (f"<div class=lang-en lang=de>{PRE}</div>", ""),
        (f"<div class='text go'>{PRE}</div>", ""),
        ("<pre class='brush: c++; gutter: true'>a = 1\nb = 2</pre>", "c++"),
        ("<pre lang=toml>a = 1\nb = 2</pre>", "toml"),
    ],
)
def test_language(html, language):
    assert markdown_of(html) == fenced(language)


@pytest.mark.parametrize(
    "html",
    [
        "<code>a = 1<br>\nb&nbsp;= 2</code>",
        "<code style='white-space:pre'>a = 1\nb = 2</code>",
        "<style>.s{white-space:pre-wrap;font-family:Menlo}</style><div class=s>a = 1\nb = 2</div>",
        "<div class='whitespace-pre font-mono'>a = 1\nb = 2</div>",
        "<div class=hljs>a = 1\nb = 2</div>",
        "<style>.r{display:block}</style><pre><span class=r>a = 1</span><span class=r>b = 2</span></pre>",
        "<pre>a = 1\nb = <span><span hidden>secret</span></span>2\u200b</pre>",
    ],
)
def test_other_shapes_of_a_block(html):
    assert markdown_of(html) == fenced()


@pytest.mark.parametrize(
    "opening",
    [
        "<div style='white-space:pre-wrap'>",
        "<style>.post{white-space:pre-line}</style><div class=post><p>",
        "<p class=whitespace-pre-wrap><span>",
        "<pre style='white-space:pre-wrap;font-family:inherit'>",
    ],
)
def test_prose_keeps_its_line_breaks(opening):
    assert markdown_of(f"{opening}Dear all,\n<b>rain</b> is due.\n\nAnn") == "Dear all,  \n**rain** is due.\n\nAnn"


def test_white_space_can_be_reset():
    assert markdown_of("<div style='white-space:pre-line'><p style='white-space:normal'>a\nb") == "a b"


def test_a_no_break_space_in_a_string_stays():
    assert fences_of("<pre>unit = '5&nbsp;kg'</pre>") == ["unit = '5\xa0kg'"]
