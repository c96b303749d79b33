"""Code blocks, exactly as their author typed them."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from selectolax.lexbor import LexborNode

from plainweb.extract.blocks import Attributes, Code
from plainweb.extract.recognition import Recogniser

if TYPE_CHECKING:
    from plainweb.extract.walk import Walker

_LANGUAGE = re.compile(r"\blang(?:uage)?-([\w+#-]+)")


def read_code(walker: Walker, node: LexborNode) -> Code | None:
    """The element's exact visible text and its language. Nothing is emitted."""
    if not (text := walker.visible(_text(walker, node)).rstrip("\n")).strip():
        return None
    language = _LANGUAGE.search(" ".join(holder.attributes.get("class") or "" for holder in node.css("pre, code")))
    return Code(text, language[1] if language else "")


def read_pre(walker: Walker, node: LexborNode, attributes: Attributes) -> bool:
    if code := read_code(walker, node):
        walker.open(node, "pre", attributes)
        walker.emit(code)
        walker.close()
    return True


def _text(walker: Walker, node: LexborNode) -> str:
    if node.mem_id in walker.skipped or node.tag in ("script", "style", "button"):
        return ""
    if node.tag == "br":
        return "\n"
    return node.text_content or "".join(_text(walker, child) for child in node.iter(include_text=True))


RECOGNISERS = (Recogniser(read_pre, tags=("pre",)),)
