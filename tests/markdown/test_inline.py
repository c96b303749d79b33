"""Whatever the markup, the Markdown must parse back to the same text."""

import random
from html import escape

import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from selectolax.lexbor import LexborHTMLParser

import plainweb

PARSER = (
    MarkdownIt("commonmark")
    .enable(["table", "strikethrough"])
    .use(footnote_plugin, inline=False)
    .use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False, double_inline=True)
)
WORDS = ["tide", "rope", "7", "潮汐", "é", "a_b"]
HOSTILE = [
    *WORDS,
    *"*_`[]()<>&~$!#-+=|\\.:，。“”",
    " ",
    " ",
    "**",
    "__",
    "~~",
    "1.",
    "&amp;",
    "<b>",
    "](x)",
    "[^1]",
    "---",
]


def body(html, **options):
    return plainweb.convert(html, url="https://example.org/a/b", full=True, **options).body.rstrip("\n")


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<b>a </b>b<i> c</i>", "**a** b *c*"),
        ("<b>a</b><strong>b</strong>", "**ab**"),
        ("<b>a <b>b</b> c</b>", "**a b c**"),
        ("<b>a<br></b>b", "**a**  \nb"),
        ("<b>Note:</b>text", "**Note**:text"),
        ("say<b>(this)</b> now", "say(**this)** now"),
        ("<b>注意：</b>请关门", "**注意：** 请关门"),
        ("他说<b>“好”</b>了", "他说 **“好”** 了"),
        ("<b><p>a</p><p>b</p></b>", "**a**\n\n**b**"),
        ("<code>a`b</code> <code>`c</code>", "``a`b`` `` `c ``"),
        ("<code>a <b>b</b></code>", "`a b`"),
        ("2 * 3, 4*5, a_b, [c], x < y, AT&T, ~5, $5 or $6", "2 * 3, 4*5, a_b, [c], x < y, AT&T, ~5, $5 or $6"),
        ('<a href="c?utm_source=x&q=1#d">go</a>', "[go](https://example.org/a/c?q=1#d)"),
        ('<a href="https://e.org/x_y">https://e.org/x_y</a>', "<https://e.org/x_y>"),
        ('<a href="JavaScript:go()">go</a>', "go"),
        ('<a href="java\tscript:go()">go</a>', "go"),
        ('<base href="https://cdn.example/x/"><a href="y">go</a>', "[go](https://cdn.example/x/y)"),
        ('<a href="/c"><img src="i.png"><p>May</p><h3>Title</h3><p>More</p></a>', None),
        ('<div><span class="a">Price</span><span class="b">$5</span></div>', "Price $5"),
        ('<p><span class="a">light</span><span class="b">house</span></p>', "lighthouse"),
        ("<h2><b>Use C</b> #</h2>", "## Use C \\#"),
    ],
)
def test_spelling(html, markdown):
    card = "![](https://example.org/a/i.png)\n\nMay\n\n### [Title](https://example.org/c)\n\nMore"
    assert body(html) == (markdown or card)


def test_link_and_image_options():
    html = (
        '<a href="/c">go</a> <a href="#d">down</a> <a href="//other.example/">out</a> <img src="i.png" alt="A *gull*">'
    )
    assert body(html, links="relative", images="none") == "[go](/c) [down](#d) [out](https://other.example/)"
    assert body(html, links="none", images="alt") == "go down out A \\*gull\\*"


def random_inline(rng, depth=0):
    parts = []
    for _ in range(rng.randint(1, 4)):
        if depth < 3 and rng.random() < 0.35:
            tag = rng.choice(["b", "i", "s", "code", "b", "i", "sup", 'a href="/x"'])
            parts.append(f"<{tag}>{random_inline(rng, depth + 1)}</{tag.split()[0]}>")
        else:
            parts.append(
                "<br>" if rng.random() < 0.05 else escape(rng.choice(HOSTILE if rng.random() < 0.6 else WORDS))
            )
    return "".join(parts)


def letters(html):
    return "".join(LexborHTMLParser(html).text().split())


@pytest.mark.parametrize("tag", ["p", "h2", "li", "blockquote"])
def test_random_markup_keeps_its_text(tag):
    rng = random.Random(tag)
    for _ in range(1500):
        html = f"<{tag}>{random_inline(rng)}</{tag}>"
        markdown = body(html)
        assert letters(PARSER.render(markdown)) == letters(html), (html, markdown)
