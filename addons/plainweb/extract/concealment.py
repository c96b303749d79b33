"""The ways in which CSS puts text out of sight."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from plainweb.extract.page import SCREEN_READER
from plainweb.extract.styles import Style, Styles
from plainweb.extract.stylesheet import ALL_SCREENS, parse_declarations, to_number

type Colour = tuple[float, float, float, float]

# A quick test for declarations that are worth working out the cascade for.
_SUSPECT = re.compile(
    r"display\s*:\s*(?:none|var)|visibility\s*:\s*[hc]|opacity\s*[:(]\s*(?:0?\.0|0(?!\.)|var)|clip(?:-path)?\s*:\s*[ric]"
    r"|(?:height|width)(?<!e-height)(?<!n-height)(?<!n-width)(?<!r-width)\s*:\s*(?:0(?!\.)|1px)"
    r"|(?:left|top|right|indent|start)\s*:\s*(?:-\d\d\d|-\d\d[er]|\d{4})"
    r"|font(?:-size)?\s*:\s*(?:[012](?:\.\d+)?p|0(?!\.)|0?\.0)|scale[xy]?\s*[:(]\s*0|translate\w*\([^)]*-\d{4}"
)
_INK = re.compile(r"color(?:(?<![\w-]color)|(?<=-fill-color))\s*:\s*([^;!]*)")
_LENGTH = re.compile(r"([+-]?[\d.]+(?:e\d+)?)([a-z%]*)")
_PIXELS_PER = {"": 1, "px": 1, "pt": 4 / 3, "em": 16, "rem": 16, "%": 0.16, "vw": 12.8, "vh": 8, "in": 96, "cm": 38}
_FAR = 999
_WHITE: Colour = (1, 1, 1, 1)
# Colours closer than this in every channel cannot be told apart.
_SAME = 0.03
_COLOUR_IN_BACKGROUND = re.compile(r"#\w+|\w+\([^()]*\)|[a-z]+")
_BACKGROUNDS = ("background", "background-color", "background-image")


class Concealed(NamedTuple):
    reason: str
    # A descendant that sets one of these does not inherit the concealment.
    properties: tuple[str, ...]


def _pixels(value: str) -> float:
    """NaN, which fails every comparison, when the length is absent or not plain."""
    match = _LENGTH.fullmatch(value) if value else None
    return to_number(match[1]) * _PIXELS_PER.get(match[2], 1) if match else float("nan")


def _not_displayed(style: Style) -> str | None:
    return "display: none" if style.get("display") == "none" or style.get("content-visibility") == "hidden" else None


def _transparent(style: Style) -> str | None:
    value = style.get("opacity")
    opacity = to_number(value[:-1]) / 100 if value.endswith("%") else to_number(value)
    return "opacity: 0" if opacity <= 0.02 or re.search(r"opacity\(0%?\)", style.get("filter")) else None


def _clipped(style: Style) -> str | None:
    positioned = style.get("position") in ("absolute", "fixed")
    if positioned and re.fullmatch(r"rect\((?:[01](?:px)?[\s,]*){4}\)", style.get("clip")):
        return SCREEN_READER
    return SCREEN_READER if re.match(r"inset\((?:50|100)%\)|circle\(0(?:px|%)?\)", style.get("clip-path")) else None


def _without_size(style: Style) -> str | None:
    if re.search(r"scale[xy]?\(0(?:\.0+)?[,)]", style.get("transform")) or style.get("scale") == "0":
        return "zero size"
    if not any(style.get(name).startswith(("hidden", "clip")) for name in ("overflow", "overflow-x", "overflow-y")):
        return None
    # A box of no height whose padding gives it a shape is how pages hold an aspect ratio.
    if any(style.get(name) not in ("", "0", "0px") for name in ("padding-top", "padding-bottom", "min-height")):
        return None
    height, max_height, width, max_width = map(_pixels, map(style.get, ("height", "max-height", "width", "max-width")))
    # A flex item grows from its width.
    if 0 in (height, max_height, max_width) or (width == 0 and not style.get("flex") and not style.get("flex-grow")):
        return "zero size"
    return SCREEN_READER if 1 in (height, max_height) else None


def _off_screen(style: Style) -> str | None:
    offsets = [style.get(name) for name in ("text-indent", "margin-left", "margin-top")]
    if style.get("position") in ("absolute", "fixed", "relative"):
        offsets += [style.get(name) for name in ("left", "top", "right", "inset-inline-start")]
        if _pixels(style.get("left")) >= 5 * _FAR or _pixels(style.get("right")) >= 5 * _FAR:
            return "off screen"
    # A slider moves its track sideways by a few screens, never by this much.
    if re.search(r"translate\w*\([^)]*-(?:9{4}|\d{5})", style.get("transform")):
        return "off screen"
    return "off screen" if any(_pixels(offset) <= -_FAR for offset in offsets) else None


BOX_WAYS: tuple[Callable[[Style], str | None], ...] = (
    _not_displayed,
    _transparent,
    _clipped,
    _without_size,
    _off_screen,
)


def may_conceal(body: str, *, alone: bool) -> bool:
    """With `alone`, a colour counts only if these declarations hide it by themselves: other CSS is unknown."""
    if _SUSPECT.search(body):
        return True
    if not (ink := _INK.search(body)):
        return False
    if not alone:
        return True
    if "background" not in body:
        return bool(re.match(r"transparent|.*[,/]\s*0\s*\)|#...0$|#......00$", ink[1]))
    declared = parse_declarations(body)
    return _alike(
        _colour(ink[1].strip()), _plain_colour(" ".join(declared.get(name, ("",))[0] for name in _BACKGROUNDS))
    )


def text_is_concealed(styles: Styles, node: LexborNode) -> Concealed | None:
    """The ways that descendants inherit, and can undo."""
    style = styles.of(node)
    if style.get("visibility") in ("hidden", "collapse"):
        shown = style.on(ALL_SCREENS).get("visibility") == "visible"
        return None if shown else Concealed("visibility: hidden", ("visibility",))
    if _pixels(style.get("font-size") or style.get("font").partition("/")[0].partition(" ")[0]) <= 2:
        return Concealed("zero font size", ("font-size", "font"))
    value = style.get("-webkit-text-fill-color") or style.get("color") or node.attributes.get("color")
    if not value or not (colour := _colour(value)):
        return None
    if colour[3] <= _SAME:
        # A gradient clipped to the letters shows through them.
        painted = "text" in (style.get("background-clip"), style.get("-webkit-background-clip"))
        if painted or node.tag == "img" or (styles.has_external and "class" in node.attributes):
            return None
        concealed = Concealed("transparent text", ("color",))
    elif _alike(colour, _background(styles, node)):
        concealed = Concealed("same colour as its background", ("color", *_BACKGROUNDS))
    else:
        return None
    outlined = any(map(style.get, ("text-shadow", "-webkit-text-stroke", "-webkit-text-stroke-width")))
    return None if outlined else concealed


def _background(styles: Styles, node: LexborNode | None) -> Colour | None:
    """The plain colour behind an element, or None where an image or unseen CSS may be there."""
    while node is not None and node.is_element_node:
        style, attributes = styles.of(node), node.attributes
        value = " ".join([*map(style.get, _BACKGROUNDS), attributes.get("bgcolor") or ""])
        if "background" in attributes or "(" in value.replace("rgb(", "").replace("rgba(", "").replace("hsl(", ""):
            return None
        if (colour := _plain_colour(value)) is not None:
            return colour if colour[3] == 1 else None
        named = "class" in attributes or "id" in attributes or node.tag in ("body", "a", "th", "button")
        if named and (styles.has_external or (node.tag != "body" and node.css_first("img, video, canvas") is not None)):
            return None
        if style.get("position") in ("absolute", "fixed", "relative"):
            return None
        node = node.parent
    return _WHITE


def _plain_colour(background: str) -> Colour | None:
    """The colour in background declarations; a clear one where they name several."""
    colours = {colour for word in _COLOUR_IN_BACKGROUND.findall(background) if (colour := _colour(word)) and colour[3]}
    return None if not colours else colours.pop() if len(colours) == 1 else (0, 0, 0, 0)


def _alike(ink: Colour | None, paper: Colour | None) -> bool:
    return bool(ink and paper and all(abs(a - b) <= _SAME for a, b in zip(ink[:3], paper[:3], strict=True)))


@lru_cache(maxsize=1024)
def _colour(value: str) -> Colour | None:
    from tinycss2.color4 import Color, parse_color  # type: ignore[import-untyped]

    colour = parse_color(value) if len(value) < 100 else None
    if not isinstance(colour, Color) or colour.space not in ("srgb", "hsl", "hwb"):
        return None
    red, green, blue, alpha = colour.to("srgb")
    return red or 0, green or 0, blue or 0, alpha
