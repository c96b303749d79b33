"""A rule's `expect`: telling that a site has changed under its rule."""

from collections.abc import Iterable, Iterator

from plainweb.extract.page import Notice, Page
from plainweb.options import Options
from plainweb.rules.schema import Rule
from plainweb.rules.threads import count_items

STALE = "stale-rule"


def stale(rule: Rule, why: str) -> Notice:
    text = f"The rule {rule.name} may be out of date ({why}), so the generic cleaner chose the content."
    return Notice(STALE, text, "ai=full")


def unmet(page: Page, rule: Rule, options: Options) -> Iterator[str]:
    """How a page that was read with the rule falls short of its `expect`."""
    expect = rule.expect
    for selector in expect.get("selectors", ()):
        if page.tree.css_first(selector) is None:
            yield f"nothing matches {selector}"
    # What is kept then is the caller's choice, and says nothing of the rule.
    if options.full or options.select or options.remove or expect.keys() <= {"selectors"}:
        return
    if (least := expect.get("min_items")) and (items := count_items(page)) < least:
        yield f"it found {items} items, not {least} or more"
    text = " ".join(" ".join([leaf.text for leaf in page.leaves if not leaf.dropped]).split())
    if len(text) < (least := expect.get("min_chars", 0)):
        yield f"it kept {len(text)} characters, not {least} or more"
    yield from wrong_texts(text, expect.get("contains", ()), expect.get("excludes", ()))


def wrong_texts(text: str, contains: Iterable[str], excludes: Iterable[str]) -> Iterator[str]:
    """Any run of white space equals any other."""
    text = " ".join(text.split())
    yield from (f"{each!r} is missing" for each in contains if " ".join(each.split()) not in text)
    yield from (f"{each!r} is still there" for each in excludes if " ".join(each.split()) in text)
