import pytest

from plainweb.rules import RuleStore


@pytest.fixture
def load(tmp_path):
    """`load(name=text, ...)` writes rule files and gives their store."""

    def write(**files):
        for name, text in files.items():
            (tmp_path / f"{name}.yaml").write_text(text, encoding="utf-8")
        return RuleStore([tmp_path])

    return write
