"""Blocks as one paragraph, for places that hold a single line."""

from collections.abc import Iterable

from plainweb.extract.blocks import Block, Code, Leaf, Math, Paragraph, leaves_of, paragraph
from plainweb.extract.inlines import BREAK, CODE, Formula, Link, Mark


def flatten(blocks: list[Block]) -> Paragraph:
    if len(blocks) == 1 and isinstance(blocks[0], Paragraph):
        return blocks[0]
    return join([_as_paragraph(leaf) for leaf in leaves_of(blocks) if leaf.text or isinstance(leaf, Paragraph)])


def join(parts: Iterable[Paragraph], separator: str = BREAK) -> Paragraph:
    joined = Paragraph("", [], [])
    for part in parts:
        if joined.runs:
            joined.runs.append(separator)
            joined.styles.append(())
        # A link around several blocks is written only on its owner, which is about to lose its identity.
        marks: dict[Mark, Mark] = {
            mark: Link(mark.href)
            for style in part.styles
            for mark in style
            if isinstance(mark, Link) and mark.owner is part
        }
        joined.runs += part.runs
        joined.styles += [tuple(marks.get(mark, mark) for mark in style) for style in part.styles]
    joined.text = " ".join("".join(joined.runs).split())
    return joined


def _as_paragraph(leaf: Leaf) -> Paragraph:
    if isinstance(leaf, Paragraph):
        return leaf
    if isinstance(leaf, Math):
        return paragraph(Formula(leaf.text))
    return paragraph(leaf.text, (CODE,) if isinstance(leaf, Code) else ())
