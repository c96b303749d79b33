import gzip
import random
import re
import time

import pytest
from selectolax.lexbor import LexborHTMLParser

from plainweb.pipeline import open_page
from plainweb.web.workbench.preview import write_preview
from tests.support.gateway import wait_for
from tests.support.origin import Origin

CSS = {"Content-Type": "text/css"}
POLICY = "Content-Security-Policy"
DRAWING = """<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7" onload="this.id = 'ran'"/>"""
ACTIVE = [
    "<script>document.title = 'ran'</script>",
    "<img src=x onerror=\"document.title = 'ran'\" name=querySelector referrerpolicy=unsafe-url>",
    "<meta http-equiv=refresh content='0; url=/moved'><meta name=referrer content=unsafe-url>",
    "<a href=/moved ping=/moved target=_top>A link</a>",
    "<form action=/moved><input name=parentElement autofocus><button formaction=/moved>Send</button></form>",
    "<iframe src=/moved srcdoc='<p>Inner'></iframe><object data=/moved></object><embed src=/moved>",
    "<svg><a xlink:href=/moved><set attributeName=href to=/moved /><text>Drawn</text></a></svg>",
    "<svg><style>&lt;/style&gt;&lt;script&gt;document.title = 'ran'&lt;/script&gt;</style></svg>",
    "<noscript><meta http-equiv=refresh content='0; url=/moved'></noscript><link rel=prefetch href=/moved>",
    "<xmp></xmp ><p data-a='\"><script>' data-plainweb=0>Text &lt;script&gt;</p>",
]


def test_nothing_that_acts_is_written_however_it_nests():
    chance = random.Random(1)
    around = ["<svg>", "<math>", "<table>", "<select>", "<textarea>", "<style>", "<noscript>", "</p>", "<!--", "-->"]
    for _ in range(300):
        page = open_page("".join(chance.choices(ACTIVE + around, k=8)), "https://a.org/")
        tree = LexborHTMLParser(write_preview(page, "127.0.0.1:8080", styled=True).html)
        assert not tree.css("script, meta, form, iframe, object, embed, set, link, a[href], [name], [ping]")
        assert not [name for node in tree.css("*") for name in node.attributes if re.search("^on|action|href.", name)]


def test_unstyled_it_may_load_nothing():
    html, policy = write_preview(open_page("<img src=/a.png>", "https://a.org/"), "localhost:1/load", styled=False)
    assert b"a.png" not in html
    assert "localhost" not in policy


@pytest.fixture
def show(bench_gateway, tab):
    """`show(url)` opens that page's preview in the tab, and gives the response."""

    def open_preview(url):
        with bench_gateway.unlocked() as user:
            page = user.post("/workbench/open/url", json={"url": url}).json()
        tab.goto(bench_gateway.secret_link)
        return tab.goto(f"{bench_gateway.url}/workbench/pages/{page['id']}/preview", wait_until="networkidle")

    return open_preview


def test_a_slow_stylesheet_arrives_and_is_fetched_once(show, tab, plain_origin):
    def slowly(handler):
        time.sleep(2.5)
        handler.reply("h1 { color: rgb(1, 2, 3) }", headers=CSS)

    sheet = plain_origin.route(slowly)
    show(plain_origin.serve(f"<link rel=stylesheet href={sheet}><h1>Tides</h1>"))
    assert tab.evaluate("getComputedStyle(document.querySelector('h1')).color") == "rgb(1, 2, 3)"
    assert plain_origin.hits(sheet) == 1


