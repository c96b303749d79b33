"""The secret that guards the workbench and the list of recent pages. It is made anew at each start.

A browser sends a host's cookies to all of its ports. So the cookie is named by port, goes only to the guarded paths,
and is taken out of whatever the proxy passes on.
"""

import secrets

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse

from plainweb.service.failures import GatewayError
from plainweb.service.negotiation import SECRET_COOKIE, is_cross_site

# A guarded route must lie under one of these.
GUARDED_PATHS = ("/recent", "/workbench")
_SECRET = secrets.token_urlsafe(24)
_ADVICE = "Open the link that plainweb printed in its terminal when it last started."


def secret_link(gateway_url: str) -> str:
    return f"{gateway_url}/unlock?secret={_SECRET}"


async def require_secret(request: Request) -> None:
    """A FastAPI dependency. `SameSite` counts another port as the same site, so that is checked here."""
    if is_cross_site(request.headers):
        raise GatewayError("Another site may not open this page. Type its address, or start at the home page.", 403)
    if not _is_the_secret(request.cookies.get(_cookie_name(request), "")):
        raise GatewayError(f"This page needs the gateway's secret. {_ADVICE}", 403)


def router() -> APIRouter:
    routes = APIRouter()

    @routes.get("/unlock", include_in_schema=False)
    async def unlock(request: Request, secret: str = "") -> Response:
        if not _is_the_secret(secret):
            raise GatewayError(f"That is not the gateway's secret, which changes at each start. {_ADVICE}", 403)
        # After a redirect, a visit that began on another site would still count as that site's. A refresh is ours.
        status, header, to = (200, "Refresh", "0; url=") if is_cross_site(request.headers) else (303, "Location", "")
        response = HTMLResponse("", status, {header: f"{to}/recent", "Cache-Control": "no-store"})
        for path in GUARDED_PATHS:
            response.set_cookie(_cookie_name(request), _SECRET, path=path, httponly=True, samesite="strict")
        return response

    return routes


def _is_the_secret(given: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), _SECRET.encode())


def _cookie_name(request: Request) -> str:
    return f"{SECRET_COOKIE}{request.scope['server'][1]}"
