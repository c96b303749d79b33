"""Another site on this machine, in a real browser, cannot drive the gateway."""

import pytest
from playwright.sync_api import expect

ATTEMPTS = """async ([gateway, url]) => {
  const page = `${gateway}/${url}`, body = JSON.stringify({ url });
  const add = (tag, properties) => document.body.appendChild(Object.assign(document.createElement(tag), properties));
  const load = (tag, properties) => new Promise((done) => add(tag, { ...properties, onload: done, onerror: done }));
  await Promise.allSettled([
    fetch(page),
    fetch(page, { mode: "no-cors" }),
    fetch(`${gateway}/rewrite`, { method: "POST", mode: "no-cors", body }),
    fetch(`${gateway}/rewrite`, { method: "POST", headers: { "Content-Type": "application/json" }, body }),
    load("img", { src: page }),
    load("script", { src: page }),
    load("iframe", { src: `${page}?ai=view` }),
    load("iframe", { src: `${gateway}/open?url=${url}` }),
  ]);
  // As text/plain, this form's one field is the JSON that /rewrite takes.
  const form = add("form", { method: "POST", action: `${gateway}/rewrite`, enctype: "text/plain" });
  form.append(add("input", { name: `{"url": "${url}", "q": "`, value: 'tides"}' }), add("button", {}));
}"""


@pytest.mark.parametrize("host", ["localhost", "127.0.0.1"], ids=["cross-site", "same-site"])
def test_it_cannot_have_a_page_fetched(tab, fetching_gateway, plain_origin, host):
    url = plain_origin.serve()
    tab.goto(plain_origin.serve().replace("localhost", host))
    tab.evaluate(ATTEMPTS, [fetching_gateway.url, url])
    tab.click("button")
    expect(tab.locator("body")).to_contain_text("Another site may not send requests")
    assert plain_origin.hits(url) == 0
    tab.goto(fetching_gateway.url + "/health")
    tab.evaluate("url => fetch(`/${url}`)", url)
    assert plain_origin.hits(url) == 1


def test_its_link_reads_a_page_but_without_selectors(tab, fetching_gateway, plain_origin):
    link = f"{fetching_gateway.url}/{plain_origin.serve()}?ai=view&ai-select=.aside"
    tab.goto(plain_origin.serve(f'<a href="{link}">Read</a>'))
    tab.click("a")
    expect(tab.locator("article")).to_contain_text("The moon pulls")


def test_another_port_neither_gets_the_secret_nor_can_use_it(tab, gateway, plain_origin):
    tab.goto(gateway.secret_link)
    tab.goto(plain_origin.serve(f'<a href="{gateway.url}/recent">Recent</a>').replace("localhost", "127.0.0.1"))
    assert not any(request.headers["Cookie"] for request in plain_origin.requests)
    tab.click("a")
    expect(tab.locator("body")).to_contain_text("Another site may not open this page")
