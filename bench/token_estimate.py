"""Measure the token estimator against tiktoken, or fit its prices.

    python -m bench.token_estimate CORPUS [--fit]

CORPUS is a folder of `*.jsonl.xz` files whose lines have `url` and `html`. Sites are split in two by a hash of
the host: prices are fitted on one half, and errors are measured on the other.
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

import plainweb
from bench.corpus import fold_of, read_pages, site_of
from bench.vocabulary import load_vocabulary
from plainweb.markdown import estimator, tokens

_HAN = re.compile("[\u4e00-\u9fff]")
_KANA = re.compile("[\u3040-\u30ff]")
_ENGLISH = re.compile(r"\b(?:the|and|of|to|with|for|your?)\b", re.IGNORECASE)
_OTHER = re.compile(r"\b(?:der|die|und|das|le|les|el|la|de|que|nie|che)\b", re.IGNORECASE)


class Sample(NamedTuple):
    kind: str
    text: str
    tokens: int
    held_out: bool


def language(text: str) -> str:
    if len(_HAN.findall(text)) > max(len(text) / 20, len(_KANA.findall(text)) * 5):
        return "Chinese"
    return "English" if len(_ENGLISH.findall(text)) > len(_OTHER.findall(text)) else "other"


def read_samples(corpus: Path) -> Iterator[Sample]:
    for page in read_pages(corpus):
        markdown = plainweb.convert(page["html"], page["url"]).markdown
        for kind, text in (f"Markdown, {language(markdown)}", markdown), ("HTML", page["html"]):
            if text:
                yield Sample(kind, text, tokens.count(text), held_out=fold_of(site_of(page), 2) == 0)


def fit(samples: list[Sample]) -> None:
    """Least squares on the relative error, with more weight on Markdown and on the rarer languages."""
    samples = [sample for sample in samples if not sample.held_out and sample.tokens > 200]
    kinds = np.array([sample.kind for sample in samples])
    weights = np.array([(kinds == kind).sum() ** -0.25 * (0.4 if kind == "HTML" else 1) for kind in kinds])
    shares = np.array([np.array(estimator.count_patterns(s.text.encode(errors="replace"))) / s.tokens for s in samples])
    prices = np.array(list(estimator.PRICES.values()))
    free = np.array([pattern not in estimator.SET_BY_HAND for pattern in estimator.PRICES])
    rest = 1 - shares[:, ~free] @ prices[~free]
    prices[free] = np.linalg.lstsq(shares[:, free] * weights[:, None], rest * weights)[0]
    estimator.PRICES.update(zip(estimator.PRICES, prices.round(2).tolist(), strict=True))
    print(estimator.PRICES)


def report(samples: list[Sample]) -> None:
    errors = defaultdict(list)
    for kind, text, exact, held_out in samples:
        if held_out:
            estimate = tokens.estimate_html(text) if kind == "HTML" else tokens.estimate(text)
            errors[kind].append(abs(estimate / exact - 1))
    print("| Text | Pages | Median error | 95th percentile |\n|---|---|---|---|")
    for kind, values in sorted(errors.items()):
        print(f"| {kind} | {len(values)} | {np.median(values):.1%} | {np.percentile(values, 95):.1%} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--fit", action="store_true", help="print new prices, and measure with them")
    args = parser.parse_args()
    load_vocabulary()
    if not (samples := list(read_samples(args.corpus))):
        parser.error(f"{args.corpus} holds no *.jsonl.xz pages")
    if args.fit:
        fit(samples)
    report(samples)


if __name__ == "__main__":
    main()
