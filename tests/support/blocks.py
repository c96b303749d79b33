"""What a Markdown parser finds in a converted page."""

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

import plainweb

_PARSER = MarkdownIt("commonmark").use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False)


def markdown_of(html, **options):
    return plainweb.convert(f"<body>{html}", full=True, **options).body.strip("\n")


def tokens_of(html, **options):
    blocks = _PARSER.parse(markdown_of(html, **options))
    return [token for block in blocks for token in (block, *(block.children or ()))]


def fences_of(html, **options):
    return [token.content[:-1] for token in tokens_of(html, **options) if token.type == "fence"]
