import random

import pytest
from selectolax.lexbor import LexborHTMLParser

from plainweb.markdown import views
from plainweb.markdown.document import Document
from plainweb.reader.highlighting import MAX_BLOCK
from plainweb.reader.markup import render_markdown
from plainweb.reader.templating import budget_colour, saving


def tree(markdown):
    return LexborHTMLParser(render_markdown(markdown).html)


def test_raw_html_stays_text_but_for_the_writers_own_tags():
    page = tree('<script>x()</script> <b onclick="x()">a</b> <sup class=x> H<sub>2</sub>O<br>m<sup>2</sup>')
    assert [node.tag for node in page.css("p *")] == ["sub", "br", "sup"]
    assert page.body.text().startswith('<script>x()</script> <b onclick="x()">a</b> <sup class=x> H2O')


def test_no_mixture_of_markdown_becomes_active_markup():
    pieces = [
        *"< > \" ' [ ] ( ) ! ` $ $$ \\ { } | - # * <sub> </sup> [^ ]: ]( ![ ```".split(),
        *"<script> </code> onload= &#x6a; x".split(),
        *["javascript:x()", "JaVa\tScript:x()", "data:text/html,", "file:///a", "blob:a", "<img src=x onerror=x()>"],
        *["\n", "\n\n", " ", "\\text{", "\\href{", "> [!NOTE]\n", "[a](", '[^"><i>]', '\n\n[^"><i>]: ', "\n```html\n"],
    ]
    chance = random.Random(6)
    for _ in range(1500):
        markdown = "".join(chance.choices(pieces, k=25))
        for node in tree(markdown).css("body *"):
            assert node.tag not in ("script", "i", "style"), markdown
            assert not any(name.startswith("on") for name in node.attributes), markdown
            for name in ("href", "src"):
                address = "".join((node.attributes.get(name) or "").split()).lower()
                assert not address.startswith(("javascript:", "data:", "file:", "blob:")), markdown


def test_headings_have_the_ids_of_sections():
    markdown = "# Tides\n\n## `High` water\n\n> # Quoted\n\n## High water\n\n#\n\n潮汐\n---\n"
    ids = [heading["id"] for heading in views.outline(Document(body=markdown))]
    assert [node.id for node in tree(markdown).css("[id]")] == ids
    assert ids == ["tides", "high-water", "high-water-1", "section", "潮汐"]


def test_a_note_shows_even_on_a_page_without_its_mark():
    page = tree("Tides[^7] turn[^7] twice[^9].\n\n[^7]: Mostly.\n\n[^8]: Marked on an earlier page.\n")
    assert [node.attributes["href"] for node in page.css(".note-mark a")] == ["#note:7", "#note:7", "#note:9"]
    assert [node.text().strip() for node in page.css(".note")] == ["[7]Mostly.", "[8]Marked on an earlier page."]
    assert len(page.css('[id="mark:7"]')) == 1
    assert [node.attributes.get("href") for node in page.css(".note > a")] == ["#mark:7", None]


@pytest.mark.parametrize(
    ("language", "code", "coloured"),
    [
        ("python", "\n\ndef f():\n\treturn '<b>'\n\n", True),
        ("php", "echo $a;\n", True),
        ("unheard-of", "<b>x</b>\n", False),
        ("python", "x = 1\n" * MAX_BLOCK, False),
    ],
    ids=["python", "php", "unknown", "long"],
)
def test_code_is_coloured_and_exact(language, code, coloured):
    block = tree(f"```{language}\n{code}```").css_first("pre code")
    assert (block.text(), bool(block.css("span"))) == (code, coloured)


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"\frac{a}{b}", "ab"),
        (r"a < b \tag{3}", "a<b(3)"),
        (r"\begin{equation}a\end{equation}", "a"),
        (r"\begin{eqnarray}a &=& b\end{eqnarray}", "a=b"),
        (r"a &= b \\ &= c", "a=b=c"),
        (r"\begin{split}a &= b\end{split}\label{c}", "a=b"),
        (r"\sum_{\substack{a\\b}} \smash{\large c}", "∑abc"),
        (r"\text{if$x^{2}$holds}", "ifx2holds"),
        (r"\mbox{<script>}", "<script>"),
        (r"\href{javascript:x()}{a}", "a"),
        (r"\begin{align}\color{white} a \label{source}\end{align}", "a"),
    ],
)
def test_formulas_become_plain_mathml(tex, text):
    formula = tree(f"$${tex}$$").css_first("math")
    assert formula.text() == text
    assert not formula.css("script, [href], [id], [class], [style*=color]")


@pytest.mark.parametrize("tex", [r"\unheardof{<b>}", "{", "x+" * 5000], ids=["unknown", "open", "long"])
def test_a_formula_that_cannot_be_drawn_shows_its_tex(tex):
    assert tree(f"$${tex}$$").css_first("code.tex").text() == tex


def test_prices_are_not_formulas():
    assert tree("From $5 to $10.").body.text().strip() == "From $5 to $10."


def test_budget_colours_and_savings():
    assert list(map(budget_colour, (1999, 2000, 6000, 6001))) == ["green", "yellow", "yellow", "orange"]
    assert [saving(250, 1000), saving(1, 10**6), saving(20, 10), saving(0, 0)] == ["75%", "99%", "", ""]
