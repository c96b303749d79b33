"""`plainweb rules list`."""

import argparse

from plainweb.cli.rules_inputs import FILE_SETTINGS, load_store, print_rows
from plainweb.rules import Rule
from plainweb.settings import add_flags, load_settings


def configure(parser: argparse.ArgumentParser) -> None:
    add_flags(parser, FILE_SETTINGS)


def run(args: argparse.Namespace) -> int:
    store = load_store(load_settings(args).rule_folders)
    paths = {file.rule.name: str(file.path) for file in store.files}
    rows = [(rule.name, paths[rule.name], _matches(rule)) for rule in store.current.user]
    rows += [(file.rule.name, str(file.path), "switched off") for file in store.files if not file.rule.enabled]
    rows += [(rule.name, "built in", _matches(rule)) for rule in store.current.builtin]
    print_rows([("RULE", "FROM", "MATCHES"), *rows])
    return 0


def _matches(rule: Rule) -> str:
    match = rule.match
    parts = [", ".join(match.get("hosts") or ["any host"])]
    if paths := match.get("paths"):
        parts.append(f"at {', '.join(paths)}")
    if generators := match.get("generator"):
        parts.append(f"made by {', '.join(generators)}")
    if selectors := match.get("selector"):
        parts.append(f"with {selectors[0]}{' or the like' if selectors[1:] else ''}")
    if required := match.get("requires"):
        parts.append(f"having {required[0]}{' or the like' if required[1:] else ''}")
    return " ".join(parts)
