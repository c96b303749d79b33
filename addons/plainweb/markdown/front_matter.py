"""YAML front matter: as few tokens as possible, and no value can leave its line."""

import json
from collections.abc import Mapping

from plainweb.patterns import compile_lazily

_KEYWORDS = frozenset(("y", "n", "yes", "no", "on", "off", "true", "false", "null"))
# JSON leaves these as they are, but YAML forbids them or takes them for line breaks.
_UNPRINTABLE = compile_lazily("[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")


def write_front_matter(values: Mapping[str, object]) -> str:
    """The keys that have a value, between fences. Empty when none has."""
    lines = "".join(f"{key}: {_scalar(value)}\n" for key, value in values.items() if value)
    return f"---\n{lines}---\n" if lines else ""


def _is_syntax(text: str) -> bool:
    """Whether YAML would read it as a key, a comment, a boolean or null."""
    return ": " in text or " #" in text or text[-1] in ": " or text.lower() in _KEYWORDS


def _scalar(value: object) -> str:
    text = str(value)
    if isinstance(value, int) or (text[0].isalpha() and text.isprintable() and not _is_syntax(text)):
        return text
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(text, ensure_ascii=False))
