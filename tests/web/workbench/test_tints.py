from plainweb.pipeline import open_page
from plainweb.rules import Rule, RuleSet
from plainweb.service.authoring.explanation import explain
from plainweb.web.workbench.preview import numbered, numbers_of
from plainweb.web.workbench.tints import tints


def test_text_beside_other_blocks_is_tinted_apart_from_them():
    html = "<main>Loose words<p>Tides <b>Buy</b></p><h2 hidden>Old</h2></main><footer>Legal</footer>"
    page = open_page(html, "https://a.org/")
    rule = Rule("a", match={"hosts": ["a.org"]}, content=["main"], remove=["b"], clean=False)
    found = tints(explain(page, RuleSet(user=[rule])).parts, numbers_of(page))
    assert {numbered(page)[each.element].tag: (each.fate, each.loose) for each in found} == {
        "main": ("kept", True),
        "p": ("kept", False),
        "b": ("removed", False),
        "h2": ("hidden", False),
        "footer": ("outside", False),
    }
