"""The least mitmproxy addon that serves pages as Markdown."""

import trafilatura
from mitmproxy import http


def response(flow: http.HTTPFlow) -> None:
    assert flow.response
    markdown = trafilatura.extract(flow.response.text, flow.request.url, output_format="markdown")
    flow.response.headers["Content-Type"] = "text/markdown; charset=utf-8"
    flow.response.text = markdown or ""
