"""Requests a second through the gateway, beside a peer that is given the same requests."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from pathlib import Path
from statistics import median
from typing import NamedTuple

from bench.doors.pages import HUGE, SMALL, generated
from bench.doors.report import at_least, require, table
from bench.doors.rig import MARKDOWN, Rig, require_conversion, unseen
from bench.doors.wire import Client, Route
from tests.support import processes
from tests.support.gateway import Gateway

CLIENTS = 8
_HERE = Path(__file__).parent
_HEADER = ("Requests a second", "plainweb", "Peer", "Ratio", "Target", "CPU ms a request: plainweb", "Peer", "Client")


class Side(NamedTuple):
    """`request` makes the request of a given number, and checks the answer."""

    proxy: Gateway
    route: Route
    request: Callable[[Client, int], Awaitable[None]]


class Turn(NamedTuple):
    seconds: float
    proxy_cpu: float
    client_cpu: float


def uncached(rig: Rig) -> str:
    pages = {f"/{number}": html for number, html in enumerate(rig.sample)}
    with rig.origin(pages) as port, rig.gateway() as ours, rig.mitmdump("-s", _HERE / "peer_trafilatura.py") as peer:
        sides = [Side(proxy, Route(proxy.port, port, proxy.ca), _converting()) for proxy in (ours, peer)]
        row = _race("Uncached, beside a trafilatura addon", sides, requests=len(pages), rounds=3, target=4)
        require("safety-net" not in ours.log, "no use of the safety net", ours.log)
    return table(_HEADER, [row])


def _converting() -> Callable[[Client, int], Awaitable[None]]:
    first: dict[int, bytes] = {}

    async def request(client: Client, number: int) -> None:
        query = unseen()
        head, body = await client.get(f"/{number}{query}", MARKDOWN)
        require(b"content-type: text/markdown" in head and b"conversion-reused" not in head, "a new conversion", head)
        if b"\r\nx-markdown-tokens:" in head:
            require(f"/{number}{query}".encode() in body, f"the address of page {number}", body)
        body = body.replace(query[1:].encode(), b"")
        require(body == first.setdefault(number, body), f"page {number} as it came the first time", body)

    return request


def hits(rig: Rig) -> str:
    async def fill(route: Route) -> bytes:
        async with route.connect() as client:
            require_conversion(reply := await client.get("/page?fresh", MARKDOWN))
            return reply.body

    async def fixed(client: Client, _: int, mark: bytes = b"") -> None:
        reply = await client.get("/page?fresh", MARKDOWN)
        require(reply.body == markdown and mark in reply.head, "the stored page", reply)

    async def hit(client: Client, number: int) -> None:
        await fixed(client, number, b"\r\ncache-status: plainweb; hit")

    with rig.origin({"/page": generated(SMALL)}) as port, rig.gateway() as ours:
        route, file = Route(ours.port, port, ours.ca), rig.scratch() / "answer.md"
        file.write_bytes(markdown := asyncio.run(fill(route)))
        with rig.mitmdump("-s", _HERE / "peer_fixed.py", f"--set=answer={file}") as peer:
            sides = Side(ours, route, hit), Side(peer, Route(peer.port, port, peer.ca), fixed)
            row = _race("Cache hits, beside a fixed response", sides, requests=1000, rounds=5, target=0.6)
    return table(_HEADER, [row])


def untouched(rig: Rig) -> str:
    pages = {"/10kB": generated(SMALL), "/5MB": generated(HUGE)}

    def race(name: str, routes: dict[Gateway, Route], path: str, requests: int) -> Sequence[str]:
        async def request(client: Client, _: int) -> None:
            reply = await client.get(path, "Accept: text/html\r\n")
            require(reply.body == pages[path], "the origin's bytes", reply)

        sides = [Side(proxy, route, request) for proxy, route in routes.items()]
        return _race(f"{name}, {path[1:]}, beside mitmdump", sides, requests=requests, rounds=5, target=0.9)

    with rig.origin(pages) as port, rig.gateway() as ours:
        with rig.mitmdump() as peer:
            routes = {proxy: Route(proxy.port, port, proxy.ca) for proxy in (ours, peer)}
            rows = [race("Intercepted", routes, "/10kB", 600), race("Intercepted", routes, "/5MB", 16)]
        with rig.mitmdump("--ignore-hosts", ".") as peer:
            routes = {proxy: Route(proxy.port, port, rig.origin_ca, "127.0.0.1") for proxy in (ours, peer)}
            rows += [race("Tunnelled", routes, "/10kB", 3000), race("Tunnelled", routes, "/5MB", 32)]
    return table(_HEADER, rows)


def _race(name: str, sides: Sequence[Side], *, requests: int, rounds: int, target: float) -> Sequence[str]:
    """The sides take turns, so that both meet the same machine. A first round only warms them up."""
    turns = [[asyncio.run(_turn(side, requests)) for side in sides] for _ in range(1 + rounds)][1:]
    ours, peers = zip(*turns, strict=True)
    rates = [f"{requests / median(turn.seconds for turn in own):,.0f}" for own in (ours, peers)]
    ratio = median(peer.seconds / our.seconds for our, peer in turns)
    cpu = [*(sum(turn.proxy_cpu for turn in own) for own in (ours, peers)), sum(turn.client_cpu for turn in ours)]
    return name, *rates, *at_least(ratio, target), *(f"{1000 * each / requests / rounds:.2f}" for each in cpu)


async def _turn(side: Side, requests: int) -> Turn:
    numbers = iter(range(requests))

    async def work(client: Client) -> None:
        for number in numbers:
            await side.request(client, number)

    def clocks() -> tuple[float, float, float]:
        family = processes.family(side.proxy.process.pid)
        return time.perf_counter(), sum(map(processes.cpu_seconds, family)), time.process_time()

    async with AsyncExitStack() as stack:
        clients = [await stack.enter_async_context(side.route.connect()) for _ in range(CLIENTS)]
        before = clocks()
        await asyncio.gather(*map(work, clients))
        return Turn(*(end - start for start, end in zip(before, clocks(), strict=True)))
