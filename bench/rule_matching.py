"""Time the choice of a page's rule, with the built-in rules and enough made-up ones to make 2,000.

    .venv/bin/python -m bench.rule_matching CORPUS

CORPUS is a folder of `*.jsonl.xz` files with one page a line: `url` and `html`. Each page is parsed and its hidden
text marked, as in a conversion, and then matched once. Exits with 1 if the mean is over the target.
"""

import argparse
import json
import lzma
import statistics
import sys
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter

from plainweb.pipeline import open_page
from plainweb.rules import Rule, RuleSet, builtin_rules
from plainweb.rules.schema import Match

TARGET_MS = 0.3


def made_up(number: int, platforms: int) -> Match:
    """The first rules are for platforms on any host, and the rest for sites."""
    kinds: list[Match] = [
        {"hosts": [f"site{number}.example"]},
        {"hosts": [f"*.site{number}.example"], "paths": ["/docs/*"]},
        {"hosts": [f"site{number}.example"], "selector": ["article"]},
    ]
    if number < platforms:
        kinds = [
            {"generator": [f"Platform {number}"]},
            {"selector": [f"div.platform{number}-page > article"]},
            {"selector": [f'head link[href*="platform{number}.css"]']},
        ]
    return kinds[number % len(kinds)]


def read_pages(corpus: Path) -> Iterator[dict[str, str]]:
    for file in sorted(corpus.glob("*.jsonl.xz")):
        with lzma.open(file) as lines:
            yield from map(json.loads, lines)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--rules", type=int, default=2000, help="how many in all (default: 2000)")
    parser.add_argument("--platforms", type=int, default=30, help="made-up rules for any host (default: 30)")
    args = parser.parse_args()
    builtin = builtin_rules().builtin
    user = [
        Rule(f"made-up-{number}", match=made_up(number, args.platforms)) for number in range(args.rules - len(builtin))
    ]
    rules = RuleSet(builtin, user)
    times, matched = [], 0
    for source in read_pages(args.corpus):
        page = open_page(source["html"], source.get("url"))
        start = perf_counter()
        matched += rules.match(page) is not None
        times.append((perf_counter() - start) * 1000)
    if len(times) < 2:
        parser.error(f"{args.corpus} holds fewer than two pages")
    mean, median, p95 = statistics.fmean(times), statistics.median(times), statistics.quantiles(times, n=20)[-1]
    print(f"{len(builtin) + len(user):,} rules, {len(times):,} pages, {matched:,} matched")
    print(f"ms a page: mean {mean:.3f} (target {TARGET_MS}), median {median:.3f}, p95 {p95:.3f}")
    return int(mean > TARGET_MS)


if __name__ == "__main__":
    sys.exit(main())
