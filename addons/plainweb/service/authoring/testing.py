"""Running the tests in a rule file."""

import difflib
from contextlib import suppress
from pathlib import Path

from plainweb.errors import PlainwebError
from plainweb.markdown.document import Document
from plainweb.pipeline import convert
from plainweb.rules import RuleSet
from plainweb.rules.expectations import STALE, wrong_texts
from plainweb.rules.files import RuleFile
from plainweb.rules.schema import Test


def run_test(file: RuleFile, test: Test, rules: RuleSet) -> list[str]:
    """What is wrong with one test's result, offline. `rules` are those in force, with this one among them."""
    try:
        html = test["html"] if "html" in test else _read_fixture(file.path.parent / test["fixture"])
        document = convert(html, test["url"], rules=rules, **test.get("options", {}))
    except PlainwebError as error:
        return [str(error)]
    return failures(file.rule.name, document, test)


def failures(name: str, document: Document, test: Test | None = None) -> list[str]:
    """The rule must have applied, with its `expect` met; and what the test asserts must hold."""
    if document.rule != name:
        other = f"the rule {document.rule} applies instead" if document.rule else "no rule does: check match"
        return [f"this rule does not apply to the page, and {other}"]
    found = [notice.text for notice in document.notices if notice.kind in (STALE, "safety-net", "no-match")]
    if test is None:
        return found
    found += wrong_texts(document.body, test.get("contains", ()), test.get("excludes", ()))
    for key, value in test.get("metadata", {}).items():
        # YAML reads 2024-01-02 as a date.
        if (actual := document.metadata.get(key)) != value and str(actual) != str(value):
            found.append(f"{key} is {actual!r}, not {str(value)!r}")
    if "markdown" in test and (wanted := _lines(test["markdown"])) != (lines := _lines(document.body)):
        difference = difflib.unified_diff(wanted, lines, "expected", "actual", lineterm="", n=1)
        found.append("\n".join(["the Markdown differs", *difference]))
    return found


def _lines(markdown: str) -> list[str]:
    """Without trailing spaces, which editors strip from a rule file."""
    return [line.rstrip() for line in markdown.strip().split("\n")]


def _read_fixture(path: Path) -> str | bytes:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise PlainwebError(f"the fixture {path} cannot be read: {error.strerror}") from None
    # A page saved as UTF-8 may still declare the charset that it was served in.
    with suppress(UnicodeDecodeError):
        return data.decode()
    return data
