"""What runs inside a worker: the origin's bytes in, a finished reply's body and counts out.

Results leave as the bytes that the caches keep, so the event loop neither builds nor reads a document.
"""

import hashlib
import json
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Self

from plainweb.extract.parse import decode
from plainweb.library import with_rule_defaults
from plainweb.markdown import origin, tokens, views
from plainweb.markdown.document import Document
from plainweb.options import parse_options
from plainweb.pipeline import convert
from plainweb.rules import RuleSet, builtin_rules
from plainweb.service.compression import decompress
from plainweb.service.failures import GatewayError
from plainweb.service.links import with_links
from plainweb.service.negotiation import Ask
from plainweb.service.source import Source
from plainweb.service.store import pack, unpack

_rules: RuleSet | None = None


class Conversion(NamedTuple):
    """A whole page, from which every view is made."""

    document: Document
    original_tokens: int

    def dump(self) -> bytes:
        return json.dumps([self.document.to_dict(), self.original_tokens]).encode()

    @classmethod
    def load(cls, dumped: bytes) -> Self:
        document, original_tokens = json.loads(dumped)
        return cls(Document.from_dict(document), original_tokens)


@dataclass(frozen=True)
class Converted:
    """One view of a page, with all that is costly to work out from it. `json` or `html` is there if asked for."""

    markdown: bytes = field(repr=False)
    json: bytes = field(repr=False)
    html: bytes = field(repr=False)
    digest: str
    tokens: int
    tokens_estimated: bool
    original_tokens: int
    # Whether it is one page of several, a section, an answer or an outline.
    excerpt: bool
    title: str | None
    rule: str | None
    notices: list[str]
    # Whether the conversion came from the cache.
    reused: bool = False

    @classmethod
    def read(cls, entry: bytes, *, reused: bool) -> Self:
        head, (markdown, data, html) = unpack(entry)
        return cls(markdown, data, html, **head, reused=reused)


def prepare_worker(rules: RuleSet, vocabulary: Path) -> None:
    global _rules
    _rules = rules
    tokens.load_vocabulary(vocabulary, download=False)


def convert_source(source: Source, ask: Ask, max_bytes: int, max_depth: int) -> Conversion:
    body = decompress(source.body, source.content_encoding, max_bytes)
    if source.content_type == "" and _is_binary(body):
        raise GatewayError(f"The origin sent binary data with no type. Fetch it directly: {source.url}", 415)
    if source.kind == "page":
        document = convert(
            body,
            source.url,
            content_type=source.content_type,
            rules=_rules,
            max_bytes=max_bytes,
            max_depth=max_depth,
            **ask.options.keywords(views=False),
        )
    else:
        document = Document(source.url, decode(body, origin.with_charset(source.content_type)))
    return Conversion(replace(document, status=source.status), tokens.estimate_html(body))


def _is_binary(body: bytes) -> bool:
    return body.startswith(b"%PDF-") or (b"\0" in body[:1024] and not body.startswith((BOM_UTF16_BE, BOM_UTF16_LE)))


def present(conversion: Conversion, ask: Ask) -> bytes:
    """The view that `ask` names, for `Converted.read`."""
    document, original_tokens = conversion
    whole, options = with_links(document, ask), with_rule_defaults(document, ask.options, ask.door.max_tokens)
    shown = (views.outline_view if ask.form == "outline" else views.view)(whole, options, version=ask.version)
    markdown = shown.markdown.encode(errors="replace")
    data = _as_json(shown, whole, ask) if ask.form == "json" else b""
    html = _as_reader(shown, original_tokens, ask) if ask.form == "view" else b""
    head = {
        "digest": hashlib.sha256(html or data or markdown).hexdigest()[:32],
        "tokens": shown.tokens,
        "tokens_estimated": shown.tokens_estimated,
        "original_tokens": original_tokens,
        "excerpt": shown.excerpt_of is not None,
        "title": shown.title,
        "rule": shown.rule,
        "notices": [notice.kind for notice in shown.notices],
    }
    return pack(head, markdown, data, html)


def _as_reader(shown: Document, original_tokens: int, ask: Ask) -> bytes:
    from plainweb.reader.page import reader_page
    from plainweb.service.reader_links import reader_links

    links = reader_links(shown, ask, builtin_rules() if _rules is None else _rules)
    return reader_page(shown, links, original_tokens, full=ask.options.full)


def _as_json(shown: Document, whole: Document, ask: Ask) -> bytes:
    from plainweb.service.json_form import as_json

    chunked = whole
    if ask.options.q:
        chunked = shown
    elif ask.options.section and ask.chunk_tokens:
        chunked = views.view(whole, parse_options({"section": ask.options.section}))
    return as_json(shown, whole, views.chunks(chunked, ask.chunk_tokens) if ask.chunk_tokens else None)
