"""Conversions that may not be the whole page yet, and the workers' part in completing them."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from plainweb.errors import OptionError
from plainweb.library import with_rule_defaults
from plainweb.markdown.document import Document, Notice
from plainweb.options import Options
from plainweb.service.conversion import Conversion, convert_source, present
from plainweb.service.negotiation import Ask
from plainweb.service.source import Source
from plainweb.service.store import pack, unpack

SHELL = "needs-javascript"
_WALLS = (SHELL, "bot-wall", "consent-wall", "empty")
# Escapes, code and display math are matched only to be passed over.
_FOOTNOTE = re.compile(
    r"\\.|(?<!`)(`++).*?(?<!`)\1(?!`)|^[ >]*+(~{3,}+|\$\$$).*?^[ >]*+\2|\[\^(?P<label>[^\]\s]{1,100})\]", re.S | re.M
)
_DEFINITION = re.compile(r"^[ >]*\[\^([^\]\s]+)\]:", re.M)


class Needs(NamedTuple):
    """What a converted page calls for. `wall` is the kind of notice that says that it is not the real page."""

    render: bool
    follow: str | None
    wall: str | None

    @classmethod
    def of(cls, document: Document, options: Options) -> Self:
        wall = next((notice.kind for notice in document.notices if notice.kind in _WALLS), None)
        render = with_rule_defaults(document, options).render
        return cls(render == "1" or (render == "auto" and wall == SHELL), document.metadata.get("follow"), wall)

    @property
    def anything(self) -> bool:
        return self.render or bool(self.follow)


@dataclass(frozen=True)
class Draft:
    """One source's conversion, and its key in the cache."""

    source: Source
    key: str
    conversion: bytes = field(repr=False)
    needs: Needs
    reused: bool

    @classmethod
    def read(cls, source: Source, key: str, entry: bytes, *, reused: bool) -> Self:
        needs, [conversion] = unpack(entry)
        return cls(source, key, conversion, Needs(**needs), reused)


class Whole(NamedTuple):
    """The parts of one document. Each notice takes the place of the parts' own of its kind."""

    parts: Sequence[Draft]
    notices: Sequence[Notice] = ()


def draft_source(source: Source, ask: Ask, max_bytes: int, max_depth: int) -> tuple[bytes, bytes | None]:
    """In a worker: an entry for `Draft.read` and, to save a second job, the view if the page needs nothing more."""
    conversion = convert_source(source, ask, max_bytes, max_depth)
    needs = Needs.of(conversion.document, ask.options)
    if source.kind != "page":
        needs = needs._replace(render=False)
    entry = pack(needs._asdict(), conversion.dump())
    if not needs.anything:
        with suppress(OptionError):  # The conversion is worth keeping. `present_draft` raises the error again.
            return entry, present(conversion, ask)
    return entry, None


def present_draft(conversion: bytes, ask: Ask) -> bytes:
    """In a worker: the view of a page that needs nothing more."""
    return present(Conversion.load(conversion), ask)


def present_whole(conversions: Sequence[bytes], notices: Sequence[Notice], ask: Ask) -> bytes:
    """In a worker: the view of the parts as one document."""
    parts = list(map(Conversion.load, conversions))
    whole = join([part.document for part in parts], notices)
    return present(Conversion(whole, sum(part.original_tokens for part in parts)), ask)


def join(parts: Sequence[Document], notices: Sequence[Notice]) -> Document:
    first, *later = parts
    title = first.body.partition("\n")[0] + "\n" if first.body.startswith("# ") else ""
    bodies = [first.body, *(_relabel(part.body.removeprefix(title), n) for n, part in enumerate(later, 2))]
    body = "\n".join(text.strip("\n") + "\n" for text in bodies if text.strip()) if later else first.body
    replaced = {notice.kind for notice in notices}
    own = dict.fromkeys(notice for part in parts for notice in part.notices if notice.kind not in replaced)
    metadata = {name: value for name, value in first.metadata.items() if name != "follow"}
    metadata |= {"parts": [part.url for part in parts]} if later else {}
    metadata |= {"follow": parts[-1].metadata["follow"]} if "part-missing" in replaced else {}
    return replace(first, body=body, metadata=metadata, notices=(*notices, *own))


def _relabel(body: str, part: int) -> str:
    """Footnote 1 of part 2 becomes `2-1`."""
    if not (defined := set(_DEFINITION.findall(body))):
        return body
    return _FOOTNOTE.sub(lambda match: f"[^{part}-{match['label']}]" if match["label"] in defined else match[0], body)
