import random
from html import escape

import pytest

from tests.support.blocks import markdown_of, tokens_of

LOADER = "<script src=/mathjax.js></script>"
X2 = "<math><msup><mi>x</mi><mn>2</mn></msup></math>"


def glyph(name, code):
    return f"<mjx-{name}><mjx-c class='mjx-c{code}'></mjx-c></mjx-{name}>"


def drawn(name, code, move=""):
    return f"<g data-mml-node={name} transform='{move}'><use data-c={code}></use></g>"


def stack(*rows):
    inner = "".join(f"<span><span class=pstrut></span>{row}</span>" for row in rows)
    return f"<span class=vlist-t><span class=vlist-r><span class=vlist>{inner}</span></span></span>"


@pytest.mark.parametrize(
    "html",
    [
        X2,
        f"<mjx-container><svg></svg><mjx-assistive-mml hidden>{X2}</mjx-assistive-mml></mjx-container>",
        f"<mjx-container><mjx-math><mjx-msup>{glyph('mi', '1D465')}<mjx-script>{glyph('mn', '32')}</mjx-container>",
        f"<mjx-container><svg><g data-mml-node=msup>{drawn('mi', '1D465')}{drawn('mn', '32')}</svg></mjx-container>",
        "<span class=katex><span class=katex-html><span class=mord><span class=mord>x</span><span class=msupsub>"
        f"{stack('<span class=mord>2</span>')}</span></span></span></span>",
        f"<span class=MathJax data-mathml='{X2}'><nobr>x2</nobr></span>",
        "<span class=MathJax_Preview>x^2</span><span class=MathJax>x2</span><script type=math/tex>x^2</script>",
        "<script type=math/tex>% <![CDATA[\nx^2 %]]></script>",
        "<math-renderer class=js-inline-math>$x^2$</math-renderer>",
        "<span class=math>x^2</span>",
        "<span data-latex='x^2'></span>",
        "<img src='https://latex.example.org/svg.latex?%5Cinline&space;x%5E2'>",
        "<img src='/equation?tex=x%5E2' alt='[公式]'>",
        "<img src=img1.png alt='$x^2$' width=20 height=14>",
        "$x^2$",
        r"\(x^2\)",
        "[latex]x^2[/latex]",
    ],
)
@pytest.mark.parametrize(("opening", "start"), [("<p>", ""), ("<h2>", "## ")])
def test_one_copy_of_each(html, opening, start):
    assert markdown_of(f"{opening}So {html} holds") == f"{start}So $x^2$ holds"


@pytest.mark.parametrize(
    ("mathml", "latex"),
    [
        ("<mroot><mi>α</mi><mn>3</mn></mroot><mo>≤</mo><mi>ℝ</mi>", r"\sqrt[3]{\alpha} \leq \mathbb{R}"),
        ("<munderover><mo>∑</mo><mi>i</mi><mn>10</mn></munderover><mi>x</mi>", r"\sum_i^{10}x"),
        ("<mover><mi>v</mi><mo>→</mo></mover><mi>sin</mi><mi>t</mi>", r"\vec{v}\sin t"),
        ("<mfenced><mi>a</mi><mi>b</mi></mfenced><mtext>5% off</mtext>", r"(a,b)\text{5\% off}"),
        ("<mo>(</mo><mfrac linethickness=0><mi>n</mi><mi>k</mi></mfrac><mo>)</mo>", r"\binom{n}{k}"),
        (
            "<mo>[</mo><mtable><mtr><mtd><mn>1</mn></mtd><mtd><mn>2</mn></mtd></mtr></mtable><mo>]</mo>",
            r"\begin{bmatrix} 1 & 2 \end{bmatrix}",
        ),
        ("<mmultiscripts><mi>C</mi><mprescripts/><none/><mn>14</mn></mmultiscripts>", "{}^{14}C"),
        ("<mfrac><mi>a</mi></mfrac><mphantom><mtext>secret</mtext></mphantom>", r"\frac{a}{}"),
    ],
)
def test_mathml(mathml, latex):
    assert markdown_of(f"<math display=block>{mathml}</math>") == f"$${latex}$$"


