"""Real Chromium, which can reach loopback and nothing else."""

from contextlib import contextmanager

OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"


@contextmanager
def chromium_browser(path, *flags):
    from playwright.sync_api import sync_playwright

    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=path, args=[OFFLINE, *flags]) as it,
    ):
        yield it


def through(browser, gateway, **options):
    """A context whose traffic, loopback included, goes through the gateway."""
    proxy = {"server": gateway.url, "bypass": "<-loopback>"}
    return browser.new_context(proxy=proxy, ignore_https_errors=True, **options)
