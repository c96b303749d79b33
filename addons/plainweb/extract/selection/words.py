"""Many short texts as arrays: their characters counted by kind, and their words as hashes."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

type Ints = NDArray[np.intp]
type Floats = NDArray[np.floating]
type Numbers = NDArray[Any]

HASH_BITS = 20
SPACE, LOWER, UPPER, DIGIT, IDEOGRAPH, STOP, COMMA, OTHER = range(8)
KINDS = 8

_RANGES = (
    (LOWER, "az"),
    (UPPER, "AZ"),
    (DIGIT, "09"),
    (LOWER, "\u00c0\u1fff"),
    (LOWER, "\uac00\ud7ff"),
    (UPPER, "\u00c0\u00de"),
    (UPPER, "\u0410\u042f"),
    (IDEOGRAPH, "\u3040\u30ff"),
    (IDEOGRAPH, "\u3400\u9fff"),
)
_SINGLES = ((SPACE, " \n\t\r"), (STOP, ".!?。！？؟।"), (COMMA, ",;，、；،"))
_MULTIPLIER = np.uint32(2654435761)
# A multiplier for each place in a word.
_PLACES = (np.arange(1, 33, dtype=np.uint32) * _MULTIPLIER) ** 3 | 1


class Words(NamedTuple):
    """`owners` says which text each word is from. A mark of punctuation, or an ideograph, is a word."""

    hashes: Ints
    owners: Ints
    # One row a text.
    kinds: Floats


def split_words(texts: list[str], *, names: bool = False) -> Words:
    """With `names` the texts are class names: `postBody_2` is `post` and `body`."""
    codes = np.frombuffer((" ".join(texts) + " ").encode("utf-32-le", "replace"), np.uint32)
    kinds = _kind_table().take(codes, mode="clip")
    owners = np.repeat(np.arange(len(texts)), np.fromiter(map(len, texts), np.intp, len(texts)) + 1)
    counts = np.bincount(owners * KINDS + kinds, minlength=len(texts) * KINDS).reshape(-1, KINDS)
    joins = (kinds == LOWER) | (kinds == UPPER) if names else (kinds >= LOWER) & (kinds <= DIGIT)
    first = ~joins
    first[1:] |= ~joins[:-1]
    first[0] = True
    if names:
        first[1:] |= (kinds[1:] == UPPER) & (kinds[:-1] == LOWER)
    starts = np.flatnonzero(first)
    # Letter case is folded, and all digits are alike.
    folded = np.where(kinds == DIGIT, 48, codes + (kinds == UPPER) * np.uint32(32))
    places = np.arange(len(codes)) - np.repeat(starts, np.diff(starts, append=len(codes)))
    sums = np.add.reduceat(folded * _PLACES.take(places, mode="clip"), starts, dtype=np.uint32)
    real = joins[starts] if names else kinds[starts] != SPACE
    hashes = ((sums[real] ^ (sums[real] >> 15)) * _MULTIPLIER) >> (32 - HASH_BITS)
    return Words(hashes.astype(np.intp), owners[starts[real]], counts.astype(np.float32))


@cache
def _kind_table() -> NDArray[np.uint8]:
    table = np.full(0x10000, OTHER, np.uint8)
    for kind, ends in _RANGES:
        table[ord(ends[0]) : ord(ends[1]) + 1] = kind
    for kind, characters in _SINGLES:
        table[list(map(ord, characters))] = kind
    return table