def test_the_gateway_fetches_styles_fonts_and_images(show, tab, plain_origin):
    serve = plain_origin.serve
    inner = "@font-face{font-family:f;src:url( 'f.woff2' )} h1{color:rgb(1,2,3);font-family:f;background:URL(b.svg#a)}"
    serve(gzip.compress(inner.encode()), headers=CSS | {"Content-Encoding": "gzip"}, path="/deep/inner.css")
    serve("", 302, {"Location": "/deep/outer.css"}, path="/site.css")
    serve("@import'inner.css';", headers=CSS, path="/deep/outer.css")
    serve(DRAWING, headers={"Content-Type": "image/svg+xml"}, path="/a.svg")
    head = "<link rel=stylesheet href=/site.css><style>p{background:url(/c.png)}</style>"
    show(serve(f"{head}<h1>Tides</h1><img src='/a.svg?a=1&b=%20'><p>Ebb<div style='background:url(d.png)'>Flood"))
    assert tab.locator("h1").evaluate("h1 => getComputedStyle(h1).color") == "rgb(1, 2, 3)"
    assert tab.locator("img").evaluate("img => img.naturalWidth") == 7
    wanted = {"/deep/f.woff2", "/deep/b.svg", "/a.svg?a=1&b=%20", "/c.png", "/d.png"}
    wait_for(lambda: wanted <= {each.target for each in plain_origin.requests})
    assert all(each.headers["User-Agent"].startswith("plainweb/") for each in plain_origin.requests)

    tab.goto(tab.locator("img").evaluate("img => img.src"))
    assert tab.evaluate("[origin, document.documentElement.id]") == ["null", ""]


def test_nothing_is_loaded_from_outside_the_address_policy(bench_gateway, show, plain_origin):
    with Origin(host="127.0.0.2") as private:
        url = private.serve("h1{color:red}", headers=CSS)
        moved = plain_origin.serve("", 302, {"Location": url})
        # The last two are not rerouted, and are left to the preview's policy.
        css = f"@import '{url}'; h1{{background:url({url})}} p{{background:image-set('{url}' 1x)}}"
        css += f" b{{background:u\\72l({url})}}"
        html = f"<link rel=stylesheet href={url}><link rel=stylesheet href={moved}><style>{css}</style>"
        html += f"<h1>Tides</h1><p>Ebb <b>flood</b><img src={url}>"
        with bench_gateway.unlocked() as user:
            preview = show(plain_origin.serve(html)).url
            assert user.get(preview.replace("preview", "load"), params={"url": moved}).status_code == 403
            # A saved file may claim any address as its own.
            page = user.post("/workbench/open/file", params={"url": url}, content=html).json()
            assert private.url not in user.get(f"/workbench/pages/{page['id']}/preview").headers[POLICY]
        assert plain_origin.hits(moved) >= 2  # For the browser, and for the line above.
        assert private.requests == []


@pytest.mark.parametrize("kind", ["text/html", "text/javascript", "image/x+xml", None])
def test_a_load_is_never_a_page_or_a_script(bench_gateway, plain_origin, kind):
    path, url = "/workbench/pages/any/load", plain_origin.serve(headers={"Content-Type": kind, "Set-Cookie": "a=b"})
    assert bench_gateway.request(path, params={"url": url}).status_code == 403
    with bench_gateway.unlocked() as user:
        headers = user.get(path, params={"url": url}).headers
    assert (headers["Content-Type"], headers["X-Content-Type-Options"]) == ("application/octet-stream", "nosniff")
    assert "Set-Cookie" not in headers


def test_opened_directly_it_does_nothing_and_tells_the_site_nothing(bench_gateway, tab, plain_origin):
    plain_origin.serve("h1 { color: rgb(1, 2, 3) }", headers={"Content-Type": "text/css"}, path="/site.css")
    own = f"{bench_gateway.url}/health"
    loads = f"<link rel=stylesheet href=/site.css><style>@import '{own}';</style><img src={own}><h1>Tides</h1>"
    with bench_gateway.unlocked() as user:
        page = user.post("/workbench/open/url", json={"url": plain_origin.serve(loads + "".join(ACTIVE))}).json()
    tab.goto(bench_gateway.secret_link)
    answered = []
    tab.on("response", lambda response: answered.append(response.url))
    response = tab.goto(address := f"{bench_gateway.url}/workbench/pages/{page['id']}/preview")
    for text in ("A link", "Send", "Drawn"):
        tab.get_by_text(text).click(force=True)
    assert "sandbox allow-same-origin" in response.headers["content-security-policy"].split("; ")
    assert (tab.url, tab.title(), len(tab.frames)) == (address, "", 1)
    assert tab.locator("h1").evaluate("h1 => getComputedStyle(h1).color") == "rgb(1, 2, 3)"
    assert own not in answered
    assert not plain_origin.hits(f"{plain_origin.url}/moved")
    assert not any(each.headers["Referer"] or each.headers["Cookie"] for each in plain_origin.requests)
