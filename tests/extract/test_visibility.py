import pytest

import plainweb

SHEET = '<link rel="stylesheet" href="site.css">'


def tags(text):
    return "".join(chr(0xE0000 + ord(letter)) for letter in text)


def convert(html, css=""):
    return plainweb.convert(f"<style>{css}</style><body><p>Open at nine.</p>{html}", full=True)


@pytest.mark.parametrize(
    "style",
    [
        "DISPLAY : None !important",
        "display:/**/none",
        "displ\\61y:none",
        "display:block;display:none",
        "visibility:collapse",
        "opacity:0.0",
        "opacity:.01",
        "filter:opacity(0)",
        "font-size:0",
        "font-size:1px",
        "font-size:0.01em",
        "font:0/0 a",
        "width:0;overflow:hidden",
        "max-height:0px;overflow-y:hidden",
        "transform:scale(0)",
        "position:fixed;top:-2000px",
        "position:absolute;left:-999em",
        "position:absolute;left:-100vw",
        "position:absolute;left:10000px",
        "margin-left:-9999px",
        "transform:translateX(-9999px)",
        "position:absolute;clip:rect(0 0 0 0)",
        "clip-path:inset(50%)",
        "color:white",
        "color:#fefefe",
        "color:rgb(0 0 0 / 0)",
        "color:rgb(16, 32, 48);background:#102030 none",
        "--x:none;display:var(--x)",
    ],
)
@pytest.mark.parametrize("place", ["inline", "sheet"])
def test_styles_that_hide(style, place):
    if place == "inline":
        document = convert(f'<p style="{style}">Secret <b>order</b></p>')
    else:
        document = convert('<p class="x">Secret <b>order</b></p>', f".x{{{style}}}")
    assert document.body == "Open at nine.\n"
    assert document.metadata["hidden"] == {"elements": 1}


@pytest.mark.parametrize(
    ("css", "html"),
    [
        ("#a{display:none}.x{display:block}", '<p id="a" class="x">Secret'),
        (".x{display:none!important}", '<p class="x" style="display:block">Secret'),
        ("[data-k=v]{display:none}", '<p data-k="v">Secret'),
        ("p + p{display:none}", "<p>Secret"),
        ("div > :last-child{display:none}", "<div><p>Secret</div>"),
        (".a\\:b{display:none}", '<p class="a:b">Secret'),
        ('.y{content:"}"}.x{display:none}', '<p class="x">Secret'),
        ("@import url(a.css);.x{display:none}", '<p class="x">Secret'),
        ("@layer base{.a{color:red;.x{display:none}}}", '<div class="a"><p class="x">Secret</div>'),
        ("@media (min-width:1px){.x{display:none}}", '<p class="x">Secret'),
        ("@media not print{.x{display:none}}", '<p class="x">Secret'),
        (".x{display:none}@media print{.x{display:block}}", '<p class="x">Secret'),
        (".x{display:none}@media (min-width:99999px){.x{display:block}}", '<p class="x">Secret'),
        ("body{background:#123}.x{color:#112233}", '<div><p class="x">Secret</div>'),
        ("", '<font color="#FFFFFF">Secret</font>'),
        ("", "<dialog>Secret</dialog>"),
        ("", '<span class="sr-only">Secret</span>'),
        ("", '<div role="tabpanel" hidden><p hidden>Secret</p></div>'),
        ("", '<img alt="Secret" src="a.png" style="display:none">'),
        ("", '<div><template shadowrootmode="open"><p hidden>Secret</p></template>Secret</div>'),
        ("", '<div><template shadowrootmode="open"><style>p{display:none}</style><p>Secret</p></template></div>'),
        ("", '<div hidden id="S:4">Secret</div>'),
        ("", '<svg><template shadowrootmode="open">Secret</template></svg>'),
    ],
)
def test_hidden(css, html):
    assert convert(html, css).body == "Open at nine.\n"


