"""A bundled page that negotiates like any other, so that a first try works offline."""

from fastapi import APIRouter, Request, Response

from plainweb.service.converter import Converter
from plainweb.service.negotiation import negotiate, split_query
from plainweb.service.reading import read
from plainweb.service.replies import own_reply
from plainweb.service.source import Source
from plainweb.web.responses import own_url, respond, static_file, static_page


def router(converter: Converter) -> APIRouter:
    routes = APIRouter()

    @routes.get("/demo", include_in_schema=False)
    async def demo(request: Request) -> Response:
        query = split_query(request.scope["query_string"].decode(errors="replace"))
        ask = negotiate(request.method, query, request.headers, force=converter.settings.force)
        if ask is None:
            return static_page("demo.html")
        source = Source(static_file("demo.html"), f"{own_url(request, converter.settings)}/demo", "text/html")
        return respond(own_reply(await read(converter, source, ask), request.method, request.headers))

    return routes
