"""A literal conversion by markdownify, for a page that the main stages fail on."""

from contextlib import suppress

from selectolax.lexbor import LexborNode

from plainweb.errors import PlainwebError
from plainweb.extract.characters import strip_invisible
from plainweb.extract.metadata import read_metadata
from plainweb.extract.page import Notice, Page
from plainweb.extract.parse import too_deep
from plainweb.markdown.urls import Addresses
from plainweb.options import Options

# A browser does not show what is inside these as text of the page.
_NOT_SHOWN = frozenset(
    {"audio", "canvas", "datalist", "iframe", "meter", "noembed", "noframes", "noscript", "object", "progress"}
    | {"rp", "script", "select", "style", "svg", "template", "textarea", "title", "video", "annotation"}
)
_NOTICE = Notice("safety-net", "The converter failed on this page, so this is a literal conversion with no cleaning.")


def write_literally(page: Page, options: Options) -> str:
    """The visible content as Markdown. Cuts up the tree, so the page is of no further use."""
    from markdownify import markdownify

    with suppress(Exception):
        read_metadata(page)
    page.notices.append(_NOTICE)
    try:
        html = "".join(f"<div>{_markup(root)}</div>" for root in _prune(page, options))
        text = markdownify(strip_invisible(html), heading_style="ATX", bullets="-", escape_misc=True, autolinks=False)
    except (PlainwebError, MemoryError):
        raise
    except Exception as error:
        raise PlainwebError("The page could not be converted, not even literally.") from error
    return f"{text.strip()}\n" if text.strip() else ""


def _markup(node: LexborNode) -> str:
    if (html := node.html) is None:
        raise MemoryError
    return html


def _prune(page: Page, options: Options) -> list[LexborNode]:
    """Delete what is hidden or removed, and return the outermost elements of the content."""
    marks, addresses = page.marks, Addresses(page.base, page.url)
    roots = []
    stack = [(page.tree.body, 0, False)] if page.tree.body else []
    while stack:
        node, depth, inside = stack.pop()
        key = node.mem_id
        if depth > page.max_depth:
            raise too_deep(page.max_depth)
        if key in marks.hidden or key in marks.removed or node.tag in _NOT_SHOWN:
            node.decompose()
            continue
        if not inside and (not marks.content or key in marks.content or key in marks.kept):
            roots.append(node)
            inside = True
        stack += [(child, depth + 1, inside) for child in reversed(list(node.iter(include_text=True)))]
        if inside and node.tag in ("a", "img"):
            _set_address(node, addresses, options)
    return roots


def _set_address(node: LexborNode, addresses: Addresses, options: Options) -> None:
    name, wanted = ("href", options.links != "none") if node.tag == "a" else ("src", options.images == "inline")
    attributes = node.attributes
    address = addresses.write((attributes.get(name) or "").strip(), relative=options.links == "relative")
    node.attrs["title"] = ""
    node.attrs[name] = address if wanted else ""
    if node.tag == "img":
        alt = "" if options.images == "none" else attributes.get("alt") or ""
        # markdownify writes alt text unescaped, and has no way to write it alone.
        node.attrs["alt"] = " ".join(alt.translate(str.maketrans("[]<>\\", "     ")).split())
        if not (wanted and address):
            node.insert_before(alt)
            node.decompose()
