"""Which elements are blocks of code."""

from __future__ import annotations

from typing import TYPE_CHECKING

from selectolax.lexbor import LexborNode

from plainweb.extract.blocks import Attributes
from plainweb.extract.code.frames import NOTEBOOK_PROMPT
from plainweb.extract.code.gutters import gutter_cells, is_monospace
from plainweb.extract.code.listings import read_code
from plainweb.extract.code.typed import code_share
from plainweb.extract.inlines import BREAK
from plainweb.extract.recognition import Recogniser

if TYPE_CHECKING:
    from plainweb.extract.walk import Walker

# Editors and highlighters that use no `pre`, or one for each line: the widget's class, and its lines' holder.
_WIDGETS = {
    "CodeMirror": ".CodeMirror-code",
    "cm-editor": ".cm-content",
    "ace_editor": ".ace_text-layer",
    "monaco-editor": ".view-lines",
    "syntaxhighlighter": "td.code, .lines",
    "dp-highlighter": "ol",
    "blockcode": "ol",
    "enlighter-default": ".enlighter",
    "ql-code-block-container": ".ql-code-block-container",
    "react-code-file-contents": ".react-code-lines",
}
# Wrappers whose frame must be read before the walk enters them, and the block in each.
_FRAMED = {"crayon-syntax": "table", "urvanov-syntax-highlighter-syntax": "table", "gist-file": "table.highlight"}
_NOT_CODE = "p, h1, h2, h3, h4, h5, h6, img, pre, table, ul"


def read_listing(walker: Walker, node: LexborNode, attributes: Attributes) -> bool:
    if code := read_code(walker, node):
        walker.open(node, "pre", attributes)
        walker.emit(code)
        walker.close()
    return True


def read_styled(walker: Walker, node: LexborNode, attributes: Attributes) -> bool:
    """An element whose white space the page preserves. Its font or its text tells code from prose."""
    if node.tag not in ("div", "section", "span", "p", "blockquote") or walker.heading or walker.link:
        return False
    if (space := walker.white_space.of(node)) not in ("pre", "pre-wrap", "break-spaces"):
        return False
    text = node.text().strip()
    # Most are one line of prose, which no font would make code.
    if "\n" not in text and not (node.tag == "div" and space == "pre") and len(node.css("div, br")) <= 2:
        return False
    holders = [holder for holder in (node, node.parent, next(node.iter(), None)) if holder and holder.tag != "body"]
    monospace = any(is_monospace(walker.page.styles, holder) for holder in holders)
    if not (monospace or space == "pre") or any(child.css_first(_NOT_CODE) for child in node.iter()):
        return False
    is_code = monospace or ("\n" in text and code_share(text.split("\n")) >= 0.6)
    return is_code and read_listing(walker, node, attributes)


def _read_pre(walker: Walker, node: LexborNode, attributes: Attributes) -> bool:
    return not _is_prose(walker, node) and read_listing(walker, node, attributes)


def _is_prose(walker: Walker, node: LexborNode) -> bool:
    """A site may use `pre` only to keep a post's line breaks. It then wraps them, in its usual font."""
    if node.mem_id not in walker.white_space.preserved or node.css_first("code, span[class]") is not None:
        return False
    styles = walker.page.styles
    font = styles.of(node).get("font-family")
    is_text_font = (font == "inherit" or font.endswith("serif")) and not is_monospace(styles, node)
    wraps = walker.white_space.of(node) in ("pre-wrap", "pre-line")
    return is_text_font and wraps and code_share(node.text().split("\n")) < 0.25


def _read_table(walker: Walker, node: LexborNode, attributes: Attributes) -> bool:
    return bool(gutter_cells(walker.page.styles, node)) and read_listing(walker, node, attributes)


def _read_widget(walker: Walker, node: LexborNode, attributes: Attributes) -> bool:
    names = (attributes.get("class") or "").split()
    holder = node.css_first(next(_WIDGETS[name] for name in names if name in _WIDGETS))
    return holder is not None and walker.page.shows(holder) and read_listing(walker, holder, attributes)


def _read_framed(walker: Walker, node: LexborNode, attributes: Attributes) -> bool:
    names = (attributes.get("class") or "").split()
    if (block := node.css_first(next(_FRAMED[name] for name in names if name in _FRAMED))) is not None:
        walker.listings.frame(block)
    return False


def _read_highlighted(walker: Walker, node: LexborNode, attributes: Attributes) -> bool:
    """A highlighter's output, put in a `div`."""
    return node.tag == "div" and node.css_first(_NOT_CODE) is None and read_listing(walker, node, attributes)


def _read_bare_code(walker: Walker, node: LexborNode, attributes: Attributes) -> bool:
    """A `code` of several lines that stands by itself, with no `pre`."""
    if (walker.runs and walker.runs[-1] is not BREAK) or walker.heading or walker.link:
        return False
    if node.css_first("br, pre") is None:
        if "\n" not in node.text().strip():
            return False
        names = attributes.get("class") or ""
        if not (walker.white_space.keeps_breaks(node) or "lang" in names or "hljs" in names):
            return False
    elif node.css_first(_NOT_CODE) is not None or walker.boxes[walker.box].tag in ("td", "th"):
        return False
    after = node.next
    in_sentence = after is not None and after.is_text_node and not after.is_empty_text_node
    return not in_sentence and read_listing(walker, node, attributes)


def _skip_prompt(walker: Walker, node: LexborNode, attributes: Attributes) -> bool:
    return bool(NOTEBOOK_PROMPT.fullmatch(node.text().strip()))


RECOGNISERS = (
    Recogniser(lambda walker, node, _: walker.preserve(node), classes="whitespace-pre* whitespace-break-spaces"),
    Recogniser(_skip_prompt, classes="prompt *-prompt *_prompt *Prompt"),
    Recogniser(_read_widget, classes=" ".join(_WIDGETS)),
    Recogniser(_read_framed, classes=" ".join(_FRAMED)),
    Recogniser(_read_highlighted, classes="hljs shiki prism-code codecolorer"),
    Recogniser(_read_table, tags=("table",)),
    Recogniser(_read_bare_code, tags=("code",)),
    Recogniser(_read_pre, tags=("pre", "xmp", "listing", "plaintext")),
)
