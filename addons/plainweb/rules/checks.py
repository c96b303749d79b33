"""What makes one value of a rule right. Each check returns the value, or raises ValueError with the cure."""

import re
from ipaddress import IPv6Address
from pathlib import PureWindowsPath
from typing import Any

from plainweb.options import OptionSpec, check_selector
from plainweb.patterns import compile_lazily

# DNS has no longer name.
LONGEST_HOST = 255
LANGUAGE = compile_lazily(r"[\w+#-]{1,40}")
_HOST = compile_lazily(r"(\*\.)?[\w-]+(\.[\w-]+)*")
_LITERAL = r"""\\.|"(?:\\.|[^"\\])*+"|'(?:\\.|[^'\\])*+'"""
_ATTRIBUTE = compile_lazily(r"(.*?)(?:@([\w:-]+))?", re.DOTALL)


def normalise_host(host: str) -> str:
    """Lower case and punycode, as a host is sent. An IPv6 address gets its shortest form."""
    host = host.strip("[] ").rstrip(".").lower()
    host = host if host.isascii() else host.encode("idna").decode()
    return _ipv6(host) or host


def _ipv6(host: str) -> str | None:
    try:
        return str(IPv6Address(host)) if ":" in host and "%" not in host else None
    except ValueError:
        return None


def split_source(source: str) -> tuple[str, str | None]:
    """`time@title` is the selector `time` and its attribute `title`."""
    match = _ATTRIBUTE.fullmatch(source)
    assert match
    return match[1].strip(), match[2]


def check_host(host: str) -> str:
    normalised = normalise_host(host)
    if len(normalised) > LONGEST_HOST or not (_HOST.fullmatch(normalised) or _ipv6(normalised)):
        raise ValueError(f"{host!r} is not a host: write example.org or '*.example.org', with no scheme, port or path")
    return normalised


def check_path(path: str) -> str:
    if not path.startswith(("/", "*")):
        raise ValueError(f"the path {path!r} can never match: start it with / or *")
    return path


def check_generator(name: str) -> str:
    if not name.strip():
        raise ValueError("an empty generator would match every page: name the platform")
    return name


def check_name(name: str) -> str:
    if not re.fullmatch(r"[\w.-]{1,80}", name):
        raise ValueError(f"{name!r} is not a rule name: use up to 80 letters, digits, dots and hyphens")
    return name


def check_typed_selector(selector: str) -> str:
    """CSS takes what a word processor puts for a quote or a space as part of a name, which then matches nothing."""
    if found := re.search("[“”„‘’\xa0]", re.sub(_LITERAL, "", selector)):
        cure = "a no-break space: type a plain one" if found[0] == "\xa0" else "a curly quote: type a straight one"
        raise ValueError(f"{selector!r} has {cure}")
    return check_selector(selector)


def check_source(source: str) -> str:
    check_typed_selector(split_source(source)[0])
    return source


def check_replacement(replacement: dict[str, str]) -> dict[str, str]:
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


def check_field(source: str) -> str:
    """A source within a record, where `@name` alone is an attribute of the record itself."""
    selector, attribute = split_source(source)
    return source if attribute and not selector else check_source(source)


def check_language(language: str) -> str:
    if not LANGUAGE.fullmatch(language):
        raise ValueError(f"{language!r} is not a language: give a name such as python, or use language_from")
    return language


def check_count(count: int) -> int:
    if count < 1:
        raise ValueError(f"{count} is too few: give a whole number from 1")
    return count


def check_text(text: str) -> str:
    if not text.strip():
        raise ValueError("an empty text is in every page: give some words")
    return text


def check_option(spec: OptionSpec, value: object) -> object:
    try:
        spec.values.parse(value)
    except ValueError:
        raise ValueError(f"{spec.name} does not take {value!r}: use {spec.values.description}") from None
    return value


def check_url(url: str) -> str:
    if not re.match(r"https?://[^\s/]", url, re.IGNORECASE):
        raise ValueError(f"{url!r} is not an address: write a whole one, such as https://example.org/page")
    return url


def check_live(live: object) -> object:
    return live if isinstance(live, bool) else check_url(str(live))


def check_fixture(name: str) -> str:
    # This class reads both kinds of slash.
    path = PureWindowsPath(name)
    if path.anchor or ".." in path.parts or not path.name or not name.isprintable():
        raise ValueError(f"{name!r} is not a file in the rule's folder: give a path such as fixtures/page.html")
    return name


def check_test(test: dict[str, Any]) -> dict[str, Any]:
    if ("html" in test) == ("fixture" in test):
        raise ValueError("a test needs one page: give either html or fixture")
    if not any(map(test.get, ("markdown", "contains", "excludes", "metadata"))):
        raise ValueError("the test asserts nothing: give markdown, contains, excludes or metadata")
    return test
