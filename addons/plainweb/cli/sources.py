"""Reading the pages that the user names: URLs, files and standard input."""

import re
import sys
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from pathlib import Path

from plainweb.errors import PlainwebError
from plainweb.service.conversion import Source
from plainweb.service.failures import too_large

_USERINFO = re.compile(r"(?<=://)[^/?#]*@")


def is_url(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))


def without_password(name: str) -> str:
    return _USERINFO.sub("", name, count=1) if is_url(name) else name


def label(name: str) -> str:
    """A source's name as one harmless line of a message."""
    name = without_password(name)
    return name if name.isprintable() else repr(name)


def read_file(name: str, url: str | None, max_bytes: int) -> Source:
    try:
        with sys.stdin.buffer if name == "-" else open(name, "rb") as file:
            body = file.read(max_bytes + 1)
    except FileNotFoundError:
        raise PlainwebError("There is no such file. A URL starts with https:// or http://.") from None
    except OSError as error:
        raise PlainwebError(f"Cannot read it: {error.strerror}.") from None
    if len(body) > max_bytes:
        raise too_large(max_bytes)
    if body.startswith(b"%PDF-") or (b"\0" in body[:64] and not body.startswith((BOM_UTF16_BE, BOM_UTF16_LE))):
        raise PlainwebError("It is a binary file, not HTML or Markdown.")
    markdown = Path(name).suffix.lower() in (".md", ".markdown")
    return Source(body, url and without_password(url), "text/markdown" if markdown else None)
