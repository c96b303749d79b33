"""From the model's chances to a choice of leaves."""

import numpy as np

from plainweb.extract.page import Page
from plainweb.extract.selection.features import Features
from plainweb.extract.selection.words import Floats, Numbers

# Below this expected F1, or above this expected share of content left out, the reader is told.
_UNSURE, _LEFT_OUT = 0.65, 0.3


class Choice:
    def __init__(self, page: Page, features: Features, chances: Floats) -> None:
        self.page, self.leaves, self.features, self.chances = page, page.leaves, features, chances
        self.keep = np.ones(len(chances), bool)
        self.reasons: dict[int, str] = {}
        self.sizes = self.within(features.sizes)

    def within(self, values: Numbers) -> Floats:
        """The sum over each group's leaves."""
        running = np.zeros(len(values) + 1)
        np.add.accumulate(values, dtype=np.float64, out=running[1:])
        sums: Floats = running[self.features.ends] - running[self.features.starts]
        return sums

    def kept_sizes(self) -> Floats:
        return self.within(self.features.sizes * self.keep)

    def span(self, group: int) -> range:
        box = self.features.boxes[group]
        return range(box.start, box.end)

    def drop(self, group: int, reason: str) -> None:
        span = self.span(group)
        self.keep[span.start : span.stop] = False
        self.reasons.update(dict.fromkeys(span, reason))


def _calibrated(choice: Choice) -> Floats:
    """On a site that it has not seen, the model is surer than it should be; less so of a declared article."""
    types = " ".join(choice.page.metadata.get("types", ())).lower()
    sharpness = 0.8 if "article" in types or "blogposting" in types else 0.4
    odds: Floats = 0.5 * ((choice.chances + 1e-6) / (1 - choice.chances + 1e-6)) ** sharpness
    return (odds / (1 + odds)) ** 0.8


def take_likeliest(choice: Choice) -> float:
    """Keep the set of leaves with the best expected F1, and return that."""
    chances, sizes = _calibrated(choice), choice.features.sizes
    order = np.argsort(-chances)
    gains = np.cumsum((chances * sizes)[order])
    scores = 2 * gains / (np.cumsum(sizes[order]) + gains[-1] + 1e-6)
    choice.keep = (chances >= chances[order[scores.argmax()]]) & (sizes > 0)
    return float(scores.max())


def is_doubtful(choice: Choice, expected: float) -> bool:
    """Whether much content may have been left out."""
    sizes, keep = choice.features.sizes, choice.keep
    content = _calibrated(choice) * sizes
    left_out = content[~keep].sum() / (content.sum() + 1e-6)
    return bool(left_out > _LEFT_OUT or (expected < _UNSURE and sizes[~keep].sum() > sizes[keep].sum()))
