"""Turning a rule and the caller's selectors into marks. The tree is never changed."""

from collections.abc import Iterator, Sequence
from functools import partial

from selectolax.lexbor import LexborNode

from plainweb.errors import LimitError
from plainweb.extract.characters import strip_invisible
from plainweb.extract.page import Notice, Page
from plainweb.options import Options
from plainweb.rules.schema import Rule, split_source

REGEX_SECONDS = 1.0
_NOT_TEXT = frozenset(("script", "style", "template", "noscript"))
_VALUE_ATTRIBUTES = {"meta": "content", "time": "datetime"}


def apply_rule(page: Page, rule: Rule | None, options: Options) -> None:
    """Mark the page. The caller's `select` takes the place of the rule's `content`, and `remove` adds to its own."""
    if rule:
        _mark_elements(page, rule)
        _read_metadata(page, rule)
        if options.full:
            page.marks.removed.clear()
    selected = _find(page, [options.select] if options.select else [])
    for node in selected:
        for outer in _lineage(node):
            page.marks.removed.pop(outer.mem_id, None)
    if options.remove:
        _mark(page.marks.removed, _find(page, [options.remove]), "the remove option")

    if options.select:
        if _mark_content(page, selected, "the select option"):
            page.marks.kept.clear()
            page.marks.clean = False
            return
        page.notices.append(Notice("no-match", "The select option matched nothing visible, so it was ignored."))
    if rule and rule.content and not options.full:
        _choose_content(page, rule)
    elif rule:
        page.marks.clean = rule.clean


def _mark_elements(page: Page, rule: Rule) -> None:
    marks = page.marks
    _mark(marks.removed, _find(page, rule.remove), f"remove in the rule {rule.name}")
    _mark(marks.kept, _find(page, rule.keep), f"keep in the rule {rule.name}")
    _mark(marks.renamed, _find(page, rule.unwrap), "span")
    for selector, tag in rule.rename.items():
        _mark(marks.renamed, _find(page, [selector]), tag)
    if rule.replace:
        marks.rewrite = partial(_rewrite, rule)


def _choose_content(page: Page, rule: Rule) -> None:
    for selector in rule.content:
        if _mark_content(page, _find(page, [selector]), f"content in the rule {rule.name}"):
            page.marks.clean = rule.clean
            return
    text = f"The rule {rule.name} found no content and may be out of date, so the generic cleaner chose it."
    page.notices.append(Notice("stale-rule", text, "ai=full"))


def _mark_content(page: Page, nodes: list[LexborNode], reason: str) -> bool:
    """Mark `nodes` as the content, unless the page would then come out empty."""
    marks = page.marks
    if page.tree.body and any(node.tag == "html" for node in nodes):
        nodes = [page.tree.body]
    for node in nodes:
        lineage = list(_lineage(node))
        gone = any(
            each.tag == "head" or each.mem_id in marks.hidden or each.mem_id in marks.removed for each in lineage
        )
        if not gone and (any(map(str.strip, _texts(page, node))) or node.css_matches("img")):
            _mark(marks.content, nodes, reason)
            return True
    return False


def _read_metadata(page: Page, rule: Rule) -> None:
    for key, sources in rule.metadata.items():
        assert isinstance(sources, list)
        if value := next(filter(None, (value for source in sources for value in _values(page, source))), None):
            page.metadata[key] = value


def _values(page: Page, source: str) -> Iterator[str]:
    selector, attribute = split_source(source)
    for node in page.tree.css(selector):
        if not any(each.mem_id in page.marks.hidden for each in _lineage(node)):
            value = node.attributes.get(attribute or _VALUE_ATTRIBUTES.get(node.tag or "", ""))
            text = value or ("" if attribute else "".join(_texts(page, node)))
            yield " ".join(strip_invisible(text).split())


def _rewrite(rule: Rule, text: str) -> str:
    import regex

    for replacement in rule.replace:
        pattern = replacement["pattern"]
        try:
            text = regex.sub(pattern, replacement.get("with", ""), text, timeout=REGEX_SECONDS)
        except TimeoutError:
            limit = f"the limit of {REGEX_SECONDS:g} s"
            raise LimitError(f"The regex {pattern!r} in the rule {rule.name} ran past {limit}: simplify it.") from None
    return text


def _find(page: Page, selectors: Sequence[str]) -> list[LexborNode]:
    return page.tree.css(", ".join(selectors)) if selectors else []


def _mark(marks: dict[int, str], nodes: list[LexborNode], value: str) -> None:
    marks.update((node.mem_id, value) for node in nodes)


def _lineage(node: LexborNode | None) -> Iterator[LexborNode]:
    while node is not None:
        yield node
        node = node.parent


def _texts(page: Page, node: LexborNode) -> Iterator[str]:
    """The text under `node` that is neither hidden nor removed."""
    stack = [node]
    while stack:
        node = stack.pop()
        if node.is_text_node or node.tag == "br":
            yield node.text_content or " "
        elif node.tag not in _NOT_TEXT:
            stack += [
                child
                for child in reversed(list(node.iter(include_text=True)))
                if child.mem_id not in page.marks.hidden and child.mem_id not in page.marks.removed
            ]
