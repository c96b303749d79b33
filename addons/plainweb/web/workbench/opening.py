"""The workbench's own files, and the ways to open a page in it."""

from dataclasses import replace
from importlib.resources import files
from typing import Annotated, Any

from fastapi import APIRouter, Body, Request, Response

from plainweb.service.converter import Converter
from plainweb.service.failures import GatewayError
from plainweb.service.fetching import parse_url, without_credentials
from plainweb.service.negotiation import ACCEPT_HTML, origin_url
from plainweb.service.recent import Recent
from plainweb.service.source import Source
from plainweb.web.responses import static_file
from plainweb.web.workbench import jobs
from plainweb.web.workbench.benches import Benches

# A rule for the gateway's own host would have it intercept that host, so the demo poses as another site.
DEMO_URL = "https://tea.example/brewing"
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; frame-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_TYPES = {"js": "text/javascript", "css": "text/css"}


def add_routes(routes: APIRouter, converter: Converter, recent: Recent, benches: Benches) -> None:
    assets = {file.name: file.read_bytes() for file in (files(__package__) / "static").iterdir()}

    @routes.get("/workbench")
    async def workbench() -> Response:
        return Response(assets["index.html"], media_type="text/html", headers={"Content-Security-Policy": _POLICY})

    @routes.get("/workbench/static/{name}.{kind}")
    async def asset(name: str, kind: str) -> Response:
        if kind not in _TYPES or f"{name}.{kind}" not in assets:
            raise GatewayError("The workbench has no such file.", 404)
        return Response(assets[f"{name}.{kind}"], media_type=_TYPES[kind])

    @routes.post("/workbench/recent")
    async def recent_pages() -> list[dict[str, Any]]:
        return [{"id": page.id, "url": page.url, "title": page.title} for page in recent.pages()]

    @routes.post("/workbench/open/url")
    async def open_url(url: Annotated[str, Body(embed=True)]) -> dict[str, Any]:
        address = parse_url(origin_url(url))
        return await _open(await converter.visitor.fetch(address, lambda _: ACCEPT_HTML, person=True))

    @routes.post("/workbench/open/recent")
    async def open_recent(id: Annotated[str, Body(embed=True)]) -> dict[str, Any]:
        if (source := recent.source(id)) is None:
            raise GatewayError("That page is no longer among the recent ones. Open it by its address.", 404)
        return await _open(source)

    @routes.post("/workbench/open/file")
    async def open_file(request: Request, url: str = "") -> dict[str, Any]:
        address = str(without_credentials(parse_url(url))) if url else None
        return await _open(Source(await request.body(), address))

    @routes.post("/workbench/open/demo")
    async def open_demo() -> dict[str, Any]:
        return await _open(Source(static_file("demo.html"), DEMO_URL))

    async def _open(source: Source) -> dict[str, Any]:
        settings = converter.settings
        limits = settings.max_bytes, settings.max_depth
        folders = tuple(folder.absolute() for folder in settings.rule_folders)
        bench, facts = await converter.run(jobs.open_bench, replace(source, headers=()), folders, *limits)
        return {"id": benches.add(bench), **facts}
