"""A page in, a document out: the stages in order."""

import gc
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from typing import Any

from plainweb.errors import PlainwebError
from plainweb.extract.bylines import read_byline
from plainweb.extract.fallback import read_fallback
from plainweb.extract.metadata import read_metadata
from plainweb.extract.page import Marks, Page
from plainweb.extract.parse import MAX_BYTES, MAX_DEPTH, decode, parse, too_large
from plainweb.extract.selection import select_content
from plainweb.extract.visibility import mark_hidden
from plainweb.extract.walk import read_blocks
from plainweb.extract.walls import notice_walls
from plainweb.markdown import origin
from plainweb.markdown.document import Document
from plainweb.markdown.safety_net import write_literally
from plainweb.markdown.writer import write
from plainweb.options import Options, parse_options
from plainweb.rules import Rule, RuleSet, builtin_rules
from plainweb.rules.apply import apply_rule, note_defaults, with_defaults
from plainweb.rules.expectations import stale, unmet

logger = logging.getLogger(__name__)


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
    if origin.is_markdown(content_type):
        return _convert_markdown(html, url, content_type, chosen, max_bytes, max_depth)
    with _collector_paused():
        return convert_page(open_page(html, url, content_type, max_bytes=max_bytes, max_depth=max_depth), chosen, rules)


def convert_page(page: Page, options: Options, rules: RuleSet | None = None) -> Document:
    """Convert an opened page, which is left with the marks that say why."""
    rule = None
    try:
        rule = mark(page, options, rules)
        options = with_defaults(options, rule)
        body = write(page, options)
    except (PlainwebError, MemoryError):
        raise
    except Exception:
        logger.exception("The converter failed on a page, which is converted literally instead")
        body = write_literally(page, options)
    return Document(page.url, body, page.metadata, tuple(page.notices), rule.name if rule else None)


def open_page(
    html: str | bytes,
    url: str | None = None,
    content_type: str | None = None,
    *,
    max_bytes: int = MAX_BYTES,
    max_depth: int = MAX_DEPTH,
) -> Page:
    """Parse a page and mark what is hidden. No safety net lies under these stages: it would show hidden text."""
    try:
        page = parse(html, url, content_type, max_bytes=max_bytes, max_depth=max_depth)
        mark_hidden(page)
    except (PlainwebError, MemoryError):
        raise
    except Exception as error:
        raise PlainwebError("The page was not converted: its hidden text could not be told from the rest.") from error
    return page


def mark(page: Page, options: Options, rules: RuleSet | None = None) -> Rule | None:
    """Read an opened page into blocks, each marked with why it stays or goes. Returns the rule that matched."""
    rule = (builtin_rules() if rules is None else rules).match(page)
    options = with_defaults(options, rule)
    metadata = deepcopy(page.metadata) if rule and rule.expect else {}
    _read(page, rule, options)
    if rule and (why := next(unmet(page, rule, options), None)):
        page.marks, page.metadata, page.notices = Marks(hidden=page.marks.hidden), metadata, [stale(rule, why)]
        page.blocks, page.leaves, page.boxes = [], [], []
        _read(page, None, options)
    note_defaults(page, rule)
    return rule


def _read(page: Page, rule: Rule | None, options: Options) -> None:
    apply_rule(page, rule, options)
    cleaning = not options.full and page.marks.clean
    # A rule that points at elements may point into a menu.
    page.marks.passes_menus = cleaning and not (page.marks.content or page.marks.kept or page.marks.readers)
    read_blocks(page)
    read_fallback(page)
    read_metadata(page)
    if cleaning:
        select_content(page)
    notice_walls(page)
    read_byline(page)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A page's many small objects all die together at the end. Searching them for cycles costs a tenth of the time."""
    if was_on := gc.isenabled():
        gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _convert_markdown(
    source: str | bytes, url: str | None, content_type: str | None, options: Options, max_bytes: int, max_depth: int
) -> Document:
    if len(source) > max_bytes:
        raise too_large(max_bytes)
    metadata, body = origin.split_front_matter(decode(source, origin.with_charset(content_type)))
    if not origin.is_changed_by(options):
        return Document(url, body, metadata)
    html = origin.render(body)
    page = open_page(html, url, max_bytes=len(html), max_depth=max_depth)
    origin.mark_math(page)
    apply_rule(page, None, options)
    read_blocks(page)
    return Document(url, write(page, options), metadata, tuple(page.notices))
