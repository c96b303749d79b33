import pytest

from plainweb.extract.parse import parse
from plainweb.rules import Rule, RuleSet

URL = "https://Docs.Example.org:8443/guide/caf%C3%A9?x=1"
PAGE = '<meta name="Generator" content="Kiln 2.1"><link href="kiln.css"><div class="kiln"><p>Text</div>'


def matched(rules, url=URL):
    rule = rules.match(parse(PAGE, url))
    return rule and rule.name


@pytest.mark.parametrize(
    ("match", "holds"),
    [
        ({"hosts": ["other.org", "docs.example.org"]}, True),
        ({"hosts": ["*.example.org"]}, True),
        ({"hosts": ["*.docs.example.org"]}, True),
        ({"hosts": ["example.org"]}, False),
        ({"hosts": ["*.ample.org"]}, False),
        ({"paths": ["/guide/café"]}, True),
        ({"paths": ["/guide"]}, False),
        ({"generator": ["kiln"]}, True),
        ({"generator": ["Sphinx"]}, False),
        ({"selector": [".missing", "body > .kiln p"]}, True),
        ({"selector": ["head link[href*=kiln]"]}, True),
        ({"selector": ["head script, .kiln"]}, True),
        ({"selector": ["div:not(.missing)"]}, True),
        ({"selector": [":is(.missing, .kiln)"]}, True),
        ({"selector": [".missing:has(p), div:has(p)"]}, True),
        ({"selector": ['link[href="kiln.css"]']}, True),
        ({"selector": ["head link"], "requires": [".missing", ".kiln p"]}, True),
        ({"selector": ["head link"], "requires": [".missing"]}, False),
        ({"selector": ["head script"], "requires": [".kiln"]}, False),
        ({"hosts": ["docs.example.org"], "requires": [".missing"]}, False),
        ({"selector": [".kiln > h1"]}, False),
        ({"selector": ["head .kiln"]}, False),
        ({"hosts": ["docs.example.org"], "paths": ["/guide/*"], "generator": ["Kiln"], "selector": [".no"]}, False),
    ],
)
def test_all_keys_and_any_entry_must_hold(match, holds):
    assert matched(RuleSet([Rule("site", match=match)])) == ("site" if holds else None)


def test_precedence():
    ranked = [
        Rule("z-exact", match={"hosts": ["docs.example.org"]}),
        Rule("y-wildcard-path", match={"hosts": ["*.example.org"], "paths": ["/guide/*"]}),
        Rule("x-wildcard-short-path", match={"hosts": ["*.example.org"], "paths": ["/*"]}),
        Rule("w-wildcard-fingerprint", match={"hosts": ["*.example.org"], "selector": [".kiln"]}),
        Rule("v-wildcard", match={"hosts": ["*.example.org"]}),
        Rule("a-platform", match={"selector": ["p"]}),
        Rule("b-platform", match={"generator": ["Kiln"]}),
    ]
    for first, rule in enumerate(ranked):
        assert matched(RuleSet(reversed(ranked[first:]))) == rule.name
    assert matched(RuleSet(ranked[:-1], user=ranked[-1:])) == "b-platform"


@pytest.mark.parametrize("url", [None, "http://[broken", "not a url"])
def test_fingerprints_need_no_address(url):
    rules = [Rule("a", match={"selector": [".other"]}), Rule("b", match={"selector": [".kiln"]})]
    assert matched(RuleSet([*rules, Rule("c", match={"paths": ["/*"]})]), url) == "b"


def test_has_user_rule_looks_at_the_url_alone():
    user = [Rule("site", match={"hosts": ["a.org"], "paths": ["/docs/*"]}), Rule("any", match={"selector": ["p"]})]
    rules = RuleSet([Rule("shipped", match={"hosts": ["b.org"]})], user)
    assert rules.has_user_rule("https://a.org/docs/x")
    assert not rules.has_user_rule("https://a.org/blog")
    assert not rules.has_user_rule("https://b.org/")
    assert (rules.hosts, rules.user_hosts) == (("a.org", "b.org"), ("a.org",))


def test_one_platform_is_found_among_many():
    rules = [Rule(f"other-{number}", match={"selector": [f".other-{number} p"]}) for number in range(500)]
    assert matched(RuleSet(rules)) is None
    assert matched(RuleSet([*rules, Rule("site", match={"selector": [".kiln p"]})])) == "site"
