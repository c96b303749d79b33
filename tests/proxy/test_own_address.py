import asyncio

import pytest
from fastapi import FastAPI, Request
from fastapi.responses import StreamingResponse
from mitmproxy.test import tflow

from plainweb.proxy.own_address import call_app


def test_it_answers_through_the_proxy_too(gateway, client):
    assert client.get(f"{gateway.url}/health").json() == {"status": "ok"}


def test_an_unknown_host_is_refused_and_never_forwarded(gateway, plain_origin):
    response = gateway.request("/health", headers={"Host": f"rebound.invalid:{gateway.port}"})
    assert response.status_code == 403
    assert gateway.request("/health", headers={"Host": f"localhost:{plain_origin.server_port}"}).status_code == 200
    assert plain_origin.requests == []


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "https://other.example"}, 403),
        ({"Sec-Fetch-Site": "same-site", "Sec-Fetch-Mode": "navigate", "Sec-Fetch-Dest": "iframe"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate", "Sec-Fetch-Dest": "document"}, 200),
        ({"Sec-Fetch-Site": "same-origin", "Sec-Fetch-Mode": "cors"}, 200),
    ],
)
def test_another_site_may_only_navigate_here(gateway, headers, status):
    assert gateway.request("/demo?ai=1", headers=headers).status_code == status


def test_a_request_body_is_bounded(start_gateway):
    assert start_gateway("--max-bytes", "10kB").request("/health", "POST", content=bytes(200_000)).status_code == 413


def test_the_app_sees_the_request_as_it_was_sent():
    app = FastAPI()

    @app.post("/{rest:path}")
    async def echo(rest: str, request: Request):
        return StreamingResponse(iter([f"{request.url.scheme} {rest} {request.url.query} ", await request.body()]))

    flow = tflow.tflow()
    flow.request.method, flow.request.path, flow.request.content = "POST", "/https://a/b%20c?d=%2F+e", b"body"
    assert asyncio.run(call_app(app, flow)).content == b"http https://a/b c d=%2F+e body"
