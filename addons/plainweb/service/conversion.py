"""What runs inside a worker: the origin's bytes in, finished Markdown out."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from plainweb.markdown import tokens
from plainweb.markdown.document import Document
from plainweb.pipeline import convert
from plainweb.rules import RuleSet
from plainweb.service.compression import decompress

_rules: RuleSet | None = None


@dataclass(frozen=True)
class Source:
    """A page as its origin sent it."""

    body: bytes
    url: str | None = None
    content_type: str | None = None
    content_encoding: str = ""
    status: int = 200


@dataclass(frozen=True)
class Converted:
    """A document with all that is costly to work out from it, so that the event loop never does."""

    document: Document
    markdown: bytes = field(repr=False)
    tokens: int
    tokens_estimated: bool
    original_tokens: int


def prepare_worker(rules: RuleSet, vocabulary: Path) -> None:
    global _rules
    _rules = rules
    tokens.load_vocabulary(vocabulary, download=False)


def convert_source(source: Source, options: Mapping[str, Any], max_bytes: int, max_depth: int) -> Converted:
    html = decompress(source.body, source.content_encoding, max_bytes)
    document = convert(
        html,
        source.url,
        content_type=source.content_type,
        rules=_rules,
        max_bytes=max_bytes,
        max_depth=max_depth,
        **options,
    )
    document = replace(document, status=source.status)
    markdown = document.markdown.encode(errors="replace")
    return Converted(document, markdown, document.tokens, document.tokens_estimated, tokens.estimate_html(html))
