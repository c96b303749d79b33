"""The one reading path. Every front door ends in `read`; those that fetch for a caller begin at `read_url`."""

import logging
import time
from dataclasses import dataclass, field, replace
from functools import partial

from plainweb.service.completion import Completion, Fetch
from plainweb.service.compression import decompress
from plainweb.service.conversion import Converted
from plainweb.service.converter import Converter
from plainweb.service.fetching import parse_url, without_credentials
from plainweb.service.negotiation import Ask, accept_for, origin_url
from plainweb.service.source import Source
from plainweb.service.urls import route_of, url_without_secrets

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Reading:
    """Without `converted`, the source is text or JSON to be served as it is, and its body is decompressed."""

    source: Source
    converted: Converted | None
    # The seconds of each stage.
    timings: dict[str, float] = field(default_factory=dict)


async def read_url(
    converter: Converter, url: str, ask: Ask, *, cache_control: str = "", person: bool = False
) -> Reading:
    """Fetch a page on a caller's behalf. robots.txt does not bind a `person`. Raises PlainwebError."""
    started = time.monotonic()
    fetch = partial(_visit, converter, ask, cache_control=cache_control, person=person)
    source = replace(await fetch(url), route=route_of(url))
    return await read(converter, source, ask, time.monotonic() - started, fetch)


async def _visit(converter: Converter, ask: Ask, url: str, *, cache_control: str = "", person: bool = False) -> Source:
    accept = partial(accept_for, options=ask.options, rules=converter.rules)
    return await converter.visitor.fetch(parse_url(origin_url(url)), accept, cache_control=cache_control, person=person)


async def read_html(converter: Converter, url: str, html: str, ask: Ask) -> Reading:
    """Read a page that the caller supplied. Nothing is fetched."""
    address = str(without_credentials(parse_url(url)))
    return await read(converter, Source(html.encode(errors="replace"), address, "text/html; charset=utf-8"), ask)


async def read(
    converter: Converter, source: Source, ask: Ask, origin_seconds: float | None = None, fetch: Fetch | None = None
) -> Reading:
    """`fetch` gets an article's further parts, by default on the caller's behalf. Raises PlainwebError."""
    timings = {} if origin_seconds is None else {"origin": origin_seconds}
    if source.kind != "page" and not ask.needs_document:
        body = source.body
        if source.content_encoding:
            body = await converter.run(decompress, body, source.content_encoding, converter.settings.max_bytes)
        return Reading(replace(source, body=body, content_encoding="", digest=""), None, timings)
    started = time.monotonic()
    completion = Completion(converter, ask, fetch or partial(_visit, converter, ask, person=ask.form == "view"))
    converted = await converter.present(source, ask, completion)
    source = completion.source or source
    timings |= completion.timings | {"convert": time.monotonic() - started - sum(completion.timings.values())}
    converter.totals.add(converted, ask)
    for observe in converter.observers:
        observe(source, ask, converted)
    for timer in converter.timers:
        timer(timings)
    _log(source, converted, timings["convert"])
    return Reading(source, converted, timings)


def _log(source: Source, converted: Converted, seconds: float) -> None:
    fields = {
        "status": source.status,
        "url": url_without_secrets(source.url or ""),
        "rule": converted.rule,
        "original_tokens": converted.original_tokens,
        "tokens": converted.tokens,
        "convert_seconds": round(seconds, 4),
        "cached": converted.reused,
        "notices": converted.notices,
    }
    logger.info(
        "%d %s rule=%s tokens=~%d->%s%d time=%.0fms%s%s",
        source.status,
        fields["url"],
        converted.rule or "-",
        converted.original_tokens,
        "~" if converted.tokens_estimated else "",
        converted.tokens,
        seconds * 1000,
        " cached" if converted.reused else "",
        "".join(f" notice={kind}" for kind in converted.notices),
        extra={"fields": fields},
    )
