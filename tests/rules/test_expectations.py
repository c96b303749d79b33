import pytest

from plainweb import convert

PAGE = """<title>Tides</title><main><h1>Tides</h1><p class=text>The moon pulls the sea twice a day.<b hidden>Secret</b>
</main><div class=box><p class=post>Sign   in</p><a href=/two>Next</a></div>"""
RULE = """content: .box
remove: .text
items: {selector: .post}
metadata: {title: .post}
replace: {pattern: moon, with: sun}
follow: a
"""


def test_a_rule_that_meets_its_expectations_applies(read):
    document = read(
        RULE + "expect: {selectors: h1, min_chars: 5, min_items: 1, contains: Sign in, excludes: sea}", PAGE
    )
    assert (document.title, document.notices) == ("Sign in", ())


@pytest.mark.parametrize(
    ("expect", "why"),
    [
        ("selectors: [h1, .gone]", "nothing matches .gone"),
        ("min_chars: 200", "not 200 or more"),
        ("min_items: 2", "found 1 items"),
        ("contains: twice", "'twice' is missing"),
        ("excludes: Sign in", "'Sign in' is still there"),
    ],
)
def test_the_generic_cleaner_takes_over_and_the_notice_says_why(read, expect, why):
    document, generic = read(RULE + f"expect: {{{expect}}}", PAGE), convert(PAGE, "https://example.org/")
    assert (document.body, document.metadata, document.rule) == (generic.body, generic.metadata, "site")
    [notice] = [notice for notice in document.notices if notice.kind == "stale-rule"]
    assert why in notice.text


@pytest.mark.parametrize("options", [{"select": "h1"}, {"remove": ".post"}, {"full": True}])
def test_the_callers_choices_are_not_held_against_the_rule(read, options):
    assert read(RULE + "expect: {contains: Sign in, excludes: Tides}", PAGE, **options).notices == ()
