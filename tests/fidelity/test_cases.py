import json
from pathlib import Path

import pytest

import plainweb
from tests.fidelity.check import failures

CASES = [json.loads(line) for line in (Path(__file__).parent / "cases.jsonl").read_text("utf-8").split("\n") if line]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_case(case):
    document = plainweb.convert(case["html"], url="https://docs.example.org/guide/page.html")
    assert failures(case, document.markdown) == []
    assert not document.notices