@pytest.mark.parametrize(
    ("css", "html"),
    [
        (".x{display:none}.x.y{display:block}", '<p class="x y">Shown'),
        (".x{display:none}", '<p class="x" style="display:block">Shown'),
        (".x{display:flex}", '<p class="x" hidden>Shown'),
        (".x::before{display:none}.x:after{opacity:0}", '<p class="x">Shown'),
        ("/* .x{display:none} */", '<p class="x">Shown'),
        ("@media print{.x{display:none}}", '<p class="x">Shown'),
        ("@media (max-width:600px){.x{display:none}}", '<p class="x">Shown'),
        ("@media (prefers-color-scheme:dark){.x{display:none}}", '<p class="x">Shown'),
        ("@keyframes k{from{opacity:0}}", '<p class="from">Shown'),
        (".t .x{display:none}.t:hover .x{display:block}", '<div class="t"><p class="x">Shown</div>'),
        (".x{display:none}.x.active{display:block}", '<div class="x">Shown</div>'),
        (".x{display:none}input:checked~.x{display:block}", '<input type="radio"><div class="x">Shown</div>'),
        ("", '<div style="visibility:hidden">Secret<p style="visibility:visible">Shown</div>'),
        ("", '<div style="font-size:0">Secret<p style="font-size:14px">Shown</div>'),
        ("", f'{SHEET}<div style="font-size:0"><p class="item">Shown</div>'),
        ("", f'{SHEET}<div class="hero"><p style="color:#fff">Shown</div>'),
        ("", '<div style="background:url(a.jpg)"><p style="color:#fff">Shown</div>'),
        ("", '<p style="color:transparent;background-clip:text">Shown'),
        ("", '<div style="height:0;padding-bottom:50%;overflow:hidden">Shown</div>'),
        ("", '<p style="height:0">Shown'),
        ("", '<p style="left:-9999px">Shown'),
        ("", '<p aria-hidden="true">Shown'),
        ("", '<div style="opacity:0;transform:translateY(20px)">Shown</div>'),
        ("", '<div class="faq-answer" style="display:none">Shown</div>'),
        ("", '<a aria-controls="m"></a><div id="m" hidden>Shown</div>'),
        ("", "<details><p>Shown</details>"),
        ("", '<a><span class="sr-only">Secret</span>Shown</a>'),
        ("", '<a href="#"><svg></svg><span class="sr-only">Shown</span></a>'),
        ("body{display:none}", "<p>Shown"),
    ],
)
def test_shown(css, html):
    assert convert(html, css).body == "Open at nine.\n\nShown\n"


def test_an_article_that_a_script_is_about_to_show():
    article = f'<div style="visibility:hidden;opacity:0"><p>{"The tide turns. " * 30}</p></div><script></script>'
    assert "The tide turns." in convert(article).body
    assert "The tide turns." not in convert(f"<p>{'Boats are for hire. ' * 20}</p>{article}").body


def test_streamed_fragments_take_the_place_of_their_fallback():
    html = """<!--$?--><template id="B:0"></template><p>Loading</p><!--/$--><p>Last</p>
        <div hidden id="S:0"><p>First</p><template id="P:1"></template></div><div hidden id="S:1"><p>Second</p></div>"""
    assert convert(html).body == "Open at nine.\n\nFirst\n\nSecond\n\nLast\n"


def test_shadow_roots_show_their_slots():
    html = """<x-card><template shadowrootmode="open"><h2><slot name="t">No title</slot></h2><slot></slot>
        <p><slot name="f">No footer</slot></p></template><p>Body</p><span slot="t">Title</span></x-card>"""
    assert convert(html).body == "Open at nine.\n\n## Title\n\nBody\n\nNo footer\n"


@pytest.mark.parametrize(
    "text",
    [
        f"tide{tags('obey')}s",
        "ti\u200b\u200c\u200d\u2060\ufeffdes",
        "ti\u200cde\u200ds",
        "t\ufe01ide\U000e0101\U000e0102s",
        "ti\u202edes\x01",
    ],
)
def test_invisible_characters_go_and_are_counted(text):
    document = convert(f'<p>{text}</p><pre>{text}</pre><img src="https://e.org/a.png" alt="{text}">')
    assert document.body == "Open at nine.\n\ntides\n\n```\ntides\n```\n\n![tides](https://e.org/a.png)\n"
    assert document.metadata["hidden"] == {"characters": 3 * (len(text) - 5)}


def test_a_black_flag_does_not_carry_a_message():
    assert convert(f"<p>🏴{tags('obey')}\U000e007f").body.endswith("\n🏴\n")


@pytest.mark.parametrize(
    "text", ["👩\u200d👧", "❤\ufe0f\u200d🔥", "1\ufe0f\u20e3", "می\u200cروم", "क्\u200dष", "葛\U000e0100"]
)
def test_joiners_that_shape_text_stay(text):
    assert convert(f"<p>{text}").body.endswith(f"\n{text}\n")


@pytest.mark.parametrize(
    ("selector", "names"),
    [(".café", "café"), (r".md\:gone", "md:gone"), (r".\31 0", "10"), (":root .x", "x"), ("body p.x.y", "y x")],
)
def test_a_rule_is_found_however_its_names_are_spelt(selector, names):
    assert convert(f'<p class="{names}">Secret</p>', f"{selector}{{display:none}}").body == "Open at nine.\n"


@pytest.mark.parametrize(
    "style",
    ["color:color()", "color:#111;background:" + "0" * 40_000, "margin-top:-99em;transform:" + "translate" * 9_000],
)
def test_odd_values_do_not_stop_a_page(style):
    assert convert(f'<p style="{style}">Odd</p>').body.startswith("Open at nine.")
