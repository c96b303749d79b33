"""Train the content model: python -m bench.train CORPUS [--folds N --out DIR]

Without --folds it writes the model that ships. With it, it writes one model a fold, each blind to that fold's sites,
for `bench.compare --cross-validated`. Needs torch.
"""

import argparse
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from bench.corpus import fold_of, read_pages, read_scorer
from bench.labels import example_of
from plainweb.extract.selection.model import WEIGHTS, rows_of
from plainweb.extract.selection.network import ROUNDS, Graph, Tokens, connect, score

TYPES = ("article", "forum", "product", "collection", "listing", "documentation", "service")


@dataclass(frozen=True)
class Recipe:
    seed: int = 0
    width: int = 32
    embedding: int = 16
    epochs: int = 7
    batch: int = 8
    rate: float = 3e-3
    decay: float = 0.2
    dropout: float = 0.2
    # A word or name is left out of a whole page, and now and then nearly all are: no one language may be needed.
    token_dropout: float = 0.4
    blind_pages: float = 0.15
    noise: float = 0.1
    f1_weight: float = 3
    type_weight: float = 0.1
    multilingual_weight: float = 2
    # A name must be used by this many sites to be learnt, and a word by twice as many.
    sites: int = 25
    averaging: float = 0.99
    # Networks that differ only in their seed. Their mean is better than any one of them.
    members: int = 3


class Torch:
    def __init__(self, rng, dropout):
        self._rng = rng
        # Slices of one mask are far quicker than fresh random numbers.
        self._mask = (torch.rand(1 << 22) > dropout) / (1 - dropout)

    maximum = staticmethod(torch.maximum)

    def dense(self, inputs, weights, bias):
        result = torch.addmm(bias, torch.cat(inputs, 1), weights).relu()
        start = self._rng.integers(1 << 20)
        return result * self._mask[start : start + result.numel()].view_as(result)

    def rows(self, array, indices):
        return array.index_select(0, indices)

    def running_sum(self, array):
        return functional.pad(array.cumsum(0), (0, 0, 1, 0))

    def embed(self, table, tokens):
        counts = torch.from_numpy(np.bincount(tokens.owners, minlength=tokens.length))
        sums = functional.embedding_bag(torch.from_numpy(tokens.rows), table, counts.cumsum(0) - counts, mode="sum")
        return sums / (counts + 1).sqrt()[:, None]


def train(examples, recipe):
    """The arrays of a model file."""
    examples = [each for each in examples if len(each.words) < 1500 and each.target @ each.words >= 0.3 * each.total]
    hashes = {
        "word_hashes": _vocabulary(examples, "leaf_words", 2 * recipe.sites),
        "name_hashes": _vocabulary(examples, "name_words", recipe.sites),
    }
    tables = [rows_of(each).astype(np.int64) for each in hashes.values()]
    graphs = [connect(each.features, *tables) for each in examples]
    sizes = [len(each) + 1 for each in hashes.values()]
    members = [_fit(examples, graphs, sizes, recipe, recipe.seed + number) for number in range(recipe.members)]
    names = members[0].keys() - {"type"}
    return hashes | {name: np.array([each[name].numpy() for each in members], np.float16) for name in sorted(names)}


def _vocabulary(examples, bag, least_sites):
    by_site = defaultdict(set)
    for example in examples:
        by_site[example.site].update(getattr(example.features, bag).hashes.tolist())
    counts = Counter(word for words in by_site.values() for word in words)
    return np.array(sorted(word for word, sites in counts.items() if sites >= least_sites), np.int32)


def _fit(examples, graphs, sizes, recipe, seed):
    rng = np.random.default_rng(seed)
    torch.manual_seed(seed)
    weights = _initial_weights(graphs[0], sizes, recipe)
    averaged = {name: array.detach().clone() for name, array in weights.items()}
    batches = len(examples) // recipe.batch
    optimiser = torch.optim.AdamW(weights.values(), recipe.rate, weight_decay=recipe.decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, recipe.rate, recipe.epochs * batches, pct_start=0.1, final_div_factor=1, cycle_momentum=False
    )
    ops, luck = Torch(rng, recipe.dropout), rng.random(1 << 20)
    for _ in range(recipe.epochs):
        for chosen in rng.permutation(len(examples))[: batches * recipe.batch].reshape(batches, -1):
            graph = _join([_disturb(graphs[index], recipe, rng, luck) for index in chosen])
            logits, branches = score(weights, graph, ops)
            types = branches[graph.root_branch.unique()] @ weights["type"]
            optimiser.zero_grad()
            _loss(logits, types, [examples[index] for index in chosen], recipe).backward()
            torch.nn.utils.clip_grad_norm_(weights.values(), 1)
            optimiser.step()
            schedule.step()
            with torch.no_grad():
                torch._foreach_lerp_(list(averaged.values()), list(weights.values()), 1 - recipe.averaging)
    return averaged