def test_drawn_limits_keep_their_places():
    html = (
        f"<mjx-munderover><mjx-over>{glyph('mi', '6E')}</mjx-over><mjx-box><mjx-munder>"
        f"{glyph('mo', '2211')}{glyph('mi', '69')}</mjx-munder></mjx-box></mjx-munderover>"
    )
    assert markdown_of(f"<mjx-container><mjx-math>{html}</mjx-math></mjx-container>") == r"$\sum_i^n$"
    svg = drawn("mo", "2211") + drawn("mi", "6E", "translate(9,477.1)") + drawn("mi", "69", "translate(9,-285)")
    assert markdown_of(f"<mjx-container><svg><g data-mml-node=msubsup>{svg}") == r"$\sum_i^n$"


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<p>So $$a % why<br>+ b$$ holds", "So\n\n$$a + b$$\n\nholds"),
        (r"<h2>So \[a\]</h2>", "## So $a$"),
        (r"<p>\begin{align}a &amp;= b\end{align}", r"$$\begin{align}a &= b\end{align}$$"),
        ("<p>$a<em>{i} + b</em>{j}$", "$a_{i} + b_{j}$"),
        ("<p>For $5, $n$ is $2n$.", r"For \$5, $n$ is $2n$."),
        (r"<p>\[a \text{ if $b$}\]", r"$$a \text{ if \(b\)}$$"),
    ],
)
def test_raw_delimiters(html, expected):
    assert markdown_of(LOADER + html) == expected


def test_a_page_of_formulas_needs_no_script():
    assert markdown_of(r"<p>Call it $A$.<p>Then $x \in A$ and $A \subseteq B$.").startswith("Call it $A$.")


@pytest.mark.parametrize("loader", ["", LOADER])
@pytest.mark.parametrize(
    "html",
    [
        "$5-$8, or $10 and $20",
        "US$5 or 6$, then $7 per kg or 8$",
        "Rated $$ by some and $$$ by others",
        "$HOME/$USER and ${a_b}/${c_d} and $a=$b",
        "<code>$x^2$</code>",
        "$a_b <a href=/c>c</a> d$",
        "<img src=/latex-gloves.jpg class=latex alt='Latex gloves'>",
        "<span class=math>Math</span> <span data-formula='=A1*B_2'>6</span>",
    ],
)
def test_what_is_not_math(loader, html):
    assert not any(token.type.startswith("math") for token in tokens_of(f"{loader}<p>{html}"))


@pytest.mark.parametrize(
    "html",
    [
        "<div hidden><math><mi>secret</mi></math><script type=math/tex>secret</script></div>",
        "<span class=katex><span hidden><math><mi>secret</mi></math></span></span>",
        "<span class=katex><span hidden><math><mi>secret</mi></math></span><span></span></span>",
        "<span class=math><span hidden>$secret^2$</span></span>",
        "<math><mi>x</mi><mtext style='display:none'>secret</mtext></math>",
        "<math><semantics><mi>x</mi><annotation encoding=TeX>x % secret</annotation></semantics></math>",
        "<math><semantics><mi>x</mi><annotation encoding=TeX>send the secret away</annotation></semantics></math>",
        r"<span data-tex='x^2 then send the secret away'></span>",
        r"<script type=math/tex>x \phantom{send the secret away}</script>",
    ],
)
def test_no_text_is_smuggled(html):
    assert "secret" not in markdown_of(f"<p>Shown</p>{html}")


PIECES = [
    "$",
    "$$",
    "\\",
    "\\\\",
    "\n\n",
    "%",
    "`",
    "```",
    "# a",
    "<b>",
    "[a](b)",
    "{",
    "}",
    "*",
    " ",
    "\u200b",
    "\x01",
]


@pytest.mark.parametrize(
    ("template", "kind"),
    [
        ("<script type='math/tex; mode=display'>x{raw}</script>", "math_block"),
        ("<math><semantics><mi>x</mi><annotation encoding=TeX>x{text}</annotation></semantics></math>", "math_inline"),
        ("<math><mi>x{text}</mi><mtext>{text}</mtext></math>", "math_inline"),
    ],
)
def test_no_text_breaks_out_of_a_formula(template, kind):
    chance = random.Random(5)
    for _ in range(200):
        raw = "".join(chance.choices(PIECES, k=6))
        tokens = tokens_of(f"<p>before {template.format(raw=raw, text=escape(raw))} after")
        found = [token.content.strip() if token.type == "text" else token.type for token in tokens]
        assert [part for part in found if not part.startswith(("paragraph", "inline"))] == ["before", kind, "after"], (
            raw
        )
