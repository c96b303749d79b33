from pathlib import Path

from plainweb.pipeline import open_page
from plainweb.rules import RuleStore
from plainweb.service.authoring.explanation import explain, literal_tokens

RULE = """match: {hosts: a.org}
content: [.old, main]
remove: .ad
clean: false
items: {selector: .post, style: list, author: .by, body: .text}
"""
PAGE = """<header>Menu<script>go()</script></header><main><p>Tides<b hidden>Secret</b><p class=ad>Buy</p>
<div class=post><b class=by>Ann</b><p class=text>Yes</p>Sail on</div></main>"""


def test_every_selector_is_counted_and_every_text_has_a_reason():
    rules = RuleStore().with_draft(Path("site.yaml"), RULE).rules
    explanation = explain(open_page(PAGE, "https://a.org/"), rules)
    assert explanation.document.body == "Tides\n\n- **Ann**\n\n  Yes\n"
    assert explanation.counts[:3] == [("content", ".old", 0), ("content", "main", 1), ("remove", ".ad", 1)]
    assert [count.key for count in explanation.counts[3:]] == ["items.selector", "items.author", "items.body"]
    assert [(part.text, part.fate, part.reason.removesuffix(" the rule site")) for part in explanation.parts] == [
        ("Tides", "kept", "content in"),
        ("Ann", "kept", "items in"),
        ("Yes", "kept", "items in"),
        ("Menu", "outside", "not content in"),
        ("Secret", "hidden", "hidden attribute"),
        ("Buy", "removed", "remove in"),
        ("Ann", "removed", "moved to an item's first line by"),
        ("Sail on", "removed", "outside an item's body in"),
    ]


def test_a_page_too_deep_for_markdownify_has_no_baseline():
    assert literal_tokens("<p>High water</p>") > 0
    assert literal_tokens("<div>" * 20_000) is None
