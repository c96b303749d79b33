"""Views of a converted document: outline, section, query, pages and chunks.

They read only `Document.body`, so they need no new conversion and work on an origin's own Markdown.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from plainweb.errors import OptionError
from plainweb.markdown import tokens
from plainweb.markdown.document import Document, Notice
from plainweb.markdown.views.packing import passages
from plainweb.markdown.views.pages import LEAST_ROOM, QUERY_TOKENS, make_room, paginate
from plainweb.markdown.views.query import best_matches
from plainweb.markdown.views.sections import Part, entries, find_section, join, read_parts
from plainweb.options import Options

__all__ = ["chunks", "outline", "outline_view", "view"]

_NO_SECTION = Notice("no-section", "No section has that id or heading, so this is the outline.")
_NO_ANSWER = Notice("no-answer", "Nothing matches the query, so this is the outline.")


def view(document: Document, options: Options, *, version: str | None = None) -> Document:
    """Apply `section`, `q`, `max_tokens` and `page`. `version` is the request's `ai-version`. Raises OptionError."""
    if options.section or options.q:
        document = _narrow(document, options)
    return paginate(document, options, "full" if options.full else "1", version)


def outline_view(document: Document, options: Options, *, version: str | None = None) -> Document:
    """The outline as Markdown: of one `section` if that is given, and in pages like any other body."""
    parts = read_parts(document.body)
    section = find_section(parts, options.section) if options.section else parts
    outlined = _outlined(document, section or parts, *([_NO_SECTION] if options.section and not section else []))
    return paginate(outlined, options, "outline", version)


def outline(document: Document) -> list[dict[str, Any]]:
    """Each heading's `id`, `title`, `level` and `tokens`, which include its subsections."""
    return [
        {"id": heading.id, "title": heading.title, "level": heading.level, "tokens": count}
        for (*_, heading), count in entries(read_parts(document.body))
    ]


def chunks(document: Document, chunk_tokens: int) -> list[dict[str, Any]]:
    """The body in pieces for retrieval, each within one section: `text`, `heading_path` and `tokens`."""
    if chunk_tokens < LEAST_ROOM:
        raise OptionError(f"chunk_tokens does not take {chunk_tokens}. Valid values: whole numbers from {LEAST_ROOM}.")
    return [
        {
            "text": (text := join(run)),
            "heading_path": [each.title for each in run[-1].path],
            "tokens": tokens.count(text),
        }
        for run in passages(read_parts(document.body), chunk_tokens)
    ]


def _narrow(document: Document, options: Options) -> Document:
    parts = read_parts(document.body)
    if options.section and not (parts := find_section(parts, options.section)):
        return _outlined(document, read_parts(document.body), _NO_SECTION)
    if not options.q:
        return document.excerpt(join(parts))
    fitted, room = make_room(document, options.max_tokens or QUERY_TOKENS)
    if found := best_matches(parts, options.q, room):
        return fitted.excerpt(found)
    return _outlined(document, parts, _NO_ANSWER)


def _outlined(document: Document, parts: Sequence[Part], *notices: Notice) -> Document:
    rows = entries(parts)
    top, total = len(rows[0][0]) if rows else 0, tokens.count(document.body)
    # Blocks are counted one by one, which can come to a token or two more than the whole.
    lines = [
        f"{'  ' * (len(path) - top)}- {path[-1].label} (`{path[-1].id}`, {min(count, total)} tokens)\n"
        for path, count in rows
    ]
    if rows:
        link = document.link("ai=1&ai-section=ID", without=["ai-q"])
        advice = f"Read a section by its id: {link or 'the option `section` takes it.'}\n\n"
    else:
        link = document.link(f"ai=1&ai-max-tokens={QUERY_TOKENS}", without=["ai-q", "ai-section"])
        advice = f"It has no headings. Read it in pages: {link or 'the option `max-tokens` sets their size.'}\n"
    body = f"The page has {total} tokens. {advice}{''.join(lines)}"
    return replace(document.excerpt(body), notices=(*document.notices, *notices))
