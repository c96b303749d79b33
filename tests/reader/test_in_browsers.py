"""The reader in real browsers."""

import json
import subprocess

import pytest
from playwright.sync_api import expect

from tests.support.browser import through
from tests.support.gateway import clean_environment, wait_for
from tests.support.reader_page import RICH_PAGE

STRICT_SITE = {
    "Set-Cookie": "session=1",
    "Content-Security-Policy": "default-src 'none'; sandbox",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Permissions-Policy": "clipboard-write=()",
}


@pytest.fixture(scope="module")
def proxied_browser(browser, gateway, program):
    with through(browser, gateway, program("chromium", "google-chrome")) as running:
        yield running


@pytest.fixture
def proxied(proxied_browser):
    with proxied_browser.new_context() as context:
        yield context.new_page()


def test_it_draws_everything_within_its_policy_and_a_phones_width(proxied, origin):
    complaints = []
    proxied.on("console", lambda message: complaints.append(message.text))
    proxied.on("pageerror", complaints.append)
    proxied.set_viewport_size({"width": 360, "height": 640})
    proxied.goto(origin.serve(RICH_PAGE, headers=STRICT_SITE) + "?ai=view")
    for drawn in ("mfrac", "pre .k", ".markdown-alert-warning", "input:checked", ".note"):
        expect(proxied.locator(drawn).first).to_be_visible()
    assert proxied.evaluate("document.documentElement.scrollWidth") == 360
    assert proxied.locator(".table").evaluate("table => table.scrollWidth > table.clientWidth")
    proxied.click("summary")
    proxied.click(".outline >> text=Before you sail")
    expect(proxied.locator("h2:target")).to_be_in_viewport()
    proxied.click(".note-mark a")
    expect(proxied.locator(".note:target")).to_be_in_viewport()
    assert complaints == []
    assert len(origin.requests) == 1


def test_it_is_kept_from_the_sites_cookies_and_storage_and_the_original_is_not(proxied, origin):
    reachable = """async () => {
      const tries = [() => document.cookie, () => localStorage, () => indexedDB.open("a"), () => fetch("/")];
      return (await Promise.allSettled(tries.map(async (each) => each()))).map(({ status }) => status === "fulfilled");
    }"""
    proxied.goto(origin.serve(headers={"Set-Cookie": "session=1"}) + "?ai=view")
    assert proxied.evaluate(reachable) == [False] * 4
    proxied.click("text=Original")
    proxied.wait_for_url("**ai=0")
    assert proxied.evaluate(reachable) == [True] * 4


def test_source_copy_and_download_give_what_an_agent_gets(proxied, client, origin):
    url = origin.serve(RICH_PAGE, headers=STRICT_SITE)
    markdown = client.get(f"{url}?ai=1").text
    proxied.goto(f"{url}?ai=view")
    proxied.click("button:text('Markdown')")
    expect(proxied.locator("article")).to_be_hidden()
    assert proxied.locator(".source").inner_text() == markdown
    with proxied.expect_download() as started:
        proxied.click("text=Download")
    assert (started.value.suggested_filename, started.value.path().read_text()) == ("reading-the-tides.md", markdown)
    proxied.click("text=Copy")
    expect(proxied.locator(".copy")).to_have_text("Copied")
    proxied.goto(origin.serve("<textarea></textarea>"))
    proxied.press("textarea", "ControlOrMeta+v")
    expect(proxied.locator("textarea")).to_have_value(markdown)


@pytest.mark.parametrize("service_worker", [False, True])
def test_the_full_page_and_links_stay_in_the_reader(proxied, plain_origin, service_worker):
    url = plain_origin.serve()
    plain_origin.serve("<title>Tables</title><p>High water is at noon.", path="/tables")
    if service_worker:
        script = "onfetch = (event) => event.respondWith(fetch(event.request))"
        plain_origin.serve(script, headers={"Content-Type": "text/javascript"}, path="/worker.js")
        proxied.goto(url)
        proxied.evaluate("navigator.serviceWorker.register('/worker.js').then(() => navigator.serviceWorker.ready)")
    assert proxied.goto(f"{url}?ai=view").from_service_worker == service_worker
    expect(proxied.locator("article")).not_to_contain_text("Gift shop")
    proxied.click("text=Full page")
    expect(proxied.locator("article")).to_contain_text("Gift shop")
    proxied.click("article >> text=tide tables")
    expect(proxied.locator("article")).to_contain_text("High water is at noon.")


def test_chromium_shows_markdown_as_text(proxied, origin, gateway):
    for url, title in [(origin.serve(), "Tides"), (f"{gateway.url}/demo", "Brewing tea")]:
        proxied.goto(f"{url}?ai=1")
        expect(proxied.locator("body > pre")).to_contain_text(f"title: {title}")


def test_firefox_shows_markdown_as_text(program, gateway, plain_origin, tmp_path):
    """A page can read a window that it opened on its own site, and a download would leave that one blank."""
    page, reported = plain_origin.serve(), plain_origin.serve("")
    opener = plain_origin.serve(f"""<script>
      const opened = open("{page}?ai=1"), timer = setInterval(() => {{
        if (!opened.document.body?.textContent) return;
        clearInterval(timer);
        fetch("{reported}", {{ method: "POST", body: opened.document.body.textContent }});
      }}, 50)</script>""")
    # Only the origin goes through the gateway. All else, which is Firefox calling home, ends at the origin as a 404.
    route = f'url.startsWith("{plain_origin.url}/") ? {gateway.port} : {plain_origin.server_port}'
    script = f'function FindProxyForURL(url) {{ return "PROXY 127.0.0.1:" + ({route}) }}'
    preferences = {
        "dom.disable_open_during_load": False,
        "network.proxy.type": 2,
        "network.proxy.autoconfig_url": f"data:,{script}",
        "network.proxy.allow_hijacking_localhost": True,
        "network.proxy.failover_direct": False,
        "network.proxy.allow_bypass": False,
    }
    (tmp_path / "user.js").write_text(
        "".join(f"user_pref({json.dumps(pair)[1:-1]});\n" for pair in preferences.items())
    )
    command = [program("firefox-esr", "firefox"), "--headless", "--no-remote", "--profile", tmp_path, opener]
    with subprocess.Popen(command, env=clean_environment(HOME=tmp_path), stderr=subprocess.DEVNULL) as firefox:
        try:
            wait_for(lambda: plain_origin.hits(reported))
        finally:
            firefox.terminate()
    (shown,) = [request.body for request in plain_origin.requests if reported.endswith(request.target)]
    assert shown.startswith(b"---\ntitle: Tides\n")
