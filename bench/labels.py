"""Training examples: what the model sees of a page, and how much of each leaf its labels hold."""

import zlib
from collections import Counter
from dataclasses import dataclass

import numpy as np

from bench.corpus import site_of
from bench.variations import leaves_to_keep, with_only
from plainweb.extract.fallback import read_fallback
from plainweb.extract.metadata import read_metadata
from plainweb.extract.selection.features import Features, describe
from plainweb.extract.walk import read_blocks
from plainweb.pipeline import open_page

GRAM = 4
VARIATIONS = 6


@dataclass
class Example:
    set: str
    site: str
    type: str
    features: Features
    # For each leaf: its words, the share of them that is content, and how much that label counts.
    words: np.ndarray
    target: np.ndarray
    weight: np.ndarray
    # The words of the labelled text; 0 where only snippets are labelled.
    total: float


def examples_of(record, scorer):
    """The page, and then variations of it. Empty if it has no text."""
    page = open_page(record["html"], record["url"])
    page.marks.passes_menus = True
    read_blocks(page)
    read_fallback(page)
    read_metadata(page)
    if not page.leaves:
        return []

    def example(page, *labels):
        # Without its boxes, an example does not keep the page's tree in memory.
        features = describe(page)._replace(boxes=None, names=None)
        return Example(record["set"], site_of(record), record["type"], features, *labels)

    leaves = [scorer.words(leaf.text) for leaf in page.leaves]
    words = np.array([len(leaf) for leaf in leaves], np.float32)
    if not record.get("text"):
        return [example(page, words, *_snippet_labels(leaves, record, scorer.words), 0)]
    total, content = len(scorer.words(record["text"])), _matched_words(leaves, record["text"], scorer.words)
    target = content / np.maximum(words, 1)
    examples = [example(page, words, target, weights_of(words, total), total)]
    rng = np.random.default_rng(zlib.crc32(record["id"].encode()))
    for _ in range(VARIATIONS):
        if (keep := leaves_to_keep(page, content, words, rng)).sum() > 1:
            left = max(1, total * content[keep].sum() / max(content.sum(), 1))
            labels = words[keep], target[keep], weights_of(words[keep], left), left
            examples.append(example(with_only(page, keep), *labels))
    return examples


def weights_of(words, total):
    """Every page counts alike, as in the score, and one with little content among much else no more than four."""
    weights = (words + (words > 0)) / (total + 50)
    return weights / max(1, weights.sum() / 4)


def _grams(words):
    return list(zip(*(words[shift:] for shift in range(GRAM)), strict=False))


def _matched_words(leaves, text, split):
    """A leaf is content if runs of words through it, or the whole of it as a line, are in the text."""
    wanted, unused = Counter(_grams(split(text))), Counter(split(text))
    lines = {tuple(split(line)) for line in text.split("\n")}
    grams = _grams([word for leaf in leaves for word in leaf])
    sizes = np.array([len(leaf) for leaf in leaves])
    ends = np.cumsum(sizes)
    covered = np.convolve([gram in wanted for gram in grams] or [0], np.ones(GRAM)) > 0
    running = np.concatenate([[0], np.cumsum(covered)])
    shares = (running.take(ends, mode="clip") - running.take(ends - sizes, mode="clip")) / np.maximum(sizes, 1)

    def around(values):
        return np.convolve(values * np.minimum(sizes, 20), np.ones(9))[4 : 4 + len(sizes)]

    near = around(shares) / (around(1) + 1e-6)
    for index, leaf in enumerate(leaves):
        if leaf and tuple(leaf) in lines and (len(leaf) > 2 or near[index] > 0.15):
            shares[index] = 1
    # Of several copies, the one among other content gets the credit.
    matched = np.zeros(len(leaves), np.float32)
    for index in np.argsort(-(shares + near / 2), kind="stable"):
        present = [gram for gram in _grams(leaves[index]) if gram in wanted]
        if shares[index] < 0.3 or sum(wanted[gram] > 0 for gram in present) < len(present) / 2:
            continue
        wanted.subtract(present)
        found = Counter(leaves[index]) & unused
        unused.subtract(found)
        matched[index] = found.total() if shares[index] > 0.5 else min(found.total(), shares[index] * sizes[index])
    return matched


def _snippet_labels(leaves, record, split):
    """Leaves with a snippet are labelled, and more weakly the prose between those that must appear."""
    texts = [" ".join(leaf) for leaf in leaves]

    def holding(snippet):
        words = " ".join(split(snippet))
        return [index for index, text in enumerate(texts) if words and words in text]

    target, weight = np.zeros((2, len(leaves)), np.float32)
    content = [max(found, key=lambda index: len(texts[index])) for found in map(holding, record["with"]) if found]
    for index in range(min(content, default=0), max(content, default=0)):
        if len(leaves[index]) > 15:
            target[index], weight[index] = 1, 0.025
    for found in map(holding, record["without"]):
        target[found], weight[found] = 0, 0.08
    target[content], weight[content] = 1, 0.08
    return target, weight