def _loss(logits, types, examples, recipe):
    """Cross-entropy by leaf, the page's F1 made smooth, and a side task: the type of page."""
    loss = recipe.type_weight * functional.cross_entropy(
        types, torch.tensor([TYPES.index(each.type) for each in examples]), reduction="sum"
    )
    for example, own in zip(examples, logits.split([len(each.words) for each in examples]), strict=True):
        target, weight, words = torch.tensor(np.array([example.target, example.weight, example.words], np.float32))
        page = functional.binary_cross_entropy_with_logits(own, target, weight, reduction="sum")
        if example.total:
            kept = own.sigmoid() * words
            page = page + recipe.f1_weight * (1 - 2 * (kept @ target) / (kept.sum() + example.total))
        loss = loss + page * (recipe.multilingual_weight if example.set == "multilingual" else 1)
    return loss / len(examples)


def _initial_weights(graph, sizes, recipe):
    width, embedding = recipe.width, recipe.embedding
    inputs = {
        "group": graph.group_numbers.shape[1] + embedding,
        "leaf": graph.leaf_numbers.shape[1] + 3 * embedding + width,
        "last": width,
    }
    for turn in range(ROUNDS):
        inputs |= {f"up{turn}": 5 * width, f"around{turn}": 4 * width, f"down{turn}": 8 * width}
    weights = {name: 0.03 * torch.randn(size, embedding) for name, size in zip(("words", "names"), sizes, strict=True)}
    weights |= {"out": 0.02 * torch.randn(width), "type": 0.02 * torch.randn(width, len(TYPES))}
    for name, size in inputs.items():
        # Layers that add to a state start small.
        weights[name] = torch.randn(size, width) / size**0.5 * (0.4 if name.startswith(("up", "down")) else 1)
        weights[f"{name}.bias"] = torch.zeros(width)
    return {name: array.requires_grad_() for name, array in weights.items()}


def _disturb(graph, recipe, rng, luck):
    changed = {}
    for name, value in graph._asdict().items():
        if isinstance(value, Tokens):
            dropout = 0.9 if rng.random() < recipe.blind_pages else recipe.token_dropout
            stays = luck[rng.integers(1 << 19) + value.rows] > dropout
            changed[name] = Tokens(value.rows[stays], value.owners[stays], value.length)
        elif name.endswith("_numbers"):
            shift, scale = recipe.noise * rng.standard_normal((2, value.shape[1]), np.float32)
            changed[name] = (value + shift) * (1 + scale)
    return graph._replace(**changed)


def _join(graphs):
    """Several pages as one graph of tensors."""
    counted_by = {"leaf": "weights", "group": "group_numbers", "branch": "weights_inside"}
    offsets = {
        kind: np.cumsum([0, *(len(getattr(each, name)) for each in graphs)]) for kind, name in counted_by.items()
    }
    offsets["name"] = np.cumsum([0, *(each.names.length for each in graphs)])
    fields = []
    for name, values in zip(Graph._fields, zip(*graphs, strict=True), strict=True):
        if isinstance(values[0], Tokens):
            starts = offsets["name" if name == "names" else "leaf"]
            owners = np.concatenate([each.owners + start for each, start in zip(values, starts, strict=False)])
            fields.append(Tokens(np.concatenate([each.rows for each in values]), owners, starts[-1]))
        else:
            starts = offsets.get(name.rpartition("_")[2])
            shifted = values if starts is None else [each + start for each, start in zip(values, starts, strict=False)]
            fields.append(torch.from_numpy(np.concatenate(shifted)))
    return Graph(*fields)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--folds", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path("folds"), help="the folder for the folds' models")
    args = parser.parse_args()
    torch.set_num_threads(1)
    scorer = read_scorer(args.corpus)
    examples = [example for record in read_pages(args.corpus) if (example := example_of(record, scorer))]
    for fold in range(args.folds):
        args.out.mkdir(exist_ok=True)
        others = [each for each in examples if fold_of(each.site, args.folds) != fold]
        np.savez_compressed(args.out / f"{fold}.npz", **train(others, Recipe()))
    if not args.folds:
        np.savez_compressed(WEIGHTS, **train(examples, Recipe()))


if __name__ == "__main__":
    main()
