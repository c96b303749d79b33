"""A converted page."""

from __future__ import annotations

import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

from plainweb.extract.page import Notice
from plainweb.markdown import tokens
from plainweb.markdown.front_matter import write_front_matter
from plainweb.options import MODES

__all__ = ["Document", "Notice"]


@dataclass(frozen=True)
class Document:
    """Change one with `dataclasses.replace`. `body` is the Markdown without its front matter."""

    url: str | None = None
    body: str = ""
    metadata: dict[str, Any] = field(default_factory=dict)
    notices: tuple[Notice, ...] = ()
    rule: str | None = None
    status: int = 200
    # What follow-up links are built on, where that is not `url`.
    address: str | None = None
    # Set by views: "2 of 5", the next page's URL, the version that was cut, and front matter left out to save room.
    page: str | None = None
    next: str | None = None
    excerpt_of: str | None = None
    omitted: tuple[str, ...] = ()

    @property
    def title(self) -> str | None:
        return self.metadata.get("title")

    @property
    def front_matter(self) -> str:
        values = {
            "title": self.title,
            "url": self.url,
            "author": self.metadata.get("author"),
            "published": self.metadata.get("published"),
            "description": self.metadata.get("description"),
            "status": self.status if self.status != 200 else None,
            "page": self.page,
            "next": self.next,
            "notice": " ".join(map(self._spell_out, self.notices)),
        }
        return write_front_matter({key: value for key, value in values.items() if key not in self.omitted})

    @property
    def markdown(self) -> str:
        # A body that opens with a fence must not pass for front matter.
        head = self.front_matter or ("---\n---\n" if self.body.startswith("---") else "")
        return f"{head}\n{self.body}" if head and self.body else head or self.body

    @property
    def tokens(self) -> int:
        """The tokens of `markdown`, counted on first use."""
        return self._counted[0]

    @property
    def tokens_estimated(self) -> bool:
        return self._counted[1]

    @property
    def version(self) -> str:
        """A short hash of the whole body. It also tells exact counts from estimates, which cut elsewhere."""
        return self.excerpt_of or f"{zlib.crc32(self.body.encode(errors='replace'), tokens.is_exact()):08x}"

    def excerpt(self, body: str) -> Document:
        """A view of this document, which keeps its version."""
        return replace(self, body=body, excerpt_of=self.version)

    def link(self, parameters: str, *, without: Iterable[str] = ()) -> str | None:
        """This page's address with query `parameters`, such as `ai=full`, in place of any of the same names."""
        address = self.address or self.url
        if not address:
            return None
        path, _, query = address.partition("#")[0].partition("?")
        added = parameters.split("&")
        # A place among these pages means nothing in another view.
        names = {"ai-page", "ai-version", *without, *(pair.partition("=")[0] for pair in added)}

        def stays(pair: str) -> bool:
            name, _, value = pair.partition("=")
            return name not in names or (name == "ai" and value not in MODES)

        return f"{path}?{'&'.join([*filter(stays, filter(None, query.split('&'))), *added])}"

    def to_dict(self) -> dict[str, Any]:
        """Plain data for `json.dumps`, which `from_dict` reads back."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Document:
        notices = tuple(Notice(*notice) for notice in data["notices"])
        return replace(cls(**data), notices=notices, omitted=tuple(data["omitted"]))

    @cached_property
    def _counted(self) -> tuple[int, bool]:
        # Asked first, as the vocabulary may arrive while we count.
        estimated = not tokens.is_exact()
        return tokens.count(self.markdown), estimated

    def _spell_out(self, notice: Notice) -> str:
        if not notice.more:
            return notice.text
        if link := self.link(notice.more):
            return f"{notice.text} See {link}"
        return f"{notice.text} Try the option {notice.more.removeprefix('ai=').removeprefix('ai-')}."
