"""YAML front matter: as few tokens as possible, and no value can leave its line."""

import json
import re
from collections.abc import Mapping

# What YAML would read as a key, a comment, a boolean or null.
_SYNTAX = re.compile(r": | #|[: ]\Z|\A(?:y|n|yes|no|on|off|true|false|null)\Z", re.IGNORECASE)
# JSON leaves these as they are, but YAML forbids them or takes them for line breaks.
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")


def write_front_matter(values: Mapping[str, object]) -> str:
    """The keys that have a value, between fences. Empty when none has."""
    lines = "".join(f"{key}: {_scalar(value)}\n" for key, value in values.items() if value)
    return f"---\n{lines}---\n" if lines else ""


def _scalar(value: object) -> str:
    text = str(value)
    if isinstance(value, int) or (text[0].isalpha() and text.isprintable() and not _SYNTAX.search(text)):
        return text
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(text, ensure_ascii=False))
