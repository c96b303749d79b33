"""Run the gateway."""

import argparse
import asyncio
import shlex
import signal
from contextlib import suppress

from plainweb.cli.log import log_to_stderr
from plainweb.proxy.server import Server, serve
from plainweb.service.hosts import host_table
from plainweb.settings import Settings, add_flags, load_settings
from plainweb.web.secret import secret_link


def configure(parser: argparse.ArgumentParser) -> None:
    add_flags(parser)


def run(args: argparse.Namespace) -> int:
    settings = load_settings(args)
    log_to_stderr(settings)
    with suppress(KeyboardInterrupt):
        asyncio.run(_serve_until_stopped(settings))
    return 0


async def _serve_until_stopped(settings: Settings) -> None:
    signals: asyncio.Queue[signal.Signals] = asyncio.Queue()
    for number in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):  # Windows has KeyboardInterrupt alone.
            asyncio.get_running_loop().add_signal_handler(number, signals.put_nowait, number)
    async with serve(settings) as server:
        print(_welcome(server), flush=True)
        if await signals.get() == signal.SIGTERM:
            # A second signal cuts the wait short.
            waits = [
                asyncio.create_task(server.drain.finish(settings.drain_timeout)),
                asyncio.create_task(signals.get()),
            ]
            await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
            for wait in waits:
                wait.cancel()


def _welcome(server: Server) -> str:
    settings = server.converter.settings
    patterns = settings.hosts
    hosts = sorted({host for row, touched in host_table(patterns, server.converter.rules) if touched for host in row})
    exempt = [pattern for pattern in patterns if pattern.startswith("!")]
    example = next((host.removeprefix("*.") for host in hosts if host != "*"), "example.org")
    ask = "curl -H 'Accept: text/markdown'"
    to_server, to_proxy = (" -H 'Authorization: Bearer TOKEN'", " -U any:TOKEN") if settings.token else ("", "")
    shared = f"Shared, with a token, at {settings.public_url or settings.listen}\n" if settings.token else ""
    return f"""\
plainweb is listening on {server.url}
{shared}Converting: {", ".join([*hosts, *exempt]) or "no host yet; name some with --hosts"}
CA certificate: {server.ca}
Reader, recent pages and workbench: {secret_link(server.url)}

Try it offline, and then as a proxy:
  {ask}{to_server} {server.url}/demo
  {ask} -L -x {server.url}{to_proxy} --cacert {shlex.quote(str(server.ca))} https://{example}/
Or with no proxy and no certificate:
  curl{to_server} {server.url}/https://{example}/
"""
