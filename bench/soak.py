"""Send mixed traffic through a gateway for a long time, and see whether it leaks. Needs Linux.

    .venv/bin/python -m bench.soak [--minutes 10] [--rate 20]

Exits with 1 if an answer is wrong, the log has a traceback, memory grows, or descriptors or processes are left over.
"""

import argparse
import asyncio
import itertools
import ssl
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from statistics import median

import aiohttp
import trustme
from aiohttp import web

from tests.support import processes
from tests.support.gateway import MARKDOWN, Gateway
from tests.support.origin import FRESH, LONG_PAGE

SECRET = "a-secret-for-the-soak"
ASSET = bytes(range(256)) * 400
# The caches are small, so that they are full before the first quarter ends and growth after it is a leak.
FLAGS = "--hosts localhost --allow-private 127.0.0.1 --origin-interval 0 --origin-timeout 5 --workers 2"
FLAGS += " --cache-bytes 4MB --rate-limit 9999/second --log-format json"
# From the second quarter to the last, the gateway's own process may grow by this share, and so may all together.
TOLERANCE = 0.02


async def answer(request: web.Request) -> web.StreamResponse:
    match request.match_info["kind"]:
        case "page":
            text = LONG_PAGE.replace("pilot", f"pilot {request.query_string}") * 3
            return web.Response(text=text, content_type="text/html", headers=FRESH)
        case "asset":
            return web.Response(body=ASSET)
        case "damaged":
            return web.Response(text=LONG_PAGE, content_type="text/html", headers={"Content-Encoding": "gzip"})
        case "stall":
            await asyncio.Event().wait()
        case "reset":
            request.transport.abort()
        case "socket":
            await (socket := web.WebSocketResponse()).prepare(request)
            async for message in socket:
                await socket.send_bytes(message.data)
            return socket
    return web.Response(status=404)


