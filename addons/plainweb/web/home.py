"""The home page. At `/recent`, behind the secret, it also lists recent pages and the rules' health."""

import time
from urllib.parse import urlencode, urlsplit

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from plainweb.errors import OptionError
from plainweb.reader.templating import fill
from plainweb.service.converter import Converter
from plainweb.service.reader_links import in_reader, typed_url
from plainweb.service.recent import Recent
from plainweb.web.responses import own_url, static_file
from plainweb.web.secret import require_secret

_ASSETS = {"base.css": "text/css", "prose.css": "text/css", "home.css": "text/css", "home.js": "text/javascript"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
}


def router(converter: Converter, recent: Recent) -> APIRouter:
    routes = APIRouter(include_in_schema=False)

    def page(request: Request, shown: Recent | None) -> Response:
        address = own_url(request, converter.settings)
        values = {"address": address, "recent": shown, "totals": converter.totals}
        return HTMLResponse(
            fill("web/templates/home.html", **values, reader_path=_reader_path, age=_age), 200, _HEADERS
        )

    @routes.get("/")
    async def home(request: Request) -> Response:
        return page(request, None)

    @routes.get("/recent", dependencies=[Depends(require_secret)])
    async def home_with_activity(request: Request) -> Response:
        return page(request, recent)

    @routes.get("/open")
    async def open_typed_address(url: str = "", workbench: str = "") -> Response:
        address = typed_url(url)
        if "%20" in urlsplit(address).netloc:
            raise OptionError("That is not an address. The box does not search: give one such as example.org/page.")
        return RedirectResponse(
            f"/workbench?{urlencode({'url': address})}" if workbench else _reader_path(address), 303
        )

    @routes.get("/static/{name}")
    async def asset(name: str) -> Response:
        if name not in _ASSETS:
            raise HTTPException(404)
        return Response(static_file(name), media_type=_ASSETS[name], headers={"Cache-Control": "no-cache"})

    return routes


def _reader_path(url: str) -> str:
    return f"/{in_reader(url)}"


def _age(moment: float) -> str:
    seconds = time.time() - moment
    units = (("d", 86400), ("h", 3600), ("min", 60))
    return next((f"{seconds // length:.0f} {unit} ago" for unit, length in units if seconds >= length), "just now")
