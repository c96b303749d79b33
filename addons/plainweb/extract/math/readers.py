"""One copy of each formula, from the best source that its renderer left."""

from __future__ import annotations

import re
from collections.abc import Container
from functools import lru_cache
from typing import TYPE_CHECKING
from urllib.parse import unquote, unquote_plus

from selectolax.lexbor import LexborHTMLParser, LexborNode

from plainweb.extract.blocks import Attributes, Math
from plainweb.extract.inlines import Formula
from plainweb.extract.math.katex import KatexReader
from plainweb.extract.math.mathjax import read_drawing
from plainweb.extract.math.mathml import read_mathml, to_latex
from plainweb.extract.math.source import has_latex, is_prose, tidy, undelimited
from plainweb.extract.recognition import Recogniser
from plainweb.patterns import compile_lazily

if TYPE_CHECKING:
    from plainweb.extract.walk import Walker

_SOURCE_ATTRIBUTES = ("data-tex", "data-latex", "data-formula", "data-math", "data-equation", "data-expr")
_DISPLAY = compile_lazily(r"(?<!inline-)(?:display(?!style)|block)", re.I)
_DISPLAYED_PART = "math[display=block], mjx-container[display=true], .katex-display"
_MATHJAX_2 = (
    "MathJax MathJax_Preview MathJax_Display MathJax_CHTML MathJax_SVG MathJax_SVG_Display MathJax_MathML "
    "MathJax_PHTML MJXc-display"
)
_MARKED = (
    "math tex latex arithmatex equation formula math-* math_* katex-* katex_* mathjax-* mathjax_* wp-katex-* *-math"
)
_IMAGE_CLASS = compile_lazily(
    r"(?<![^\s])(?:math|latex|tex|mathcode|equation|formula|mwe-math-[\w-]+|ql-img-[\w-]+)(?!\S)"
)
_IMAGE_QUERY = compile_lazily(
    r"(?:(?:\.latex|\.image|(?:math|mime)tex\.cgi)\?|[?&](?:latex|tex|math|formula|cht=tx.{0,80}&chl)=)([^#]+)"
)
_IMAGE_SETTINGS = compile_lazily(r"\A(?:\s*\\(?:inline|dpi\{\d+\}|bg[_{]\w+\}?|fn_\w+))+")


def add_formula(walker: Walker, latex: str, *, display: bool) -> bool:
    if not (latex := tidy(walker.visible(latex))):
        return False
    if display and not (walker.heading or walker.link):
        walker.emit(Math(latex))
    else:
        walker.add(Formula(latex))
    return True


def _read_rendered(walker: Walker, node: LexborNode, attributes: Attributes) -> bool:
    """A renderer's wrapper, which holds the formula twice: to look at, and for screen readers."""
    shown = (part for part in node.iter() if part.mem_id not in walker.skipped)
    if not any(part.text().strip() or part.css_first("img, svg, mjx-math") is not None for part in shown):
        # What is hidden counts only as the source of something that is shown.
        return False
    display = (
        attributes.get("display") in ("true", "block")
        or bool(_DISPLAY.search(attributes.get("class") or ""))
        or node.css_first(_DISPLAYED_PART) is not None
    )
    return add_formula(walker, _source_in(walker, node), display=display)


def _source_in(walker: Walker, node: LexborNode) -> str:
    if (math := node.css_first("math")) is not None:
        return _from_mathml(math, walker.skipped if _is_alone(math, node) else ())
    if (holder := node.css_first("[data-mathml]")) is not None:
        return _from_markup(holder.attributes["data-mathml"] or "")
    if (holder := node.css_first("mjx-math[data-latex], [data-mml-node=math][data-latex]")) is not None:
        return holder.attributes["data-latex"] or ""
    if node.css_first("mjx-math, [data-mml-node]") is not None:
        return to_latex(read_drawing(node, walker.skipped))
    if node.css_first(".katex-html") is not None:
        return to_latex(KatexReader(walker.skipped).read(node))
    return ""


def _is_alone(math: LexborNode, wrapper: LexborNode) -> bool:
    """Whether the MathML is itself what the reader sees."""
    return wrapper.css_first("img, svg, mjx-math") is None and wrapper.text().strip() == math.text().strip()


def _from_mathml(math: LexborNode, hidden: Container[int]) -> str:
    shown = to_latex(read_mathml(math, hidden))
    annotation = math.css_first("annotation[encoding*=tex i]:not([encoding^=text i])")
    source = annotation.text() if annotation is not None else math.attributes.get("alttext") or ""
    # A sentence that the formula does not show is no source of it.
    is_source = source.strip() and not (is_prose(source) and r"\text" not in shown and len(source) > 2 * len(shown))
    is_description = annotation is None and is_prose(source)
    return source if shown and is_source and not is_description else shown


def _from_markup(markup: str) -> str:
    math = LexborHTMLParser(markup).css_first("math")
    return "" if math is None else _from_mathml(math, ())


def _read_mathml(walker: Walker, node: LexborNode, attributes: Attributes) -> bool:
    display = attributes.get("display") == "block" or attributes.get("mode") == "display"
    add_formula(walker, _from_mathml(node, walker.skipped), display=display)
    return True


