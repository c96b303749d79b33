"""The resident memory of a gateway and all its processes."""

import asyncio
import re
from collections.abc import Sequence
from pathlib import Path

from bench.doors.pages import SMALL, generated
from bench.doors.report import at_most, table
from bench.doors.rig import MARKDOWN, WORKERS, Rig, require_conversion, unseen
from bench.doors.wire import Route
from tests.support import processes
from tests.support.gateway import Gateway

_TARGET = 400


def resident(rig: Rig) -> str:
    async def read_pages(route: Route) -> None:
        async with route.connect() as client:
            for _ in range(50):
                require_conversion(await client.get("/page" + unseen(), MARKDOWN))

    async def use_every_worker(route: Route) -> None:
        await asyncio.gather(*(read_pages(route) for _ in range(2 * WORKERS)))

    with rig.origin({"/page": generated(SMALL)}) as port, rig.gateway("--cache-bytes", 0) as gateway:
        rows = [_row("Just started", gateway)]
        asyncio.run(use_every_worker(Route(gateway.port, port, gateway.ca)))
        rows.append(_row("After small pages", gateway))
    return table((f"MB with {WORKERS} workers", "RSS of each process", "Summed RSS", "Target", "PSS", "Target"), rows)


def _row(name: str, gateway: Gateway) -> Sequence[str]:
    family = processes.family(gateway.process.pid)
    rss, pss = ([_megabytes(pid, field) for pid in family] for field in ("Rss", "Pss"))
    each = " + ".join(f"{own:.0f}" for own in rss)
    return name, each, *at_most(sum(rss), _TARGET, 0), *at_most(sum(pss), _TARGET, 0)


def _megabytes(pid: int, field: str) -> float:
    [kibibytes] = re.findall(rf"^{field}: +(\d+)", Path(f"/proc/{pid}/smaps_rollup").read_text(), re.MULTILINE)
    return int(kibibytes) * 1024 / 1e6
