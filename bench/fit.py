"""Fitting one network with torch."""

from dataclasses import dataclass

import numpy as np
import torch
from torch.nn import functional

from plainweb.extract.selection.network import ROUNDS, Graph, Tokens, score

TYPES = ("article", "forum", "product", "collection", "listing", "documentation", "service")


@dataclass(frozen=True)
class Recipe:
    seed: int = 0
    width: int = 48
    embedding: int = 16
    epochs: int = 11
    batch: int = 8
    rate: float = 3e-3
    decay: float = 0.2
    dropout: float = 0.25
    # A word or name is left out of a whole page, and now and then nearly all are: no one language may be needed.
    token_dropout: float = 0.4
    blind_pages: float = 0.15
    noise: float = 0.1
    f1_weight: float = 3
    type_weight: float = 0.1
    multilingual_weight: float = 2
    # How often a variation stands in for its page.
    varied: float = 0.6
    averaging: float = 0.99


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


def fit(pages, sizes, recipe):
    """A page is a list of an example and its graph, and then those of its variations."""
    rng = np.random.default_rng(recipe.seed)
    torch.manual_seed(recipe.seed)
    weights = _initial_weights(pages[0][0][1], sizes, recipe)
    averaged = {name: array.detach().clone() for name, array in weights.items()}
    batches = len(pages) // recipe.batch
    optimiser = torch.optim.AdamW(weights.values(), recipe.rate, weight_decay=recipe.decay, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, recipe.rate, recipe.epochs * batches, pct_start=0.1, final_div_factor=1, cycle_momentum=False
    )
    ops, luck = Torch(rng, recipe.dropout), rng.random(1 << 20)
    for _ in range(recipe.epochs):
        for chosen in rng.permutation(len(pages))[: batches * recipe.batch].reshape(batches, -1):
            examples, graphs = zip(*(_pick(pages[index], recipe, rng) for index in chosen), strict=True)
            graph = _join([_disturb(each, recipe, rng, luck) for each in graphs])
            logits, branches = score(weights, graph, ops)
            types = branches[graph.root_branch.unique()] @ weights["type"]
            optimiser.zero_grad()
            _loss(logits, types, examples, recipe).backward()
            torch.nn.utils.clip_grad_norm_(weights.values(), 1)
            optimiser.step()
            schedule.step()
            with torch.no_grad():
                torch._foreach_lerp_(list(averaged.values()), list(weights.values()), 1 - recipe.averaging)
    return {name: array.numpy() for name, array in averaged.items() if name != "type"}


def _pick(page, recipe, rng):
    return page[rng.integers(1, len(page)) if len(page) > 1 and rng.random() < recipe.varied else 0]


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
