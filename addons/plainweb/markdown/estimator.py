"""Estimates `o200k_base` tokens from counts of byte classes, without the vocabulary.

Each UTF-8 byte becomes one letter that names its class, and each pattern of classes has a price in tokens.
`bench/token_estimate.py --fit` finds the prices.
"""

from collections.abc import Iterable

_CLASSES: dict[str, Iterable[int]] = {
    "a": b"bcdfghjklmnpqrstvwxyzaeiou",
    "A": range(ord("A"), ord("Z") + 1),
    "0": b"0123456789",
    " ": b" \t",
    "\n": b"\r\n",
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

PRICES = {b"a": 0.22, b"A": 0.4, b"0": 0.6, b".": 0.6, b"H": 0.8}

_SAMPLES = 128
_SAMPLE_BYTES = 128


def classify(data: bytes) -> bytes:
    return data.translate(_TABLE)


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
    classes = classify(data)
    return max(0.0, sum(price * classes.count(pattern) for pattern, price in PRICES.items()))
