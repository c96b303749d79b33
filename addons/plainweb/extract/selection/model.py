"""The trained network, run with numpy."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

from plainweb.extract.selection.features import Features
from plainweb.extract.selection.network import Tokens, connect, score
from plainweb.extract.selection.words import HASH_BITS, Floats, Ints

WEIGHTS = Path(__file__).with_name("model.npz")


class Model:
    def __init__(self, arrays: Mapping[str, Any]) -> None:
        self._word_rows, self._name_rows = rows_of(arrays["word_hashes"]), rows_of(arrays["name_hashes"])
        self._weights = {name: arrays[name].astype(np.float32) for name in arrays if not name.endswith("_hashes")}
        self._blas = ThreadpoolController().select(user_api="blas")

    def chances(self, features: Features) -> Floats:
        """How likely each leaf is to be main content."""
        graph = connect(features, self._word_rows, self._name_rows)
        # On matrices this small, more threads only burn time.
        with self._blas.limit(limits=1):
            logits, _ = score(self._weights, graph, _Numpy())
        chances: Floats = 0.5 + 0.5 * np.tanh(logits / 2)
        return chances


@cache
def trained_model() -> Model:
    with np.load(WEIGHTS, allow_pickle=False) as arrays:
        return Model(arrays)


def rows_of(hashes: Ints) -> Ints:
    table = np.zeros(1 << HASH_BITS, np.uint16)
    table[hashes] = np.arange(1, len(hashes) + 1)
    return table  # type: ignore[return-value]


class _Numpy:
    def dense(self, inputs: tuple[Floats, ...], weights: Floats, bias: Floats) -> Floats:
        result: Floats = np.concatenate(inputs, 1) @ weights
        result += bias
        return np.maximum(result, 0, out=result)

    def maximum(self, first: Floats, second: Floats) -> Floats:
        return np.maximum(first, second)

    def rows(self, array: Floats, indices: Ints) -> Floats:
        return array.take(indices, 0)

    def running_sum(self, array: Floats) -> Floats:
        sums = np.zeros((len(array) + 1, array.shape[1]), np.float32)
        # numpy adds up one column at a time, and as complex numbers it does two.
        array.view(np.complex64).cumsum(0, out=sums[1:].view(np.complex64))
        return sums

    def embed(self, table: Floats, tokens: Tokens) -> Floats:
        counts = np.bincount(tokens.owners, minlength=tokens.length)
        sums = self.running_sum(table.take(tokens.rows, 0))
        ends = counts.cumsum()
        return (sums.take(ends, 0) - sums.take(ends - counts, 0)) / np.sqrt(counts + 1, dtype=np.float32)[:, None]
