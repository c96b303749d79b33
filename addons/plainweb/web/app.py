"""The app, put together from one router a file."""

from http import HTTPStatus
from pathlib import Path

from fastapi import Depends, FastAPI, Request, Response
from starlette.exceptions import HTTPException

from plainweb.errors import PlainwebError
from plainweb.service import metrics
from plainweb.service.converter import Converter
from plainweb.service.failures import GatewayError
from plainweb.service.negotiation import is_navigation
from plainweb.service.recent import Recent
from plainweb.service.replies import error_reply, reader_error_reply
from plainweb.web import demo, home, read, secret, setup, workbench
from plainweb.web.responses import respond

# Pages that only a person opens. In a browser, their errors are pages too.
_FOR_PEOPLE = ("/open", "/unlock", *secret.GUARDED_PATHS)


def create_app(converter: Converter, ca: Path) -> FastAPI:
    # FastAPI's documentation pages load their scripts from a CDN.
    app = FastAPI(title="plainweb", docs_url=None, redoc_url=None)
    recent = Recent()
    converter.observers.append(recent.observe)
    metrics.measure(converter)
    app.include_router(secret.router())
    app.include_router(home.router(converter, recent))
    app.include_router(setup.router(converter, ca))
    app.include_router(workbench.router(converter, recent), dependencies=[Depends(secret.require_secret)])
    app.include_router(demo.router(converter))
    app.include_router(read.router(converter))

    @app.exception_handler(PlainwebError)
    async def explain(request: Request, error: PlainwebError) -> Response:
        metrics.count_error(error)
        if request.url.path in _FOR_PEOPLE and is_navigation(request.headers):
            return respond(reader_error_reply(error, None))
        return respond(error_reply(error, request.headers))

    @app.exception_handler(HTTPException)
    async def explain_routing(request: Request, error: HTTPException) -> Response:
        if allowed := (error.headers or {}).get("Allow"):
            cause = f"This path takes {allowed}, not {request.method}."
        else:
            cause = f"{HTTPStatus(error.status_code).description}."
        message = f"{cause} To read a page, give its whole address, as in /https://example.org/page."
        response = await explain(request, GatewayError(message, error.status_code))
        response.headers.update(error.headers or {})
        return response

    return app
