"""The network that scores leaves. Leaves, and the groups of several that hold them, take turns to look at each other.

`score` is written against a few array operations, so that training runs the very same code on another library.
"""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, Protocol

import numpy as np

from plainweb.extract.selection.features import Features
from plainweb.extract.selection.words import Bag, Ints

ROUNDS = 2
_WINDOW = 6
_SIDES: tuple[Literal["left", "right"], ...] = ("left", "right")
# Each doubles how many ancestors a group can see.
_JUMPS = 4


class Tokens(NamedTuple):
    """Rows of an embedding table, and which of `count` rows of the result each is added to."""

    rows: Ints
    owners: Ints
    length: int


class Graph(NamedTuple):
    """A branch is a group of several leaves. A field that ends in `_leaf`, `_name` and so on holds such indices."""

    leaf_numbers: Any
    group_numbers: Any
    words: Tokens
    first_words: Tokens
    names: Tokens
    group_name: Any
    # A row a leaf.
    weights: Any
    weights_before: Any
    weights_after: Any
    own_name: Any
    own_group: Any
    own_branch: Any
    previous_leaf: Any
    next_leaf: Any
    heading_leaf: Any
    window_start_leaf: Any
    window_end_leaf: Any
    # The leaves in order of role, and where each leaf's role starts and ends in that order.
    ordered_leaf: Any
    role_start_leaf: Any
    role_end_leaf: Any
    weights_alike: Any
    # A row a branch.
    weights_inside: Any
    same_group: Any
    parent_branch: Any
    root_branch: Any
    before_leaf: Any
    start_leaf: Any
    end_leaf: Any


class Operations(Protocol):
    def dense(self, inputs: tuple[Any, ...], weights: Any, bias: Any) -> Any: ...
    def maximum(self, first: Any, second: Any) -> Any: ...
    def rows(self, array: Any, indices: Any) -> Any: ...
    def running_sum(self, array: Any) -> Any: ...
    def embed(self, table: Any, tokens: Tokens) -> Any: ...


def score(weights: Mapping[str, Any], graph: Graph, ops: Operations) -> tuple[Any, Any]:
    """The logit of each leaf, and the state of each branch."""

    def layer(name: str, *inputs: Any) -> Any:
        return ops.dense(inputs, weights[name], weights[f"{name}.bias"])

    rows, words, names = ops.rows, weights["words"], ops.embed(weights["names"], graph.names)
    groups = layer("group", graph.group_numbers, rows(names, graph.group_name))
    branches = rows(groups, graph.same_group)
    leaves = layer(
        "leaf",
        graph.leaf_numbers,
        ops.embed(words, graph.words),
        ops.embed(words, graph.first_words),
        rows(names, graph.own_name),
        rows(groups, graph.own_group),
    )
    for turn in range(ROUNDS):
        weighted = leaves * graph.weights
        sums, by_role = ops.running_sum(weighted), ops.running_sum(rows(weighted, graph.ordered_leaf))
        inside = (rows(sums, graph.end_leaf) - rows(sums, graph.start_leaf)) / graph.weights_inside
        branches = branches + layer(
            f"up{turn}",
            branches,
            inside,
            rows(inside, graph.parent_branch),
            rows(leaves, graph.start_leaf),
            rows(leaves, graph.before_leaf),
        )
        above, parents = branches, graph.parent_branch
        for _ in range(_JUMPS):
            above, parents = ops.maximum(above, rows(above, parents)), parents[parents]
        around = layer(
            f"around{turn}", branches, rows(branches, graph.parent_branch), above, rows(branches, graph.root_branch)
        )
        leaves = leaves + layer(
            f"down{turn}",
            leaves,
            rows(around, graph.own_branch),
            rows(leaves, graph.previous_leaf),
            rows(leaves, graph.next_leaf),
            rows(leaves, graph.heading_leaf),
            (sums[:-1] - rows(sums, graph.window_start_leaf)) / graph.weights_before,
            (rows(sums, graph.window_end_leaf) - sums[1:]) / graph.weights_after,
            (rows(by_role, graph.role_end_leaf) - rows(by_role, graph.role_start_leaf)) / graph.weights_alike,
        )
    return layer("last", leaves) @ weights["out"], branches


def connect(features: Features, word_rows: Ints, name_rows: Ints) -> Graph:
    """`word_rows` and `name_rows` give each hash its row in an embedding table, or 0 if it has none."""
    count = len(features.sizes)
    leaf = np.arange(count)
    is_branch = features.ends - features.starts > 1
    is_branch[0] = True
    branch_groups, branch_of = np.flatnonzero(is_branch), np.cumsum(is_branch) - 1
    starts, ends, own = features.starts[branch_groups], features.ends[branch_groups], features.leaf_group
    weights = np.sqrt(features.sizes) + 1
    running = np.concatenate([[0], np.cumsum(weights, dtype=np.float64)])
    window_starts, window_ends = np.maximum(leaf - _WINDOW, 0), np.minimum(leaf + 1 + _WINDOW, count)
    order = np.argsort(features.roles)
    role_starts, role_ends = (np.searchsorted(features.roles[order], features.roles, side) for side in _SIDES)
    by_role = np.concatenate([[0], np.cumsum(weights[order], dtype=np.float64)])
    words = features.leaf_words
    is_first = np.ones(len(words.owners), bool)
    is_first[2:] = words.owners[2:] != words.owners[:-2]
    return Graph(
        features.leaf_numbers,
        features.group_numbers,
        _tokens(words, word_rows, count),
        _tokens(Bag(words.hashes[is_first], words.owners[is_first]), word_rows, count),
        _tokens(features.name_words, name_rows, int(max(features.leaf_name.max(), features.group_name.max())) + 1),
        features.group_name,
        weights=_column(weights),
        weights_before=_column(running[:-1] - running[window_starts] + 1),
        weights_after=_column(running[window_ends] - running[1:] + 1),
        own_name=features.leaf_name,
        own_group=own,
        own_branch=branch_of[np.where(is_branch[own], own, features.parents[own])],
        previous_leaf=np.maximum(leaf - 1, 0),
        next_leaf=np.minimum(leaf + 1, count - 1),
        heading_leaf=np.maximum.accumulate(leaf * (features.headings > 0)),
        window_start_leaf=window_starts,
        window_end_leaf=window_ends,
        ordered_leaf=order,
        role_start_leaf=role_starts,
        role_end_leaf=role_ends,
        weights_alike=_column(by_role[role_ends] - by_role[role_starts]),
        weights_inside=_column(running[ends] - running[starts]),
        same_group=branch_groups,
        parent_branch=branch_of[features.parents[branch_groups]],
        root_branch=np.zeros_like(starts),
        before_leaf=np.maximum(starts - 1, 0),
        start_leaf=starts,
        end_leaf=ends,
    )


def _tokens(bag: Bag, table: Ints, length: int) -> Tokens:
    rows = table[bag.hashes]
    known = np.flatnonzero(rows)
    return Tokens(rows[known], bag.owners[known], length)


def _column(values: Any) -> Any:
    return values.astype(np.float32)[:, None]
