"""Code in colour. prose.css styles Pygments' classes."""

from functools import cache
from html import escape

from pygments import format as format_tokens
from pygments.formatters.html import HtmlFormatter
from pygments.lexer import Lexer
from pygments.lexers import get_all_lexers, get_lexer_by_name

# Lexers are slow, some far worse than linearly, so a long block and the rest of a long page stay plain.
MAX_BLOCK = 20_000
MAX_PAGE = 200_000


def highlight(code: str, language: str) -> str:
    """HTML whose text is exactly `code`."""
    if len(code) <= MAX_BLOCK and language.lower() in _languages():
        tokens = list(_lexer(language.lower()).get_tokens(code))
        if "".join(text for _, text in tokens) == code:
            return format_tokens(tokens, HtmlFormatter(nowrap=True))
    return escape(code)


@cache
def _languages() -> frozenset[str]:
    """Asked for any other name, Pygments searches every installed package for a plugin."""
    return frozenset(alias for _, aliases, *_ in get_all_lexers(plugins=False) for alias in aliases)


@cache
def _lexer(language: str) -> Lexer:
    return get_lexer_by_name(language, stripnl=False, startinline=True)
