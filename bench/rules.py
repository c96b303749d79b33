"""Each built-in rule beside the generic cleaner: python -m bench.rules CORPUS [--cross-validated DIR] [--pages]

The shipped model was trained on the corpus, so compare with --cross-validated, which takes the folder that
`bench.train --folds` wrote. Exits with 1 if a rule is out of date on a page.
"""

import argparse
import sys
from collections import defaultdict
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import plainweb
from bench.corpus import read_pages, read_scorer
from bench.folds import blind_to, read_models
from plainweb.extract.parse import parse
from plainweb.rules import RuleSet, builtin_rules
from plainweb.rules.expectations import STALE

HEADER = ("Rule", "Pages", "Stale", "Scored", "F1", "F1 without", "Tokens", "Tokens without")


class Result(NamedTuple):
    url: str
    stale: bool
    # Each with the rule, then without. A page that is labelled only by snippets has no F1.
    f1: list[float]
    tokens: list[int]


def compare(page, models, scorer):
    with blind_to(page, models):
        documents = [plainweb.convert(page["html"], page["url"], rules=rules) for rules in (builtin_rules(), RuleSet())]
    f1 = [scorer.word_f1(scorer.plain_text(each.markdown), page["text"]) for each in documents if page.get("text")]
    stale = any(notice.kind == STALE for notice in documents[0].notices)
    return Result(page["url"], stale, f1, [each.tokens for each in documents])


def row(name, results):
    scored = [result.f1 for result in results if result.f1]
    f1 = [f"{mean(each):.3f}" for each in zip(*scored, strict=True)] or ["", ""]
    tokens = [f"{mean(each):,.0f}" for each in zip(*(result.tokens for result in results), strict=True)] or ["", ""]
    return (name, len(results), sum(result.stale for result in results), len(scored), *f1, *tokens)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--cross-validated", type=Path, metavar="DIR")
    parser.add_argument("--pages", action="store_true", help="add a row for each page")
    args = parser.parse_args()
    models = read_models(args.cross_validated)
    scorer, results = read_scorer(args.corpus), defaultdict(list)
    for page in read_pages(args.corpus):
        if rule := builtin_rules().match(parse(page["html"], page["url"])):
            results[rule.name].append(compare(page, models, scorer))

    rows = [HEADER, ["---"] * len(HEADER)]
    for name in sorted(rule.name for rule in builtin_rules().builtin):
        rows.append(row(name, results[name]))
        rows += [row(result.url, [result]) for result in results[name] if args.pages]
    rows.append(row("all", every := [result for own in results.values() for result in own]))
    for cells in rows:
        print("|", " | ".join(map(str, cells)), "|")
    sys.exit(any(result.stale for result in every))


if __name__ == "__main__":
    main()
