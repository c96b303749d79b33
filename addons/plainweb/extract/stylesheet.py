"""CSS text to rules, quickly.

Pages inline hundreds of kilobytes of CSS, and a full tokeniser takes longer over that than the whole conversion may.
So rules are only split apart here. A selector or a body is looked into when an element needs it.
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from plainweb.patterns import compile_lazily

# The screens on which a reader might open the page. A set of them is a mask with one bit each.
SCREEN_WIDTHS = (1280, 390, 800, 1920)
SCREENS = (1, 2, 4, 8)
ALL_SCREENS = sum(SCREENS)
DESKTOP = 1

_BODY_PART = r"""[^{}"'\\/]++|"(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.)*+'|\\.|/\*.*?(?:\*/|\Z)|["'/\\]"""
# Text up to the next brace, and with it a whole body where that holds no further rules.
_STEP = compile_lazily(rf"((?:{_BODY_PART})*+)(?:\{{((?:{_BODY_PART})*+)\}}|([{{}}])|\Z)", re.S)
_COMMENT = compile_lazily(r"/\*.*?(?:\*/|\Z)", re.S)
_DECLARATION = compile_lazily(r"""(?:^|;)\s*+([\w-]++)\s*+:((?:[^;("']++|\([^()]*+\)|"[^"]*+"|'[^']*+'|[("'])*+)""")
_ESCAPE = compile_lazily(r"\\(?:([0-9a-fA-F]{1,6}) ?|(.))")
_SELECTOR = compile_lazily(r"(?:[^,(\[\\]++|\\.|\[[^\[\]]*+\]|\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+\))++")
_WIDTH_TEST = compile_lazily(r"(?:(min|max)-(?:device-)?width\s*:|width\s*([<>])=?)\s*([\d.]+)(r?em)?")
_GROUPS = ("@media", "@supports", "@layer", "@container", "@scope")


# Selectors, body and screens.
type Rule = tuple[str, str, int]


def split_rules(css: str, screens: int = ALL_SCREENS) -> Iterator[Rule]:
    outer: list[tuple[int, str]] = []
    parent = ""
    for prelude, body, brace in _STEP.findall(css):
        if body and not parent and "@" not in prelude and "/*" not in prelude:
            if screens:
                yield prelude.strip(), body, screens
            continue
        if "/*" in prelude:
            prelude = _COMMENT.sub("", prelude)
        if brace == "}" or ";" in prelude:
            declarations, _, prelude = (prelude, "", "") if brace == "}" else prelude.rpartition(";")
            if parent and screens and ":" in declarations:
                yield parent, declarations, screens
        prelude = prelude.strip()
        if brace == "}":
            screens, parent = outer.pop() if outer else (screens, parent)
        elif brace:
            outer.append((screens, parent))
            screens, parent = _enter(prelude, screens, parent)
        elif body and prelude:
            shown, selectors = _enter(prelude, screens, parent) if parent or prelude[0] == "@" else (screens, prelude)
            if shown and selectors:
                yield selectors, body, shown


def _enter(prelude: str, screens: int, parent: str) -> tuple[int, str]:
    if not prelude.startswith("@"):
        if not parent or len(parent) > 500:
            return screens, "" if parent else prelude
        within = f":is({parent})" if "," in parent else parent
        parts = (part.replace("&", within) if "&" in part else f"{within} {part}" for part in split_selectors(prelude))
        return screens, ",".join(parts)
    lowered = prelude.lower()
    if not lowered.startswith(_GROUPS):
        return 0, parent
    if lowered.startswith("@media"):
        return screens & media_screens(lowered[6:]), parent
    return (screens & ~DESKTOP if lowered.startswith(("@supports not", "@container")) else screens), parent


@lru_cache(maxsize=512)
def media_screens(queries: str) -> int:
    """The screens that a media query holds on. A feature such as dark mode holds for some readers only."""
    found = 0
    for query in queries.lower().split(","):
        screens = 0 if re.search(r"\b(?:print|speech)\b", query) else ALL_SCREENS
        tests = _WIDTH_TEST.findall(query)
        for bound, sign, number, em in tests:
            limit = to_number(number) * (16 if em else 1)
            at_least = bound == "min" or sign == ">"
            screens &= sum(1 << i for i, w in enumerate(SCREEN_WIDTHS) if (w >= limit if at_least else w <= limit))
        if query.split()[:1] == ["not"]:
            screens ^= ALL_SCREENS
        found |= screens & ~DESKTOP if query.count("(") > len(tests) else screens
    return found


def split_selectors(selectors: str) -> list[str]:
    parts = _SELECTOR.findall(selectors) if "(" in selectors or "[" in selectors else selectors.split(",")
    return [part.strip() for part in parts]


def normalise(body: str) -> str:
    """Declarations in lower case, without comments or escapes."""
    return unescape(_COMMENT.sub("", body) if "/*" in body else body).lower()


@lru_cache(maxsize=1024)
def parse_declarations(body: str) -> dict[str, tuple[str, bool]]:
    """Each property's value, and whether it is important."""
    found: dict[str, tuple[str, bool]] = {}
    for name, text in _DECLARATION.findall(body):
        value, important, _ = text.partition("!")
        if important or not (name in found and found[name][1]):
            found[name] = (value.strip(), bool(important))
    return found


def unescape(text: str) -> str:
    return _ESCAPE.sub(lambda m: m[2] or chr(min(int(m[1], 16), 0x10FFFF)), text) if "\\" in text else text


def to_number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        return float("nan")
