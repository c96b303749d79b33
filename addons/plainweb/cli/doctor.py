"""`plainweb doctor`: check the set-up and say how to mend it."""

import argparse
import asyncio
import os
import re
import shutil
import socket
import subprocess
from collections.abc import Callable, Iterator
from contextlib import aclosing
from dataclasses import replace
from datetime import UTC, datetime
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

import httpx
from cryptography import x509

from plainweb.cli.private import private_gateway
from plainweb.cli.routing import ca_variables, gateway_url
from plainweb.errors import PlainwebError
from plainweb.markdown import tokens
from plainweb.proxy.certificates import KEY_FILE, certificates_in, ensure_ca
from plainweb.proxy.server import open_redis
from plainweb.rules import RuleStore
from plainweb.service.access import check_exposure, with_token
from plainweb.service.chromium import find_chromium
from plainweb.service.parent_proxy import address_of, checked_proxy, is_gateway, parents
from plainweb.service.rendering.renderer import obstacle
from plainweb.settings import Settings, add_flags, home, load_settings

type Findings = Iterator[tuple[Literal["ok", "note", "FAIL"], str]]

_SECONDS = 10
_EXTRAS = {"browser": "playwright", "mcp": "mcp", "redis": "redis"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It connects only to the gateway, a parent proxy and Redis. The exit status is 1 if a check fails."
    add_flags(parser)


def run(args: argparse.Namespace) -> int:
    settings = load_settings(args)
    failed = False
    for name, check in _CHECKS.items():
        try:
            findings = list(check(settings))
        except PlainwebError as error:
            findings = [("FAIL", str(error))]
        for verdict, text in findings:
            print(f"{verdict:<4}  {name}: {text}", flush=True)
            failed |= verdict == "FAIL"
    return int(failed)


def _settings(settings: Settings) -> Findings:
    check_exposure(settings)
    yield "ok", f"home is {home()}; config is {settings.config or 'not used'}"


def _ca(settings: Settings) -> Findings:
    ca, key = ensure_ca(settings.certs), settings.certs / KEY_FILE
    expiry = x509.load_pem_x509_certificate(ca.read_bytes()).not_valid_after_utc
    if expiry < datetime.now(UTC):
        yield "FAIL", f"it has expired. Delete {key} to have a new one made."
    elif os.name == "posix" and key.stat().st_mode & 0o077:
        yield "FAIL", f"other users may read its key. Run chmod 600 on {key}"
    else:
        yield "ok", f"{ca}, valid until {expiry:%Y-%m-%d}"


def _rules(settings: Settings) -> Findings:
    problems = RuleStore(settings.rule_folders).problems
    yield from (("FAIL", str(problem)) for problem in problems)
    if not problems:
        yield "ok", "every rule file loads"


def _tokens(settings: Settings) -> Findings:
    if tokens.load_vocabulary(settings.vocabulary, download=False):
        yield "ok", "counts are exact"
    else:
        yield (
            "note",
            f"counts are estimates until `serve` fetches o200k_base.tiktoken, or it is in {settings.vocabulary}",
        )


def _parent(settings: Settings) -> Findings:
    for host, port in sorted(set(map(address_of, parents(settings)))):
        try:
            socket.create_connection((host, port), _SECONDS).close()
            yield "ok", f"{host}:{port} takes connections"
        except (OSError, UnicodeError) as error:
            yield "FAIL", f"cannot reach {host}:{port} ({error}). Correct parent_proxy, or HTTPS_PROXY and HTTP_PROXY."


def _gateway(settings: Settings) -> Findings:
    url = gateway_url(settings)
    try:
        response = httpx.get(f"{with_token(url, settings)}/ca.pem", trust_env=False, timeout=_SECONDS)
    except httpx.ConnectError:
        if _shell_is_routed(settings):
            yield "FAIL", f"this shell is routed to {url}, where nothing listens. Start `plainweb serve`."
        else:
            yield "note", f"none at {url}. `plainweb serve` starts one; `plainweb run` needs none."
        return
    except httpx.HTTPError:
        response = httpx.Response(502)
    served = response.content
    if 'realm="plainweb"' in response.headers.get("www-authenticate", ""):
        yield "FAIL", f"the one at {url} needs a token. Set PLAINWEB_TOKEN to one that it knows."
    elif served == ensure_ca(settings.certs).read_bytes():
        yield "ok", f"running at {url}"
    elif served.startswith(b"-----BEGIN CERTIFICATE"):
        yield "FAIL", f"the one at {url} has another CA. Give both the same PLAINWEB_HOME or --certs."
    else:
        yield "FAIL", f"another program listens at {url}. Choose a free port with --listen or PLAINWEB_LISTEN."


def _redis(settings: Settings) -> Findings:
    async def answers() -> bool:
        assert redis
        async with aclosing(redis):
            await redis.set("doctor", b"1", _SECONDS)
            return bool(await redis.get("doctor"))

    if redis := open_redis(settings):
        yield (
            ("ok", "keeps entries")
            if asyncio.run(answers())
            else ("FAIL", "keeps nothing. Start it, or correct redis_url.")
        )


def _shell(settings: Settings) -> Findings:
    if not _shell_is_routed(settings):
        yield "note", 'not routed. Use `plainweb run -- COMMAND`, or eval "$(plainweb env)" beside `plainweb serve`.'
        return
    ours = set(certificates_in(ensure_ca(settings.certs)))
    paths = {name: os.environ.get(name) for name in ca_variables()}
    if lacking := [name for name, path in paths.items() if not (path and ours <= set(certificates_in(Path(path))))]:
        yield "FAIL", f'the gateway\'s CA is not in {", ".join(lacking)}. Run eval "$(plainweb env)".'
    else:
        yield "ok", "routed through the gateway, and trusts its CA"


def _shell_is_routed(settings: Settings) -> bool:
    proxy = os.environ.get("https_proxy") or os.environ.get("HTTPS_PROXY")
    return bool(proxy and is_gateway(checked_proxy(proxy, "HTTPS_PROXY"), settings))


def _node(_: Settings) -> Findings:
    if node := shutil.which("node"):
        usage = subprocess.run([node, "--help"], capture_output=True, check=False).stdout
        if re.search(rb"use[-_]env[-_]proxy", usage, re.IGNORECASE):
            yield "ok", "its fetch() reads the proxy variables"
        else:
            yield "note", "this version's fetch() ignores the proxy variables, though npm reads them. Use Node 24."


def _extras(_: Settings) -> Findings:
    for extra, module in _EXTRAS.items():
        if find_spec(module):
            yield "ok", f"{extra} is installed"
        else:
            yield "note", f"to add {extra}: pip install 'plainweb[{extra}]'"


def _rendering(settings: Settings) -> Findings:
    if reason := obstacle(settings):
        yield "note", f"pages that need JavaScript come back nearly empty. {reason}"
    else:
        yield "ok", f"with {find_chromium(settings)}" + ("" if settings.chromium_sandbox else ", without its sandbox")


def _conversion(settings: Settings) -> Findings:
    async def demo() -> httpx.Response:
        offline = replace(settings, workers=1, download_vocabulary=False)
        async with private_gateway(offline) as (server, _), httpx.AsyncClient(trust_env=False, timeout=None) as client:
            return await client.get(f"{with_token(server.url, settings)}/demo", headers={"Accept": "text/markdown"})

    response = asyncio.run(demo())
    if response.is_success:
        yield "ok", "a private gateway started and converted its demo page"
    else:
        yield "FAIL", f"the demo page gave {response.status_code}: {' '.join(response.text.split())}"


_CHECKS: dict[str, Callable[[Settings], Findings]] = {
    "Settings": _settings,
    "CA": _ca,
    "Rules": _rules,
    "Tokens": _tokens,
    "Parent proxy": _parent,
    "Gateway": _gateway,
    "Redis": _redis,
    "Shell": _shell,
    "Node": _node,
    "Extras": _extras,
    "Rendering": _rendering,
    "Conversion": _conversion,
}
