import subprocess
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from tests.support.browser import OFFLINE
from tests.support.gateway import BIN, clean_environment, wait_for


@contextmanager
def browsing(home, parent, *arguments):
    """The first tab of `plainweb browse`. What Chromium asks of its maker ends at the `parent` proxy, as an error."""
    flags = [f"--browser-flag={flag}" for flag in ("--headless", "--remote-debugging-port=0", OFFLINE)]
    proxies = {"HTTP_PROXY": parent.url, "HTTPS_PROXY": parent.url, "NO_PROXY": "localhost,127.0.0.1"}
    environment = clean_environment(PLAINWEB_HOME=home, PLAINWEB_WORKERS=1, **proxies)
    port_file = home / "browser" / "DevToolsActivePort"
    with subprocess.Popen([BIN / "plainweb", "browse", *arguments, *flags], env=environment) as process:
        try:
            port = wait_for(lambda: port_file.exists() and port_file.read_text().split())[0]
            with sync_playwright() as playwright:
                (context,) = playwright.chromium.connect_over_cdp(f"http://127.0.0.1:{port}").contexts
                yield context.pages[0] if context.pages else context.wait_for_event("page")
        finally:
            process.terminate()
    assert process.returncode == 0


def test_it_opens_an_https_page_in_the_reader(program, tmp_path, origin, plain_origin, origin_ca_file):
    chromium, url = program("chromium", "google-chrome"), origin.serve()
    with browsing(tmp_path, plain_origin, url, "--chromium", chromium, "--upstream-ca", origin_ca_file) as tab:
        expect(tab.locator("article h1")).to_have_text("Tides", timeout=30_000)
        assert tab.url == f"{url}?ai=view"


def test_with_no_address_it_opens_the_home_page_unlocked_though_a_token_is_set(program, tmp_path, plain_origin):
    (tmp_path / "config.yaml").write_text("token: hush")
    with browsing(tmp_path, plain_origin, "--chromium", program("chromium", "google-chrome")) as tab:
        expect(tab.locator("#activity")).to_contain_text("No rule has matched", timeout=30_000)


def test_it_says_why_there_is_no_browser(tmp_path):
    failing = tmp_path / "failing"
    failing.write_text("#!/bin/sh\necho Missing X server >&2\nexit 3\n")
    failing.chmod(0o755)
    for chromium, said in [(tmp_path / "absent", "--chromium"), (failing, "status 3.\nMissing X server")]:
        command, environment = (
            [BIN / "plainweb", "browse", "--chromium", chromium],
            clean_environment(PLAINWEB_HOME=tmp_path),
        )
        result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)
        assert result.returncode == 1 and said in result.stderr
