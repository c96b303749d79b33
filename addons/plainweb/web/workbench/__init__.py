"""The rule workbench: a page, a rule, and what the one makes of the other. Mount it behind the secret."""

from fastapi import APIRouter

from plainweb.service.converter import Converter
from plainweb.service.recent import Recent
from plainweb.web.workbench import opening, working
from plainweb.web.workbench.benches import Benches, WorkbenchRoute


def router(converter: Converter, recent: Recent) -> APIRouter:
    routes, benches = APIRouter(route_class=WorkbenchRoute, include_in_schema=False), Benches()
    opening.add_routes(routes, converter, recent, benches)
    working.add_routes(routes, converter, benches)
    return routes
