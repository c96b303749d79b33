"""Plain timings of the doors that have no peer. Every request is for an address that no cache has seen."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from statistics import median

import httpx
from mcp import Client, StdioServerParameters, stdio_client

from bench.doors.command import run
from bench.doors.pages import LARGE, LAST_WORDS, SMALL, generated
from bench.doors.report import require, table
from bench.doors.rig import Rig, unseen
from tests.support.gateway import BIN, Gateway, clean_environment

# How often each page is asked for, and how many such files make a batch.
_REPEATS = {"/small": 15, "/large": 3}
_BATCH = {"/small": 200, "/large": 6}
_FETCHING = ("--allow-private", "127.0.0.1", "--origin-interval", "0")
_RULE = "match: {hosts: [localhost]}\ncontent: [main]\n"

# Takes a page's address and its HTML, and checks the answer.
type Door = Callable[[str, bytes], Awaitable[object]]


def other_doors(rig: Rig) -> str:
    pages = {"/small": generated(SMALL), "/large": generated(LARGE)}

    async def row(name: str, door: Door) -> Sequence[str]:
        async def once(path: str) -> float:
            started = time.perf_counter()
            await door(f"https://localhost:{port}{path}{unseen()}", pages[path])
            return time.perf_counter() - started

        await once("/small")
        times = [[await once(path) for _ in range(repeats)] for path, repeats in _REPEATS.items()]
        return name, *(f"{1000 * median(own):,.0f}" for own in times)

    async def rows() -> list[Sequence[str]]:
        with rig.gateway(*_FETCHING) as gateway:
            async with _unlocked(gateway) as client:
                found = [await row(name, door) for name, door in _web_doors(client).items()]
        environment = clean_environment(**rig.settings)
        server = StdioServerParameters(command=str(BIN / "plainweb"), args=["mcp", *_FETCHING], env=environment)
        with (rig.scratch() / "mcp.log").open("w") as log:
            async with Client(stdio_client(server, errlog=log)) as tools:
                return [*found, await row("MCP `read_page`, its first page", _mcp_door(tools))]

    with rig.origin(pages) as port:
        found = asyncio.run(rows())
    batches = (f"{1000 * _batch(rig, pages[path], files) / files:,.0f} (of {files})" for path, files in _BATCH.items())
    return table(("ms a page", "10 kB", "1 MB"), [*found, ("`convert --out`, with its start", *batches)])


def _unlocked(gateway: Gateway) -> httpx.AsyncClient:
    with gateway.unlocked() as user:
        return httpx.AsyncClient(base_url=gateway.url, cookies=user.cookies, trust_env=False, timeout=120)


def _web_doors(client: httpx.AsyncClient) -> dict[str, Door]:
    async def whole(request: Awaitable[httpx.Response], kind: str) -> None:
        response = await request
        right = response.status_code == 200 and response.headers["content-type"].startswith(kind)
        require(right and LAST_WORDS.encode() in response.content, f"the whole page as {kind}", response.content)
        require("conversion-reused" not in response.headers.get("cache-status", ""), "a conversion", response.headers)

    async def opened(url: str, html: bytes) -> str:
        response = await client.post("/workbench/open/file", params={"url": url}, content=html)
        require(response.status_code == 200, "an open page", response.content)
        return f"/workbench/pages/{response.json()['id']}"

    async def preview(url: str, html: bytes) -> None:
        await whole(client.get(f"{await opened(url, html)}/preview"), "text/html")

    async def try_rule(url: str, html: bytes) -> None:
        await whole(client.post(f"{await opened(url, html)}/try", json={"text": _RULE}), "application/json")

    def rewrite(**fields: str) -> Awaitable[None]:
        return whole(client.post("/rewrite", json=fields), "application/json")

    return {
        "`GET /https://...`": lambda url, _: whole(client.get(f"/{url}"), "text/markdown"),
        "`POST /rewrite` with `url`": lambda url, _: rewrite(url=url),
        "`POST /rewrite` with `html`": lambda url, html: rewrite(url=url, html=html.decode()),
        "Reader": lambda url, _: whole(client.get(f"/{url}&ai=view"), "text/html"),
        "Workbench: open and preview": preview,
        "Workbench: open and try a rule": try_rule,
    }


def _mcp_door(tools: Client) -> Door:
    async def read_page(url: str, _: bytes) -> None:
        result = await tools.call_tool("read_page", {"url": url})
        require(not result.is_error and "## Part 2" in str(result.content), "the page's start", result)

    return read_page


def _batch(rig: Rig, html: bytes, files: int) -> float:
    folder, out = rig.scratch(), rig.scratch()
    for number in range(files):
        (folder / f"{number}.html").write_bytes(html + f"<!-- {number} -->".encode())
    seconds = run([BIN / "plainweb", "convert", *folder.iterdir(), "--out", out], rig.settings).seconds
    whole = sum(LAST_WORDS.encode() in file.read_bytes() for file in out.iterdir())
    require(whole == files, f"{files} whole pages", whole)
    return seconds
