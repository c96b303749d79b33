"""Token counts in `o200k_base`: exact once its vocabulary is loaded, estimated until then."""

from __future__ import annotations

import functools
import math
import os
from pathlib import Path
from typing import TYPE_CHECKING

from plainweb.markdown.estimator import estimate, estimate_html
from plainweb.patterns import compile_lazily

if TYPE_CHECKING:
    from tiktoken import Encoding

__all__ = ["at_most", "count", "estimate", "estimate_html", "is_exact", "load_vocabulary"]

# The name in tiktoken's cache, and the name that the file is published under.
_CACHE_NAME = "fb374d419588a4632f3f557e76b4b70aebbca790"
_PUBLISHED_NAME = "o200k_base.tiktoken"
_SHA256 = "446a9538cb6c348e3516120d7c08b09f57c36495e2acfffe59a5bf8b0cfb1a2d"
# tiktoken panics on a long enough run of spaces.
_SLICE = 50_000
_MARGIN = 1.3
_MARGIN_PER_DOUBT = 0.2
_NO_WORD = compile_lazily("[A-Za-z]{24,}")

_encoding: Encoding | None = None


def is_exact() -> bool:
    return _encoding is not None


def count(text: str) -> int:
    if _encoding is None:
        return estimate(text)
    total = start = 0
    while start < len(text):
        end = start + _SLICE
        # A space before a word starts a token, so a cut there changes no count.
        if end < len(text) and (space := text.rfind(" ", start, end)) > start:
            end = start + (len(text[start:space].rstrip()) or space - start)
        total += len(_encoding.encode_ordinary(text[start:end]))
        start = end
    return total


def at_most(text: str) -> int:
    """The count to hold against a budget: exact, or else the estimate with a margin."""
    if is_exact():
        return count(text)
    # The estimator runs lowest on rare characters outside ASCII, empty table cells and letters that spell no word.
    extra_bytes = len(text.encode(errors="replace")) - len(text)
    doubtful = extra_bytes + 5 * text.count("|  ") + 2 * sum(map(len, _NO_WORD.findall(text)))
    return math.ceil(estimate(text) * _MARGIN + doubtful * _MARGIN_PER_DOUBT)


def load_vocabulary(folder: str | os.PathLike[str], *, download: bool) -> bool:
    """Make counts exact in this process, and say whether they now are.

    With `download`, a vocabulary that `folder` lacks is fetched into it, which may block for long.
    """
    import tempfile

    global _encoding
    if vocabulary := _read_vocabulary(Path(folder)):
        # tiktoken reads only its cache, and would replace a file there from the network.
        with tempfile.TemporaryDirectory() as cache:
            Path(cache, _CACHE_NAME).write_bytes(vocabulary)
            _encoding = _get_encoding(cache)
    elif download:
        try:
            _encoding = _get_encoding(os.fspath(folder))
        except (OSError, ValueError):
            return is_exact()
    return is_exact()


def _read_vocabulary(folder: Path) -> bytes | None:
    import hashlib

    for name in (_CACHE_NAME, _PUBLISHED_NAME):
        try:
            data = (folder / name).read_bytes()
        except OSError:
            continue
        if hashlib.sha256(data).hexdigest() == _SHA256:
            return data
    return None


def _get_encoding(cache: str) -> Encoding:
    # The variable is tiktoken's only way to name its cache.
    before = os.environ.get("TIKTOKEN_CACHE_DIR")
    os.environ["TIKTOKEN_CACHE_DIR"] = cache
    try:
        return _build_encoding()
    finally:
        if before is None:
            del os.environ["TIKTOKEN_CACHE_DIR"]
        else:
            os.environ["TIKTOKEN_CACHE_DIR"] = before


@functools.cache
def _build_encoding() -> Encoding:
    """Not the one that `tiktoken.get_encoding` shares, so it can go without Python's copy of the ranks."""
    from tiktoken import Encoding
    from tiktoken_ext.openai_public import o200k_base  # type: ignore[import-untyped]

    definition = o200k_base()
    encoding = Encoding(**definition)
    definition["mergeable_ranks"].clear()
    return encoding
