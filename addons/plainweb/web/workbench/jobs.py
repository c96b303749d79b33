"""The workbench's work on a page. All of it runs in a worker, which a slow page or pattern cannot outlast."""

import hashlib
import json
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from plainweb.errors import OptionError
from plainweb.extract.page import Page
from plainweb.extract.parse import decode
from plainweb.markdown import origin, tokens
from plainweb.options import Options, check_selector
from plainweb.pipeline import convert_page, mark, open_page
from plainweb.rules import Draft, RuleSet, RuleStore
from plainweb.rules.learn import learn
from plainweb.rules.nodes import find
from plainweb.rules.schema import Test
from plainweb.service.authoring import editing
from plainweb.service.authoring.choices import choices, is_positional
from plainweb.service.authoring.drafting import Sample, add_test, make_test, name_for, replace_test
from plainweb.service.authoring.explanation import explain
from plainweb.service.authoring.saving import OnDisk
from plainweb.service.authoring.starting import start_for
from plainweb.service.authoring.testing import failures, run_test
from plainweb.service.compression import decompress
from plainweb.service.failures import GatewayError
from plainweb.service.fetching import parse_url, without_credentials
from plainweb.service.source import Source
from plainweb.web.workbench.preview import Preview, numbered, numbers_of, write_preview
from plainweb.web.workbench.tints import tints

_SAVED_FROM = re.compile(r"<!-- saved from url=\(\d+\)(\S+)")
# More outlines than this tell nothing more.
_MAX_OUTLINED = 500


@dataclass(frozen=True)
class Bench:
    """An open page, and the rule file that it has led to."""

    sample: Sample
    folders: tuple[Path, ...]
    max_depth: int
    file: OnDisk | None = None
    # The test that the last save made, for the next one to renew.
    test: Test | None = None

    def page(self) -> Page:
        html, url = self.sample
        return open_page(html, url, max_bytes=len(html), max_depth=self.max_depth)

    def draft(self, text: str) -> Draft:
        """Raises RuleError."""
        # The stem names a rule that gives itself no name.
        path = self.file.path if self.file else self.folders[0] / f"{name_for(self.sample.url)}.unsaved"
        return _current_store(self.folders).with_draft(path, text)


class Saving(NamedTuple):
    path: Path
    text: str
    fixture: tuple[Path, str]
    test: Test


_store = cache(RuleStore)


def _current_store(folders: tuple[Path, ...]) -> RuleStore:
    """The worker's own, read afresh: the gateway's store lags a moment behind a save."""
    store = _store(folders)
    store.reload()
    return store


def open_bench(
    source: Source, folders: tuple[Path, ...], max_bytes: int, max_depth: int
) -> tuple[Bench, dict[str, Any]]:
    if source.kind != "page" or origin.is_markdown(source.content_type):
        raise GatewayError(f"That is {source.media_type[:80]}, and rules work on HTML.", 415)
    body = decompress(source.body, source.content_encoding, max_bytes)
    html = decode(body, source.content_type)
    url = source.url or _declared_address(html, open_page(html, max_bytes=max_bytes, max_depth=max_depth))
    bench = Bench(Sample(html, url), folders, max_depth)
    page = bench.page()
    text, file = start_for(page, _current_store(folders))
    generic = convert_page(page, Options(), RuleSet())
    facts = {"url": url, "text": text, "original": tokens.estimate_html(body), "generic": generic.tokens}
    return replace(bench, file=file), facts | {"file": file and str(file.path), "status": source.status}


def _declared_address(html: str, page: Page) -> str:
    nodes = page.tree.css('link[rel="canonical"], meta[property="og:url"]')
    named = [node.attributes.get("href") or node.attributes.get("content") or "" for node in nodes]
    for address in [*_SAVED_FROM.findall(html[:2000]), *named]:
        with suppress(OptionError):
            return str(without_credentials(parse_url(address)))
    raise OptionError("This file does not say where it came from. Type its address in the box, then choose it again.")


