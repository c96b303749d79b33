"""plainweb hands the web to AI agents as clean Markdown."""

from plainweb.errors import LimitError, OptionError, PlainwebError
from plainweb.library import convert
from plainweb.markdown.document import Document

__all__ = ["Document", "LimitError", "OptionError", "PlainwebError", "convert"]
