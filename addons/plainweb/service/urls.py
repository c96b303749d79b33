"""URLs as they go into headers, Markdown and the log."""

from urllib.parse import quote, urlsplit


def with_parameters(url: str, parameters: str) -> str:
    address, mark, fragment = url.partition("#")
    return f"{address}{'&' if '?' in address else '?'}{parameters}{mark}{fragment}"


def local_url(host: str, port: int) -> str:
    """Where this machine reaches a server that listens at that address."""
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def route_of(url: str) -> str:
    """The fragment, if it names a page of a script's and not a place in one."""
    fragment = url.partition("#")[2]
    return printable_url(f"#{fragment}") if fragment.startswith(("/", "!")) else ""


def printable_url(url: str) -> str:
    """Percent-encode whatever could end the URL in Markdown, a header or a log line."""
    return quote(url, safe="%/:?#[]@!$&'()*+,;=", errors="surrogateescape")


def url_without_secrets(url: str) -> str:
    parts = urlsplit(url)
    path = parts.path.partition(";")[0]
    return printable_url(f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{path}") + ("?..." if parts.query else "")
