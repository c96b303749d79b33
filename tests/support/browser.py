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


def through(browser, gateway, path):
    """A second Chromium, whose traffic, loopback included, goes through the gateway.

    With `ignore_https_errors` it would first reject the certificate, and the gateway would then tunnel the host.
    """
    from plainweb.cli.browse import trust_flag

    proxy = {"server": gateway.url, "bypass": "<-loopback>"}
    return browser.browser_type.launch(executable_path=path, proxy=proxy, args=[OFFLINE, trust_flag(gateway.ca)])
