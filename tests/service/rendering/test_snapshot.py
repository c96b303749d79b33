"""What the recognisers see of a page whose CSS is in another file."""

import pytest

from tests.support.apps import ARTICLE, shell
from tests.support.origin import Origin

HIDING = [
    "display: none",
    "visibility: hidden",
    "opacity: 0",
    "font-size: 0",
    "color: #fff",
    "color: transparent",
    "background: #000",
    "position: absolute; left: -9999px",
    "text-indent: -9999px",
    "max-height: 0; overflow: hidden",
    "transform: scale(0)",
    "position: absolute; clip: rect(0 0 0 0)",
]
LAYOUTS = {
    "grid": ".grid {display: grid; grid-template-columns: repeat(3, 1fr)}",
    "wrap": ".wrap {display: flex; flex-wrap: wrap; width: 600px} .wrap div {width: 200px}",
    "float": ".float {width: 600px; overflow: auto} .float div {float: left; width: 200px}",
    "placed": ".placed {position: relative; height: 90px} .placed div {position: absolute}"
    + "".join(f".placed :nth-child({n + 1}) {{top: {n // 3 * 30}px; left: {n % 3 * 200}px}}" for n in range(9)),
    "rows": ".rows > div {display: flex}",
}
CSS = """
.a > div {display: none} .a > .active {display: block}
.b + div {display: none} .b:checked + div {display: block}
.c {max-height: 0; overflow: hidden; transition: max-height .2s}
.d {background: #123; color: #fff} .e {background: linear-gradient(#000, #123)} .e p {color: #fff}
.f {font-size: 0} .f p {font-size: 16px} .g {display: block} .h {opacity: 0; transition: opacity 1s}
.j {overflow: hidden} .j p {position: fixed; inset: 0}
.i {position: relative} .i::before {content: ""; position: absolute; inset: 0; background: #000} .i p {color: #fff}
"""
REACHABLE = [
    '<div class="a"><div class="active">The first one.</div><div>{}</div></div>',
    '<input type="checkbox" class="b"><div>{}</div>',
    '<button>More</button><div class="c">{}</div>',
    '<div role="tabpanel" hidden>{}</div>',
    "<details><summary>Open</summary><p>{}</p></details>",
    '<div class="d"><p>{}</p></div>',
    '<div class="e"><p>{}</p></div>',
    '<div class="f"><p>{}</p></div>',
    '<p class="g" hidden>{}</p>',
    '<p class="h">{}</p>',
    '<div class="i"><p>{}</p></div>',
    '<div class="j"><p>{}</p></div>',
    '<form><input name="attributes"><input name="childNodes"></form><p>{}</p>',
    "<x-card><p>{}</p></x-card>",
]
CARD = """customElements.define('x-card', class extends HTMLElement { connectedCallback() {
  this.attachShadow({mode: 'closed'}).innerHTML =
    '<style>.no {display: none}</style><p>In the shadow.</p><p class="no">Secret</p><slot></slot>' } });
window.getComputedStyle = () => ({});"""


def cells(name):
    return ["Port", "Depth", "Berths", f"{name} north", "12.5", "4", f"{name} south", "9.0", "7"]


def table(name):
    items = [f"<div>{text}</div>" for text in cells(name)]
    if name == "rows":
        items = [f"<div>{''.join(items[start : start + 3])}</div>" for start in (0, 3, 6)]
    return f'<h2>Ports</h2><div class="{name}">{"".join(items)}</div>'


@pytest.fixture(scope="module")
def markdown(rendering_gateway):
    css = CSS + "".join(LAYOUTS.values()) + "".join(f".x{n} {{{way}}}" for n, way in enumerate(HIDING))
    html = ARTICLE + "".join(f'<p class="x{n}">Secret {n}.</p>' for n in range(len(HIDING)))
    html += "".join(markup.format(f"Reachable {n}.") for n, markup in enumerate(REACHABLE))
    html += "".join(map(table, LAYOUTS)) + "<pre>\n\nif a &lt; b:\n    pass</pre><p>Type &lt;b&gt; &amp;amp; go</p>"
    with Origin() as origin:
        sheet = origin.serve(css, headers={"Content-Type": "text/css"})
        url = origin.serve(shell(f"{CARD} show(`{html}`)", f'<link rel="stylesheet" href="{sheet}">'))
        return rendering_gateway.request(f"/{url}?ai=full").text


@pytest.mark.parametrize("number", range(len(HIDING)), ids=HIDING)
def test_what_a_stylesheet_hides_is_dropped(markdown, number):
    assert "pilot boat" in markdown
    assert f"Secret {number}." not in markdown


@pytest.mark.parametrize("number", range(len(REACHABLE)))
def test_what_a_reader_can_see_or_open_is_kept(markdown, number):
    assert f"Reachable {number}." in markdown


@pytest.mark.parametrize("name", LAYOUTS)
def test_what_a_stylesheet_lays_out_as_a_table_is_one(markdown, name):
    assert f"|{name} north|12.5|4|\n|{name} south|9.0|7|" in markdown


def test_shadow_roots_are_read_with_their_own_styles_and_text_stays_text(markdown):
    assert "In the shadow." in markdown
    assert "Secret" not in markdown
    assert "if a < b:\n    pass" in markdown
    assert r"Type \<b> \&amp; go" in markdown
