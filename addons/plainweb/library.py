"""`plainweb.convert`: the pipeline, then the view that its options ask for."""

from typing import Any

from plainweb import pipeline
from plainweb.extract.parse import MAX_BYTES, MAX_DEPTH
from plainweb.markdown.document import Document
from plainweb.markdown.views import view
from plainweb.options import Options, parse_options
from plainweb.rules import RuleSet


def convert(
    html: str | bytes,
    url: str | None = None,
    *,
    content_type: str | None = None,
    rules: RuleSet | None = None,
    max_bytes: int = MAX_BYTES,
    max_depth: int = MAX_DEPTH,
    **options: Any,
) -> Document:
    """Convert a page to Markdown. `rules` defaults to the built-in ones. Raises PlainwebError."""
    chosen = parse_options(options)
    limits = {"max_bytes": max_bytes, "max_depth": max_depth}
    whole = pipeline.convert(
        html, url, content_type=content_type, rules=rules, **limits, **chosen.keywords(views=False)
    )
    return view(whole, with_rule_defaults(whole, chosen))


def with_rule_defaults(document: Document, options: Options, page_tokens: int | None = None) -> Options:
    """`options` over the default ones of the rule that converted `document`, and both over a door's `page_tokens`."""
    chosen = document.metadata.get("options", {}) | options.keywords()
    # A query has a budget of its own.
    return parse_options(chosen if chosen.get("q") else {"max_tokens": page_tokens} | chosen)
