"""Other pages that a labelled page's site might have served: with less around the content, or less content."""

import copy
from dataclasses import replace

import numpy as np


def leaves_to_keep(page, content, words, rng):
    """`content` and `words` give each leaf's words of content, and all its words."""
    keep = np.ones(len(page.leaves), bool)
    content_before, words_before = (np.concatenate([[0], np.cumsum(each)]) for each in (content, words))
    total = content_before[-1]

    def inside(running, box):
        return running[box.end] - running[box.start]

    chance = rng.choice([0, 0.15, 0.4])
    for box in page.boxes[1:]:
        is_boilerplate = inside(content_before, box) < 0.1 * inside(words_before, box) + 0.01
        if is_boilerplate and inside(content_before, page.boxes[box.parent]) > 0.3 * total and rng.random() < chance:
            keep[box.start : box.end] = False
    if rng.random() < 0.7 and total > 150:
        # The content keeps its start and its end.
        left = total * np.exp(rng.uniform(np.log(max(0.05, 60 / total)), 0))
        start = rng.uniform(0.5, 1) * left
        end = total - (left - start)
        for box in page.boxes[1:]:
            if start <= content_before[box.start] < content_before[box.end] <= end:
                keep[box.start : box.end] = False
        keep &= ~((content_before[:-1] >= start) & (content_before[1:] <= end) & (content > words / 2))
    return keep


def with_only(page, keep):
    """A copy of the page that has only those leaves."""
    kept_before = np.concatenate([[0], np.cumsum(keep)]).tolist()
    varied = copy.copy(page)
    varied.boxes, varied.leaves, numbers = [], [], {}
    for number, box in enumerate(page.boxes):
        start, end = kept_before[box.start], kept_before[box.end]
        if start < end:
            numbers[number] = len(varied.boxes)
            varied.boxes.append(replace(box, parent=numbers[box.parent], start=start, end=end))
    for index in np.flatnonzero(keep):
        varied.leaves.append(leaf := copy.copy(page.leaves[index]))
        leaf.box = numbers[leaf.box]
    return varied
