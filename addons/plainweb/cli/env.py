"""`plainweb env`: the variables that route a shell through a gateway that `serve` runs."""

import argparse
import os
import shlex
from collections.abc import Callable
from pathlib import Path

from plainweb.cli.routing import gateway_url, routing_variables, write_bundle
from plainweb.proxy.certificates import ensure_ca
from plainweb.rules import RuleStore
from plainweb.service.access import with_token
from plainweb.settings import add_flags, load_settings

_FISH_ESCAPES = str.maketrans({"\\": "\\\\", "'": "\\'"})
# PowerShell also takes typographic quotes for quotes.
_POWERSHELL_ESCAPES = str.maketrans({quote: quote * 2 for quote in "'‘’‚‛"})
_SHELLS: dict[str, Callable[[str, str], str]] = {
    "sh": lambda name, value: f"export {name}={shlex.quote(value)}",
    "fish": lambda name, value: f"set -gx {name} '{value.translate(_FISH_ESCAPES)}';",
    "powershell": lambda name, value: f"$env:{name} = '{value.translate(_POWERSHELL_ESCAPES)}'",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = 'Start `plainweb serve`, then in another shell: eval "$(plainweb env)"'
    parser.add_argument("--shell", choices=_SHELLS, help="the syntax to print (default: that of your shell)")
    add_flags(parser, ("listen", "hosts", "rules", "certs", "config", "upstream_ca", "token"))


def run(args: argparse.Namespace) -> int:
    settings = load_settings(args)
    bundle = write_bundle(settings.certs, settings.upstream_ca, ensure_ca(settings.certs))
    rules = RuleStore(settings.rule_folders).current
    line = _SHELLS[args.shell or _own_shell()]
    proxy = with_token(gateway_url(settings), settings)
    for name, value in routing_variables(proxy, bundle, settings.hosts, rules).items():
        print(line(name, value))
    return 0


def _own_shell() -> str:
    shell = Path(os.environ.get("SHELL", "")).stem
    return "fish" if shell == "fish" else "powershell" if shell == "pwsh" or (os.name == "nt" and not shell) else "sh"
