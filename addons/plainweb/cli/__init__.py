"""The `plainweb` command. Each subcommand is a module with `configure(parser)` and `run(args) -> int`."""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType

from plainweb.errors import OptionError, PlainwebError

COMMANDS = {
    "serve": "Run the gateway",
    "convert": "Convert URLs, saved pages or standard input to Markdown",
    "run": "Run a command with its traffic through a private gateway",
    "env": "Print the variables that route a shell through the gateway",
    "doctor": "Check the set-up and say how to mend it",
    "browse": "Open the reader in a browser profile of its own",
    "rules": "List, check, test, draft and explain rules",
    "mcp": "Serve the reading tools over MCP (stdio)",
}


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(prog="plainweb", description="Hands the web to AI agents as clean Markdown.")
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary}.")
        # Only the command that runs is imported: `convert` must not wait for mitmproxy.
        if arguments[:1] == [name]:
            module = _import_command(name)
            module.configure(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(arguments)
    if "run" in args:
        return _run(args)
    if args.version:
        from importlib.metadata import version

        print("plainweb", version("plainweb"))
        return 0
    parser.print_help(sys.stderr)
    return 2


def _import_command(name: str) -> ModuleType:
    """Modules live as long as the process, so the collector need not search them for cycles, now or at exit."""
    gc.disable()
    try:
        return import_module(f"plainweb.cli.{name}")
    finally:
        gc.freeze()
        gc.enable()


def _run(args: argparse.Namespace) -> int:
    try:
        status: int = args.run(args)
        sys.stdout.flush()
    except PlainwebError as error:
        print(f"plainweb: {error}", file=sys.stderr)
        return 2 if isinstance(error, OptionError) else 1
    except BrokenPipeError:
        # The reader left, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    return status
