"""A page as HTML that can do nothing.

It is written afresh from the tree, so every `<` in it is ours and only listed attributes pass. Its policy forbids
the same things again.
"""

import re
from collections.abc import Iterator
from html import escape
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from plainweb.extract.page import Page
from plainweb.web.workbench.loads import reroute_css, through_gateway

_LEFT_OUT = frozenset(
    "script template meta base title noembed noframes frame param source track area animate animatemotion "
    "animatetransform set discard".split()
)
_EMBEDDED = frozenset("iframe object embed applet video audio portal fencedframe".split())
# A form's fields could also shadow the DOM properties that the picker reads.
_RENAMED = {"form": "div", "xmp": "pre", "plaintext": "pre", "frameset": "body", "image": "img"}
_VOID = frozenset("br col hr img input link wbr".split())
_TAG = re.compile(r"[a-z][a-z0-9-]*")
_ATTRIBUTES = frozenset(
    "class id lang dir role hidden alt width height align valign colspan rowspan span start reversed type value "
    "placeholder checked open media border cellpadding cellspacing bgcolor color face size nowrap display "
    "viewbox d points x y x1 x2 y1 y2 cx cy r rx ry fill fill-rule clip-rule stroke stroke-width transform".split()
)
_DESCRIPTIVE = re.compile(r"(?:aria|data)-(?!plainweb)[a-z0-9_-]+")
# Comes before the page's own styles, which thus win. Without those, icons would fill the screen.
_DEFAULTS = (
    ":where([data-plainweb-link]){color:LinkText;text-decoration:underline}"
    ":where(img){max-width:100%}:where(svg:not([width],[height])){max-width:3em;max-height:3em}"
    "[data-plainweb-embed]::before{content:attr(data-plainweb-embed);display:inline-block;padding:.5em 1em;"
    "border:1px dashed;opacity:.6;font:12px sans-serif}"
)
_PLAIN = (
    "body{font:15px/1.5 system-ui,sans-serif;margin:1rem;overflow-wrap:anywhere}pre{white-space:pre-wrap}"
    "svg,img{max-height:3em;max-width:12em}"
)


class Preview(NamedTuple):
    html: bytes
    policy: str


def numbered(page: Page) -> list[LexborNode]:
    """The elements. The browser knows each by its place in this list, which is the same at every parse."""
    return page.tree.css("*")


def numbers_of(page: Page) -> dict[int, int]:
    """Each element's number, by `mem_id`."""
    return {node.mem_id: number for number, node in enumerate(numbered(page))}


def write_preview(page: Page, loader: str, *, styled: bool) -> Preview:
    """`loader` is the host, port and path of its loads. Unless `styled`, it has no styles of its own and no loads."""
    html = "<!doctype html>" + "".join(_Writer(page, styled).pieces())
    # A policy has no way to name an IPv6 address.
    sources = "" if not styled else "'self'" if loader.startswith("[") else loader
    policy = (
        f"default-src 'none'; style-src 'unsafe-inline' {sources}; img-src data: {sources}; font-src data: {sources}; "
        # The workbench reads the frame's elements, which takes the same origin. Scripts stay off.
        "form-action 'none'; frame-ancestors 'self'; sandbox allow-same-origin"
    )
    return Preview(html.encode(errors="replace"), policy)


class _Writer:
    def __init__(self, page: Page, styled: bool) -> None:
        self._page, self._styled = page, styled
        self._numbers = numbers_of(page)

    def pieces(self) -> Iterator[str]:
        stack: list[LexborNode | str] = [self._page.tree.root or ""]
        while stack:
            node = stack.pop()
            if isinstance(node, str):
                yield node
            elif node.is_text_node:
                yield escape(node.text_content or "", quote=False)
            elif node.is_element_node and (tag := (node.tag or "").lower()) not in _LEFT_OUT:
                if tag in ("style", "link"):
                    yield self._stylesheet(node, tag) if self._styled else ""
                elif tag in _EMBEDDED:
                    yield f'<span data-plainweb="{self._numbers[node.mem_id]}" data-plainweb-embed="{tag}"></span>'
                else:
                    name = _RENAMED.get(tag, tag if _TAG.fullmatch(tag) else "span")
                    yield _start_tag(name, self._attributes(node, tag)) + (self._head() if tag == "head" else "")
                    if name not in _VOID:
                        stack += [f"</{name}>", *reversed(list(node.iter(include_text=True)))]

    def _head(self) -> str:
        return f"<style>{'' if self._styled else _PLAIN}{_DEFAULTS}</style>"

    def _stylesheet(self, node: LexborNode, tag: str) -> str:
        given = node.attributes
        # Many a stylesheet is fetched early or for print, and switched on by its `onload`.
        media = {"media": "all" if "onload" in given else given.get("media") or "all"}
        if tag == "style":
            css = "" if "data-shadow-of" in given else reroute_css(node.text(), self._page.base).replace("<", r"\3c ")
            return f"{_start_tag(tag, media)}{css}</style>"
        kinds = (given.get("rel") or "").lower().split()
        if "alternate" in kinds or not ("stylesheet" in kinds or given.get("as") == "style"):
            return ""
        href = through_gateway(given.get("href"), self._page.base)
        return _start_tag(tag, {"rel": "stylesheet", "href": href, **media})

    def _attributes(self, node: LexborNode, tag: str) -> dict[str, str]:
        given = {name.lower(): value or "" for name, value in node.attributes.items()}
        kept = {name: value for name, value in given.items() if name in _ATTRIBUTES or _DESCRIPTIVE.fullmatch(name)}
        kept["data-plainweb"] = str(self._numbers[node.mem_id])
        if self._styled and "style" in given:
            kept["style"] = reroute_css(given["style"], self._page.base)
        if tag == "img" and self._styled:
            source = given.get("data-src") or given.get("data-lazy-src") or given.get("src")
            kept |= {"src": through_gateway(source, self._page.base), "loading": "lazy"}
        elif tag == "a" and "href" in given:
            kept["data-plainweb-link"] = ""
        elif tag == "use" and (target := given.get("href") or given.get("xlink:href") or "").startswith("#"):
            kept["href"] = target
        elif tag == "details":
            kept["open"] = ""
        return kept


def _start_tag(name: str, attributes: dict[str, str]) -> str:
    return f"<{name}" + "".join(f' {key}="{escape(value)}"' for key, value in attributes.items()) + ">"
