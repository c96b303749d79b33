"""What the model sees of a page: numbers and words for each leaf, and for each group of leaves."""

import itertools
from collections.abc import Hashable, Iterable
from typing import NamedTuple

import numpy as np

from plainweb.extract.blocks import Box, Code, Divider, Heading, Math, Paragraph, Table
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
    Bag,
    Floats,
    Ints,
    Numbers,
    split_names,
    split_texts,
)

# How much of a long text or list of names is looked at.
_TEXT_HEAD, _TEXT_TAIL, _NAMES = 136, 24, 120
_NAMING_ATTRIBUTES = frozenset(("id", "role", "itemprop", "itemtype", "data-testid", "aria-label", "aria-hidden"))
_KINDS = {Paragraph: "xtext", Code: "xcode", Table: "xtable", Math: "xtable", Divider: "xrule", Heading: "xheading"}
_LEVELS = ("", *(f" xlevel{letter}" for letter in "abcdef"))
_NOT_PAGES = ("javascript", "mailto")
_BUCKETS = 1 << 13


class Features(NamedTuple):
    """A group is a box, merged with the boxes inside it that hold the very same leaves. Group 0 is the page."""

    leaf_numbers: Floats
    leaf_words: Bag
    leaf_group: Ints
    # About how many words each leaf has.
    sizes: Floats
    group_numbers: Floats
    # The distinct lists of names, and which of them each leaf and each group has.
    name_words: Bag
    leaf_name: Ints
    group_name: Ints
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
    group_of, groups, names, shapes = _group(page.boxes)
    names[0] = f"{_page_names(page)} {names[0]}"
    parents = np.array([group_of[box.parent] for box in groups])
    starts, ends = np.array([box.start for box in groups]), np.array([box.end for box in groups])
    texts = [leaf.text for leaf in leaves]
    said = [page.metadata.get("title") or "", page.metadata.get("description") or ""]
    samples = [t if len(t) <= _TEXT_HEAD + _TEXT_TAIL else f"{t[:_TEXT_HEAD]} {t[-_TEXT_TAIL:]}" for t in texts + said]
    words, kinds = split_texts(samples)
    leaf_names, facts = _look_at(page)
    headings, linked = facts[0].astype(np.intp), np.minimum(facts[1] / (facts[2] + 1e-3), 1)
    leaf_numbers, sizes, totals, title = _leaf_numbers(texts, words, kinds, facts, linked)
    leaf_group = np.array([group_of[leaf.box] for leaf in leaves])
    own = words.owners.searchsorted(len(leaves))
    # Most lists of names are there many times over.
    distinct: dict[str, int] = {}
    name_of = np.array([distinct.setdefault(name, len(distinct)) for name in leaf_names + names])
    return Features(
        leaf_numbers,
        Bag(words.hashes[:own], words.owners[:own]),
        leaf_group,
        sizes,
        _group_numbers(shapes, parents, starts, ends, totals, title),
        split_names(list(distinct)),
        name_of[: len(leaves)],
        name_of[len(leaves) :],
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


def _group(boxes: list[Box]) -> tuple[list[int], list[Box], list[str], Ints]:
    """Each box's group, and each group's outermost box, names and shape."""
    group_of: list[int] = []
    groups: list[Box] = []
    names: list[str] = []
    shapes: list[int] = []
    first_of_shape: dict[str, int] = {}
    known: dict[tuple[str, str | None], tuple[str, str]] = {}
    start, end, group = -1, -1, -1
    for box in boxes:
        attributes = box.attributes
        if (found := known.get(key := (box.tag, attributes.get("class")))) is None:
            classes = key[1] or ""
            shape = f"{box.tag} {classes.partition(' ')[0].rstrip('0123456789')}"
            found = known[key] = f"t{box.tag} {classes[:_NAMES]}", shape
        name, shape = found
        if not _NAMING_ATTRIBUTES.isdisjoint(attributes):
            for attribute, value in attributes.items():
                if value and attribute in _NAMING_ATTRIBUTES:
                    name = f"{name} {value[-40:]}"
        if box.start == start and box.end == end:
            names[-1] += " " + name
        else:
            start, end, group = box.start, box.end, group + 1
            groups.append(box)
            names.append(name)
            shapes.append(first_of_shape.setdefault(shape, group))
        group_of.append(group)
    return group_of, groups, names, np.array(shapes)


def _page_names(page: Page) -> str:
    """What the page says that it is, and the start of its path."""
    path = "/".join((page.url or "").split("/")[3:])
    words = [*page.metadata.get("types", ()), *path.replace("?", "/").split("/")[:-1][:3], "" if path else "home"]
    return " ".join(f"p{word[:24].lower()}" for word in words if word)


def _look_at(page: Page) -> tuple[list[str], Floats]:
    """Each leaf's names, and a row for each fact in the order of the tuple below."""
    declared, host = page.linked_data.prose(), "".join((page.url or "").split("/")[2:3]) or "?"
    names: list[str] = []
    facts: list[int] = []
    for leaf in page.leaves:
        text, name, href, level, runs = leaf.text, _KINDS[type(leaf)], "", 0, 1
        if isinstance(leaf, Paragraph):
            if type(leaf) is Heading:
                name += _LEVELS[level := leaf.level]
            if ((runs := len(leaf.runs)) > 1 or not text) and Image in map(type, leaf.runs):
                name += " ximage"
            for mark in leaf.styles[0]:
                if type(mark) is Link:
                    href = mark.href
                    name += " xjump" if href[:1] in "#" else " xscript" if href.startswith(_NOT_PAGES) else " xlink"
                else:
                    name += " xstrong" if mark == STRONG else " xemphasis" if mark == EMPHASIS else " xmark"
            if leaf.names:
                name = f"{name} {leaf.names[:_NAMES]}"
        names.append(name)
        size, last = len(text), text[-1:]
        facts += (
            level,
            leaf.link_chars,
            size,
            runs,
            len(href),
            "//" in href and host not in href,
            last in '.!?。！？”"',
            last in ".…]" and text.endswith(("...", "…", "…]")),
            size > 12 and text[:30] in declared,
            len(declared) > 1500,
        )
    return names, np.array(facts, np.float32).reshape(len(names), -1).T


def _leaf_numbers(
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


def _group_numbers(shape: Ints, parents: Ints, starts: Ints, ends: Ints, totals: Floats, title: int) -> Floats:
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


def _roles(shapes: Ints, parents: Ints) -> Ints:
    """A hash of the shapes of each group and its seven nearest ancestors."""
    roles = shapes
    for multiplier in (1000003, 998244353, 2654435761):
        roles, parents = roles * multiplier + roles[parents], parents[parents]
    return roles


def _first_equal(values: Iterable[Hashable]) -> Ints:
    """For each value, the index of the first that equals it."""
    first: dict[Hashable, int] = {}
    return np.fromiter(map(first.setdefault, values, itertools.count()), np.intp)


def _signed_log(values: Numbers) -> Numbers:
    return np.copysign(np.log1p(np.abs(values)), values)
