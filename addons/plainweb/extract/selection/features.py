"""What the model sees of a page: numbers and words for each leaf, and for each group of leaves."""

from collections.abc import Hashable, Iterable
from typing import NamedTuple

import numpy as np

from plainweb.extract.blocks import Box, Code, Divider, Heading, Leaf, Math, Paragraph, Table
from plainweb.extract.inlines import EMPHASIS, STRONG, Image, Link
from plainweb.extract.page import Page
from plainweb.extract.selection.words import (
    COMMA,
    DIGIT,
    IDEOGRAPH,
    LOWER,
    OTHER,
    STOP,
    UPPER,
    Floats,
    Ints,
    Numbers,
    Words,
    split_words,
)

# How much of a long text or list of names is looked at.
_TEXT_HEAD, _TEXT_TAIL, _NAMES = 240, 40, 160
_NAMING_ATTRIBUTES = frozenset(("id", "role", "itemprop", "itemtype", "data-testid", "aria-label", "aria-hidden"))
_KINDS = {Paragraph: "xtext", Code: "xcode", Table: "xtable", Math: "xtable", Divider: "xrule", Heading: "xheading"}
_BUCKETS = 1 << 14


class Bag(NamedTuple):
    """Word hashes, and the row that each belongs to, in row order."""

    hashes: Ints
    owners: Ints


class Features(NamedTuple):
    """A group is a box, merged with the boxes inside it that hold the very same leaves. Group 0 is the page."""

    leaf_numbers: Floats
    leaf_words: Bag
    leaf_names: Bag
    leaf_group: Ints
    # About how many words each leaf has.
    sizes: Floats
    group_numbers: Floats
    group_names: Bag
    parents: Ints
    starts: Ints
    ends: Ints
    # Each group's outermost box, its tags and names as text, and a number shared by groups of one tag and class.
    boxes: list[Box]
    names: list[str]
    shapes: Ints
    # A number shared by leaves that have the same shapes all the way up: the same part of each post or card.
    roles: Ints
    # Each leaf's heading level or 0, and the share of it that is link text.
    headings: Ints
    linked: Floats
    # The leaf that is most like the page's title.
    title: int


def describe(page: Page) -> Features:
    leaves = page.leaves
    group_of, groups, names = _group(page.boxes)
    names[0] = f"{_page_names(page)} {names[0]}"
    parents = np.array([group_of[box.parent] for box in groups])
    starts, ends = np.array([(box.start, box.end) for box in groups]).T
    texts = [leaf.text for leaf in leaves]
    said = [page.metadata.get("title") or "", page.metadata.get("description") or ""]
    samples = [t if len(t) <= _TEXT_HEAD + _TEXT_TAIL else f"{t[:_TEXT_HEAD]} {t[-_TEXT_TAIL:]}" for t in texts + said]
    words = split_words(samples)
    headings = np.array([leaf.level if type(leaf) is Heading else 0 for leaf in leaves])
    chars = np.fromiter(map(len, texts), np.float32, len(texts))
    linked = np.minimum(np.array([leaf.link_chars for leaf in leaves], np.float32) / (chars + 1e-3), 1)
    leaf_numbers, sizes, totals, title = _leaf_numbers(texts, words, chars, linked, headings)
    shapes = _first_equal(
        [(box.tag, (box.attributes.get("class") or "").partition(" ")[0].rstrip("0123456789")) for box in groups]
    )
    leaf_group = np.array([group_of[leaf.box] for leaf in leaves])
    own = words.owners < len(leaves)
    leaf_names = split_words(list(map(_leaf_names, leaves)), names=True)
    group_names = split_words(names, names=True)
    return Features(
        leaf_numbers,
        Bag(words.hashes[own], words.owners[own]),
        Bag(leaf_names.hashes, leaf_names.owners),
        leaf_group,
        sizes,
        _group_numbers(shapes, parents, starts, ends, totals, title),
        Bag(group_names.hashes, group_names.owners),
        parents,
        starts,
        ends,
        groups,
        names,
        shapes,
        _roles(shapes, parents)[leaf_group],
        headings,
        linked,
        title,
    )


def _group(boxes: list[Box]) -> tuple[list[int], list[Box], list[str]]:
    group_of: list[int] = []
    groups: list[Box] = []
    names: list[str] = []
    last: Box | None = None
    for box in boxes:
        attributes = box.attributes
        name = f"t{box.tag} {(attributes.get('class') or '')[:_NAMES]}"
        if not _NAMING_ATTRIBUTES.isdisjoint(attributes):
            name += "".join([f" {(attributes[key] or '')[-40:]}" for key in attributes if key in _NAMING_ATTRIBUTES])
        if last and last.start == box.start and last.end == box.end:
            names[-1] += " " + name
        else:
            groups.append(box)
            names.append(name)
        group_of.append(len(groups) - 1)
        last = box
    return group_of, groups, names


