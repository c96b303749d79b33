"""Images: the real address behind a lazy one, and which are mere decoration."""

from __future__ import annotations

from typing import TYPE_CHECKING

from selectolax.lexbor import LexborNode

from plainweb.extract.blocks import Attributes
from plainweb.extract.inlines import Image
from plainweb.extract.prompts import ENLARGE
from plainweb.patterns import compile_lazily

if TYPE_CHECKING:
    from plainweb.extract.walk import Walker

_SOURCES = ("data-src", "data-lazy-src", "data-original", "data-actualsrc", "data-lazy", "data-url", "src")
_SOURCE_SETS = ("data-srcset", "data-lazy-srcset", "srcset")
_ICON_PIXELS = 40
_ICON_NAME = compile_lazily(r"(?:^|[\s_-])(?:avatar|gravatar|icon|emoji|emoticon|smiley|smilie|spinner)s?(?:$|[\s_-])")
_FACES = compile_lazily(r"/(?:avatars?|emojis?|smil(?:ey|ie)s|emoticons)/")
_EMOTICON = compile_lazily(r"[\W_]{1,8}|[:;]-?[DPpOo]")
_ICON_FILE = compile_lazily(
    r"/icons?/|[/_-]icons?(?:[_-][^/]{0,80})?\.(?:svg|png|gif)"
    r"|[/_-](?:arrow|chevron|caret|check(?:mark)?|tick|stars?|bullet|divider|quotes?)[^/]{0,16}\.svg"
)
_TINY_SIZE = compile_lazily(r"[?&](?:s|size)=[1-3]\d(?:&|$)|[-_/][1-3]\dx[1-3]\d[./]")
_FILLER_FILE = compile_lazily(
    r"/(?:spacer|blank|pixel|transparent|clear|loading|placeholder|lazy|1x1)\.(?:gif|png|svg)"
)
_DESCRIBED = compile_lazily(r"\S+\s+[\d.]+[wx]\s*(?:,|$)")
_CANDIDATE = compile_lazily(r"[\s,]*(\S*[^\s,])(?:\s+(\d+)[^,]*)?")


def read_image(walker: Walker, node: LexborNode, tag: str, attributes: Attributes) -> None:
    alt = attributes.get("alt") or ""
    if alt:
        alt = "" if len(alt) < 80 and ENLARGE.fullmatch(alt) else " ".join(walker.visible(alt).split())
    source = _source(node, attributes)
    if _is_icon(attributes, source or ""):
        if _EMOTICON.fullmatch(alt):
            walker.add(alt)
        else:
            walker.labels.append(alt or attributes.get("title") or "")
    elif source:
        walker.add(Image(source, alt))
    else:
        walker.labels.append(alt)


def read_svg(walker: Walker, node: LexborNode, tag: str, attributes: Attributes) -> None:
    label = attributes.get("aria-label")
    first = None if label else node.first_child
    if first is not None and first.is_text_node:
        first = first.next
    if first is not None and first.tag == "title":
        label = first.text()
    if label:
        walker.labels.append(label)


def _is_icon(attributes: Attributes, source: str) -> bool:
    width, height = _pixels(attributes.get("width")), _pixels(attributes.get("height"))
    if (width or height) and max(width, height) <= _ICON_PIXELS and not any(map(attributes.get, _SOURCES[:-1])):
        return True
    if attributes.get("role") in ("presentation", "none") and not attributes.get("alt"):
        return True
    if max(width, height) >= 200:
        return False
    if _ICON_NAME.search(attributes.get("class") or ""):
        return True
    # A picture that its author describes is content, whatever its file is called.
    alt, path = (attributes.get("alt") or "").lower(), source.lower()
    if _FACES.search(path):
        return len(alt) < 25
    if alt and "icon" not in alt and "arrow" not in alt:
        return False
    if ("icon" in path or ".svg" in path) and _ICON_FILE.search(path):
        return True
    return not any(map(attributes.get, _SOURCE_SETS)) and bool(_TINY_SIZE.search(path))


def _pixels(value: str | None) -> int:
    digits = (value or "").removesuffix("px")
    return int(digits) if digits.isdecimal() and len(digits) < 6 else 0


def _source(node: LexborNode, attributes: Attributes) -> str | None:
    for name in _SOURCES:
        if (source := attributes.get(name)) and _is_real(source := source.strip()):
            # Some loaders keep a whole set of candidates there.
            return _largest(source) if " " in source and _DESCRIBED.match(source) else source
    holders = [attributes]
    if (parent := node.parent) is not None and parent.tag == "picture":
        holders += [sibling.attributes for sibling in parent.iter() if sibling.tag == "source"]
    for holder in holders:
        for name in _SOURCE_SETS:
            if (candidates := (holder.get(name) or "").strip()) and _is_real(candidates):
                return _largest(candidates)
    # Lazy loaders leave the plain image beside their own, for readers without scripts.
    if (after := node.next) is not None and after.tag == "noscript" and (plain := after.css_first("img[src]")):
        return source if _is_real(source := plain.attributes["src"] or "") else None
    return None


def _largest(candidates: str) -> str | None:
    found = _CANDIDATE.findall(candidates)
    return max(found, key=lambda candidate: (len(candidate[1]), candidate[1]), default=(None,))[0]


def _is_real(source: str) -> bool:
    if not source or source.startswith(("data:", "blob:", "about:")):
        return False
    return not ((".gif" in source or ".png" in source or ".svg" in source) and _FILLER_FILE.search(source))
