"""Turning a rule and the caller's selectors into marks. The tree is never changed."""

from contextlib import suppress
from urllib.parse import urldefrag, urljoin, urlsplit

from selectolax.lexbor import LexborNode

from plainweb.extract.dates import find_date
from plainweb.extract.page import Notice, Page, lineage
from plainweb.options import OPTIONS, Options, parse_options
from plainweb.rules.code import mark_code
from plainweb.rules.expectations import stale
from plainweb.rules.items import mark_items
from plainweb.rules.nodes import REMOVE_OPTION, Values, ancestors, find, mark, texts
from plainweb.rules.schema import Rule
from plainweb.rules.tables import mark_tables
from plainweb.rules.threads import is_item

# The options that act before or after a conversion, so that the caller must apply a rule's defaults for them.
_CALLERS_OPTIONS = frozenset(spec.keyword for spec in OPTIONS if spec.view) | {"render"}


def with_defaults(options: Options, rule: Rule | None) -> Options:
    """The caller's options, and the rule's for those that the caller left open."""
    if not (rule and rule.options):
        return options
    return parse_options(parse_options(rule.options).keywords() | options.keywords())


def note_defaults(page: Page, rule: Rule | None) -> None:
    given = parse_options(rule.options).keywords() if rule and rule.options else {}
    if defaults := {keyword: value for keyword, value in given.items() if keyword in _CALLERS_OPTIONS}:
        page.metadata["options"] = defaults


def apply_rule(page: Page, rule: Rule | None, options: Options) -> None:
    """Mark the page. The caller's `select` takes the place of the rule's `content`, and `remove` adds to its own."""
    marks = page.marks
    if rule:
        _mark_elements(page, rule)
        _read_metadata(page, rule)
        if options.full:
            marks.removed.clear()
    unwanted = find(page, [options.remove] if options.remove else [])
    if rule:
        mark(marks.removed, unwanted, REMOVE_OPTION)
        _mark_structures(page, rule, options)
    selected = find(page, [options.select] if options.select else [])
    for key in [*ancestors(selected), *(node.mem_id for node in selected)]:
        marks.removed.pop(key, None)
    mark(marks.removed, unwanted, REMOVE_OPTION)

    if options.select:
        if _mark_content(page, selected, "the select option"):
            marks.kept.clear()
            marks.clean = False
            return
        page.notices.append(Notice("no-match", "The select option matched nothing visible, so it was ignored."))
    if rule and rule.content and not options.full:
        _choose_content(page, rule)
    elif rule:
        marks.clean = rule.clean


def _mark_elements(page: Page, rule: Rule) -> None:
    marks = page.marks
    mark(marks.removed, find(page, rule.remove), f"remove in the rule {rule.name}")
    mark(marks.kept, find(page, rule.keep), f"keep in the rule {rule.name}")
    mark(marks.renamed, find(page, rule.unwrap), "span")
    for selector, tag in rule.rename.items():
        mark(marks.renamed, find(page, [selector]), tag)
    if rule.replace:
        from plainweb.rules.rewriting import Rewriter

        marks.rewrite = Rewriter(rule)


def _mark_structures(page: Page, rule: Rule, options: Options) -> None:
    for code in rule.code:
        mark_code(page, code, f"code in the rule {rule.name}")
    for table in rule.tables:
        mark_tables(page, table)
    if rule.items:
        # What the caller selects is wanted whole, and may lie outside an item's body.
        mark_items(page, rule.items, rule.name, full=options.full or bool(options.select))


def _choose_content(page: Page, rule: Rule) -> None:
    for selector in rule.content:
        if _mark_content(page, find(page, [selector]), f"content in the rule {rule.name}"):
            page.marks.clean = rule.clean
            return
    page.notices.append(stale(rule, "it found no content"))


def _mark_content(page: Page, nodes: list[LexborNode], reason: str) -> bool:
    """Mark `nodes` as the content, unless the page would then come out empty."""
    marks = page.marks
    if page.tree.body and any(node.tag == "html" for node in nodes):
        nodes = [page.tree.body]
    unscripted = [node for node in nodes if node.tag == "noscript" and node.mem_id not in marks.renamed]
    mark(marks.renamed, unscripted, "div")
    for node in nodes:
        shown = page.shows(node) and not any(each.tag == "head" for each in lineage(node))
        if shown and (any(map(str.strip, texts(page, node))) or node.css_matches("img") or _has_item(page, node)):
            mark(marks.content, nodes, reason)
            return True
    return False


def _has_item(page: Page, node: LexborNode) -> bool:
    """All the text of a listing may have moved to its items' first lines."""
    return bool(page.marks.readers) and any(is_item(page, each) for each in node.traverse())


def _read_metadata(page: Page, rule: Rule) -> None:
    values = Values(page)
    for key, sources in rule.metadata.items():
        assert isinstance(sources, list)
        if value := next(values.all(sources), None):
            page.metadata[key] = (key == "published" and find_date(value)) or value
    for href in values.all(rule.follow, "href"):
        with suppress(ValueError):
            url = urldefrag(urljoin(page.base or "", href)).url
            parts = urlsplit(url)
            if parts.scheme in ("http", "https") and parts.hostname and url != urldefrag(page.url or "").url:
                page.metadata["follow"] = url
                break
