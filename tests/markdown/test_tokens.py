import os
import shutil

import pytest
import tiktoken

from plainweb.markdown import tokens

ENGLISH = """## Reading a tide table

The moon pulls the sea towards it twice a day, and the [tide tables](https://example.org/harbours/tables) say when
the water will stand highest in each harbour. Spring tides follow the full moon by about two days.

- Check the date and the time zone before you leave.
- Allow 30 minutes either way, because wind and air pressure change the predicted height.
"""
CHINESE = """月球的引力每天两次把海水拉向岸边，渔民出海之前都会先查看当天的潮汐表。
如果遇到大风天气，实际水位可能比预报高出很多。
"""


@pytest.fixture(autouse=True)
def no_vocabulary(monkeypatch):
    monkeypatch.setattr(tokens, "_encoding", None)


@pytest.fixture
def exact(vocabulary_folder):
    assert tokens.load_vocabulary(vocabulary_folder, download=False)


def test_counts_are_estimates_without_the_vocabulary(tmp_path):
    damaged = tmp_path / "o200k_base.tiktoken"
    damaged.write_text("cut short")
    assert not tokens.load_vocabulary(tmp_path, download=False)
    assert not tokens.load_vocabulary(tmp_path / "missing", download=False)
    assert damaged.exists()
    assert not tokens.is_exact()
    assert tokens.count(ENGLISH) == tokens.estimate(ENGLISH)


def test_loading_leaves_the_environment_alone(vocabulary_folder):
    before = dict(os.environ)
    assert tokens.load_vocabulary(vocabulary_folder, download=False)
    assert dict(os.environ) == before


def test_a_long_text_is_counted_exactly(exact, vocabulary_folder, tmp_path, monkeypatch):
    [vocabulary] = vocabulary_folder.iterdir()
    shutil.copy(vocabulary, tmp_path / tokens._CACHE_NAME)
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(tmp_path))
    text = ENGLISH * 500
    assert tokens.count(text) == len(tiktoken.get_encoding("o200k_base").encode_ordinary(text))


def test_text_that_upsets_tiktoken_is_counted(exact):
    assert tokens.count("<|endoftext|>") > 1
    assert tokens.count(" " * 1_000_000) > 1000
    assert tokens.count("\ud800") == 1


@pytest.mark.parametrize("text", [ENGLISH, CHINESE], ids=["English", "Chinese"])
def test_estimates_are_close(exact, text):
    # One paragraph strays further than a page. bench/token_estimate.py measures whole pages.
    assert tokens.estimate(text) == pytest.approx(tokens.count(text), rel=0.2)


def test_html_is_estimated_from_samples():
    html = f'<div class="tide"><p>{ENGLISH}</p><p>{CHINESE}</p></div>\n' * 1000
    assert tokens.estimate_html(html) == pytest.approx(tokens.estimate(html), rel=0.05)
    assert tokens.estimate_html(html.encode()) == pytest.approx(tokens.estimate(html), rel=0.05)
    assert tokens.estimate_html("<p>Tides</p>") == tokens.estimate("<p>Tides</p>")
    assert tokens.estimate_html(b"") == tokens.estimate("") == 0
