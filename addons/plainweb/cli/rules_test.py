"""`plainweb rules test`."""

import argparse

from plainweb.cli.rules_inputs import PAGE_SETTINGS, add_places, check_places, plural, read_page, require_success
from plainweb.errors import PlainwebError
from plainweb.pipeline import convert
from plainweb.rules import Problem, RuleSet
from plainweb.rules.files import RuleFile, printable
from plainweb.rules.schema import Test
from plainweb.service.authoring.testing import failures, run_test
from plainweb.settings import Settings, add_flags, load_settings


def configure(parser: argparse.ArgumentParser) -> None:
    add_places(parser)
    parser.add_argument("--live", action="store_true", help="fetch each test's page again, in place of its saved copy")
    add_flags(parser, PAGE_SETTINGS)


def run(args: argparse.Namespace) -> int:
    settings = load_settings(args)
    passed = failed = skipped = broken = 0
    for group in check_places(args.places, settings.rule_folders):
        broken += len(group.problems)
        for problem in group.problems:
            print(problem)
        for file in group.files:
            if file.rule.enabled and not file.rule.tests:
                print(file.problem("name", "no tests: nothing will tell you when this rule breaks"))
            for line, test in zip(file.test_lines, file.rule.tests, strict=True):
                if not file.rule.enabled or (args.live and test.get("live") is False):
                    skipped += 1
                    continue
                found = _run_live(file, test, group.rules, settings) if args.live else run_test(file, test, group.rules)
                for first, *details in (failure.split("\n") for failure in found):
                    print(Problem(file.path, line, first), *map(printable, details), sep="\n    ")
                passed, failed = passed + (not found), failed + bool(found)
    summary = f"Ran {plural(passed + failed, 'test')}: {passed} passed, {failed} failed"
    print(summary + f", {skipped} skipped" * bool(skipped) + f"; {plural(broken, 'problem')} in files" * bool(broken))
    return 1 if failed or broken else 0


def _run_live(file: RuleFile, test: Test, rules: RuleSet, settings: Settings) -> list[str]:
    live = test.get("live")
    # Another page than the test's has other words.
    url, asserted = (live, None) if isinstance(live, str) else (test["url"], test)
    try:
        html, source = read_page(url, None, settings)
        require_success(url, source)
        document = convert(html, source.url, rules=rules, **(test.get("options", {}) if asserted else {}))
    except PlainwebError as error:
        return [str(error)]
    return failures(file.rule.name, document, asserted)
