"""`plainweb rules`: tools for writing rule files. Each action is a module beside this one."""

import argparse
import json

from plainweb.cli import rules_check, rules_explain, rules_list, rules_new, rules_test

_ACTIONS = {
    "list": (rules_list, "Show the rules in force, with what each matches"),
    "check": (rules_check, "Report mistakes in rule files, each with its line and a suggestion"),
    "test": (rules_test, "Run the tests in rule files"),
    "new": (rules_new, "Learn a draft from pages of one site, and write rule, fixtures and tests"),
    "explain": (rules_explain, "Show a page's rule, each selector's count, and what went and why"),
}


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    for name, (module, summary) in _ACTIONS.items():
        action = actions.add_parser(name, help=summary, description=f"{summary}.")
        module.configure(action)
        action.set_defaults(action=module.run)
    actions.add_parser("schema", help="Print the JSON Schema of a rule file").set_defaults(action=_print_schema)


def run(args: argparse.Namespace) -> int:
    status: int = args.action(args)
    return status


def _print_schema(_: argparse.Namespace) -> int:
    from plainweb.rules.validation import json_schema

    print(json.dumps(json_schema(), indent=2))
    return 0
