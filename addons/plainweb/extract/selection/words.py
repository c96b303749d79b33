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
_ONE_OF_KIND = np.array([1 << 8 * kind for kind in range(8)], np.uint64)


class Bag(NamedTuple):
    """Word hashes, and the text that each is from, in order. A mark of punctuation, or an ideograph, is a word."""

    hashes: Ints
    owners: Ints


def split_texts(texts: list[str]) -> tuple[Bag, Floats]:
    """The words, and how many characters of each kind each text has. A text is under 255 characters long."""
    codes, kinds, ends = _characters(texts)
    joins = kinds - np.uint8(LOWER) <= DIGIT - LOWER
    first = ~joins
    first[1:] |= first[:-1]
    # Each kind is counted in a byte of its own.
    counts = np.add.reduceat(_ONE_OF_KIND.take(kinds), ends[:-1]).astype("<u8", copy=False)
    return _words(codes, first, kinds, ends), counts.view(np.uint8).reshape(-1, 8).astype(np.float32)


def split_names(names: list[str]) -> Bag:
    """The words of class names: `postBody_2` is `post` and `body`."""
    codes, kinds, ends = _characters(names)
    is_lower, is_upper = kinds == LOWER, kinds == UPPER
    letters = is_lower | is_upper
    first = ~letters
    first[1:] |= first[:-1] | (is_upper[1:] & is_lower[:-1])
    return _words(codes, first, letters, ends)


def _characters(texts: list[str]) -> tuple[NDArray[np.uint32], NDArray[np.uint8], Ints]:
    """A number and a kind for each character, and where each text starts. A space follows each text."""
    points = np.frombuffer((" ".join(texts) + " ").encode("utf-32-le", "replace"), np.uint32)
    codes = _code_table().take(points, mode="clip")
    ends = np.array([0, *map(len, texts)]).cumsum() + np.arange(len(texts) + 1)
    return codes, codes.astype(np.uint8) & 7, ends


def _words(codes: NDArray[np.uint32], first: NDArray[np.bool_], wanted: Numbers, ends: Ints) -> Bag:
    """`first` says where a word starts, and `wanted` is not zero at the start of one that counts."""
    first[0] = True
    # Each character is mixed with the next in its word, so that order counts.
    following = np.empty_like(codes)
    following[-1] = 0
    np.multiply(codes[1:] >> 8, ~first[1:], out=following[:-1])
    starts = first.nonzero()[0]
    real = wanted[starts].nonzero()[0]
    sums = np.add.reduceat((codes >> 3) * (following | 1), starts, dtype=np.uint32)[real]
    hashes = ((sums ^ (sums >> 15)) * _MULTIPLIER) >> (32 - HASH_BITS)
    edges = starts[real].searchsorted(ends)
    return Bag(hashes.astype(np.intp), np.arange(len(ends) - 1).repeat(edges[1:] - edges[:-1]))


@cache
def _code_table() -> NDArray[np.uint32]:
    """Each character's kind in the lowest three bits, under a hash that folds letter case and all digits."""
    kinds = np.full(0x10000, OTHER, np.uint32)
    for kind, ends in _RANGES:
        kinds[ord(ends[0]) : ord(ends[1]) + 1] = kind
    for kind, characters in _SINGLES:
        kinds[list(map(ord, characters))] = kind
    folded = np.where(kinds == DIGIT, 48, np.arange(0x10000, dtype=np.uint32) + (kinds == UPPER) * np.uint32(32))
    mixed = folded * _MULTIPLIER
    table: NDArray[np.uint32] = ((mixed ^ (mixed >> 15)) * _MULTIPLIER) >> 3 << 3 | kinds
    return table
