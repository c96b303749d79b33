"""How much a huge page holds up small ones."""

import asyncio
import time
from statistics import quantiles

from bench.doors.pages import HUGE, SMALL, generated
from bench.doors.report import at_most, table
from bench.doors.rig import MARKDOWN, Rig, require_conversion, unseen
from bench.doors.wire import Client, Route

_ROUNDS = 3
_WARM_UP = 20


def beside_a_huge_page(rig: Rig) -> str:
    with rig.origin({"/small": generated(SMALL), "/huge": generated(HUGE)}) as port, rig.gateway() as gateway:
        busy, idle = asyncio.run(_measure(Route(gateway.port, port, gateway.ca)))
    (busy_p50, busy_p99), (idle_p50, idle_p99) = (quantiles(each, n=100)[49::49] for each in (busy, idle))
    return table(
        (f"ms a small page, of {len(busy):,}", "While 5 MB converts", "Idle", "Ratio", "Target"),
        [
            ("p99", f"{busy_p99:.1f}", f"{idle_p99:.1f}", *at_most(busy_p99 / idle_p99, 3)),
            ("Median", f"{busy_p50:.1f}", f"{idle_p50:.1f}", f"{busy_p50 / idle_p50:.2f}", ""),
        ],
    )


async def _measure(route: Route) -> tuple[list[float], list[float]]:
    busy: list[float] = []
    idle: list[float] = []
    async with route.connect() as client, route.connect() as other:
        # Together, so that each worker has converted before.
        for _ in range(_WARM_UP):
            await asyncio.gather(_milliseconds(client, "/small"), _milliseconds(other, "/small"))
        for _ in range(_ROUNDS):
            huge = asyncio.create_task(_milliseconds(other, "/huge"))
            while not huge.done():
                busy.append(await _milliseconds(client, "/small"))
            await huge
            await asyncio.sleep(0.5)  # A worker that grew is being replaced, which is not idle.
            while len(idle) < len(busy):
                idle.append(await _milliseconds(client, "/small"))
    return busy, idle


async def _milliseconds(client: Client, path: str) -> float:
    started = time.perf_counter()
    reply = await client.get(path + unseen(), MARKDOWN)
    seconds = time.perf_counter() - started
    require_conversion(reply)
    return 1000 * seconds
