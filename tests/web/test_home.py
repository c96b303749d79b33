"""The home page and its secret."""

import pytest
from playwright.sync_api import expect

from tests.support.gateway import MARKDOWN
from tests.support.origin import PAGE


def test_recent_pages_need_the_secret_of_this_start(gateway, fetching_gateway, client, origin):
    public, private = origin.serve(), origin.serve(headers={"Cache-Control": "private"})
    for url in (public, private):
        client.get(url, headers=MARKDOWN)
    with gateway.unlocked() as unlocked:
        listed = unlocked.get("/recent").text
    assert f"/{public}?ai=view" in listed and f"/{private}?" not in listed
    assert public not in gateway.request("/").text
    other = fetching_gateway.secret_link.partition("=")[2]
    assert gateway.request("/recent", headers={"Cookie": f"plainweb-secret-{gateway.port}={other}"}).status_code == 403
    for path in ("/recent", "/workbench", "/unlock", "/unlock?secret=é", f"/unlock?secret={other}"):
        assert gateway.request(path).status_code == 403


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1"], ids=["configured", "any other"])
@pytest.mark.parametrize(
    ("sent", "arrives"), [("a=1; plainweb-secret-80=x; b=2", "a=1; b=2"), ("plainweb-secret-8=x", None)]
)
def test_the_secret_never_passes_the_proxy(client, plain_origin, host, sent, arrives):
    client.get(plain_origin.serve().replace("localhost", host), headers={"Cookie": sent})
    assert plain_origin.last.headers["Cookie"] == arrives


@pytest.mark.parametrize(
    ("typed", "location"),
    [
        (" example.org/a b?c=1#d ", "/https://example.org/a%20b?c=1&ai=view#d"),
        ("localhost:3000", "/http://localhost:3000/?ai=view"),
        ("http://me:pw@example.org/?ai=1", "/http://example.org/?ai=view"),
        ("javascript:x()", None),
        ("ftp://example.org/", None),
        ("how to brew tea", None),
        ("", None),
    ],
)
def test_the_box_takes_an_address_as_people_type_it(gateway, typed, location):
    response = gateway.request("/open", params={"url": typed})
    assert (response.status_code, response.headers.get("Location")) == (303 if location else 400, location)


def test_from_the_printed_link_to_the_reader_and_back(tab, start_gateway, plain_origin, tmp_path):
    (tmp_path / "rules").mkdir()
    rule = "version: 1\nname: harbour\nmatch: {hosts: [localhost]}\ncontent: [main]\nexpect: {selectors: [.gone]}\n"
    (tmp_path / "rules" / "harbour.yaml").write_text(rule)
    gateway = start_gateway("--allow-private", "127.0.0.1", "--rules", tmp_path / "rules")
    # The link is clicked on another site, as it is in a terminal that runs in a browser.
    tab.goto(plain_origin.serve(f'<a href="{gateway.secret_link}">Open</a>'))
    tab.click("a")
    tab.fill("input", plain_origin.serve(PAGE.replace("Tides", "&lt;b>Tides")))
    tab.press("input", "Enter")
    expect(tab.locator(".notice")).to_contain_text("The rule harbour may be out of date")
    tab.click("text=Show the full page")
    expect(tab.locator("article")).to_contain_text("Gift shop")
    tab.goto(gateway.url)
    expect(tab.locator("#activity a").first).to_have_text("<b>Tides")
    expect(tab.locator("#activity")).to_contain_text("out of date on 2")


def test_without_the_secret_the_link_to_the_workbench_leads_to_a_page_that_says_so(tab, gateway):
    tab.goto(gateway.url)
    tab.click("text=Rule workbench")
    expect(tab.locator("h1")).to_have_text("403 Forbidden")
    expect(tab.locator("main")).to_contain_text("Open the link")
