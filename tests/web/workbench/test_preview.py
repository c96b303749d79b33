import random
import re

import pytest
from selectolax.lexbor import LexborHTMLParser

from plainweb.pipeline import open_page
from plainweb.web.workbench.preview import write_preview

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


def sources(html, url="https://a.org/", styled=True):
    policy = write_preview(open_page(html, url), "127.0.0.1:8080", styled=styled).policy
    return re.search("img-src data:([^;]*)", policy)[1].split()


def test_nothing_that_acts_is_written_however_it_nests():
    chance = random.Random(1)
    around = ["<svg>", "<math>", "<table>", "<select>", "<textarea>", "<style>", "<noscript>", "</p>", "<!--", "-->"]
    for _ in range(300):
        page = open_page("".join(chance.choices(ACTIVE + around, k=8)), "https://a.org/")
        tree = LexborHTMLParser(write_preview(page, "127.0.0.1:8080", styled=True).html)
        assert not tree.css("script, meta, form, iframe, object, embed, set, link, a[href], [name], [ping]")
        assert not [name for node in tree.css("*") for name in node.attributes if re.search("^on|action|href.", name)]


def test_only_the_site_and_the_public_hosts_that_it_names_may_be_loaded_from():
    named = ["https://cdn.b.org/a", "http://c.org/a", "https://127.0.0.1/a", "https://a.localhost/", "https://a;b.org/"]
    html = "".join(f"<img src='{url}'>" for url in named)
    assert sources(html) == ["https://a.org", "https://cdn.b.org"]
    assert sources(html, styled=False) == []


@pytest.mark.parametrize("url", ["http://127.0.0.1:8080/demo", "http://localhost:8080/", "http://127.0.0.1:3000/"])
def test_nothing_is_loaded_from_the_gateway_or_from_where_its_cookie_goes(url):
    assert sources("<img src=/a.png>", url) == []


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
