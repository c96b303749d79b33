"""Whether a request asks for Markdown, and with which options.

`headers` is always a mapping that is looked up by names in lower case.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal
from urllib.parse import unquote_plus, urlsplit

from plainweb.options import MODES, OPTION_NAMES, Options, parse_options
from plainweb.rules import RuleSet

type Form = Literal["markdown", "outline", "json", "view"]

MARKDOWN_TYPES = ("text/markdown", "text/x-markdown")
HTML_TYPES = ("text/html", "application/xhtml+xml")
OPTION_HEADERS = {f"x-ai-{name}": name for name in OPTION_NAMES}
ACCEPT_HTML = "text/html, application/xhtml+xml, */*;q=0.8"
ACCEPT_EITHER = "text/markdown, text/html;q=0.9, application/xhtml+xml;q=0.9, */*;q=0.8"
# How the name of the cookie with a gateway's secret starts. Its port follows.
SECRET_COOKIE = "plainweb-secret-"

_FORMS: dict[str, Form] = {"1": "markdown", "full": "markdown", "outline": "outline", "json": "json", "view": "view"}
_PARAMETERS = {f"ai-{name}" for name in (*OPTION_NAMES, "version")}
# A parameter's value in quotes, which may hold a comma or a semicolon.
_QUOTED = re.compile(r'(?<==)"(?:\\.|[^"\\])*+"')
# These would let another site probe a page through the user's browser.
_SAME_ORIGIN_OPTIONS = ("select", "remove", "q", "render")


@dataclass(frozen=True)
class Query:
    """A query string, split into the gateway's part and the origin's. Both keep their bytes."""

    ours: str
    theirs: str
    values: Mapping[str, str]

    @property
    def modes(self) -> set[str]:
        """All values of `ai`. The last one counts, but `view` and `full` go together."""
        return {unquote_plus(pair)[3:] for pair in self.ours.split("&") if unquote_plus(pair).startswith("ai=")}


@dataclass(frozen=True)
class Door:
    """What differs between front doors. Links to more of a page are URLs after `prefix`, or else calls."""

    prefix: str = ""
    read_call: str | None = None
    outline_call: str | None = None
    same_arguments: str = "url"
    # The size of a page, where neither the caller nor a rule gives one.
    max_tokens: int | None = None
    # For the reader through the proxy: the `hosts` setting, and the prefix that reads any other host.
    hosts: tuple[str, ...] = ("*",)
    gateway: str = ""


@dataclass(frozen=True)
class Ask:
    """A request for a page, through whichever door. `forced` means that the client did not ask."""

    options: Options = field(default_factory=Options)
    form: Form = "markdown"
    door: Door = Door()
    version: str | None = None
    chunk_tokens: int | None = None
    forced: bool = False

    @property
    def needs_document(self) -> bool:
        """Whether even plain text has to be cut or wrapped."""
        options = self.options
        return self.form in ("outline", "json") or bool(
            options.max_tokens or options.section or options.q or self.door.max_tokens
        )


def split_query(query: str) -> Query:
    ours, theirs, values = [], [], {}
    for pair in query.split("&"):
        name, _, value = map(unquote_plus, pair.partition("="))
        if name in _PARAMETERS or (name == "ai" and value in MODES):
            ours.append(pair)
            values[name] = value
        else:
            theirs.append(pair)
    return Query("&".join(ours), "&".join(theirs), values)


def origin_url(url: str) -> str:
    """Without its fragment and the gateway's parameters."""
    address, _, query = url.partition("#")[0].partition("?")
    theirs = split_query(query).theirs
    return f"{address}?{theirs}" if theirs else address


