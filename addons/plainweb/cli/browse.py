"""`plainweb browse`: the reader in a Chromium profile of its own, which alone trusts the gateway."""

import argparse
import asyncio
import base64
import hashlib
import os
import signal
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from plainweb.cli.log import log_to_stderr
from plainweb.cli.private import PRIVATE_SETTINGS, private_gateway
from plainweb.errors import PlainwebError
from plainweb.proxy.server import Server
from plainweb.service.chromium import find_chromium
from plainweb.service.negotiation import Door
from plainweb.service.reader_links import reader_address, typed_url
from plainweb.settings import Settings, SettingsError, add_flags, home, load_settings
from plainweb.web.secret import secret_link


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("url", nargs="?", metavar="URL", help="the page to read (default: the gateway's home page)")
    parser.add_argument(
        "--browser-flag",
        action="append",
        default=[],
        metavar="FLAG",
        help="pass a flag to the browser, as in --browser-flag=--lang=de (repeatable)",
    )
    add_flags(parser, [name for name in PRIVATE_SETTINGS if name != "token"])


def run(args: argparse.Namespace) -> int:
    settings, url = load_settings(args), args.url and typed_url(args.url)
    if not (chromium := find_chromium(settings)):
        raise SettingsError(
            f"chromium: cannot run {settings.chromium or 'Chromium or Chrome'}. Install one, or name it with "
            "--chromium. Any other browser can use the reader at the address that `plainweb serve` prints."
        )
    if settings.token:
        print(
            "plainweb: Chromium cannot be handed a token, so its own gateway on loopback needs none.", file=sys.stderr
        )
        settings = replace(settings, token=())
    log_to_stderr(settings)
    asyncio.run(_browse(chromium, args.browser_flag, url, settings))
    return 0


async def _browse(chromium: Path, flags: Sequence[str], url: str | None, settings: Settings) -> None:
    async with private_gateway(settings) as (server, _):
        with tempfile.TemporaryDirectory(prefix="plainweb-") as folder:
            door = Door(hosts=server.converter.settings.hosts, gateway=f"{server.url}/")
            start = reader_address(door, server.converter.rules, url) if url else _start_page(Path(folder), server)
            print(f"Recent pages and workbench: {secret_link(server.url)}\nClose the browser to stop.", flush=True)
            await _wait_for([str(chromium), *_flags(server), *flags, start], Path(folder, "browser.log"))


def _start_page(folder: Path, server: Server) -> str:
    """On the browser's command line, the secret would be in sight of the machine's other users."""
    page = folder / "start.html"
    page.write_text(f'<meta http-equiv="refresh" content="0; url={secret_link(server.url)}">')
    return page.as_uri()


def trust_flag(ca: Path) -> str:
    """Has one run of Chromium accept this CA, with no change to any trust store."""
    key = x509.load_pem_x509_certificate(ca.read_bytes()).public_key()
    pin = hashlib.sha256(key.public_bytes(Encoding.DER, PublicFormat.SubjectPublicKeyInfo)).digest()
    return f"--ignore-certificate-errors-spki-list={base64.b64encode(pin).decode()}"


def _flags(server: Server) -> list[str]:
    flags = [
        f"--user-data-dir={home() / 'browser'}",
        f"--proxy-server={server.url}",
        "--proxy-bypass-list=<-loopback>",
        trust_flag(server.ca),
        "--no-first-run",
        "--no-default-browser-check",
        "--disable-background-networking",
    ]
    if sys.platform == "linux" and os.geteuid() == 0:
        print("plainweb: as root, Chromium runs only without its sandbox.", file=sys.stderr)
        flags.append("--no-sandbox")
    return flags


async def _wait_for(command: Sequence[str], log: Path) -> None:
    stopped = False

    def stop() -> None:
        nonlocal stopped
        stopped = True
        with suppress(ProcessLookupError):
            browser.terminate()

    # Chromium says much that is of no interest unless it fails.
    with log.open("wb") as errors:
        try:
            browser = await asyncio.create_subprocess_exec(*command, stderr=errors)
        except OSError as error:
            raise SettingsError(f"chromium: cannot run {command[0]}: {error.strerror}") from None
    for number in (signal.SIGINT, signal.SIGTERM):
        with suppress(NotImplementedError):  # On Windows, the console tells the browser itself.
            asyncio.get_running_loop().add_signal_handler(number, stop)
    if await browser.wait() and not stopped:
        last_words = "\n".join(log.read_text(errors="replace").splitlines()[-5:])
        raise PlainwebError(f"The browser ended with status {browser.returncode}.\n{last_words}".strip())
