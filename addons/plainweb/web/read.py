"""Reading a page with no proxy setting and no certificate: `GET /https://...` and `POST /rewrite`."""

import json
import re
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from fastapi import APIRouter, Depends, Request, Response
from starlette.convertors import PathConvertor, register_url_convertor

from plainweb.errors import OptionError, PlainwebError
from plainweb.options import MODES, OPTIONS
from plainweb.service import metrics
from plainweb.service.arguments import parse_arguments, schema
from plainweb.service.converter import Converter
from plainweb.service.failures import GatewayError
from plainweb.service.fetching import PRODUCT, parse_url, without_credentials
from plainweb.service.json_form import Rewritten
from plainweb.service.negotiation import Door, is_navigation, read_ask, split_query, wants_reader
from plainweb.service.reading import read_html, read_url
from plainweb.service.replies import link_reply, own_reply, reader_error_reply
from plainweb.service.urls import printable_url, with_parameters
from plainweb.web.responses import own_url, respond

_MARKDOWN: dict[str, Any] = {"text/markdown": {"schema": {"type": "string"}}}
_ERRORS: dict[int | str, dict[str, Any]] = {
    status: {"description": description, "content": _MARKDOWN}
    for status, description in {
        400: "A bad address, option or field",
        401: "The gateway needs a token",
        403: "A private address, or a page that robots.txt forbids",
        415: "Not HTML, Markdown, text or JSON",
        429: "The client is over its rate limit, the origin asked for a pause, or too many requests wait for it",
        502: "The origin is unreachable, or its page is damaged or too large",
        503: "The queue of conversions is full",
        504: "The origin or the conversion took too long",
    }.items()
}
_SUPPLIED = Door(read_call="POST /rewrite", same_arguments="url, html")


class _AddressConvertor(PathConvertor):
    """A path that starts with a scheme, so that every other one is left to the other routes."""

    regex = r"[a-zA-Z][a-zA-Z0-9+.-]*:/[\s\S]*"


register_url_convertor("address", _AddressConvertor())


def router(converter: Converter) -> APIRouter:
    routes = APIRouter(dependencies=[Depends(_refuse_loops)], responses=_ERRORS)

    def door(request: Request) -> Door:
        return Door(f"{own_url(request, converter.settings)}/")

    @routes.get(
        "/{url:address}",
        response_class=Response,
        responses={200: {"description": "The page", "content": _MARKDOWN}},
        openapi_extra={"parameters": _parameters()},
    )
    async def read_page(request: Request) -> Response:
        """The page at an address, as Markdown. Text and JSON come back as they are."""
        query = split_query(_as_text(request.scope["query_string"]))
        url = _address(_as_text(request.scope["raw_path"])[1:], query.theirs)
        if query.values.get("ai") == "0":
            return respond(link_reply(str(without_credentials(parse_url(url))), request.headers))
        reader, cache_control = wants_reader(query), request.headers.get("cache-control", "")
        try:
            ask = replace(read_ask(query, request.headers), door=door(request))
            person = reader and is_navigation(request.headers)
            reading = await read_url(converter, url, ask, cache_control=cache_control, person=person)
        except PlainwebError as error:
            if not reader:
                raise
            metrics.count_error(error)
            return respond(reader_error_reply(error, url))
        return respond(own_reply(reading, request.method, request.headers))

    @routes.post(
        "/rewrite",
        response_model=Rewritten,
        openapi_extra={"requestBody": {"required": True, "content": {"application/json": {"schema": schema()}}}},
    )
    async def rewrite(request: Request) -> Response:
        """The page at `url`, or the `html` given, as Markdown with its metadata, outline and chunks."""
        given = parse_arguments(_parse_json(await request.body()), "json", door(request))
        if given.html is None:
            cache_control = request.headers.get("cache-control", "")
            reading = await read_url(converter, given.url, given.ask, cache_control=cache_control)
        else:
            reading = await read_html(converter, given.url, given.html, replace(given.ask, door=_SUPPLIED))
        return respond(own_reply(reading, request.method, request.headers))

    return routes


async def _refuse_loops(request: Request) -> None:
    """Where `allow_private` covers the gateway itself, an origin could redirect it to itself without end."""
    if request.headers.get("user-agent", "").startswith(f"{PRODUCT}/"):
        raise GatewayError("The gateway does not fetch a page for another plainweb, or for itself.", 508)


def _as_text(raw: bytes) -> str:
    return printable_url(raw.decode(errors="surrogateescape"))


def _address(path: str, query: str) -> str:
    # Generated clients percent-encode the whole address, and some servers in front merge its two slashes.
    url = re.sub("^([^:]*:)/+", r"\1//", path if re.match("[^%]*?:/", path) else unquote(path))
    return with_parameters(url, query) if query else url


def _parse_json(body: bytes) -> object:
    try:
        return json.loads(body)
    except (ValueError, RecursionError) as error:
        raise OptionError(f"The body is not JSON: {error}. Send an object with the field url.") from None


def _parameters() -> list[dict[str, Any]]:
    fields = schema()["properties"]
    query = {f"ai-{spec.name}": fields[spec.keyword] for spec in OPTIONS if spec.name != "full"}
    query |= {"ai": {"type": "string", "enum": list(MODES), "default": "1"}, "ai-version": fields["version"]}
    return [
        {"name": "url", "in": "path", "required": True, "schema": fields["url"]},
        *({"name": name, "in": "query", "schema": described} for name, described in query.items()),
    ]
