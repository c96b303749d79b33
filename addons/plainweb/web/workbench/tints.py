"""One fate and reason for each element of the preview."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from plainweb.rules.nodes import ancestors
from plainweb.service.authoring.explanation import Part

_READ = ("kept", "dropped")
_MAX_REASONS = 3


class Tint(NamedTuple):
    """`loose` is for text beside other blocks: it alone is tinted, and not the element around them all."""

    element: int
    fate: str
    reason: str
    loose: bool


def tints(parts: Sequence[Part], numbers: Mapping[int, int]) -> list[Tint]:
    """An element whose text is partly kept has the fate `mixed`."""
    wrappers = ancestors(part.node for part in parts if part.fate in _READ)
    groups: dict[int, list[Part]] = {}
    for part in parts:
        element = part.node.parent if part.node.is_text_node else part.node
        if element is not None and element.mem_id in numbers:
            groups.setdefault(element.mem_id, []).append(part)
    found = []
    for key, group in groups.items():
        fates = {part.fate for part in group}
        mixed = "kept" in fates and len(fates) > 1
        reasons = dict.fromkeys(part.reason for part in group if not (mixed and part.fate == "kept"))
        loose = key in wrappers or all(part.node.is_text_node for part in group)
        found.append(
            Tint(numbers[key], "mixed" if mixed else group[0].fate, "; ".join([*reasons][:_MAX_REASONS]), loose)
        )
    return found
