"""Fetching a URL that the user gives on the command line, which no address policy covers."""

from dataclasses import replace
from typing import TYPE_CHECKING

import httpx

from plainweb.errors import PlainwebError
from plainweb.options import Options
from plainweb.rules import RuleSet
from plainweb.service.fetching import download, follow, parse_url, without_credentials
from plainweb.service.negotiation import Ask, accept_for
from plainweb.service.source import Source
from plainweb.service.transports import OriginTransport, origin_trust
from plainweb.service.urls import route_of
from plainweb.settings import Settings

if TYPE_CHECKING:
    from plainweb.service.converter import Converter


class Fetcher:
    def __init__(self, settings: Settings, rules: RuleSet, options: Options) -> None:
        self._settings = settings
        self._rules = rules
        self._options = options
        self._trust = origin_trust(settings)

    async def fetch(self, url: str) -> Source:
        """The page as it was sent, still compressed. A password in the URL goes to that origin alone."""
        try:
            given = parse_url(url)
        except PlainwebError as error:  # Among several sources, a bad one is no error of usage.
            raise PlainwebError(str(error)) from None

        async def step(request: httpx.Request) -> Source:
            request.headers["Accept"] = accept_for(str(request.url), self._options, self._rules)
            same_origin = request.url.netloc == given.netloc and request.url.scheme in (given.scheme, "https")
            if given.userinfo and same_origin:
                request = next(httpx.BasicAuth(given.username, given.password).auth_flow(request))
            return await download(transport, request, self._settings.max_bytes, _check_head)

        async with OriginTransport(self._settings, self._trust, policy=None) as transport:
            source = await follow(without_credentials(given), step, self._settings.origin_timeout)
        return replace(source, asked="with credentials" if given.userinfo else "anonymously", route=route_of(url))

    async def present(self, converter: "Converter", source: Source, ask: Ask) -> bytes:
        """The Markdown of a page, rendered and joined with its further parts where it needs that."""
        from plainweb.service.completion import Completion

        return (await converter.present(source, ask, Completion(converter, ask, self.fetch, own=True))).markdown


def _check_head(head: Source) -> None:
    if head.kind != "page":
        raise PlainwebError(f"The origin answered {head.status} with {head.media_type!r}, not HTML or Markdown.")
