"""Reading the pages that the user names: URLs, files and standard input."""

import re
import sys
from codecs import BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_BE, BOM_UTF32_LE
from pathlib import Path

from plainweb.errors import PlainwebError
from plainweb.extract.parse import decode, too_large
from plainweb.markdown.origin import with_charset
from plainweb.options import Options, parse_options
from plainweb.service.negotiation import Ask, Form, origin_url, read_ask, split_query
from plainweb.service.source import Source
from plainweb.service.urls import route_of

_USERINFO = re.compile(r"(?<=://)[^/?#]*@")


def is_url(name: str) -> bool:
    return name.lower().startswith(("http://", "https://"))


def without_password(name: str) -> str:
    return _USERINFO.sub("", name, count=1) if is_url(name) else name


def label(name: str) -> str:
    """A source's name as one harmless line of a message."""
    name = without_password(name)
    return name if name.isprintable() else repr(name)


def read_request(name: str, options: Options, *, outline: bool) -> tuple[str, Ask]:
    """A source and what is asked of it. A URL's own `ai` parameters count, under the flags, so that `next` works."""
    query = name.partition("#")[0].partition("?")[2]
    split = split_query(query if is_url(name) else "")
    ask = read_ask(split, {})
    if split.ours:
        name = origin_url(name) + route_of(name)
    form: Form = "outline" if outline or ask.form == "outline" else "markdown"
    return name, Ask(parse_options(ask.options.keywords() | options.keywords()), form, version=ask.version)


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
    if body.startswith((BOM_UTF32_BE, BOM_UTF32_LE)):
        raise PlainwebError("It is in UTF-32, which no browser reads. Save it as UTF-8.")
    if body.startswith(b"%PDF-") or (b"\0" in body[:64] and not body.startswith((BOM_UTF16_BE, BOM_UTF16_LE))):
        raise PlainwebError("It is a binary file, not HTML or Markdown. If it is UTF-16 text, save it as UTF-8.")
    content_type = "text/markdown" if Path(name).suffix.lower() in (".md", ".markdown") else None
    if "\ufffd".encode() not in body and "\ufffd" in decode(body, content_type and with_charset(content_type)):
        advice = "Some bytes do not fit its encoding, and are read as U+FFFD. Save it as UTF-8."
        print(f"plainweb: {label(name)}: {advice}", file=sys.stderr)
    return Source(body, url and without_password(url), content_type)
