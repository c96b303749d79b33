"""What names the text below it: a definition's term, a summary, an API signature."""

from __future__ import annotations

from typing import TYPE_CHECKING

from selectolax.lexbor import LexborNode

from plainweb.extract.blocks import Attributes, Paragraph
from plainweb.extract.inlines import CODE, STRONG
from plainweb.extract.recognition import Recogniser

if TYPE_CHECKING:
    from plainweb.extract.walk import Walker

_NOT_SIGNATURE = ".headerlink, .viewcode-link, .anchor, .src"


def read_term(walker: Walker, node: LexborNode, attributes: Attributes) -> bool:
    if node.css_first(".descname, .sig-name") is not None:
        return read_signature(walker, node, attributes)
    walker.open(node, node.tag or "", attributes)
    walker.inline(node, STRONG)
    walker.close()
    return True


def read_signature(walker: Walker, node: LexborNode, attributes: Attributes) -> bool:
    """One code span: links and emphasis on each type and parameter would cost more than the signature."""
    if node.tag not in ("dt", "h3", "h4") and "member-signature" not in (attributes.get("class") or ""):
        return False
    walker.skipped.update(part.mem_id for part in node.css(_NOT_SIGNATURE))
    walker.open(node, node.tag or "", attributes)
    first, outer = len(walker.leaves), (walker.style, walker.heading)
    walker.style, walker.heading = (CODE,), int(node.tag[1]) if node.tag in ("h3", "h4") else 0
    walker.children(node)
    walker.close()
    walker.style, walker.heading = outer
    for leaf in walker.leaves[first:]:
        if isinstance(leaf, Paragraph):
            leaf.runs, leaf.styles, leaf.link_chars = [leaf.text], [(CODE,)], 0
    return True


RECOGNISERS = (
    Recogniser(read_signature, classes="sig-object code-header member-signature"),
    Recogniser(read_term, tags=("dt", "summary")),
)
