"""Estimates `o200k_base` tokens from counts of byte classes, without the vocabulary.

Each UTF-8 byte becomes one letter that names its class, and each pattern of classes has a price in tokens.
`bench/token_estimate.py --fit` finds the prices.
"""

from collections.abc import Iterable
from math import sumprod

_CLASSES: dict[str, Iterable[int]] = {
    "a": range(ord("a"), ord("z") + 1),
    "A": range(ord("A"), ord("Z") + 1),
    "0": b"0123456789",
    " ": b" \t",
    "\n": b"\r\n",
    "/": b"/-_",  # joins the words of a URL or a name
    "%": b"%",  # starts an escape in a URL
    "c": range(0x80, 0xC0),  # continues a character
    "L": range(0xC2, 0xCE),  # accented Latin
    "G": range(0xCE, 0xE0),  # Greek, Cyrillic, Hebrew, Arabic
    "I": (0xE0, 0xE1),  # Indic, Thai, Vietnamese
    "S": (0xE2, 0xEF),  # symbols, full-width punctuation
    "J": (0xE3,),  # kana, CJK punctuation
    "H": range(0xE4, 0xEA),  # Han
    "K": range(0xEA, 0xEE),  # Hangul
    "E": range(0xF0, 0xF5),  # emoji
}
_CLASS_OF = {byte: ord(name) for name, members in _CLASSES.items() for byte in members}
_TABLE = bytes(_CLASS_OF.get(byte, ord(".")) for byte in range(256))

# Scripts that the corpus has too little of to fit. Fitted, an accent would also pay for the German around it.
SET_BY_HAND = {b"L": 1.5, b"G": 0.16, b"I": 0.33, b"K": 0.7, b"J": 0.85, b"E": 1.5}
PRICES = {
    b"a": 0.06, b"A": 0.48, b"0": 1.13, b".": 0.69, b"/": 1.03, b"%": 0.72, b" ": 0.84, b"\n": 0.21,
    b"S": 1.63, b"H": 1.81,
    # Bytes that merge into one token, and changes of class that split one.
    b" a": -0.18, b"..": -0.78, b"//": -0.74, b"00": -1.38, b"  ": -1.55, b"HccHcc": -2.3,
    b".a": 0.8, b"/a": 0.16, b"aA": 0.96, b"a0": 0.67, b"a" * 12: 1.4,
} | SET_BY_HAND  # fmt: skip

_SAMPLES = 128
_SAMPLE_BYTES = 128


def count_patterns(data: bytes) -> list[int]:
    classes = data.translate(_TABLE)
    # Most pages lack most scripts, and to look for a byte is far quicker than to count it.
    return [classes.count(pattern) if pattern[0] in classes else 0 for pattern in PRICES]


def estimate(text: str) -> int:
    return round(_price(text.encode(errors="replace"))) or int(bool(text))


def estimate_html(raw: str | bytes) -> int:
    """The same estimate from evenly spread samples, so that a page of any size costs the same."""
    step = len(raw) // _SAMPLES
    starts = range(0, len(raw), max(step, _SAMPLE_BYTES))
    samples = [raw[start : start + _SAMPLE_BYTES] for start in starts]
    data = b"".join(sample.encode(errors="replace") if isinstance(sample, str) else sample for sample in samples)
    return round(_price(data) * len(raw) / sum(map(len, samples))) if raw else 0


def _price(data: bytes) -> float:
    return max(0.0, sumprod(PRICES.values(), count_patterns(data)))
