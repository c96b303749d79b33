"""What is wrong with a rule, on which line, and how to mend it."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from typing import Any

import yaml
from pydantic import TypeAdapter, ValidationError
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import ErrorDetails

from plainweb.rules.hints import keys_of
from plainweb.rules.schema import Match, Rule
from plainweb.rules.yaml_files import nodes_under, repeated_keys

type Place = Sequence[int | str]

_ADAPTER = TypeAdapter(Rule)


def validate(data: dict[str, Any]) -> tuple[Rule | None, list[tuple[Place, str]]]:
    try:
        return _ADAPTER.validate_python(data), []
    except ValidationError as error:
        return None, [(details["loc"], _explain(details)) for details in error.errors()]


class _WithoutTitles(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def json_schema() -> dict[str, Any]:
    """The rule file's JSON Schema, for editors."""
    schema = _ADAPTER.json_schema(schema_generator=_WithoutTitles)
    # The name defaults to the file's.
    del schema["required"]
    return {"$schema": _WithoutTitles.schema_dialect} | schema | {"title": "plainweb rule"}


def suggest(word: str, known: Iterable[str]) -> str:
    names = list(known)
    close = get_close_matches(word.lower(), names, n=1)
    return f"did you mean {close[0]!r}?" if close else f"use one of {', '.join(names[:20])}"


def line_of(node: yaml.Node, place: Place) -> int:
    """The line of the key or item at `place`, or of the nearest one above it."""
    line = node.start_mark.line
    for step in place:
        if isinstance(node, yaml.SequenceNode) and isinstance(step, int):
            node = node.value[step]
            line = node.start_mark.line
        elif isinstance(node, yaml.MappingNode):
            for key, value in node.value:
                if key.value == step:
                    node, line = value, key.start_mark.line
    return int(line) + 1


def find_mistakes(root: yaml.Node) -> Iterator[tuple[int, str]]:
    """Valid YAML that silently loses what its author wrote: a key given twice, or `#id` taken for a comment."""
    for node in nodes_under(root):
        yield from repeated_keys(node)
        if not node.value and node.tag.endswith(":null"):
            yield node.start_mark.line + 1, "a value is missing: give one, in single quotes if it starts with #"


def _keys_at(place: Place) -> dict[str, Any]:
    keys = keys_of(Rule)
    for step in place:
        if isinstance(step, str):
            keys = keys_of(keys.get(step))
    return keys


def _explain(error: ErrorDetails) -> str:
    place = error["loc"]
    key = ".".join(step for step in place if isinstance(step, str) and step != "[key]")
    match error["type"]:
        case "extra_forbidden" | "unexpected_keyword_argument":
            if len(place) == 1 and place[0] in keys_of(Match):
                return f"unknown key {key!r}: indent it under match"
            if key in ("options.select", "options.remove"):
                return f"unknown key {key!r}: use the rule's own content and remove"
            return f"unknown key {key!r}: {suggest(str(place[-1]), _keys_at(place[:-1]))}"
        case "dict_type" if keys := _keys_at(place):
            return f"{key}: should be a mapping, with keys such as {', '.join(list(keys)[:3])}"
        case "value_error":
            return f"{place[0]}: {error['ctx']['error']}"
        case "missing":
            return f"{place[0]}: add the key {place[-1]!r}"
        case _:
            return f"{key}: {error['msg'].replace('Input should', 'should')}"