def _page_names(page: Page) -> str:
    """What the page says that it is, and the start of its path."""
    path = "/".join((page.url or "").split("/")[3:])
    words = [*page.metadata.get("types", ()), *path.replace("?", "/").split("/")[:-1][:3], "" if path else "home"]
    return " ".join(f"p{word[:24].lower()}" for word in words if word)


def _leaf_names(leaf: Leaf) -> str:
    kind = _KINDS[type(leaf)]
    if not isinstance(leaf, Paragraph):
        return kind
    if isinstance(leaf, Heading):
        kind += " xlevel" + "abcdef"[leaf.level - 1]
    if len(leaf.runs) > 1 or not leaf.text:
        kind += " ximage" * (Image in map(type, leaf.runs))
    for mark in leaf.styles[0]:
        if type(mark) is Link:
            href = mark.href
            kind += (
                " xjump" if href[:1] in "#" else " xscript" if href.startswith(("javascript", "mailto")) else " xlink"
            )
        else:
            kind += " xstrong" if mark == STRONG else " xemphasis" if mark == EMPHASIS else " xmark"
    return f"{kind} {leaf.names[:_NAMES]}"


def _leaf_numbers(
    texts: list[str], words: Words, chars: Floats, linked: Floats, headings: Ints
) -> tuple[Floats, Floats, Floats, int]:
    """The numbers, the sizes, the amounts that add up over a group, and the title."""
    count = len(texts)
    kinds = words.kinds[:count] / (words.kinds[:count].sum(1, keepdims=True))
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

    before, prose_before = np.cumsum(sizes) - sizes, np.cumsum(prose) - prose / 2
    total, total_prose = sizes.sum() + 1, prose.sum() + 1
    numbers = [
        np.log1p(sizes) / 2,
        np.minimum(sizes / 20, 1),
        np.sqrt(sizes / total) * 4,
        chars == 0,
        linked,
        linked > 0.9,
        linked == 0,
        *(np.sqrt(kinds[:, kind]) * 2 for kind in (UPPER, DIGIT, STOP, COMMA, OTHER)),
        kinds[:, LOWER] + kinds[:, IDEOGRAPH],
        np.array([text[-1:] in '.!?。！？”"' for text in texts]),
        np.array([text.endswith(("...", "…", "…]")) for text in texts]),
        np.log1p(copies) / 2,
        repeated,
        title_share,
        title_match,
        description_share,
        topical,
        share(frequency == 1),
        np.arange(count) == title,
        np.arange(count) > title,
        _signed_log(np.arange(count) - title) / 4,
        _signed_log(prose_before - prose_before[title]) / 6,
        np.arange(count) / count,
        before / total,
        prose_before / total_prose,
        np.full(count, np.log(total) / 4 - 1.5),
        np.full(count, np.log(total_prose) / 4 - 1.5),
    ]
    totals = [sizes, prose, sizes * linked, np.ones(count), headings > 0, chars == 0, sizes * repeated]
    totals += [sizes * topical, sizes * kinds[:, DIGIT], sizes * title_share, prose > 8, headings == 1]
    return np.array(numbers, np.float32).T, sizes, np.array(totals, np.float32).T, title


def _group_numbers(shape: Ints, parents: Ints, starts: Ints, ends: Ints, totals: Floats, title: int) -> Floats:
    running = np.concatenate([np.zeros((1, totals.shape[1])), np.cumsum(totals, 0, dtype=np.float64)])
    size, prose, linked, leaves, headings, images, repeated, topical, digits, titled, paragraphs, top_headings = (
        running[ends] - running[starts]
    ).T
    size, prose = size + 0.1, prose + 0.1
    count = len(parents)
    # The prose of a group's own paragraphs, which is what makes one the body of an article.
    direct = np.bincount(parents, prose * (leaves <= 2), count)
    _, first, family, alike = np.unique(
        parents * count + shape, return_index=True, return_inverse=True, return_counts=True
    )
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
        np.log(alike[family]) / 2,
        first[family] == np.arange(count),
        np.bincount(family, size)[family] / size[parents],
        np.bincount(family, prose)[family] / prose[0],
        np.log(np.bincount(shape)[shape]) / 3,
        np.minimum(np.bincount(shape, prose)[shape] / prose[0], 1),
    ]
    return np.array(numbers, np.float32).T


def _roles(shapes: Ints, parents: Ints) -> Ints:
    """A hash of the shapes of each group and its seven nearest ancestors."""
    roles = shapes
    for multiplier in (1000003, 998244353, 2654435761):
        roles, parents = roles * multiplier + roles[parents], parents[parents]
    return roles


def _first_equal(values: Iterable[Hashable]) -> Ints:
    """For each value, the index of the first that equals it."""
    first: dict[Hashable, int] = {}
    return np.array([first.setdefault(value, index) for index, value in enumerate(values)])


def _signed_log(values: Numbers) -> Numbers:
    return np.copysign(np.log1p(np.abs(values)), values)
