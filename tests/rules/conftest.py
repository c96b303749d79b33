import pytest

from plainweb import convert
from plainweb.rules import RuleStore


@pytest.fixture
def load(tmp_path):
    """`load(name=text, ...)` writes rule files and gives their store."""

    def write(**files):
        for name, text in files.items():
            (tmp_path / f"{name}.yaml").write_text(text, encoding="utf-8")
        return RuleStore([tmp_path])

    return write


@pytest.fixture
def read(load):
    """`read(rule, page, **options)` converts a page at example.org with a rule named `site`."""

    def with_rule(text, page, **options):
        store = load(site="match: {hosts: [example.org]}\n" + text)
        assert not store.problems
        document = convert(page, "https://example.org/", rules=store.current, **options)
        assert "safety-net" not in [notice.kind for notice in document.notices]
        return document

    return with_rule
