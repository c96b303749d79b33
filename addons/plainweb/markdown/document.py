"""A converted page."""

from __future__ import annotations

from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

from plainweb.extract.page import Notice
from plainweb.markdown import tokens
from plainweb.markdown.front_matter import write_front_matter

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

    @property
    def title(self) -> str | None:
        return self.metadata.get("title")

    @property
    def front_matter(self) -> str:
        return write_front_matter(
            {
                "title": self.title,
                "url": self.url,
                "author": self.metadata.get("author"),
                "published": self.metadata.get("published"),
                "description": self.metadata.get("description"),
                "status": self.status if self.status != 200 else None,
                "notice": " ".join(map(self._spell_out, self.notices)),
            }
        )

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

    def link(self, parameters: str) -> str | None:
        """This page's address with query `parameters`, such as `ai=full`, in place of any of the same names."""
        address = self.address or self.url
        if not address:
            return None
        path, _, query = address.partition("#")[0].partition("?")
        added = parameters.split("&")
        names = {pair.partition("=")[0] for pair in added}
        kept = [pair for pair in query.split("&") if pair and pair.partition("=")[0] not in names]
        return f"{path}?{'&'.join(kept + added)}"

    def to_dict(self) -> dict[str, Any]:
        """Plain data for `json.dumps`, which `from_dict` reads back."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Document:
        return replace(cls(**data), notices=tuple(Notice(*notice) for notice in data["notices"]))

    @cached_property
    def _counted(self) -> tuple[int, bool]:
        # Asked first, as the vocabulary may arrive while we count.
        estimated = not tokens.is_exact()
        return tokens.count(self.markdown), estimated

    def _spell_out(self, notice: Notice) -> str:
        link = notice.more and self.link(notice.more)
        return f"{notice.text} See {link}" if link else notice.text
