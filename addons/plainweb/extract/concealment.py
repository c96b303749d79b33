"""The ways in which CSS puts text out of sight."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from plainweb.extract.page import SCREEN_READER, lineage
from plainweb.extract.styles import Style, Styles
from plainweb.extract.stylesheet import ALL_SCREENS, to_number
from plainweb.patterns import compile_lazily

type Colour = tuple[float, float, float, float]

# Each group is named for the way of hiding that its declaration may be a part of.
_SUSPECT = compile_lazily(
    r";\s*+(?=[cdfhilmorstvw])(?:(?P<display>display\s*:\s*none|content-visibility\s*:\s*h)"
    r"|(?P<clip>clip(?:-path)?\s*:\s*[ric])"
    r"|(?P<opacity>(?:opacity\s*:\s*|filter\s*:[^;]*opacity\()(?:0?\.0|0(?!\.)))"
    r"|(?P<size>scale\s*:\s*0|(?:max-)?(?:height\s*:\s*1px|(?:height|width)\s*:\s*0(?!\.))"
    r"|transform\s*:[^;]*scale[xy]?\(0[,)])"
    r"|(?P<place>(?:(?:margin-)?(?:left|top)|right|text-indent|inset-inline-start)\s*:\s*(?:-\d\d[\der]|\d{4})"
    r"|transform\s*:[^;]*-\d{4})"
    r"|(?P<text>visibility\s*:\s*[hc]|font(?:-size)?\s*:\s*(?:[012](?:\.\d+)?p|0(?!\.)|0?\.0))"
    r"|(?:display|opacity)\s*:\s*var\(\s*(?P<variable>--[\w-]+))"
)
TEXT = "text"
_INK = compile_lazily(r";\s*+(?:-webkit-text-fill-)?color\s*:([^;!]*)")
_PAPER = compile_lazily(r"background(?:-color)?\s*:([^;!]*)")
_CLEAR = compile_lazily(r"transparent|.*[,/]\s*0\s*\)|#...0$|#......00$")
_SCALED_AWAY = compile_lazily(r"scale[xy]?\(0(?:\.0+)?[,)]")
_MOVED_AWAY = compile_lazily(r"translate\w{0,2}\([^()]*-(?:9{4}|\d{5})")
_EMPTY_RECTANGLE = compile_lazily(r"rect\((?:[01](?:px)?[\s,]*){4}\)")
_EMPTY_PATH = compile_lazily(r"inset\((?:50|100)%\)|circle\(0(?:px|%)?\)")
_LENGTH = compile_lazily(r"([+-]?[\d.]+(?:e\d+)?)([a-z%]*)")
_PIXELS_PER = {"": 1, "px": 1, "pt": 4 / 3, "em": 16, "rem": 16, "%": 0.16, "vw": 12.8, "vh": 8, "in": 96, "cm": 38}
_FAR = 999
_WHITE: Colour = (1, 1, 1, 1)
_SEE_THROUGH: Colour = (1, 1, 1, 0)
# Colours closer than this in every channel cannot be told apart.
_SAME = 0.03
_COLOUR_IN_BACKGROUND = compile_lazily(r"#\w++|\b\w++\([^()]*+\)|[a-z]++")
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
    value = style.get("opacity") or "1"
    opacity = to_number(value[:-1]) / 100 if value.endswith("%") else to_number(value)
    return "opacity: 0" if opacity <= 0.02 or "opacity(0)" in style.get("filter").replace("%", "") else None


def _clipped(style: Style) -> str | None:
    if _EMPTY_RECTANGLE.fullmatch(style.get("clip")) and style.get("position") in ("absolute", "fixed"):
        return SCREEN_READER
    return SCREEN_READER if _EMPTY_PATH.match(style.get("clip-path")) else None


def _without_size(style: Style) -> str | None:
    if _SCALED_AWAY.search(style.get("transform")) or style.get("scale") == "0":
        return "zero size"
    if not (style.get("overflow") or style.get("overflow-y") or style.get("overflow-x")).startswith(("hidden", "clip")):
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
    if _MOVED_AWAY.search(style.get("transform")):
        return "off screen"
    return "off screen" if any(_pixels(offset) <= -_FAR for offset in offsets) else None


BOX_WAYS: dict[str, Callable[[Style], str | None]] = {
    "display": _not_displayed,
    "opacity": _transparent,
    "clip": _clipped,
    "size": _without_size,
    "place": _off_screen,
}


class Suspicion:
    """A quick test for declarations that are worth working out the cascade for."""

    def __init__(self, styles: Styles) -> None:
        self._styles = styles

    def __call__(self, body: str, inline: bool) -> frozenset[str]:
        """The ways to look into: keys of `BOX_WAYS`, and `TEXT`."""
        body = ";" + body
        ways = {TEXT} if "color" in body and self._may_blend_in(body, inline) else set()
        for found in _SUSPECT.finditer(body):
            if not (variable := found["variable"]):
                ways.add(found.lastgroup or "")
            elif self._styles.defines(variable, "none") or self._styles.defines(variable, "0;"):
                ways |= {"display", "opacity"}
        return frozenset(ways)

    def _may_blend_in(self, body: str, inline: bool) -> bool:
        if not (ink_text := "".join(_INK.findall(body)[-1:]).strip()):
            return False
        paper_text = " ".join(_PAPER.findall(body)) if "background" in body else ""
        if ink_text.startswith("var("):
            return ink_text in paper_text
        # An element that a stylesheet colours has a class, so CSS that we cannot see may paint behind it.
        alone = self._styles.has_external and not inline
        if alone and not paper_text:
            return bool(_CLEAR.match(ink_text))
        if not (ink := _colour(ink_text)) or ink[3] <= _SAME:
            return ink is not None
        paper = _plain_colour(paper_text)
        return _alike(ink, paper) if paper or alone else any(_alike(ink, each) for each in self._papers)

    @cached_property
    def _papers(self) -> set[Colour]:
        bodies = (body for body in self._styles.declarations() if "background" in body)
        return {_WHITE, *filter(None, (_plain_colour(" ".join(_PAPER.findall(body))) for body in bodies))}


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


def _background(styles: Styles, node: LexborNode) -> Colour | None:
    """The plain colour behind an element, or None where an image or unseen CSS may be there."""
    path: list[int] = []
    colour: Colour | None = _WHITE
    for each in lineage(node):
        if (key := each.mem_id) in styles.backgrounds:
            colour = styles.backgrounds[key]
            break
        path.append(key)
        if each.is_element_node and (own := _own_background(styles, each)) is not _SEE_THROUGH:
            colour = own
            break
    styles.backgrounds.update(dict.fromkeys(path, colour))
    return colour


def _own_background(styles: Styles, node: LexborNode) -> Colour | None:
    style, attributes = styles.of(node), node.attributes
    value = " ".join([*map(style.get, _BACKGROUNDS), attributes.get("bgcolor") or ""])
    if "background" in attributes or "(" in value.replace("rgb(", "").replace("rgba(", "").replace("hsl(", ""):
        return None
    if (colour := _plain_colour(value)) is not None:
        return colour if colour[3] == 1 else None
    named = "class" in attributes or "id" in attributes or node.tag in ("body", "a", "th", "button")
    if named and (styles.has_external or (node.tag != "body" and node.css_first("img, video, canvas") is not None)):
        return None
    return None if style.get("position") in ("absolute", "fixed", "relative") else _SEE_THROUGH


@lru_cache(maxsize=4096)
def _plain_colour(background: str) -> Colour | None:
    """The colour in background declarations; a clear one where they name several."""
    colours = {colour for word in _COLOUR_IN_BACKGROUND.findall(background) if (colour := _colour(word)) and colour[3]}
    return None if not colours else colours.pop() if len(colours) == 1 else (0, 0, 0, 0)


def _alike(ink: Colour | None, paper: Colour | None) -> bool:
    return bool(ink and paper and all(abs(a - b) <= _SAME for a, b in zip(ink[:3], paper[:3], strict=True)))


@lru_cache(maxsize=4096)
def _colour(value: str) -> Colour | None:
    from tinycss2.color4 import Color, parse_color  # type: ignore[import-untyped]

    try:
        colour = parse_color(value) if len(value) < 100 else None
    except ValueError:  # As for an empty `color()`.
        return None
    if not isinstance(colour, Color) or colour.space not in ("srgb", "hsl", "hwb"):
        return None
    red, green, blue, alpha = colour.to("srgb")
    return red or 0, green or 0, blue or 0, alpha
