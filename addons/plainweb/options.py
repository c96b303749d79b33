"""The options of a conversion, declared once for query, headers, flags, JSON, keywords and docs."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any, NamedTuple
from urllib.parse import quote, urlencode

from selectolax.lexbor import LexborHTMLParser, SelectolaxError

from plainweb.errors import OptionError


class Values(NamedTuple):
    """What an option takes. `parse` reads text or a typed value, and raises ValueError for anything else."""

    description: str
    parse: Callable[[object], object]
    type: type = str
    choices: tuple[str, ...] = ()

    def read(self, taker: str, value: object) -> object:
        """As `parse`, but raises an OptionError that names `taker` and the valid values."""
        try:
            return self.parse(value)
        except ValueError:
            raise OptionError(f"{taker} does not take {_shown(value)}. Valid values: {self.description}.") from None


def _shown(value: object) -> str:
    try:
        return f"{value!r:.80}"
    except ValueError:  # Python refuses to write out an integer of thousands of digits.
        return "so large a number"


class OptionSpec(NamedTuple):
    """One option, as a front door needs it. A view option works on the converted document."""

    name: str
    keyword: str
    default: object
    values: Values
    help: str
    view: bool


def _selects(selector: str) -> list[str | None] | None:
    """The tags that it finds in a page of one `<x-next>`, or None if it cannot be read."""
    try:
        return [node.tag for node in LexborHTMLParser("<x-next>").css(selector)]
    except (SelectolaxError, UnicodeError):
        return None


def check_selector(selector: str) -> str:
    # Selectors are joined with commas, and one that leaves a bracket open would swallow the next.
    joins = "x-next" in (_selects(f"{selector}, body > x-next") or ())
    if joins and _selects(selector) is not None and _selects(f"{selector}, x-next)") is None:
        return selector
    contains = ":contains(" in selector
    advice = "write :lexbor-contains() for :contains()" if contains else "check its brackets, quotes and commas"
    raise ValueError(f"{selector!r} is not a CSS selector: {advice}")


def _parse_selectors(value: object) -> str:
    match value:
        case str():
            return check_selector(value)
        case [_, *_]:
            return ", ".join(map(_parse_selectors, value))
    raise ValueError(value)


def _parse_choice(choices: tuple[str, ...], value: object) -> str:
    word = str(value).strip().lower()
    if word not in choices:
        raise ValueError(value)
    return word


def _parse_switch(value: object) -> bool:
    return _parse_choice(("1", "true", "0", "false"), value) in ("1", "true")


def _parse_count(least: int, value: object) -> int:
    digits = str(value).strip()
    if not (digits.isascii() and digits.isdecimal() and len(digits) < 10 and int(digits) >= least):
        raise ValueError(value)
    return int(digits)


def _parse_text(value: object) -> str:
    if not (isinstance(value, str) and 0 < len(text := value.strip()) <= 1000):
        raise ValueError(value)
    return text


def _at_least(least: int) -> Values:
    return Values(f"whole numbers from {least}", partial(_parse_count, least), int)


def _one_of(*choices: str) -> Values:
    return Values(", ".join(choices), partial(_parse_choice, choices), choices=choices)


SWITCH = Values("1, 0", _parse_switch, bool)
TEXT = Values("text of 1 to 1,000 characters", _parse_text)
SELECTORS = Values("CSS selectors, such as 'main, .note'", _parse_selectors)


def _option(default: object, values: Values, help: str, *, view: bool = False) -> Any:
    return field(default=default, metadata={"values": values, "help": help, "view": view})


@dataclass(frozen=True, slots=True)
class Options:
    """Build one with `parse_options`, which checks the values and records which were given."""

    full: bool = _option(False, SWITCH, "Keep the whole visible page, with nothing judged boilerplate")
    links: str = _option("inline", _one_of("inline", "relative", "none"), "Write links absolute, relative or as text")
    images: str = _option("inline", _one_of("inline", "alt", "none"), "Write images inline, as alt text or not at all")
    select: str | None = _option(None, SELECTORS, "Keep only these elements")
    remove: str | None = _option(None, SELECTORS, "Drop these elements")
    code: str = _option("exact", _one_of("exact", "compact"), "Keep code as it is, or drop comments and blank lines")
    hints: bool = _option(False, SWITCH, "Label numeric tables, charts and step lists with HTML comments")
    render: str = _option("auto", _one_of("auto", "1", "0"), "Run the page's JavaScript first; auto for an empty shell")
    max_tokens: int | None = _option(None, _at_least(100), "Cut into pages of at most this many tokens", view=True)
    page: int = _option(1, _at_least(1), "Which of those pages", view=True)
    section: str | None = _option(None, TEXT, "One section with its subsections, by id or heading text", view=True)
    q: str | None = _option(None, TEXT, "Only the sections that best match this query", view=True)

    # The keywords that the caller gave. They beat a rule's defaults, even where they equal our own.
    given: frozenset[str] = frozenset()

    def keywords(self, *, views: bool = True) -> dict[str, Any]:
        """The given options, for `convert(**keywords)`. Without `views`, just those that change the conversion."""
        return {
            spec.keyword: getattr(self, spec.keyword)
            for spec in OPTIONS
            if spec.keyword in self.given and (views or not spec.view)
        }


OPTIONS = tuple(
    OptionSpec(option.name.replace("_", "-"), option.name, option.default, **option.metadata)
    for option in fields(Options)
    if option.metadata
)
# The names that follow `ai-` and `X-AI-`. `full` is not one: a request spells it `ai=full`.
OPTION_NAMES = tuple(spec.name for spec in OPTIONS if spec.name != "full")
# The values of `ai=` that are ours. Any other is the site's own.
MODES = ("1", "full", "outline", "json", "view", "0")
_BY_KEYWORD = {spec.keyword: spec for spec in OPTIONS}


def as_query(mode: str, keywords: Mapping[str, object]) -> str:
    """`ai=MODE`, which also says `full`, and an `ai-` parameter for each other keyword."""
    pairs = {
        f"ai-{name.replace('_', '-')}": int(value) if isinstance(value, bool) else value
        for name, value in keywords.items()
        if name != "full"
    }
    return urlencode({"ai": mode} | pairs, quote_via=quote, errors="replace")


def parse_options(given: Mapping[str, object]) -> Options:
    """Check options named with hyphens or underscores. A value of None counts as not given."""
    parsed: dict[str, Any] = {}
    for name, value in given.items():
        spec = _BY_KEYWORD.get(name.replace("-", "_"))
        if spec is None:
            raise OptionError(
                f"There is no option {name!r}. Valid options: {', '.join(each.name for each in OPTIONS)}."
            )
        if value is not None:
            parsed[spec.keyword] = spec.values.read(f"The option {spec.name}", value)
    return Options(**parsed, given=frozenset(parsed))