def negotiate(method: str, query: Query, headers: Mapping[str, str], *, force: bool = False) -> Ask | None:
    """None if the origin's own response is wanted. Raises OptionError."""
    mode = query.values.get("ai")
    # A link in the reader counts as another site's, and loses its destination when a service worker passes it on.
    # No frame can show the reader, so nothing is lost by taking that for a top-level navigation.
    relayed = wants_reader(query) and _fetch_marks(method, headers) == ("GET", "navigate", "empty")
    if mode == "0" or (is_cross_site(headers) and not (is_top_level_navigation(method, headers) or relayed)):
        return None
    if mode is not None or prefers_markdown(headers.get("accept", "")):
        return read_ask(query, headers)
    return replace(read_ask(query, headers), forced=True) if force and _reads_a_page(method, headers) else None


def read_ask(query: Query, headers: Mapping[str, str]) -> Ask:
    """What a request that is to be converted asks for. Raises OptionError."""
    mode, cross_site = query.values.get("ai", "1"), is_cross_site(headers)
    form = "view" if wants_reader(query) else _FORMS[mode]
    options: dict[str, str | bool] = {"full": True} if "full" in (query.modes if form == "view" else [mode]) else {}
    if cross_site:
        options["render"] = "0"  # Left out, it would be `auto`, or what a rule says.
    for header, name in OPTION_HEADERS.items():
        value = query.values.get(f"ai-{name}", headers.get(header))
        if value is not None and not (cross_site and name in _SAME_ORIGIN_OPTIONS):
            options[name] = value
    return Ask(parse_options(options), form, version=query.values.get("ai-version", "")[:64] or None)


def wants_reader(query: Query) -> bool:
    return query.values.get("ai") in ("view", "full") and "view" in query.modes


def accept_for(url: str, options: Options, rules: RuleSet) -> str:
    """What to offer the origin: its own Markdown too, unless a selector or a user's rule needs the HTML."""
    return ACCEPT_HTML if options.select or options.remove or rules.has_user_rule(url) else ACCEPT_EITHER


def media_type(content_type: str) -> str:
    return content_type.partition(";")[0].strip().lower()


def qualities(accept: str) -> dict[str, float]:
    """The q-value of each media range. One that cannot be read counts as 0."""
    found: dict[str, float] = {}
    for offer in _QUOTED.sub("", accept).lower().split(","):
        quality = 1.0
        for parameter in offer.split(";")[1:]:
            name, _, value = parameter.partition("=")
            if name.strip() == "q":
                quality = min(float(value), 1) if value.strip().replace(".", "", 1).isdecimal() else 0
        found[media_type(offer)] = max(quality, found.get(media_type(offer), 0))
    return found


def prefers_markdown(accept: str) -> bool:
    ranges = qualities(accept)
    markdown = max(ranges.get(name, 0) for name in MARKDOWN_TYPES)
    return markdown > 0 and markdown >= _html_quality(ranges)


def _html_quality(ranges: Mapping[str, float]) -> float:
    return next((ranges[name] for name in ("text/html", "text/*", "*/*") if name in ranges), 0)


def _reads_a_page(method: str, headers: Mapping[str, str]) -> bool:
    ranges = qualities(headers.get("accept") or "*/*")
    subresource = headers.get("sec-fetch-dest", "document") != "document" or "x-requested-with" in headers
    resumed_download = "range" in headers and "text/html" not in ranges
    package_index = any(name.startswith("application/vnd.pypi.") for name in ranges)
    return method == "GET" and _html_quality(ranges) > 0 and not (subresource or resumed_download or package_index)


def is_cross_site(headers: Mapping[str, str]) -> bool:
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    try:
        return "origin" in headers and urlsplit(headers["origin"]).netloc != headers.get("host")
    except ValueError:
        return True


def is_navigation(headers: Mapping[str, str]) -> bool:
    """Whether a browser is opening a page. Over plain HTTP it sends no Sec-Fetch headers."""
    return headers.get("sec-fetch-mode") == "navigate" or "upgrade-insecure-requests" in headers


def is_top_level_navigation(method: str, headers: Mapping[str, str]) -> bool:
    return _fetch_marks(method, headers) == ("GET", "navigate", "document")


def _fetch_marks(method: str, headers: Mapping[str, str]) -> tuple[str | None, ...]:
    return method, headers.get("sec-fetch-mode"), headers.get("sec-fetch-dest")
