"""A request that comes as a JSON object, to `POST /rewrite` or to an MCP tool: its schema, and reading it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from plainweb.errors import OptionError
from plainweb.markdown.views.pages import LEAST_ROOM
from plainweb.options import OPTIONS, TEXT, Values, parse_options
from plainweb.service.negotiation import Ask, Door, Form

_JSON_TYPES = {str: "string", int: "integer", bool: "boolean"}


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise ValueError(value)
    return value


def _chunk_size(value: object) -> int:
    if not isinstance(value, int) or value < LEAST_ROOM:
        raise ValueError(value)
    return value


# Each field's values and help. Those that are no option are spelled out here.
FIELDS: dict[str, tuple[Values, str]] = {
    "url": (Values("a whole http or https address", _text), "The page's address, such as https://example.org/page"),
    "html": (Values("text", _text), "The page itself, so that nothing is fetched"),
    **{spec.keyword: (spec.values, spec.help) for spec in OPTIONS},
    "version": (TEXT, "As `next` gives it, to be told if the page changed since page 1"),
    "chunk_tokens": (
        Values(f"whole numbers from {LEAST_ROOM}", _chunk_size, int),
        "Also give the page in chunks of at most this many tokens",
    ),
}


@dataclass(frozen=True)
class Arguments:
    url: str
    html: str | None
    ask: Ask


def schema(names: Sequence[str] = tuple(FIELDS)) -> dict[str, Any]:
    defaults = {spec.keyword: spec.default for spec in OPTIONS}
    properties = {}
    for name in names:
        values, description = FIELDS[name]
        described = {"type": _JSON_TYPES[values.type], "description": description, "enum": list(values.choices)}
        properties[name] = {key: value for key, value in (described | {"default": defaults.get(name)}).items() if value}
    return {"type": "object", "properties": properties, "required": ["url"], "additionalProperties": False}


def parse_arguments(given: object, form: Form, door: Door, names: Sequence[str] = tuple(FIELDS)) -> Arguments:
    """Fields are named with hyphens or underscores, and null counts as not given. Raises OptionError."""
    if not isinstance(given, Mapping):
        raise OptionError('Send a JSON object with the field url, such as {"url": "https://example.org/page"}.')
    parsed: dict[str, Any] = {}
    for spelled, value in given.items():
        if (name := spelled.replace("-", "_")) not in names:
            raise OptionError(f"There is no field {spelled!r:.80}. Valid fields: {', '.join(names)}.")
        parsed[name] = None if value is None else FIELDS[name][0].read(f"The field {spelled}", value)
    url, html, version, chunk_tokens = (parsed.pop(name, None) for name in ("url", "html", "version", "chunk_tokens"))
    if url is None:
        raise OptionError("The field url is missing. Give the page's address, such as https://example.org/page.")
    return Arguments(url, html, Ask(parse_options(parsed), form, door, version, chunk_tokens))
