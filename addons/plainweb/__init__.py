"""plainweb hands the web to AI agents as clean Markdown."""

from plainweb.errors import LimitError, OptionError, PlainwebError
from plainweb.markdown.document import Document
from plainweb.pipeline import convert

__all__ = ["Document", "LimitError", "OptionError", "PlainwebError", "convert"]
