"""Every built-in rule is checked and tested from its own file, so a new one needs no Python."""

import json
from dataclasses import replace

import jsonschema
import pytest
import yaml
from selectolax.lexbor import LexborHTMLParser

from plainweb import convert
from plainweb.rules import builtin_rules
from plainweb.rules.files import find_rule_files, read_builtin, read_rule
from plainweb.rules.store import SCHEMA_NAME, builtin_folder
from plainweb.rules.validation import json_schema
from plainweb.service.authoring.testing import run_test

SCHEMA = json.loads((builtin_folder() / SCHEMA_NAME).read_text())
each_file = pytest.mark.parametrize("path", find_rule_files(builtin_folder()), ids=lambda path: path.stem)


@each_file
def test_a_rule_passes_its_own_tests(path):
    file = read_rule(path, path.read_bytes())
    assert file.rule.tests or not file.rule.enabled, "a built-in rule needs a test"
    for test in file.rule.tests:
        assert test.get("live", True) is not True, "the page is made up: set live to a real page's address, or false"
        assert not (failures := run_test(file, test, builtin_rules())), "\n".join(failures)


@each_file
def test_a_rule_read_on_trust_equals_the_checked_one(path):
    checked = read_rule(path, path.read_bytes()).rule
    assert read_builtin(path).rule == replace(checked, tests=[]), "tests must be the last key"
    assert checked.name == path.stem
    jsonschema.validate(yaml.safe_load(path.read_bytes()), SCHEMA)


def test_a_trusted_file_may_give_one_value_for_a_list(tmp_path):
    path = tmp_path / "site.yaml"
    path.write_text("match: {hosts: a.org}\nitems: {selector: .post, author: .by, fields: {price: .price}}")
    assert read_builtin(path).rule == read_rule(path, path.read_bytes()).rule


def test_the_published_schema_is_current():
    assert json_schema() == SCHEMA, f"run: plainweb rules schema > rules/{SCHEMA_NAME}"
    jsonschema.Draft202012Validator.check_schema(SCHEMA)


@pytest.mark.parametrize("rule", [{"contnet": "main"}, {"items": {"author": ".by"}}, {"options": {"links": "all"}}])
def test_the_schema_refuses_mistakes(rule):
    assert jsonschema.Draft202012Validator(SCHEMA).is_valid({"content": "main", "remove": [".ad"]})
    assert not jsonschema.Draft202012Validator(SCHEMA).is_valid(rule)


def test_a_heading_alone_is_not_taken_for_a_wikipedia_article():
    page = '<meta name="generator" content="MediaWiki"><main id="content"><h1 id="firstHeading">Kettle</h1><p>It boils.'
    assert "stale-rule" in [notice.kind for notice in convert(page, "https://en.wikipedia.org/wiki/Kettle").notices]


def with_another_body(test, body):
    """The test's page with its head, and so its platform's fingerprint, around another body."""
    return LexborHTMLParser(test["html"]).head.html + body


@each_file
def test_another_kind_of_page_keeps_its_text(path):
    for test in read_rule(path, path.read_bytes()).rule.tests:
        page = with_another_body(test, "<div><h2>Not found</h2><p>That page has moved to the attic.</p></div>")
        assert "That page has moved to the attic." in convert(page, test["url"]).body


@each_file
def test_a_copy_of_the_body_on_another_site_gets_no_rule(path):
    for test in read_rule(path, path.read_bytes()).rule.tests:
        body = LexborHTMLParser(test["html"]).body.html
        assert convert(f"<title>A copy</title>{body}", "https://blog.example.net/d/1").rule is None
