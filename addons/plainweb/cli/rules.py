"""`plainweb rules`: tools for writing rule files."""

import argparse
from pathlib import Path

from plainweb.cli.sources import label
from plainweb.errors import PlainwebError
from plainweb.rules import RuleStore
from plainweb.rules.files import find_rule_files
from plainweb.rules.store import builtin_folder
from plainweb.settings import add_flags, load_settings


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    check = actions.add_parser("check", help="report mistakes in rule files, each with its line and a suggestion")
    check.add_argument("places", nargs="*", type=Path, metavar="PATH", help="files or folders (default: all rules)")
    add_flags(check, ("rules", "config"))
    check.set_defaults(action=_check)


def run(args: argparse.Namespace) -> int:
    status: int = args.action(args)
    return status


def _check(args: argparse.Namespace) -> int:
    folders = load_settings(args).rule_folders
    for place in args.places:
        if not find_rule_files(place):
            reason = "holds no .yaml or .yml file" if place.exists() else "does not exist"
            raise PlainwebError(f"{label(str(place))} {reason}.")
    problems, count = [], 0
    # The built-in files go apart: a user's rule may have the name of one.
    for places in [args.places] if args.places else [[builtin_folder()], folders]:
        checked = {path.resolve() for place in places for path in find_rule_files(place)}
        # The user's other rules are loaded too, as a checked one may extend them.
        store = RuleStore([*places, *folders] if args.places else places)
        problems += [problem for problem in store.problems if problem.path.resolve() in checked]
        count += len(checked)
    for problem in problems:
        print(problem)
    print(f"Checked {_plural(count, 'rule file')}: {_plural(len(problems), 'problem')}")
    return 1 if problems else 0


def _plural(count: int, noun: str) -> str:
    return f"{count or 'no'} {noun}{'' if count == 1 else 's'}"
