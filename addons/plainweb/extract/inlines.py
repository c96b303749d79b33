"""What a paragraph is made of: runs of text, each under a flat tuple of marks.

Flat runs make light work of real markup: emphasis around whole blocks, the same emphasis nested or repeated, and
spaces on the wrong side of a tag. A run that is not plain text is a `str` whose value is what it adds to the text.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from plainweb.extract.blocks import Leaf

# A mark is its opening Markdown, or a link.
STRONG, EMPHASIS, STRIKE, CODE, SUB, SUP = "**", "*", "~~", "`", "<sub>", "<sup>"

type Mark = str | Link
type Style = tuple[Mark, ...]


@dataclass(slots=True, eq=False)
class Link:
    href: str
    # A link around several blocks is written once: on this one, its heading or else its first text.
    owner: Leaf | None = None
    # Its text stays, without the address.
    dropped: bool = False


class Break(str):
    __slots__ = ()


BREAK = Break("\n")


class Image(str):
    src: str
    alt: str
    dropped = False

    def __new__(cls, src: str, alt: str) -> Self:
        image = super().__new__(cls)
        image.src, image.alt = src, alt
        return image


class Formula(str):
    """LaTeX within a line."""

    __slots__ = ()


class FootnoteReference(str):
    """Its value is the label of a footnote."""

    __slots__ = ()
