"""`plainweb run`: a command with its traffic through a private gateway."""

import argparse
import asyncio
import logging
import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress

from plainweb.cli.log import log_to
from plainweb.cli.private import PRIVATE_SETTINGS, private_gateway
from plainweb.cli.routing import routing_variables
from plainweb.errors import OptionError
from plainweb.service.access import with_token
from plainweb.settings import Settings, SettingsError, add_flags, load_settings

_PASSED_ON = ("SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2")
# A terminal sends these to the command itself, and many agents quit on the second one.
_FROM_KEYBOARD = ("SIGINT", "SIGQUIT")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] -- COMMAND [ARGUMENT ...]"
    parser.add_argument("command", nargs=argparse.REMAINDER, metavar="COMMAND", help="the command, with its arguments")
    parser.add_argument("--log", metavar="FILE", help="append the gateway's log here; the terminal is the command's")
    add_flags(parser, PRIVATE_SETTINGS)


def run(args: argparse.Namespace) -> int:
    command = args.command[1:] if args.command[:1] == ["--"] else args.command
    if not command:
        raise OptionError("Name the command to run, as in: plainweb run -- curl https://example.org/?ai=1")
    settings = load_settings(args)
    try:
        log = logging.FileHandler(args.log, encoding="utf-8") if args.log else logging.NullHandler()
    except OSError as error:
        raise SettingsError(f"--log: cannot write to {args.log}: {error.strerror}") from None
    log_to(log, settings)
    return asyncio.run(_run(command, settings))


async def _run(command: Sequence[str], settings: Settings) -> int:
    # What is wrong at the start, such as a broken rule file, is still told on the terminal.
    terminal = logging.StreamHandler()
    terminal.setLevel(logging.WARNING)
    logging.root.addHandler(terminal)
    async with private_gateway(settings) as (server, bundle):
        logging.root.removeHandler(terminal)
        converter = server.converter
        variables = routing_variables(
            with_token(server.url, settings), bundle, converter.settings.hosts, converter.rules
        )
        try:
            status = await _wait_for(command, os.environ | variables)
        except OSError as error:
            print(f"plainweb: cannot run {command[0]!r}: {error.strerror}", file=sys.stderr)
            return 127 if isinstance(error, FileNotFoundError) else 126
    totals = converter.totals
    with suppress(OSError):  # The terminal may be gone.
        print(_summary(totals.pages, totals.tokens, totals.original_tokens), file=sys.stderr)
    return status if status >= 0 else 128 - status


async def _wait_for(command: Sequence[str], environment: Mapping[str, str]) -> int:
    loop = asyncio.get_running_loop()

    def pass_on(number: signal.Signals) -> None:
        if not (number.name in _FROM_KEYBOARD and _in_foreground()):
            child.send_signal(number)

    # The handlers come first, and run only once the loop has its next turn: no signal falls between.
    for number in signal.Signals:
        if number.name in (*_PASSED_ON, *_FROM_KEYBOARD) and signal.getsignal(number) != signal.SIG_IGN:
            try:
                loop.add_signal_handler(number, pass_on, number)
            except NotImplementedError:  # On Windows, the console tells the command itself.
                signal.signal(number, lambda *_: None)
    # Descriptors that the shell gave us, as in `<(...)`, are the command's. Python's own are not inherited.
    child = subprocess.Popen(command, env=environment, close_fds=False)
    return await asyncio.to_thread(child.wait)


def _in_foreground() -> bool:
    with suppress(OSError), open("/dev/tty", "rb", buffering=0) as terminal:
        return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    return False


def _summary(pages: int, tokens: int, original_tokens: int) -> str:
    saved = max(0, original_tokens - tokens)
    share = f" ({saved / original_tokens:.0%})" if saved else ""
    return (
        f"plainweb: {pages:,} page{'s' * (pages != 1)} converted, {'about ' * bool(saved)}{saved:,} tokens saved{share}"
    )
