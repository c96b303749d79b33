"""A preview's stylesheets, fonts and images. They come through the gateway, and so under its address policy.

What is missed here fails to load: the preview's own policy lets the browser ask nobody else.
"""

import re
from contextlib import suppress
from urllib.parse import quote, urljoin

from plainweb.extract.parse import decode
from plainweb.service.compression import decompress
from plainweb.service.failures import GatewayError
from plainweb.service.source import Source

MAX_LOAD_BYTES = 8 * 1024 * 1024
# The site's bytes come from the gateway's origin, where an SVG that is opened by itself must do nothing.
LOAD_HEADERS = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; sandbox"}
_ADDRESS = re.compile(
    r"""url\(\s*+(?:"([^"\n]*+)"|'([^'\n]*+)'|([^\s"'()]*+))\s*+\)|(?<=@import)\s*+(?:"([^"\n]*+)"|'([^'\n]*+)')""",
    re.I,
)
_IMAGE = re.compile(r"image/(?:png|jpeg|gif|webp|avif|svg\+xml)")


def through_gateway(address: str | None, base: str | None) -> str:
    """Relative to the preview and to its loads alike. Empty for what cannot be loaded."""
    with suppress(ValueError):
        url, mark, fragment = urljoin(base or "", address.strip()).partition("#") if address else ("", "", "")
        if url.startswith(("http://", "https://")):
            return f"load?url={quote(url, safe='', errors='replace')}{mark}{quote(fragment, errors='replace')}"
        if url.startswith("data:"):
            return url + mark + fragment
    return ""


def reroute_css(css: str, base: str | None) -> str:
    def reroute(match: re.Match[str]) -> str:
        address = "".join(match.groups(""))
        if address.startswith(("#", "data:")):
            return match[0]
        return f' url("{through_gateway(address, base)}")'

    return _ADDRESS.sub(reroute, css)


def as_load(source: Source) -> tuple[bytes, str]:
    """In a worker: the body, and a type that no browser takes for a page or a script."""
    if source.status != 200:
        raise GatewayError(f"The origin answered {source.status}.")
    body = decompress(source.body, source.content_encoding, MAX_LOAD_BYTES)
    if source.media_type == "text/css":
        return reroute_css(decode(body, source.content_type), source.url).encode(errors="replace"), "text/css"
    return body, source.media_type if _IMAGE.fullmatch(source.media_type) else "application/octet-stream"
