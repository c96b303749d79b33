"""plainweb hands the web to AI agents as clean Markdown."""

from importlib import import_module
from typing import TYPE_CHECKING

from plainweb.errors import LimitError, OptionError, PlainwebError

__all__ = ["Document", "LimitError", "OptionError", "PlainwebError", "convert"]

if TYPE_CHECKING:
    from plainweb.library import convert
    from plainweb.markdown.document import Document
else:
    # Loaded on first use, so that importing one module of the package does not load the whole converter.
    _LAZY = {"convert": "plainweb.library", "Document": "plainweb.markdown.document"}

    def __getattr__(name: str) -> object:
        if name not in _LAZY:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        found = globals()[name] = getattr(import_module(_LAZY[name]), name)
        return found

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
