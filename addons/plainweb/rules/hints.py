"""The annotations that the schema is written in. pydantic reads them, but they need no import of it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Required, TypeVar, get_args, get_origin


@dataclass(frozen=True)
class Check:
    """`function` raises ValueError or returns the value."""

    function: Callable[[Any], Any]
    before: bool = False

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        from pydantic import AfterValidator, BeforeValidator

        validator = BeforeValidator(self.function) if self.before else AfterValidator(self.function)
        return validator.__get_pydantic_core_schema__(source, handler)


class Help:
    """What an editor shows for a key, and any more that the JSON Schema says of it."""

    def __init__(self, description: str, **keywords: object) -> None:
        self._keywords = {"description": description, **keywords}

    def __get_pydantic_json_schema__(self, source: Any, handler: Any) -> Any:
        return handler(source) | self._keywords


class _OneOrList(Check):
    def __get_pydantic_json_schema__(self, source: Any, handler: Any) -> Any:
        schema = handler(source)
        return {"anyOf": [schema["items"], schema]}


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str | dict) else value


_T = TypeVar("_T")
Many = Annotated[list[_T], _OneOrList(_listed, before=True)]


def keys_of(hint: Any) -> dict[str, Any]:
    """The keys of a section, or of each entry of a list of sections, with their hints."""
    while get_origin(hint) in (Annotated, Required, list):
        hint = get_args(hint)[0]
    return getattr(hint, "__annotations__", {})


def with_lists(value: Any, hint: Any) -> Any:
    """Put a list around each lone value that stands for one, as pydantic does in a file that it checks."""
    while get_origin(hint) in (Annotated, Required):
        hint = hint.__args__[0]
    if get_origin(hint) is list:
        return [each if type(each) is str else with_lists(each, hint.__args__[0]) for each in _listed(value)]
    if get_origin(hint) is dict:
        return {key: with_lists(each, hint.__args__[1]) for key, each in value.items()}
    if isinstance(value, dict) and (keys := keys_of(hint)):
        return {key: with_lists(each, keys[key]) for key, each in value.items()}
    return value
