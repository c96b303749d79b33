"""One Chromium, started when it is first needed, with a fresh context for each page."""

import asyncio
import logging
import time
from contextlib import suppress
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from playwright import async_api as playwright

from plainweb.extract.parse import too_large
from plainweb.service.failures import GatewayError
from plainweb.service.rendering.relay import relay
from plainweb.service.rendering.traffic import Traffic
from plainweb.settings import Settings

logger = logging.getLogger(__name__)

_FLAGS = (
    # Nothing leaves but through a page's relay: no look-up of a name, and no UDP.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-quic",
    # Autofill would tell Google of each form, through the page's own proxy.
    "--autofill-server-url=about:blank",
    "--ignore-certificate-errors",
    "--blink-settings=imagesEnabled=false",
    "--js-flags=--max-old-space-size=512",
)
# Chromium otherwise reaches loopback and link-local addresses without its proxy.
_NO_BYPASS = "<-loopback>"
_SNAPSHOT = files(__package__).joinpath("snapshot.js").read_text().rstrip().removesuffix(";")
_OPEN_SHADOWS = """{
  const attach = Element.prototype.attachShadow;
  Element.prototype.attachShadow = function (init) { return attach.call(this, { ...init, mode: "open" }); };
}"""
_TEXT_LENGTH = """(() => {
  const inShadows = (root) => [...root.querySelectorAll("*")].reduce((sum, { shadowRoot: inner }) =>
    sum + (inner ? inShadows(inner) + [...inner.children].reduce((n, e) => n + shown(e), 0) : 0), 0);
  const shown = (element) => (element?.checkVisibility() && element.innerText?.length) || 0;
  const busy = [...document.querySelectorAll("#root, #app, main, [aria-busy=true]")].some(
    (each) => each.checkVisibility() && (each.ariaBusy === "true" || shown(each) + inShadows(each) < 30));
  return document.readyState === "loading" || busy ? 0 : shown(document.body) + inShadows(document);
})()"""
# A page is done when its text has stood still for a moment. One with little text may be waiting for a timer.
_POLL_SECONDS, _STILL_SECONDS, _PATIENT_SECONDS = 0.1, 0.5, 3.0
_LITTLE_TEXT = 250
_CLOSING_SECONDS = 5


class Snapshot(NamedTuple):
    html: bytes
    url: str
    settled: bool


