"""The reader's page: one file that holds its own styles and script, and the policy that confines it."""

import base64
import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from plainweb.markdown.document import Document
from plainweb.markdown.views.sections import Heading
from plainweb.reader.templating import fill

if TYPE_CHECKING:
    from plainweb.reader.markup import Rendered

# `ai=full` beside `ai=view` asks for the whole page in the reader.
MAIN_VIEW, FULL_VIEW = "ai=view", "ai=view&ai=full"
_MAX_OUTLINE_DEPTH = 2


@dataclass(frozen=True)
class Links:
    """Where the page leads. `follow` gives the reader's address for any address on the web."""

    follow: Callable[[str], str]
    main: str | None
    full: str | None
    original: str | None
    previous: str | None
    next: str | None
    # For each of the document's notices, where to get more.
    notices: list[str | None]


def reader_page(document: Document, links: Links, original_tokens: int, *, full: bool) -> bytes:
    from plainweb.reader.addresses import Addresses
    from plainweb.reader.markup import render_markdown

    addresses = Addresses(document, links.follow)
    rendered = render_markdown(document.body, addresses.link, addresses.image)
    title, rest = _split_title(rendered, document.title)
    return _fill(
        "reader.html",
        document=document,
        links=links,
        full=full,
        site=urlsplit(document.url or "").hostname,
        title=document.title or document.url or "Untitled",
        title_html=title,
        html=rest,
        outline=_outline(rendered.headings[1:] if title else rendered.headings),
        notices=list(zip(document.notices, links.notices, strict=True)),
        original_tokens=original_tokens,
        file_name="-".join(re.findall(r"\w+", (document.title or "").lower()))[:60].rstrip("-") or "page",
    )


def error_page(title: str, cause: str, original: str | None) -> bytes:
    return _fill("error.html", title=title, cause=cause, original=original)


@cache
def security_policy() -> str:
    """Without `allow-same-origin` the page belongs to no site, so it can touch no cookie and no storage."""
    return (
        f"default-src 'none'; script-src {_hash(_script())}; style-src {_hash(_styles())}; "
        "style-src-attr 'unsafe-inline'; img-src http: https: data:; "  # Formulas and table columns are aligned so.
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "sandbox allow-scripts allow-downloads allow-modals allow-popups allow-popups-to-escape-sandbox"
    )


def _split_title(rendered: "Rendered", title: str | None) -> tuple[str, str]:
    """An opening heading that says the title stands in its place, as an `h1`."""
    if not (opening := re.match(r"<h(\d)( id=.*?)</h\1>", rendered.html, re.DOTALL)):
        return "", rendered.html
    words = rendered.headings[0].title
    is_title = words == title or (opening[1] == "1" and words in (title or words))
    return (f"<h1{opening[2]}</h1>", rendered.html[opening.end() :]) if is_title else ("", rendered.html)


def _outline(headings: list[Heading]) -> list[tuple[int, Heading]]:
    """Each heading with its depth, which does not count the levels that a page skips."""
    rows, above = [], list[int]()
    for heading in headings:
        above = [*(level for level in above if level < heading.level), heading.level]
        if heading.title and len(above) - 1 <= _MAX_OUTLINE_DEPTH:
            rows.append((len(above) - 1, heading))
    return rows if len(rows) > 1 else []


def _fill(name: str, **values: Any) -> bytes:
    return fill(f"reader/templates/{name}", styles=_styles(), script=_script(), **values)


@cache
def _styles() -> str:
    return "".join(map(_read, ("web/static/base.css", "web/static/prose.css", "reader/templates/reader.css")))


@cache
def _script() -> str:
    return _read("reader/templates/reader.js")


def _read(path: str) -> str:
    return (files("plainweb") / path).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
