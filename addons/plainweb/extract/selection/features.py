"""What the model sees of a page: numbers and words for each leaf, and for each group of leaves."""

from typing import NamedTuple

import numpy as np

from plainweb.extract.blocks import Box, Code, Divider, Heading, Math, Paragraph, Table
from plainweb.extract.inlines import EMPHASIS, STRONG, Image, Link
from plainweb.extract.page import Page
from plainweb.extract.selection.numbers import group_numbers, leaf_numbers
from plainweb.extract.selection.words import (
    Bag,
    Floats,
    Ints,
    split_names,
    split_texts,
)

# How much of a long text or list of names is looked at.
_TEXT_HEAD, _TEXT_TAIL, _NAMES = 136, 24, 120
_NAMING_ATTRIBUTES = frozenset(("id", "role", "itemprop", "itemtype", "data-testid", "aria-label", "aria-hidden"))
_KINDS = {Paragraph: "xtext", Code: "xcode", Table: "xtable", Math: "xtable", Divider: "xrule", Heading: "xheading"}
_LEVELS = ("", *(f" xlevel{letter}" for letter in "abcdef"))
_NOT_PAGES = ("javascript", "mailto")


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
    numbers, sizes, totals, title = leaf_numbers(texts, words, kinds, facts, linked)
    leaf_group = np.array([group_of[leaf.box] for leaf in leaves])
    own = words.owners.searchsorted(len(leaves))
    # Most lists of names are there many times over.
    distinct: dict[str, int] = {}
    name_of = np.array([distinct.setdefault(name, len(distinct)) for name in leaf_names + names])
    return Features(
        numbers,
        Bag(words.hashes[:own], words.owners[:own]),
        leaf_group,
        sizes,
        group_numbers(shapes, parents, starts, ends, totals, title),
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
    declared, host = page.linked_data.prose(), page.host or "?"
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


def _roles(shapes: Ints, parents: Ints) -> Ints:
    """A hash of the shapes of each group and its seven nearest ancestors."""
    roles = shapes
    for multiplier in (1000003, 998244353, 2654435761):
        roles, parents = roles * multiplier + roles[parents], parents[parents]
    return roles