def _read_mathjax_2(walker: Walker, node: LexborNode, attributes: Attributes) -> bool:
    """A preview, then the rendering, then the script that holds the source."""
    after = node.next
    for _ in range(4):
        if after is None or (after.is_text_node and not after.is_empty_text_node):
            break
        is_preview = "MathJax_Preview" in (attributes.get("class") or "")
        if after.tag == "script":
            if _script_kind(after.attributes) in ("math/tex", "math/mml"):
                return True
            break
        if after.is_element_node and not (
            is_preview and re.search("MathJax|MJXc-display", after.attributes.get("class") or "")
        ):
            break
        after = after.next
    return _read_rendered(walker, node, attributes)


def _script_kind(attributes: Attributes) -> str:
    return (attributes.get("type") or "").partition(";")[0].strip()


def _read_script(walker: Walker, node: LexborNode, attributes: Attributes) -> bool:
    if (kind := _script_kind(attributes)) not in ("math/tex", "math/mml"):
        return False
    shown = node.prev
    if shown is not None and shown.mem_id in walker.page.marks.hidden and (shown.id or "").endswith("-Frame"):
        return True
    source = node.text()
    if kind == "math/tex":
        # Some generators escape the script as they do its preview.
        source = source.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
    display = "mode=display" in (attributes["type"] or "") or 'display="block"' in source
    return add_formula(walker, source if kind == "math/tex" else _from_markup(source), display=display)


def _read_attribute(walker: Walker, node: LexborNode, attributes: Attributes) -> bool:
    source = next(filter(None, map(attributes.get, _SOURCE_ATTRIBUTES)), "")
    if node.tag in ("td", "th", "tr", "li", "body", "input", "button") or source in ("", "true", "false"):
        return False
    source, display = undelimited(source) or (source, False)
    drawn = node.css_first("svg, img, math, .katex, mjx-container") is not None
    named = re.search("math|tex|equation|formula", attributes.get("class") or "") or node.text().strip() == source
    # Spreadsheets and calculators keep formulas of their own in these attributes.
    if is_prose(source) or source[0] == "=" or not (has_latex(source) or drawn or named) or len(node.css("p")) > 1:
        return False
    hints = f"{attributes.get('class')} {attributes.get('data-formula-type')} {attributes.get('data-type')}"
    display = display or node.tag in ("div", "section", "p") or bool(_DISPLAY.search(hints))
    return add_formula(walker, source, display=display or node.css_first(_DISPLAYED_PART) is not None)


def _read_marked(walker: Walker, node: LexborNode, attributes: Attributes) -> bool:
    """An element that is named as math, and holds its LaTeX as text."""
    text = node.first_child
    if text is None or not text.is_text_node or text.next is not None or text.mem_id in walker.skipped:
        return False
    if node.tag not in ("span", "div", "p", "math-renderer", "eq", "code"):
        return False
    source, names = text.text(), attributes.get("class") or ""
    display = bool(_DISPLAY.search(names)) or attributes.get("data-display") == "true"
    display = display or attributes.get("env") == "displaymath"
    if delimited := undelimited(source):
        return add_formula(walker, delimited[0], display=delimited[1] or display)
    declared = node.tag == "eq" or (("math" in names or "tex" in names) and re.search("inline|display", names))
    if re.search(r"(?<!\\)\$|\\[(\[]", source.replace("\\\\", "")) or is_prose(source):
        return False
    return bool(declared or has_latex(source)) and add_formula(walker, source, display=display or node.tag == "div")


@lru_cache(maxsize=1024)
def _names_formula(classes: str) -> bool:
    return bool(_IMAGE_CLASS.search(classes))


def _read_image(walker: Walker, node: LexborNode, attributes: Attributes) -> bool:
    alt, names, url = attributes.get("alt") or "", attributes.get("class") or "", attributes.get("src") or ""
    query = (
        _IMAGE_QUERY.search(url)
        if "?" in url and ("tex" in url or "math" in url or "formula" in url or "chl=" in url)
        else None
    )
    named = "eeimg" in attributes or "/math/render/" in url or "_images/math/" in url or _names_formula(names)
    if not (query or named or "\\" in alt or alt.startswith("$")):
        return False
    source, display = undelimited(alt) or (alt, False)
    if query and not has_latex(source):
        is_parameter = query[0][: -len(query[1])].endswith("=")
        source = unquote_plus(query[1].partition("&")[0]) if is_parameter else unquote(query[1])
        source = _IMAGE_SETTINGS.sub("", source.replace("&space;", " ").replace("&plus;", "+"))
    # The image of a formula may be described in words, or only by its number.
    is_words = re.fullmatch(r"[\[(]?[^\W\d_]{3,}[\w ]*[\])]?", source)
    if is_words or is_prose(source) or not (query or named or has_latex(source)):
        return False
    parent = node.parent
    holder = parent.parent if parent is not None and parent.tag == "p" else parent
    display = display or (holder is not None and holder.tag == "div" and holder.attributes.get("class") == "math")
    return add_formula(walker, source, display=display or bool(_DISPLAY.search(names)))


RECOGNISERS = (
    Recogniser(_read_attribute, attributes=_SOURCE_ATTRIBUTES),
    Recogniser(_read_mathjax_2, classes=_MATHJAX_2),
    Recogniser(_read_rendered, tags=("mjx-container",), classes="katex katex-display mwe-math-element"),
    Recogniser(_read_marked, tags=("math-renderer", "eq"), classes=_MARKED),
    Recogniser(_read_mathml, tags=("math", "m:math", "mml:math")),
    Recogniser(_read_script, tags=("script",)),
    Recogniser(_read_image, tags=("img",)),
)
