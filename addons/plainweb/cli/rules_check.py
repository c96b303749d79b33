"""`plainweb rules check`."""

import argparse

from plainweb.cli.rules_inputs import FILE_SETTINGS, add_places, check_places, plural
from plainweb.settings import add_flags, load_settings


def configure(parser: argparse.ArgumentParser) -> None:
    add_places(parser)
    add_flags(parser, FILE_SETTINGS)


def run(args: argparse.Namespace) -> int:
    groups = list(check_places(args.places, load_settings(args).rule_folders))
    problems = [problem for group in groups for problem in group.problems]
    for problem in problems:
        print(problem)
    print(f"Checked {plural(sum(group.total for group in groups), 'rule file')}: {plural(len(problems), 'problem')}")
    return 1 if problems else 0
