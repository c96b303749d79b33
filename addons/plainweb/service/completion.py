"""The steps between converting a page and viewing it: run its JavaScript, and fetch the article's other parts."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from plainweb.errors import LimitError, PlainwebError
from plainweb.extract.parse import too_large
from plainweb.markdown.document import Notice
from plainweb.service.converter import Converter
from plainweb.service.drafts import SHELL, Draft, Whole
from plainweb.service.failures import GatewayError, origin_too_slow
from plainweb.service.fetching import parse_url, without_credentials
from plainweb.service.negotiation import Ask
from plainweb.service.rendering.renderer import obstacle
from plainweb.service.source import Source
from plainweb.service.urls import printable_url

type Fetch = Callable[[str], Awaitable[Source]]

MAX_PARTS = 20
_EMPTY = "The page is nearly empty until its JavaScript runs."
_NOT_RUN = "The page's JavaScript was not run."
_ONLY_GET = "only for a GET that returned 200, and never for supplied HTML"


class Completion:
    """One reading's steps. None of them fails it: what could not be done is said in a notice.

    `fetch` gets a further part. `own` means that the URL is the user's own, as on the command line.
    """

    def __init__(self, converter: Converter, ask: Ask, fetch: Fetch, *, own: bool = False) -> None:
        self._converter = converter
        self._settings = converter.settings
        self._ask = ask
        self._fetch = fetch
        self._own = own
        self._notices: list[Notice] = []
        # What the first part was converted from, once the steps have run. It is private if any part is.
        self.source: Source | None = None
        self.timings: dict[str, float] = {}

    async def __call__(self, draft: Draft) -> Whole:
        if draft.needs.render:
            with self._timing("render"):
                draft = await self._render(draft)
        parts = [draft]
        if parts[0].needs.follow:
            with self._timing("follow"):
                await self._follow(parts)
        self.source = replace(parts[0].source, private=any(part.source.private for part in parts))
        return Whole(parts, list(dict.fromkeys(self._notices)))

    async def _render(self, draft: Draft) -> Draft:
        source = draft.source
        kind, fact = (SHELL, _EMPTY) if draft.needs.wall == SHELL else ("not-rendered", _NOT_RUN)
        if reason := self._obstacle(source):
            self._notices.append(Notice(kind, f"{fact} {reason}"))
        elif source.asked == "with credentials" and self._ask.options.render != "1":
            text = f"{fact} The request may hold credentials, so it is rendered only if you ask, and without them."
            self._notices.append(Notice(kind, text, "ai=1&ai-render=1"))
        else:
            try:
                return await self._rendered(source)
            except PlainwebError as error:
                self._notices.append(Notice(kind, f"{fact} It could not be rendered. {error}"))
        return draft

    def _obstacle(self, source: Source) -> str | None:
        if not self._converter.renders:
            return "The mitmproxy addon does not render: use `plainweb serve`."
        if not source.asked or source.status != 200:
            return f"Rendering is {_ONLY_GET}."
        return obstacle(self._settings)

    async def _rendered(self, source: Source) -> Draft:
        html, url, private, shortfall = await self._converter.renderer.render(source, own=self._own)
        rendered = replace(
            source,
            body=html,
            url=printable_url(str(without_credentials(parse_url(url)))) + source.route,
            content_type="text/html; charset=utf-8",
            content_encoding="",
            digest="",
            private=source.private or private,
        )
        draft = await self._converter.draft(rendered, self._ask)
        if draft.needs.wall == SHELL:
            text = f"The page is nearly empty even after its JavaScript ran. {shortfall or 'Open it in a browser.'}"
            self._notices.append(Notice(SHELL, text))
        elif shortfall:
            self._notices.append(Notice("partly-rendered", f"Part of the page may be missing. {shortfall}"))
        if source.asked == "with credentials":
            text = "Rendered without your cookies or credentials, as anyone would see it."
            self._notices.append(Notice("rendered-anonymously", text, "ai-render=0"))
        return draft

    async def _follow(self, parts: list[Draft]) -> None:
        first, seconds = parts[0].source, self._settings.origin_timeout
        try:
            if not first.asked or first.status != 200:
                raise GatewayError(f"Parts are fetched {_ONLY_GET}.")
            if first.asked != "anonymously":
                raise GatewayError("Parts are not fetched for a request that may hold credentials.")
            try:
                async with asyncio.timeout(seconds):
                    await self._add_parts(parts)
            except TimeoutError:
                raise origin_too_slow(seconds) from None
        except PlainwebError as error:
            address = self._ask.door.prefix + printable_url(parts[-1].needs.follow or "")
            text = f"The article goes on, but part {len(parts) + 1} is missing. {error} It is at {address}"
            self._notices.append(Notice("part-missing", text))

    async def _add_parts(self, parts: list[Draft]) -> None:
        site, seen = _site(parts[0].source.url), {_address(parts[0].source.url)}
        while (url := parts[-1].needs.follow) and _address(url) not in seen:
            if _site(url) != site:
                raise GatewayError("It is on another site.")
            if len(parts) == MAX_PARTS:
                raise LimitError(f"At most {MAX_PARTS} parts are joined.")
            source = await self._fetch(_address(url))
            if _site(source.url) != site:
                raise GatewayError("It redirects to another site.")
            if source.status != 200 or source.kind != "page":
                raise GatewayError(f"The origin answered {source.status} with {source.media_type[:80]}.")
            part = await self._converter.draft(source, self._ask)
            part = await self._render(part) if part.needs.render else part
            # Some sites answer a part past the last with an earlier one.
            if _address(source.url) in seen or any(part.source.digest == each.source.digest for each in parts):
                return
            if part.needs.wall:
                raise GatewayError("The origin sent something else in its place.")
            if sum(len(each.source.body) + len(each.conversion) for each in (*parts, part)) > self._settings.max_bytes:
                raise too_large(self._settings.max_bytes)
            seen |= {_address(url), _address(source.url)}
            parts.append(part)

    @contextmanager
    def _timing(self, stage: str) -> Iterator[None]:
        started = time.monotonic()
        try:
            yield
        finally:
            self.timings[stage] = time.monotonic() - started


def _address(url: str | None) -> str:
    return str(without_credentials(parse_url(url or "")))


def _site(url: str | None) -> tuple[str, int | None]:
    parsed = parse_url(url or "")
    return parsed.host.removeprefix("www."), parsed.port
