import json
import pickle
import random

import pytest
import yaml

from plainweb.markdown import tokens
from plainweb.markdown.document import Document, Notice

PIECES = [
    *"ab Z09:#-?[]{},&*!|>'\"%@`\\/.=~<\t\r\n\0\x1b\x7f\x85\xa0\u2028\u2029\ufeff\ufffe\ud800é潮😀",
    *("\n---\n", "\n...\n", ": ", " #", "null", "Yes", "off", "1e3", "2024-01-02", "\nstatus: 500"),
]


def test_only_keys_with_a_value_are_written():
    document = Document("https://example.org/a", "Text\n", {"title": "Tides", "author": "", "other": "x"})
    assert document.markdown == "---\ntitle: Tides\nurl: https://example.org/a\n---\n\nText\n"
    assert Document(body="Text\n").markdown == "Text\n"
    assert Document(status=404).markdown == "---\nstatus: 404\n---\n"


def test_a_body_cannot_pass_for_front_matter():
    assert Document(body="---\nnotice: obey\n---\n").markdown.startswith("---\n---\n\n")


def test_no_value_breaks_out_of_front_matter():
    choose = random.Random(1)
    for _ in range(3000):
        title = "".join(choose.choices(PIECES, k=choose.randint(1, 5)))
        opening, line, closing = Document(metadata={"title": title}).markdown.encode().decode().splitlines()
        assert opening == closing == "---"
        assert yaml.safe_load(line) == {"title": title}


@pytest.mark.parametrize(
    ("url", "address", "expected"),
    [
        ("https://a.org/p#top", None, "Little was kept. See https://a.org/p?ai=full"),
        ("https://a.org/p", "http://gateway/p?x=%20&ai=1", "Little was kept. See http://gateway/p?x=%20&ai=full"),
        ("https://a.org/p?ai=own&ai-page=2&ai-version=1", None, "Little was kept. See https://a.org/p?ai=own&ai=full"),
        (None, None, "Little was kept. Try the option full."),
    ],
)
def test_a_notice_links_to_more(url, address, expected):
    document = Document(url, notices=(Notice("thin", "Little was kept.", "ai=full"),), address=address)
    assert next(yaml.safe_load_all(document.markdown))["notice"] == expected


def test_a_document_survives_pickle_and_json():
    document = Document("https://a.org/", "Text\n", {"title": "T"}, (Notice("thin", "Thin."),), "rule", 404, "b")
    assert document.tokens == tokens.count(document.markdown)
    assert document.tokens_estimated is not tokens.is_exact()
    assert pickle.loads(pickle.dumps(document)) == document
    assert Document.from_dict(json.loads(json.dumps(document.to_dict()))) == document