class Traffic:
    """Each request comes on a connection of its own, but for those of `kept`."""

    def __init__(self, gateway: Gateway, port: int, ca: trustme.CA) -> None:
        trust = ssl.create_default_context(cafile=gateway.ca)
        ca.configure_trust(trust)
        proxy = gateway.url.replace("://", f"://any:{SECRET}@")
        self.fresh = aiohttp.ClientSession(connector=aiohttp.TCPConnector(ssl=trust, force_close=True), proxy=proxy)
        self.kept = aiohttp.ClientSession(connector=aiohttp.TCPConnector(ssl=trust, keepalive_timeout=3), proxy=proxy)
        bearer = {"Authorization": f"Bearer {SECRET}"}
        self.direct = aiohttp.ClientSession(connector=aiohttp.TCPConnector(force_close=True), headers=bearer)
        self.own, self.site, self.other = gateway.url, f"https://localhost:{port}", f"https://127.0.0.1:{port}"
        self.done: Counter[str] = Counter()
        self.wrong: Counter[str] = Counter()
        self.numbers = itertools.count()
        site, api, page = self.site, f"{self.own}/{self.site}", b"# Harbour guide"
        self.mix = [
            ("converted", lambda n: self.get(self.kept, f"{site}/page?{n}", 200, page)),
            ("converted", lambda n: self.get(self.fresh, f"{site}/page?{n}&ai-max-tokens=500", 200, b"next:")),
            ("cached", lambda n: self.get(self.kept, f"{site}/page", 200, page)),
            ("cached", lambda n: self.get(self.direct, f"{api}/page?ai=outline", 200, b"Anchors")),
            ("untouched", lambda n: self.get(self.kept, f"{site}/asset", 200, ASSET)),
            ("tunnelled", lambda n: self.get(self.fresh, f"{self.other}/asset", 200, ASSET)),
            ("API", lambda n: self.get(self.direct, f"{api}/page?{n}&ai=view", 200, b"Harbour guide")),
            ("API", self.rewrite),
            ("API", lambda n: self.get(self.direct, f"{self.own}/metrics", 200, b"plainweb_pages")),
            ("errors", lambda n: self.get(self.fresh, f"{site}/stall?{n}", 504, b"origin_timeout")),
            ("errors", lambda n: self.get(self.fresh, f"{site}/reset?{n}", 502, b"did not deliver")),
            ("errors", lambda n: self.get(self.direct, f"{api}/damaged?{n}", 502, b"damaged")),
            ("client leaves", lambda n: self.leave(self.fresh, f"{site}/stall?{n}")),
            ("client leaves", lambda n: self.leave(self.direct, f"{api}/stall?{n}")),
            ("WebSockets", lambda n: self.chat(4)),
        ]

    async def get(self, session: aiohttp.ClientSession, url: str, status: int, holding: bytes) -> None:
        async with session.get(url, headers=MARKDOWN) as response:
            body = await response.read()
        assert response.status == status and holding in body, f"{response.status} {body[-120:]!r}"

    async def rewrite(self, number: int) -> None:
        given = {"url": f"{self.site}/{number}", "html": LONG_PAGE, "chunk_tokens": 200}
        async with self.direct.post(f"{self.own}/rewrite", json=given) as response:
            assert (await response.json())["chunks"]

    async def leave(self, session: aiohttp.ClientSession, url: str) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self.get(session, url, 504, b"origin_timeout"), 0.3)

    async def chat(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        async with self.fresh.ws_connect(f"{self.site}/socket") as socket:
            while time.monotonic() < end:
                await socket.send_bytes(ASSET[:4096])
                assert await socket.receive_bytes(timeout=30) == ASSET[:4096]
                await asyncio.sleep(0.1)

    async def check(self, kind: str, request) -> None:
        self.done[kind] += 1
        try:
            await request
        except Exception as error:
            self.wrong[f"{kind}: {error!r}"] += 1

    async def run(self, seconds: float, rate: float) -> None:
        async with asyncio.TaskGroup() as group:
            group.create_task(self.check("WebSockets", self.chat(seconds)))  # This one lasts the run.
            started = time.monotonic()
            for step in range(int(seconds * rate)):
                await asyncio.sleep(started + step / rate - time.monotonic())
                kind, request = self.mix[step % len(self.mix)]
                group.create_task(self.check(kind, request(next(self.numbers))))

    async def at_rest(self, pid: int) -> dict[str, int]:
        # Idle connections to origins expire after five seconds, but are closed only by the next fetch.
        await asyncio.sleep(6)
        await self.get(self.direct, f"{self.own}/{self.site}/reset", 502, b"Cannot fetch")
        await asyncio.sleep(1)
        family = processes.family(pid)
        threads = sum(int(processes.status(member)["Threads"]) for member in family)
        return {"descriptors": sum(map(processes.descriptors, family)), "processes": len(family), "threads": threads}


async def sample_memory(pid: int, seconds: float, samples: list[tuple[float, float]]) -> None:
    started = time.monotonic()
    for step in range(1, 121):
        await asyncio.sleep(started + seconds * step / 120 - time.monotonic())
        samples.append((processes.megabytes(pid), sum(map(processes.megabytes, processes.family(pid)))))
        if step % 12 == 0:
            own, whole = samples[-1]
            print(f"{seconds * step / 120:5.0f} s  gateway {own:6.1f} MB  all processes {whole:6.1f} MB", flush=True)


async def soak(gateway: Gateway, ca: trustme.CA, seconds: float, rate: float) -> list[str]:
    """Returns what is amiss."""
    app, context = web.Application(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    app.router.add_get("/{kind}", answer)
    ca.issue_cert("localhost", "127.0.0.1").configure_cert(context)
    await (runner := web.AppRunner(app, handler_cancellation=True)).setup()
    await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=context).start()
    traffic, pid, samples = Traffic(gateway, runner.addresses[0][1], ca), gateway.process.pid, []
    async with traffic.fresh, traffic.kept, traffic.direct:
        for kind, request in traffic.mix:  # Each door loads what it needs at its first request.
            await traffic.check(kind, request(next(traffic.numbers)))
        await traffic.run(5, rate)
        before = await traffic.at_rest(pid)
        sampling = asyncio.create_task(sample_memory(pid, seconds, samples))
        await traffic.run(seconds, rate)
        await sampling
        after = await traffic.at_rest(pid)
    await runner.cleanup()

    print(f"requests     {traffic.done.total()}: {dict(traffic.done)}")
    print(*(f"{name:12} {before[name]} -> {after[name]}" for name in before), sep="\n")
    faults = [f"{count} times, {what}" for what, count in traffic.wrong.most_common(10)]
    faults += [f"{name} were left over" for name in ("descriptors", "processes") if after[name] > before[name]]
    quarter = len(samples) // 4
    for name, series in zip(("the gateway", "all processes"), zip(*samples, strict=True), strict=True):
        early, late = median(series[quarter : 2 * quarter]), median(series[-quarter:])
        print(f"memory of {name}, second quarter to last: {early:.1f} -> {late:.1f} MB")
        faults += [f"the memory of {name} grew"] if late > early * (1 + TOLERANCE) else []
    return faults


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--minutes", type=float, default=10, help="length of the run (default: 10)")
    parser.add_argument("--rate", type=float, default=20, help="requests a second (default: 20)")
    args, ca = parser.parse_args(), trustme.CA()
    with tempfile.TemporaryDirectory() as home, ca.cert_pem.tempfile() as ca_file:
        with Gateway(home, *FLAGS.split(), "--upstream-ca", ca_file, env={"PLAINWEB_TOKEN": SECRET}) as gateway:
            faults = asyncio.run(soak(gateway, ca, args.minutes * 60, args.rate))
            family = processes.family(gateway.process.pid)
        time.sleep(2)
        faults += [f"process {pid} outlived the gateway" for pid in family if processes.state(pid)]
        faults += [f"the log says ...{line[-500:]}" for line in gateway.log.splitlines() if "Traceback" in line][:3]
    print("\n".join(f"FAILED: {fault}" for fault in faults) or "Flat.")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