def preview(bench: Bench, loader: str, styled: bool) -> Preview:
    return write_preview(bench.page(), loader, styled=styled)


def try_rule(bench: Bench, text: str) -> bytes:
    """What the rule makes of the page, as JSON: it can be large, and the event loop need not write it."""
    draft, page = bench.draft(text), bench.page()
    numbers = numbers_of(page)
    explanation = explain(page, draft.rules)
    document = explanation.document
    result = {
        "markdown": document.markdown,
        "tokens": document.tokens,
        "estimated": document.tokens_estimated,
        "warnings": failures(draft.rule.name, document),
        "counts": explanation.counts if document.rule == draft.rule.name else [],
        "tints": tints(explanation.parts, numbers),
    }
    return json.dumps(result).encode()


def propose(bench: Bench, number: int) -> list[dict[str, Any]]:
    page = bench.page()
    elements, numbers = numbered(page), numbers_of(page)
    if number >= len(elements):
        raise OptionError("The page has no such element.")
    return [_matches(page, selector, numbers) for selector in choices(page, elements[number])]


def match(bench: Bench, selector: str) -> dict[str, Any]:
    page = bench.page()
    return _matches(page, _checked(selector), numbers_of(page))


def pick(bench: Bench, text: str, action: editing.Action, selector: str, replaces: str | None) -> str:
    bench.draft(text)
    return editing.pick(text, action, _checked(selector), replaces)


def suggest(bench: Bench, text: str) -> str:
    """The text with the picks that `plainweb rules new` would make. Content that the rule names stands."""
    rule = bench.draft(text).rule
    mark(page := bench.page(), Options(), RuleSet())
    learnt = learn([page]) if any(leaf.text for leaf in page.leaves) else {}
    actions: list[editing.Action] = ["remove"] if rule.content else ["content", "remove", "keep"]
    for action in actions:
        for selector in learnt.get(action, ()):
            text = editing.pick(text, action, selector)
    return text


def prepare_save(bench: Bench, text: str) -> Saving:
    """The files to write. The rule gains a test of this page, unless it has one that the user may have changed."""
    draft = bench.draft(text)
    name, tests = draft.rule.name, draft.file.rule.tests
    if name.startswith("."):
        raise OptionError("A rule file whose name starts with a dot is never read. Give the rule another name.")
    if wrong := failures(name, convert_page(bench.page(), Options(), draft.rules)):
        raise OptionError(f"Nothing was saved, as its test would fail: {wrong[0]}")
    path = bench.file.path if bench.file else bench.folders[0] / f"{name}.yaml"
    test, html = make_test(bench.sample, draft.rules, "")
    # Named by its content, a fixture never takes the place of another.
    test["fixture"] = f"fixtures/{name}-{hashlib.sha256(html.encode(errors='replace')).hexdigest()[:8]}.html"
    if bench.test and bench.test in tests:
        text = replace_test(text, bench.test, test)
    elif all(each.get("fixture") != test["fixture"] for each in tests):
        text = add_test(text, test)
    bench.draft(text)
    return Saving(path, text, (path.parent / test["fixture"], html), test)


def run_tests(bench: Bench, text: str) -> tuple[int, list[tuple[int, str]]]:
    """How many tests the saved rule has, and each failure with its line."""
    file, _, rules = bench.draft(text)
    pairs = zip(file.test_lines, file.rule.tests, strict=True)
    return len(file.test_lines), [(line, each) for line, test in pairs for each in run_test(file, test, rules)]


def _matches(page: Page, selector: str, numbers: dict[int, int]) -> dict[str, Any]:
    nodes = find(page, [selector])
    outlined = [numbers[node.mem_id] for node in nodes[:_MAX_OUTLINED]]
    return {"selector": selector, "count": len(nodes), "elements": outlined, "positional": is_positional(selector)}


def _checked(selector: str) -> str:
    try:
        return check_selector(selector.strip())
    except ValueError as error:
        raise OptionError(f"{error}.") from None
