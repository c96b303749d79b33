"""The keys of a rule file.

pydantic checks users' files against these types. They are plain ones, so that loading the built-in rules,
which the tests have checked, does not pay for importing it.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, Required, TypedDict

from plainweb.options import check_selector

_HOST = re.compile(r"(\*\.)?[\w-]+(\.[\w-]+)*|[0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*")
_ATTRIBUTE = re.compile(r"(.*?)(?:\s*@([\w:-]+))?", re.DOTALL)


@dataclass(frozen=True)
class Check:
    """A pydantic validator that needs no import of pydantic. `function` raises ValueError or returns the value."""

    function: Callable[[Any], Any]
    before: bool = False

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        from pydantic import AfterValidator, BeforeValidator

        validator = BeforeValidator(self.function) if self.before else AfterValidator(self.function)
        return validator.__get_pydantic_core_schema__(source, handler)


def normalise_host(host: str) -> str:
    """Lower case and punycode, as a host is sent."""
    host = host.strip("[] ").rstrip(".").lower()
    return host if host.isascii() else host.encode("idna").decode()


def split_source(source: str) -> tuple[str, str | None]:
    """`time@title` is the selector `time` and its attribute `title`."""
    match = _ATTRIBUTE.fullmatch(source)
    assert match
    return match[1], match[2]


def _check_host(host: str) -> str:
    if not _HOST.fullmatch(normalised := normalise_host(host)):
        raise ValueError(f"{host!r} is not a host: write example.org or '*.example.org', with no scheme, port or path")
    return normalised


def _check_path(path: str) -> str:
    if not path.startswith(("/", "*")):
        raise ValueError(f"the path {path!r} can never match: start it with / or *")
    return path


def _check_generator(name: str) -> str:
    if not name.strip():
        raise ValueError("an empty generator would match every page: name the platform")
    return name


def _check_name(name: str) -> str:
    if not re.fullmatch(r"[\w.-]{1,80}", name):
        raise ValueError(f"{name!r} is not a rule name: use up to 80 letters, digits, dots and hyphens")
    return name


def _check_source(source: str) -> str:
    check_selector(split_source(source)[0])
    return source


def _check_replacement(replacement: dict[str, str]) -> dict[str, str]:
    import regex

    pattern, template = replacement["pattern"], replacement.get("with", "")
    try:
        regex.compile(pattern)
    except regex.error as error:
        raise ValueError(f"{pattern!r} is not a regex ({error}): put \\ before a literal ( [ * + or ?") from None
    try:
        # The empty branch always matches, so the template is always expanded.
        regex.sub(f"|{pattern}", template, "")
    except (regex.error, IndexError) as error:
        raise ValueError(f"{template!r} does not fit its pattern ({error}): \\1 is the first group") from None
    return replacement


def _listed(value: object) -> object:
    return [value] if isinstance(value, str | dict) else value


type Many[T] = Annotated[list[T], Check(_listed, before=True)]
Name = Annotated[str, Check(_check_name)]
Selector = Annotated[str, Check(check_selector)]
Source = Annotated[str, Check(_check_source)]
Tag = Literal[
    "h1", "h2", "h3", "h4", "h5", "h6", "p", "div", "span", "blockquote", "pre", "code", "ul", "ol", "li",
    "dl", "dt", "dd", "table", "caption", "tr", "th", "td", "figure", "figcaption", "strong", "em", "del",
    "sub", "sup", "br", "hr",
]  # fmt: skip
Replacement = TypedDict("Replacement", {"pattern": Required[str], "with": str}, total=False)


class Match(TypedDict, total=False):
    hosts: Many[Annotated[str, Check(_check_host)]]
    paths: Many[Annotated[str, Check(_check_path)]]
    generator: Many[Annotated[str, Check(_check_generator)]]
    selector: Many[Selector]


class Metadata(TypedDict, total=False):
    title: Many[Source]
    author: Many[Source]
    published: Many[Source]
    description: Many[Source]


@dataclass(frozen=True)
class Rule:
    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012

    name: Name
    version: Literal[1] = 1
    extends: Name | None = None
    enabled: bool = True
    match: Match = field(default_factory=lambda: Match())
    content: Many[Selector] = field(default_factory=list)
    remove: Many[Selector] = field(default_factory=list)
    keep: Many[Selector] = field(default_factory=list)
    clean: bool = True
    unwrap: Many[Selector] = field(default_factory=list)
    rename: dict[Selector, Tag] = field(default_factory=dict)
    replace: Many[Annotated[Replacement, Check(_check_replacement)]] = field(default_factory=list)
    metadata: Metadata = field(default_factory=lambda: Metadata())
