"""A mitmproxy addon that answers every request with one file."""

from functools import cache
from pathlib import Path

from mitmproxy import addonmanager, ctx, http


def load(loader: addonmanager.Loader) -> None:
    loader.add_option("answer", str, "", "The file to answer with")


@cache
def _answer() -> bytes:
    return Path(ctx.options.answer).read_bytes()


def request(flow: http.HTTPFlow) -> None:
    flow.response = http.Response.make(200, _answer(), {"Content-Type": "text/markdown; charset=utf-8"})
