"""Characters that no reader sees: tag characters, zero-width watermarks, controls."""

from plainweb.patterns import compile_lazily

_TAGS = "\U000e0000-\U000e007f"
_SELECTORS = "\ufe00-\ufe0f\U000e0100-\U000e01ef"
_ALWAYS = "\x00-\x08\x0e-\x1f\x7f\xad\u034f\u180e\u200b\u202a-\u202e\u2060-\u2069\ufeff\ufff9-\ufffb"
_JOINERS = "\u200c-\u200f"
_SUSPECT = compile_lazily(f"[{_ALWAYS}{_JOINERS}{_SELECTORS}{_TAGS}]")
_PRINTABLE_SUSPECT = compile_lazily(f"[\u034f{_SELECTORS}]")
# Only these three tag sequences are shown as flags; any other is a message behind a black flag.
_FLAGS = "|".join("".join(chr(0xE0000 + ord(letter)) for letter in name) for name in ("gbeng", "gbsct", "gbwls"))
# Right-to-left and Indic scripts, and emoji.
_JOINING = "\u0590-\u0dff\u1000-\u109f\u1780-\u18af\u2190-\u2bff\ufb1d-\ufdff\ufe70-\ufefc\U0001f000-\U0001faff"
_INVISIBLE = compile_lazily(
    f"(\U0001f3f4(?:{_FLAGS})\U000e007f"
    f"|(?:(?<=[^\\x00-\\x7f{_ALWAYS}{_JOINERS}{_SELECTORS}{_TAGS}])[{_SELECTORS}]|(?<=[0-9#*])\ufe0f)(?![{_SELECTORS}])"
    f"|(?<=[{_JOINING}\ufe0f])[{_JOINERS}](?![{_JOINERS}]))"
    f"|[{_ALWAYS}{_JOINERS}{_SELECTORS}{_TAGS}]"
)


def has_invisible(text: str) -> bool:
    # Most text is on one line, which the whole regex takes far longer to pass.
    if text.isprintable():
        return not text.isascii() and _PRINTABLE_SUSPECT.search(text) is not None
    return _SUSPECT.search(text) is not None


def strip_invisible(text: str) -> str:
    """A single joiner or variation selector stays where it shapes the character before it."""
    return _INVISIBLE.sub(r"\1", text) if has_invisible(text) else text
