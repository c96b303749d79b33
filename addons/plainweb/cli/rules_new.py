"""`plainweb rules new`."""

import argparse
import os
from pathlib import Path

from plainweb.cli.rules_inputs import PAGE_SETTINGS, load_store, plural, read_page, require_success
from plainweb.cli.sources import is_url, label
from plainweb.errors import OptionError, PlainwebError
from plainweb.rules.checks import check_name
from plainweb.rules.files import printable
from plainweb.service.authoring.drafting import Sample, add_test, draft_rule, make_test, name_for
from plainweb.service.authoring.saving import write_rule
from plainweb.service.authoring.testing import run_test
from plainweb.settings import Settings, add_flags, load_settings


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", metavar="URL", help="pages of one kind from one site, or saved pages")
    parser.add_argument("--url", help="the address that the saved pages came from")
    parser.add_argument("--name", help="the rule's name (default: from the host)")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="the folder to write to (default: your first rules folder)"
    )
    add_flags(parser, PAGE_SETTINGS)


def run(args: argparse.Namespace) -> int:
    settings = load_settings(args)
    if not args.url and not all(map(is_url, args.sources)):
        raise OptionError(
            "A saved page needs its address, for the rule to match: add --url. A URL starts with https://."
        )
    samples = [_sample(name, args.url, settings) for name in dict.fromkeys(args.sources)]
    try:
        name = check_name(args.name or name_for(samples[0].url))
    except ValueError as error:
        raise OptionError(f"--name: {error}.") from None
    folder = args.out or settings.rule_folders[0]
    path = folder / f"{name.lstrip('.')}.yaml"
    store = load_store([folder, *settings.rule_folders])
    text = draft_rule(samples, name)
    rules = store.with_draft(path, text).rules
    fixtures = {}
    for number, sample in enumerate(samples, 1):
        test, fixture = make_test(sample, rules, f"fixtures/{path.stem}-{number}.html")
        fixtures[folder / test["fixture"]] = fixture
        text = add_test(text, test)
    if taken := next(filter(os.path.lexists, [path, *fixtures]), None):
        raise PlainwebError(f"{label(str(taken))} exists already: delete it, or choose another --name.")
    write_rule(path, text, fixtures)

    print(*map(printable, text.partition("\ntests:")[0].split("\n")[1:]), sep="\n")
    print(f"\nWrote {label(str(path))} with {plural(len(samples), 'test')}, and each page under fixtures/.")
    if len(samples) == 1:
        print("With two or more pages, what repeats across them is known to be boilerplate.")
    draft = store.with_draft(path, text)
    found = [failure for test in draft.file.rule.tests for failure in run_test(draft.file, test, draft.rules)]
    for failure in dict.fromkeys(found):
        print(draft.file.problem("tests", failure))
    return 1 if found else 0


def _sample(name: str, url: str | None, settings: Settings) -> Sample:
    html, source = read_page(name, url, settings)
    require_success(name, source)
    return Sample(html, source.url or name)
