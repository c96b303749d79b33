"""HTML templates, which escape every value, and the words and colours that they share."""

import re
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jinja2 import Environment

_SCHEME = re.compile(r"[^/?#]*:")
_SAFE_SCHEMES = ("http:", "https:", "mailto:", "tel:")


def fill(path: str, **values: Any) -> bytes:
    """`path` is that of a template within the package."""
    return _environment().get_template(path).render(values).encode(errors="replace")


def is_safe_address(address: str) -> bool:
    return not _SCHEME.match(address) or address.lower().startswith(_SAFE_SCHEMES)


def budget_colour(tokens: int) -> str:
    return "green" if tokens < 2000 else "yellow" if tokens <= 6000 else "orange"


def saving(tokens: int, original_tokens: int) -> str:
    """Rounded down, so that it is never 100%. Empty when nothing was saved."""
    percent = 100 * (original_tokens - max(tokens, 1)) // max(original_tokens, 1)
    return f"{percent}%" if percent > 0 else ""


@cache
def _environment() -> "Environment":
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader("plainweb", ""),
        autoescape=True,
        undefined=StrictUndefined,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"number": "{:,}".format, "budget_colour": budget_colour, "saving": saving}
    environment.tests["safe_address"] = is_safe_address
    return environment
