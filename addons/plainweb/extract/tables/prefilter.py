"""Whether a box that was just read could hold a table. Most boxes come here, so it looks at only a few leaves."""

from plainweb.extract.blocks import Box, Divider, Leaf, Paragraph
from plainweb.extract.tables.shapes import MIN_ITEMS
from plainweb.patterns import compile_lazily

MIN_LEAVES = 3
_LEAF_CHARS = 240
_ROW_LEAVES = 40
_ROW_DEPTH = 5
_DIGIT = compile_lazily(r"\d")


def may_hold_table(boxes: list[Box], leaves: list[Leaf], index: int) -> bool:
    box = boxes[index]
    start, end = box.start, box.end
    middle = (start + end) // 2
    leaf = leaves[middle]
    if type(leaf) is Divider:
        leaf = leaves[middle - 1]
    if type(leaf) is not Paragraph:
        return False
    if leaf.link_chars > 0.6 * len(leaf.text) and leaves[middle - 1].link_chars and leaves[end - 1].link_chars:
        return False
    if leaf.box == index:
        # A grid of spans reads as one paragraph.
        return end - start == 1 and not leaf.link_chars and len(leaf.text) < _LEAF_CHARS * len(leaf.runs) / 4
    if len(leaf.text) > _LEAF_CHARS or (row := _child(boxes, leaf, index)) is None:
        return False
    size = row.end - row.start
    if size > _ROW_LEAVES or size > (end - start) * 0.67:
        return False
    beside = leaves[row.start - 1] if row.start > start else leaves[row.end]
    if type(beside) is Divider and row.start - 1 > start:
        beside = leaves[row.start - 2]
    other = _child(boxes, beside, index)
    if other is None or type(beside) is not Paragraph or (other.tag != row.tag and row.tag != "div"):
        return False
    if size == 1 and other.end - other.start == 1:
        return _are_cells_or_rows(row, leaf, beside, end - start)
    own = leaves[row.start : row.end]
    return all(type(each) is Paragraph and len(each.text) <= _LEAF_CHARS for each in own) and (
        end - start >= MIN_ITEMS or any(_DIGIT.search(each.text) for each in own)
    )


def _child(boxes: list[Box], leaf: Leaf, index: int) -> Box | None:
    """The child of the box at `index` that holds the leaf, unless it lies deeper than a cell would."""
    box = boxes[leaf.box]
    for _ in range(_ROW_DEPTH):
        if box.parent == index:
            return box
        box = boxes[box.parent]
    return None


def _are_cells_or_rows(box: Box, one: Paragraph, other: Paragraph, count: int) -> bool:
    """For children of one line each: a row of spans has several runs, and a grid has many cells."""
    if len(one.runs) > 1 and len(other.runs) > 1 and _starts_with_span(box):
        return box.tag != "p" or bool(_DIGIT.search(one.text))
    return count >= MIN_ITEMS and box.tag != "p" and (box.tag != "li" or bool(_DIGIT.search(one.text + other.text)))


def _starts_with_span(box: Box) -> bool:
    first = box.node.first_child
    return first is not None and (first.is_element_node or first.is_empty_text_node)