class Browser:
    def __init__(self, settings: Settings, program: Path) -> None:
        self._settings = settings
        self._program = program
        self._driver: playwright.Playwright | None = None
        self._launch: asyncio.Task[playwright.Browser] | None = None

    async def load(self, url: str, traffic: Traffic, wait_until: float) -> Snapshot:
        """The page once it has settled, or as it is at the monotonic time `wait_until`. Raises PlainwebError."""
        browser = await self._running()
        try:
            async with relay(traffic) as proxy:
                return await self._load(browser, proxy, url, traffic, wait_until)
        except ExceptionGroup as group:
            if isinstance(error := group.exceptions[0], playwright.Error):
                raise traffic.failure or GatewayError(f"Chromium failed: {_first_line(error)}") from None
            raise error from None

    async def aclose(self) -> None:
        if self._launch:
            await asyncio.wait([self._launch])
        await self._stop()

    async def _load(
        self, browser: playwright.Browser, proxy: str, url: str, traffic: Traffic, wait_until: float
    ) -> Snapshot:
        context = await browser.new_context(
            proxy={"server": proxy, "bypass": _NO_BYPASS},
            # Tall, so that what loads when it is scrolled into view does load.
            viewport={"width": 1280, "height": 4000},
            reduced_motion="reduce",
            service_workers="block",
            accept_downloads=False,
        )
        try:
            await context.add_init_script(_OPEN_SHADOWS)
            page = await context.new_page()
            documents: list[playwright.Response] = []
            page.on("response", lambda response: documents.append(response) if _is_document(response, page) else None)
            await page.goto(url, wait_until="commit", timeout=0)
            session = await context.new_cdp_session(page)
            settled = await _settle(session, traffic, wait_until)
            if not page.url.startswith(("http://", "https://")):
                raise traffic.failure or GatewayError("The page left for something that is no web page.")
            if documents[-1].status != 200:
                raise GatewayError(f"The origin answered the browser with {documents[-1].status}.")
            html = await _evaluate(session, f"({_SNAPSHOT})({int(self._settings.max_bytes)})")
            if html is None:
                raise too_large(self._settings.max_bytes)
            return Snapshot(html.encode(errors="replace"), documents[-1].url, settled)
        finally:
            with suppress(playwright.Error, TimeoutError):
                await asyncio.wait_for(context.close(), _CLOSING_SECONDS)

    async def _running(self) -> playwright.Browser:
        launch = self._launch
        if launch is None or (launch.done() and (launch.exception() or not launch.result().is_connected())):
            launch = self._launch = asyncio.create_task(self._start())
        return await asyncio.shield(launch)  # One page's deadline must not end a start that others wait for.

    async def _start(self) -> playwright.Browser:
        try:
            await self._stop()
            self._driver = await playwright.async_playwright().start()
            return await self._driver.chromium.launch(
                executable_path=self._program,
                args=_FLAGS,
                chromium_sandbox=self._settings.chromium_sandbox,
                # Chromium's own requests, which belong to no page, go nowhere.
                proxy={"server": "http://nowhere.invalid", "bypass": _NO_BYPASS},
                handle_sigint=False,
                handle_sigterm=False,
                timeout=max(self._settings.render_timeout, 30) * 1000,
            )
        except (playwright.Error, OSError) as error:
            logger.warning("Chromium did not start: %s", error)
            if self._settings.chromium_sandbox and "sandboxing failed" in str(error):
                raise GatewayError(
                    "Chromium's sandbox does not work here. Allow user namespaces, or set chromium_sandbox to false."
                ) from None
            raise GatewayError("Chromium did not start; the log says why. Check the chromium setting.") from None

    async def _stop(self) -> None:
        if driver := self._driver:
            self._driver = None
            await driver.stop()  # It closes its browser.


def _is_document(response: playwright.Response, page: playwright.Page) -> bool:
    """A 204 leaves the page where it is."""
    return response.request.is_navigation_request() and response.frame == page.main_frame and response.status != 204


async def _settle(session: playwright.CDPSession, traffic: Traffic, wait_until: float) -> bool:
    """False if the page was still waiting for a response when time ran out."""
    length, changed_at, fetched_at = 0, time.monotonic(), time.monotonic()
    responses = 0
    while (now := time.monotonic()) < wait_until:
        before, length = length, 0
        with suppress(playwright.Error):  # The page may be between two documents.
            length = await _evaluate(session, _TEXT_LENGTH)
        if traffic.pending or responses != traffic.answered:
            fetched_at, responses = now, traffic.answered
        if length != before:
            changed_at = now
        still, quiet = now - changed_at, now - fetched_at
        # A page may poll for ever, or tick for ever.
        done = min(still, quiet) >= _STILL_SECONDS or (not traffic.pending and still >= _PATIENT_SECONDS)
        if quiet >= _PATIENT_SECONDS or (done and length >= _LITTLE_TEXT):
            return True
        await asyncio.sleep(_POLL_SECONDS)
    return not traffic.pending


async def _evaluate(session: playwright.CDPSession, expression: str) -> Any:
    """In a world of its own, where the page's changes to built-in functions do not hold."""
    frame = (await session.send("Page.getFrameTree"))["frameTree"]["frame"]["id"]
    world = await session.send("Page.createIsolatedWorld", {"frameId": frame, "worldName": "plainweb"})
    arguments = {"expression": expression, "contextId": world["executionContextId"], "returnByValue": True}
    answer = await session.send("Runtime.evaluate", arguments)
    if "exceptionDetails" in answer:
        raise playwright.Error(answer["result"].get("description", "the page could not be read"))
    return answer["result"].get("value")


def _first_line(error: playwright.Error) -> str:
    return error.message.partition("\n")[0].partition(" at http")[0][:200].rstrip(".") + "."
