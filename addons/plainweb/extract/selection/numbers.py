"""The numbers that describe each leaf and each group to the model."""

import itertools
from collections.abc import Hashable, Iterable

import numpy as np

from plainweb.extract.selection.words import (
    COMMA,
    DIGIT,
    IDEOGRAPH,
    LOWER,
    OTHER,
    STOP,
    UPPER,
    Bag,
    Floats,
    Ints,
    Numbers,
)

_BUCKETS = 1 << 13


def leaf_numbers(
    texts: list[str], words: Bag, kinds: Floats, facts: Floats, linked: Floats
) -> tuple[Floats, Floats, Floats, int]:
    """The numbers, the sizes, the amounts that add up over a group, and the title."""
    count = len(texts)
    headings, _, chars, runs, href_chars, *flags = facts
    kinds = kinds[:count] / (kinds[:count].sum(1, keepdims=True))
    # An ideograph carries about as much as a short word.
    sizes = chars * (1 + 3 * kinds[:, IDEOGRAPH]) / 6
    prose = sizes * (1 - linked) * np.clip(sizes / 10 - 0.5, 0, 1)

    firsts = _first_equal(texts)
    copies = np.bincount(firsts, minlength=count)[firsts] * (chars > 0)
    repeated = (firsts != np.arange(count)) & (chars > 0)

    buckets, owners = words.hashes & (_BUCKETS - 1), words.owners
    lengths = np.bincount(owners, minlength=count + 2) + 1e-3
    frequency = np.bincount(buckets, minlength=_BUCKETS)

    def share(of: Numbers) -> Floats:
        return (np.bincount(owners, of[buckets], count + 2) / lengths)[:count]

    in_title, in_description = np.zeros((2, _BUCKETS), np.float32)
    in_title[buckets[owners == count]] = in_description[buckets[owners == count + 1]] = 1
    title_share, description_share = share(in_title), share(in_description)
    # Words that the page's prose uses, other than those that all text does, show a leaf to be on its subject.
    is_prose = np.append(prose > 8, (False, False))
    in_prose = np.bincount(buckets[is_prose[owners]], minlength=_BUCKETS)
    topical = share((in_prose > 1) & (frequency < 3 + len(buckets) / 150))
    title_match = title_share**2 * np.minimum(lengths[:count] / lengths[count], 1)
    title = int(np.argmax(title_match * (1 + (headings > 0)) + 0.7 * (headings == 1) - 0.3 * linked))

    before, prose_before, places = sizes.cumsum() - sizes, prose.cumsum() - prose / 2, np.arange(count)
    total, total_prose = sizes.sum() + 1, prose.sum() + 1
    numbers = [
        np.log1p(sizes) / 2,
        np.minimum(sizes / 20, 1),
        np.sqrt(sizes / total) * 4,
        chars == 0,
        linked,
        linked > 0.9,
        linked == 0,
        *np.sqrt(kinds.T[[UPPER, DIGIT, STOP, COMMA, OTHER]]) * 2,
        kinds[:, LOWER] + kinds[:, IDEOGRAPH],
        np.log(runs) / 2,
        np.log1p(href_chars) / 4,
        *flags,
        np.log1p(copies) / 2,
        repeated,
        title_share,
        title_match,
        description_share,
        topical,
        share(frequency == 1),
        places == title,
        places > title,
        _signed_log(places - title) / 4,
        _signed_log(prose_before - prose_before[title]) / 6,
        places / count,
        before / total,
        prose_before / total_prose,
        np.full(count, np.log(total) / 4 - 1.5),
        np.full(count, np.log(total_prose) / 4 - 1.5),
    ]
    totals = [sizes, prose, sizes * linked, np.ones(count), headings > 0, chars == 0, sizes * repeated]
    totals += [sizes * topical, sizes * kinds[:, DIGIT], sizes * title_share, prose > 8, headings == 1]
    return np.array(numbers, np.float32).T, sizes, np.array(totals, np.float32).T, title


def group_numbers(shape: Ints, parents: Ints, starts: Ints, ends: Ints, totals: Floats, title: int) -> Floats:
    running = np.concatenate([np.zeros((1, totals.shape[1])), np.cumsum(totals, 0, dtype=np.float64)])
    size, prose, linked, leaves, headings, images, repeated, topical, digits, titled, paragraphs, top_headings = (
        running[ends] - running[starts]
    ).T
    size, prose = size + 0.1, prose + 0.1
    count = len(parents)
    # The prose of a group's own paragraphs, which is what makes one the body of an article.
    direct = np.bincount(parents, prose * (leaves <= 2), count)
    family = _first_equal((parents * count + shape).tolist())
    numbers = [
        np.log1p(size) / 4,
        np.log1p(prose) / 4,
        np.log(leaves) / 3,
        size / size[0],
        prose / prose[0],
        np.sqrt(prose / prose[0]),
        size / size[parents],
        prose / prose[parents],
        direct / (direct.max() + 1),
        direct / (prose + 1),
        np.log1p(size / leaves) / 2,
        *(part / size for part in (linked, prose, repeated, topical, 3 * digits, titled)),
        *(part / leaves for part in (headings, images, paragraphs)),
        top_headings > 0,
        (starts <= title) & (title < ends),
        starts > title,
        starts == starts[parents],
        ends == ends[parents],
        np.log1p(np.bincount(parents, minlength=count)) / 2,
        np.log(np.bincount(family)[family]) / 2,
        family == np.arange(count),
        np.bincount(family, size)[family] / size[parents],
        np.bincount(family, prose)[family] / prose[0],
        np.log(np.bincount(shape)[shape]) / 3,
        np.minimum(np.bincount(shape, prose)[shape] / prose[0], 1),
    ]
    return np.array(numbers, np.float32).T


def _first_equal(values: Iterable[Hashable]) -> Ints:
    """For each value, the index of the first that equals it."""
    first: dict[Hashable, int] = {}
    return np.fromiter(map(first.setdefault, values, itertools.count()), np.intp)


def _signed_log(values: Numbers) -> Numbers:
    return np.copysign(np.log1p(np.abs(values)), values)
