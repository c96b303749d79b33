"""Train the content model: python -m bench.train CORPUS [--folds N --out DIR]

Without --folds it writes the model that ships. With it, it writes one model a fold, each blind to that fold's sites,
for `bench.compare --cross-validated`. Needs torch.
"""

import argparse
import multiprocessing
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from bench.corpus import fold_of, read_pages, read_scorer
from bench.fit import Recipe, fit
from bench.labels import examples_of, weights_of
from plainweb.extract.selection.model import WEIGHTS, Model, rows_of
from plainweb.extract.selection.network import connect

# The mean of several wide networks is better than any one, and too slow to ship. A narrow one learns to copy it.
TEACHERS = [Recipe(seed=1), Recipe(seed=2, varied=0.75, epochs=14), Recipe(seed=3, varied=0, epochs=7, dropout=0.3)]
STUDENT = Recipe(width=32, epochs=14, dropout=0.05, token_dropout=0.15, blind_pages=0.05, noise=0.05, decay=0.05)
TRUST_IN_TEACHERS = 0.8
# A name must be used by this many sites to be learnt, and a word by twice as many.
SITES = 25


def train(pages):
    """The arrays of a model file. A page is a list of examples."""
    pages = [page for page in pages if _is_usable(page[0])]
    hashes = {
        "word_hashes": _vocabulary(pages, "leaf_words", 2 * SITES),
        "name_hashes": _vocabulary(pages, "name_words", SITES),
    }
    tables = [rows_of(each).astype(np.int64) for each in hashes.values()]
    sizes = [len(each) + 1 for each in hashes.values()]
    pages = [[(example, connect(example.features, *tables)) for example in page] for page in pages]
    teachers = [Model(hashes | fit(pages, sizes, recipe)) for recipe in TEACHERS]
    taught = [[(_taught(example, teachers), graph) for example, graph in page] for page in pages]
    return hashes | {name: array.astype(np.float16) for name, array in fit(taught, sizes, STUDENT).items()}


def _is_usable(example):
    return len(example.words) < 1500 and example.target @ example.words >= 0.3 * example.total


def _vocabulary(pages, bag, least_sites):
    by_site = defaultdict(set)
    for example, *_ in pages:
        by_site[example.site].update(getattr(example.features, bag).hashes.tolist())
    counts = Counter(word for words in by_site.values() for word in words)
    return np.array(sorted(word for word, sites in counts.items() if sites >= least_sites), np.int32)


def _taught(example, teachers):
    """The example with the teachers' answers mixed into its labels, and filling in where it has none."""
    chances = np.mean([teacher.chances(example.features) for teacher in teachers], 0)
    if example.total:
        change = TRUST_IN_TEACHERS * (chances - example.target)
        return replace(example, target=example.target + change, total=example.total + change @ example.words)
    weight = weights_of(example.words, chances @ example.words) / 2
    target = (chances * weight + example.target * example.weight) / (weight + example.weight + 1e-9)
    return replace(example, target=target, weight=weight + example.weight)


def _write(corpus, path, fold, folds):
    torch.set_num_threads(1)
    scorer = read_scorer(corpus)
    pages = filter(None, (examples_of(record, scorer) for record in read_pages(corpus)))
    np.savez_compressed(path, **train(page for page in pages if not folds or fold_of(page[0].site, folds) != fold))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--folds", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("folds"), help="the folder for the folds' models")
    args = parser.parse_args()
    if not args.folds:
        _write(args.corpus, WEIGHTS, 0, 0)
        return
    args.out.mkdir(exist_ok=True)
    with multiprocessing.get_context("spawn").Pool(min(args.folds, multiprocessing.cpu_count())) as pool:
        jobs = [(args.corpus, args.out / f"{fold}.npz", fold, args.folds) for fold in range(args.folds)]
        pool.starmap(_write, jobs, chunksize=1)


if __name__ == "__main__":
    main()
