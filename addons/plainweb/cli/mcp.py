"""`plainweb mcp`: the reading tools over MCP, on standard input and output."""

import argparse
import asyncio
from importlib.util import find_spec

from plainweb.cli.log import log_to_stderr
from plainweb.errors import PlainwebError
from plainweb.settings import SHARING_SETTINGS, Settings, add_flags, load_settings

_PROXY_SETTINGS = ("listen", "hosts", "force", "certs", "token", *SHARING_SETTINGS)


def configure(parser: argparse.ArgumentParser) -> None:
    add_flags(parser, [name for name in Settings.model_fields if name not in _PROXY_SETTINGS])


def run(args: argparse.Namespace) -> int:
    settings = load_settings(args)
    if not find_spec("mcp"):
        raise PlainwebError("This command needs the MCP SDK: pip install 'plainweb[mcp]'")
    from plainweb.mcp_server import serve_stdio

    log_to_stderr(settings)
    asyncio.run(serve_stdio(settings))
    return 0
