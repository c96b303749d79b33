"""The reader's links, spelled so that following one stays in the reader."""

import re
from functools import partial
from urllib.parse import urlsplit

from plainweb.markdown.document import Document
from plainweb.reader.page import FULL_VIEW, MAIN_VIEW, Links
from plainweb.rules import RuleSet
from plainweb.service.hosts import is_configured, is_loopback
from plainweb.service.negotiation import Ask, Door, origin_url
from plainweb.service.urls import printable_url, with_parameters


def in_reader(url: str) -> str:
    _, mark, fragment = url.partition("#")
    return f"{with_parameters(origin_url(url), MAIN_VIEW)}{mark}{fragment}"


def reader_address(door: Door, rules: RuleSet, url: str) -> str:
    """A host that the proxy leaves alone would get `ai=view` itself, so it is read at the gateway's own address."""
    try:
        host = urlsplit(url).hostname or ""
    except ValueError:
        return url
    if door.prefix or is_configured(host, door.hosts, rules):
        return door.prefix + in_reader(url)
    return door.gateway + in_reader(url) if door.gateway else url


def reader_links(shown: Document, ask: Ask, rules: RuleSet) -> Links:
    """`shown` is the Markdown that an agent would get, with its links."""
    view = FULL_VIEW if ask.options.full else MAIN_VIEW

    def more(parameters: str | None) -> str | None:
        if parameters in (None, "ai=0"):
            return parameters and shown.link(parameters)
        return shown.link(FULL_VIEW if parameters == "ai=full" else f"{view}&{parameters}")

    page = int(shown.page.partition(" ")[0]) if shown.page else 1
    return Links(
        follow=partial(reader_address, ask.door, rules),
        main=shown.link(MAIN_VIEW),
        full=shown.link(FULL_VIEW),
        original=shown.link("ai=0"),
        previous=shown.link(f"{view}&ai-page={page - 1}") if page > 1 else None,
        next=shown.next and re.sub("(?<=[?&])ai=(?:1|full)(?=&|$)", view, shown.next),
        notices=[more(notice.more) for notice in shown.notices],
    )


def typed_url(text: str) -> str:
    """An address as people type it, perhaps with no scheme. Raises OptionError."""
    from plainweb.service.fetching import parse_url, without_credentials  # Workers do without httpx.

    text = text.strip()
    if not re.match("[a-zA-Z][a-zA-Z0-9+.-]*://", text):
        text = f"{'http' if is_loopback(parse_url(f'http://{text}').host) else 'https'}://{text}"
    _, mark, fragment = text.partition("#")
    return f"{without_credentials(parse_url(text))}{mark}{printable_url(fragment)}"
