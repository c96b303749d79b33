"""Where a page's links and images lead in the reader."""

import re
from collections.abc import Callable
from functools import cached_property
from urllib.parse import unquote, urljoin

from plainweb.markdown.document import Document
from plainweb.markdown.views.sections import Part, find_section, read_parts

# There is nothing to read in these.
_FILE = re.compile(
    r"https?://[^/?#]*+/[^?#]*\.(?:pdf|epub|docx?|xlsx?|pptx?|zip|t?gz|xz|bz2|7z|dmg|exe|msi|deb|rpm|whl|jar|"
    r"png|jpe?g|gif|webp|avif|svg|mp[34]|ogg|wav|webm|mov)(?:[?#]|$)",
    re.IGNORECASE,
)
# Each search for a heading reads them all.
_MAX_COMPARISONS = 2_000_000


class Addresses:
    def __init__(self, document: Document, follow: Callable[[str], str]) -> None:
        self._document = document
        self._url = (document.url or "").partition("#")[0]
        self._follow = follow
        self._comparisons = 0

    def image(self, address: str) -> str:
        """An origin's own Markdown has relative addresses."""
        try:
            return urljoin(self._url, address)
        except ValueError:
            return "about:invalid"

    def link(self, address: str) -> str:
        url = self.image(address)
        page, _, fragment = url.partition("#")
        if page == self._url and fragment and (heading := self._heading(unquote(fragment))):
            return f"#{heading}"
        return self._follow(url) if url.lower().startswith(("http://", "https://")) and not _FILE.match(url) else url

    def _heading(self, anchor: str) -> str | None:
        """Markdown keeps no anchors, but most sites make theirs from the heading's words."""
        self._comparisons += len(self._headings)
        names = (anchor, anchor.replace("_", " ")) if self._comparisons <= _MAX_COMPARISONS else ()
        return next((found[0].path[-1].id for name in names if (found := find_section(self._headings, name))), None)

    @cached_property
    def _headings(self) -> list[Part]:
        return [part for part in read_parts(self._document.body) if part.is_heading]
