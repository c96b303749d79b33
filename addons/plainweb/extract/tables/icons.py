"""What a cell says when it shows only an icon."""

from __future__ import annotations

import re
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING

from selectolax.lexbor import LexborNode

from plainweb.patterns import compile_lazily

if TYPE_CHECKING:
    from plainweb.extract.walk import Walker

_WORDS = {
    "Yes": "check|checkmark|tick|yes|ok|done",
    "No": "cross|crossmark|times|xmark|x-mark|close|cancel|(?:icon|bi|fa|lucide|feather|octicon|tabler|ph|ti)-x"
    r"|(?:icon|dashicons)-no|(?:fa|glyphicon)-remove|no(?![\w-])",
    "-": "minus|dash",
}
_MEANINGS = {meaning: re.compile(rf"(?<![a-z])(?:{words})(?![a-z])") for meaning, words in _WORDS.items()}
_NAMING = ("class", "href", "xlink:href", "src", "data-icon", "data-lucide", "data-feather", "icon", "name")
_CAMEL_HUMP = compile_lazily(r"(?<=[a-z])(?=[A-Z])")
# Icon fonts such as Material's draw these words as pictures.
LIGATURES = {
    **dict.fromkeys(("check", "done", "check_circle", "check_circle_outline", "check_box"), "Yes"),
    **dict.fromkeys(("close", "clear", "cancel", "highlight_off"), "No"),
}
# A label is text that no eye checks, so it gets no more room than a label needs.
_LABEL_CHARS = 80
_ICON_ELEMENTS = 12


def label_of(walker: Walker, node: LexborNode, labels: list[str]) -> str:
    """The page's own words for an empty cell, or else what its icon is called."""
    said = dict.fromkeys(filter(None, map(str.strip, labels)))
    text = " ".join(walker.visible(" ".join(said)).split())
    return text if 0 < len(text) <= _LABEL_CHARS else _meaning(walker, node)


@lru_cache(maxsize=256)
def meaning_of(name: str) -> str:
    """The meaning of a class list or a file name, or "" where it has none or several."""
    name = _CAMEL_HUMP.sub("-", name).lower()
    found = [meaning for meaning, words in _MEANINGS.items() if words.search(name)]
    return found[0] if len(found) == 1 else ""


def _meaning(walker: Walker, cell: LexborNode) -> str:
    found: set[str] = set()
    pending = [cell]
    for node in islice(pending, _ICON_ELEMENTS):
        attributes = node.attributes
        if node.mem_id in walker.skipped or "hidden" in attributes or node.tag in ("a", "button", "input", "label"):
            continue
        names = " ".join([(attributes[name] or "").rpartition("/")[2] for name in _NAMING if name in attributes])
        # On the cell itself, a name such as `close` or `check-in` is more likely its column's.
        meaning = meaning_of(names[-200:]) if names and (node is not cell or {"yes", "no"} & set(names.split())) else ""
        if meaning and walker.page.styles.of(node).get("display") == "none":
            continue
        found.add(meaning)
        pending += islice(node.iter(), _ICON_ELEMENTS)
    found.discard("")
    return found.pop() if len(found) == 1 else ""
