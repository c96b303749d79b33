"""A gateway for one command alone."""

import os
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path

from plainweb.cli.routing import PROXY_VARIABLES, write_bundle
from plainweb.proxy.certificates import check_upstream_ca, ensure_ca
from plainweb.proxy.server import Server, serve
from plainweb.service.parent_proxy import checked_proxy, is_gateway
from plainweb.settings import SHARING_SETTINGS, Settings

# The settings that a command with a private gateway takes as flags.
PRIVATE_SETTINGS = tuple(name for name in Settings.model_fields if name not in ("listen", *SHARING_SETTINGS))


@asynccontextmanager
async def private_gateway(settings: Settings) -> AsyncIterator[tuple[Server, Path]]:
    """A gateway on a free loopback port, for every host unless some are named, and a CA bundle for its clients.

    It trusts for origins what its clients trusted, as it now checks certificates in their place.
    """
    for name in PROXY_VARIABLES:
        # After `plainweb env`, these name the standing gateway, which is no parent.
        if (proxy := os.environ.get(name)) and is_gateway(checked_proxy(proxy, name), settings):
            del os.environ[name]
    if settings.upstream_ca:
        check_upstream_ca(settings.upstream_ca)
    named = any(not pattern.startswith("!") for pattern in settings.hosts)
    hosts = settings.hosts if named else ("*", *settings.hosts)
    with tempfile.TemporaryDirectory(prefix="plainweb-") as folder:
        bundle = write_bundle(Path(folder), settings.upstream_ca, ensure_ca(settings.certs))
        unshared = {name: Settings.model_fields[name].default for name in SHARING_SETTINGS}
        private = replace(settings, listen="127.0.0.1:0", hosts=hosts, upstream_ca=bundle, **unshared)
        async with serve(private) as server:
            yield server, bundle
