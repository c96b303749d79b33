"""The addresses of links and images, as they are written."""

import re
from urllib.parse import quote, urljoin, urlsplit

from plainweb.extract.characters import strip_invisible
from plainweb.markdown.tracking import without_tracking
from plainweb.patterns import compile_lazily

_SCHEME = compile_lazily(r"([a-zA-Z][a-zA-Z0-9+.-]*):")
_NOT_A_PLACE = frozenset(("javascript", "vbscript", "data", "blob", "about"))
_UNSAFE = compile_lazily(r"[\s<>\\`|\"\x00-\x1f]")
_BALANCED = compile_lazily(r"(?:[^()]++|\([^()]*+\))*+")
_ENTITY_LIKE = compile_lazily(r"&(?=#?\w+;)")


class Addresses:
    def __init__(self, base: str | None, url: str | None) -> None:
        self._base = base or ""
        self._root = _root(self._base)
        self._site = _root(url or "")
        self._page = (url or "").partition("#")[0]

    def write(self, href: str, *, relative: bool = False) -> str:
        """The destination of a Markdown link, or "" for one that leads nowhere."""
        if not href.isprintable():
            href = re.sub(r"[\t\r\n]", "", strip_invisible(href))
        scheme = _SCHEME.match(href)
        if href in ("", "#") or (scheme and scheme[1].lower() in _NOT_A_PLACE):
            return ""
        url = href if scheme else self._absolute(href)
        if "?" in url:
            url = without_tracking(url)
        if relative and self._site:
            if url.startswith(self._page + "#"):
                url = url.removeprefix(self._page)
            elif url.startswith(self._site + "/") and not url.startswith(self._site + "//"):
                url = url.removeprefix(self._site)
        url = _UNSAFE.sub(lambda match: quote(match[0]), url)
        if ("(" in url or ")" in url) and not _BALANCED.fullmatch(url):
            url = url.replace("(", "%28").replace(")", "%29")
        return _ENTITY_LIKE.sub(r"\\&", url) if ";" in url else url

    def _absolute(self, href: str) -> str:
        if href[0] == "/" and href[:2] != "//" and "/." not in href:
            return self._root + href
        try:
            return urljoin(self._base, href)
        except ValueError:
            return ""


def _root(url: str) -> str:
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    return f"{parts.scheme}://{parts.netloc}" if parts.netloc else ""
