"""Images: the real address behind a lazy one, and which are mere decoration."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from selectolax.lexbor import LexborNode

from plainweb.extract.blocks import Attributes
from plainweb.extract.inlines import Image
from plainweb.extract.prompts import ENLARGE

if TYPE_CHECKING:
    from plainweb.extract.walk import Walker

_SOURCES = ("data-src", "data-lazy-src", "data-original", "data-actualsrc", "data-lazy", "data-url", "src")
_SOURCE_SETS = ("data-srcset", "data-lazy-srcset", "srcset")
_ICON_PIXELS = 40
_ICON_NAME = re.compile(r"(?:^|[\s_-])(?:avatar|gravatar|icon|emoji|emoticon|smiley|smilie|spinner)s?(?:$|[\s_-])")
_FILLER_FILE = re.compile(r"/(?:spacer|blank|pixel|transparent|clear|loading|placeholder|lazy|1x1)\.(?:gif|png|svg)")
_CANDIDATE = re.compile(r"[\s,]*(\S*[^\s,])(?:\s+(\d+)[^,]*)?")


def read_image(walker: Walker, node: LexborNode, tag: str, attributes: Attributes) -> None:
    alt = attributes.get("alt") or ""
    if alt:
        alt = "" if ENLARGE.fullmatch(alt) else " ".join(walker.visible(alt).split())
    if _is_icon(attributes):
        if 0 < len(alt) <= 8 and not any(character.isalnum() for character in alt):
            walker.add(alt)
        else:
            walker.labels.append(alt or attributes.get("title") or "")
    elif source := _source(node, attributes):
        walker.add(Image(source, alt))
    else:
        walker.labels.append(alt)


def read_svg(walker: Walker, node: LexborNode, tag: str, attributes: Attributes) -> None:
    label = attributes.get("aria-label")
    if not label and (title := next(node.iter(), None)) is not None and title.tag == "title":
        label = title.text()
    if label:
        walker.labels.append(label)


def _is_icon(attributes: Attributes) -> bool:
    width, height = _pixels(attributes.get("width")), _pixels(attributes.get("height"))
    if (width or height) and max(width, height) <= _ICON_PIXELS and not any(map(attributes.get, _SOURCES[:-1])):
        return True
    if attributes.get("role") in ("presentation", "none") and not attributes.get("alt"):
        return True
    return max(width, height) < 200 and bool(_ICON_NAME.search(attributes.get("class") or ""))


def _pixels(value: str | None) -> int:
    digits = (value or "").removesuffix("px")
    return int(digits) if digits.isdecimal() and len(digits) < 6 else 0


def _source(node: LexborNode, attributes: Attributes) -> str | None:
    for name in _SOURCES:
        if (source := attributes.get(name)) and _is_real(source := source.strip()):
            return source
    holders = [attributes]
    if (parent := node.parent) is not None and parent.tag == "picture":
        holders += [sibling.attributes for sibling in parent.iter() if sibling.tag == "source"]
    for holder in holders:
        for name in _SOURCE_SETS:
            if (candidates := (holder.get(name) or "").strip()) and _is_real(candidates):
                found = _CANDIDATE.findall(candidates)
                return max(found, key=lambda candidate: (len(candidate[1]), candidate[1]), default=(None,))[0]
    # Lazy loaders leave the plain image beside their own, for readers without scripts.
    if (after := node.next) is not None and after.tag == "noscript" and (plain := after.css_first("img[src]")):
        return source if _is_real(source := plain.attributes["src"] or "") else None
    return None


def _is_real(source: str) -> bool:
    return bool(source) and not source.startswith(("data:", "blob:", "about:")) and not _FILLER_FILE.search(source)
