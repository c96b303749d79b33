"""Responses for the routers."""

from importlib.resources import files

from fastapi import Request, Response

from plainweb.service.replies import Reply
from plainweb.settings import Settings

_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Vary": "Accept",
}


def respond(reply: Reply) -> Response:
    response = Response(reply.body, reply.status)
    response.raw_headers += [(name.lower(), value) for name, value in reply.raw_headers]
    return response


def own_url(request: Request, settings: Settings) -> str:
    """The gateway's address as links should give it, with no slash at the end."""
    return settings.public_url or str(request.base_url).rstrip("/")


def static_file(name: str) -> bytes:
    return (files("plainweb.web") / "static" / name).read_bytes()


def static_page(name: str) -> Response:
    return Response(static_file(name), media_type="text/html", headers=_PAGE_HEADERS)
