"""The pages that are open in the workbench, and what all of its routes answer with."""

import secrets
import sys
from collections.abc import Callable, Coroutine
from typing import Any

from cachetools import LRUCache
from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.routing import APIRoute

from plainweb.errors import OptionError, PlainwebError
from plainweb.rules import RuleError
from plainweb.service.authoring.saving import ConflictError
from plainweb.service.failures import GatewayError, status_of
from plainweb.web.workbench.jobs import Bench

MAX_BYTES = 64 * 1024 * 1024
MAX_PAGES = 32
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Benches(LRUCache[str, Bench]):
    def __init__(self) -> None:
        super().__init__(MAX_BYTES, _cost)

    def add(self, bench: Bench) -> str:
        key = secrets.token_urlsafe(12)
        self[key] = bench
        return key

    def __missing__(self, key: str) -> Bench:
        raise GatewayError("This page is no longer open. Copy your rule, and open the page again.", 404)


def _cost(bench: Bench) -> int:
    """Each page costs at least its share, and the largest can still be open alone."""
    return min(max(sys.getsizeof(bench.sample.html), MAX_BYTES // MAX_PAGES), MAX_BYTES)


class WorkbenchRoute(APIRoute):
    """Adds the headers. The script's calls, which are all POST, get their errors as JSON."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def answer(request: Request) -> Response:
            try:
                response = await handle(request)
            except (PlainwebError, RequestValidationError) as error:
                if request.method != "POST":
                    raise
                response = _as_json(error)
            response.headers.update(_HEADERS)
            return response

        return answer


def _as_json(error: PlainwebError | RequestValidationError) -> Response:
    if isinstance(error, RequestValidationError):
        error = OptionError("; ".join(f"{each['loc'][-1]}: {each['msg']}" for each in error.errors()))
    if isinstance(error, RuleError):
        problems = [(problem.line, problem.message) for problem in error.problems]
        return JSONResponse({"error": "Mend the rule first.", "problems": problems}, 422)
    return JSONResponse({"error": str(error), "conflict": isinstance(error, ConflictError)}, status_of(error))
