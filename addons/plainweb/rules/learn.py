"""Learning a rule's `content`, `remove` and `keep` from pages of one site."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice

from plainweb.extract.blocks import Box, Code, Heading, Leaf, Table
from plainweb.extract.page import Page
from plainweb.rules.suggest import named_selectors, own_selectors

# The content element must hold this much of a page's own text.
_COVERAGE = 0.97
# Shorter text that repeats is a label, such as "Note" or "Returns".
_LABEL_CHARS = 25
_PROSE_CHARS = 200
_MAX_REMOVED = 30
_CHROME = ("nav", "aside", "footer")
_PROSE = ("p", "ul", "ol", "li", "table", "h2", "h3")


class _Sample:
    """A page, with each leaf judged to be its own text or boilerplate."""

    def __init__(self, page: Page, repeated: set[str]) -> None:
        self.page, self.repeated = page, repeated
        self.boxes = {box.node.mem_id: box for box in page.boxes}
        clutter = [bool(leaf.dropped) or leaf.text in repeated for leaf in page.leaves]
        if all(clutter):
            clutter = [leaf.text in repeated for leaf in page.leaves]
        pairs = list(zip(page.leaves, clutter, strict=True))
        self._opening = _opening(page.leaves, repeated)
        # Running totals, as a box is a range of leaves.
        self._own = [0, *accumulate(0 if gone else len(leaf.text) for leaf, gone in pairs)]
        self._wanted = [0, *accumulate(not gone or _may_matter(leaf, repeated) for leaf, gone in pairs)]
        self._repeats = [0, *accumulate(leaf.text in repeated and not _is_label(leaf) for leaf in page.leaves)]
        self._chars = [0, *accumulate(len(leaf.text) for leaf in page.leaves)]
        self._link_chars = [0, *accumulate(leaf.link_chars for leaf in page.leaves)]

    def matches(self, selector: str) -> list[Box]:
        return [self.boxes[node.mem_id] for node in self.page.tree.css(selector) if node.mem_id in self.boxes]

    def holds_content(self, box: Box) -> bool:
        opens = self._opening is None or box.start <= self._opening < box.end
        return opens and _within(self._own, box) >= _COVERAGE * self._own[-1]

    def is_boilerplate(self, box: Box) -> bool:
        """The cleaner's word alone is not enough: a rule would repeat its mistakes on every page."""
        links = _within(self._link_chars, box) > _within(self._chars, box) / 2 and box.tag not in _PROSE
        return not _within(self._wanted, box) and bool(_within(self._repeats, box) or links or box.tag in _CHROME)

    def can_lose(self, selector: str, content: Box) -> bool:
        """Whether all that the selector matches in the content is boilerplate."""
        inside = {node.mem_id for node in content.node.css(selector) if node.text(strip=True)}
        inside -= self.page.marks.hidden.keys()
        around = any(box.start <= content.start and content.end <= box.end for box in self.matches(selector))
        return not around and all(key in self.boxes and self.is_boilerplate(self.boxes[key]) for key in inside)


def learn(pages: Sequence[Page]) -> dict[str, list[str]]:
    """`pages` were marked with no rule. What repeats across them is boilerplate, as is what the cleaner dropped."""
    distinct = {frozenset(leaf.text for leaf in page.leaves if leaf.text) for page in pages}
    counts = Counter(text for texts in distinct for text in texts)
    repeated = {text for text, count in counts.items() if count > max(1, len(distinct) / 2)}
    samples = [_Sample(page, repeated) for page in pages]
    content, roots = _content(samples)
    keys = {"content": [content] if content else [], "remove": _removals(samples, roots), "keep": []}
    if content and any(_heading_outside(sample, root) for sample, root in zip(samples, roots, strict=True)):
        keys["keep"] = ["h1"]
    return {key: selectors for key, selectors in keys.items() if selectors}


def _within(totals: list[int], box: Box) -> int:
    return totals[box.end] - totals[box.start]


def _opening(leaves: list[Leaf], repeated: set[str]) -> int | None:
    """The first prose after the title. However short, and whatever the cleaner made of it, it is content."""
    own = [(index, leaf) for index, leaf in enumerate(leaves) if leaf.text not in repeated]
    title = next((index for index, leaf in own if type(leaf) is Heading and leaf.level == 1), len(leaves))
    prose = (index for index, leaf in own if len(leaf.text) - leaf.link_chars > _PROSE_CHARS / 2)
    return next((index for index in prose if index > title), None)


def _is_label(leaf: Leaf) -> bool:
    return not leaf.link_chars and (type(leaf) is Heading or len(leaf.text) < _LABEL_CHARS)


def _may_matter(leaf: Leaf, repeated: set[str]) -> bool:
    """Code or a table that stays though it repeats; or, dropped but the page's own, its title or long prose."""
    if leaf.text in repeated:
        return not leaf.dropped and type(leaf) in (Code, Table)
    return (type(leaf) is Heading and leaf.level == 1) or len(leaf.text) - leaf.link_chars > _PROSE_CHARS


def _content(samples: list[_Sample]) -> tuple[str | None, list[Box]]:
    """The tightest element that has one selector on every page, and that element on each."""
    first = samples[0]
    for box in reversed([box for box in first.page.boxes[1:] if first.holds_content(box)]):
        # A bare tag under some ancestor is too easily something else on the next page.
        for selector in islice(named_selectors(first.page, box.node), 8) if own_selectors(box.node) else ():
            found = [sample.matches(selector) for sample in samples]
            pairs = zip(samples, found, strict=True)
            if all(len(boxes) == 1 and sample.holds_content(boxes[0]) for sample, boxes in pairs):
                return selector, [boxes[0] for boxes in found]
    return None, [sample.page.boxes[0] for sample in samples]


def _removals(samples: list[_Sample], roots: list[Box]) -> list[str]:
    pairs = list(zip(samples, roots, strict=True))
    chosen: list[str] = []
    refused: set[str] = set()
    for sample, root in pairs:
        gone = {index for each in chosen for box in sample.matches(each) for index in range(box.start, box.end)}
        for box in sample.page.boxes:
            inside = root.start <= box.start and box.end <= root.end
            if len(chosen) == _MAX_REMOVED or not inside or box.start in gone or not sample.is_boilerplate(box):
                continue
            for selector in (each for each in _selectors(sample, box) if each not in refused):
                matches = sample.matches(selector)
                # What only one of several pages has is not the site's.
                common = sum(bool(other.matches(selector)) for other in samples) >= min(2, len(samples))
                if common and box in matches and all(other.can_lose(selector, content) for other, content in pairs):
                    chosen.append(selector)
                    gone.update(index for match in matches for index in range(match.start, match.end))
                    break
                refused.add(selector)
    return chosen


def _selectors(sample: _Sample, box: Box) -> Iterator[str]:
    # An article's own header, or an example of a form, may be on the next page.
    yield from (each for each in own_selectors(box.node) if each not in ("header", "form", "article", "h1"))
    # With no name to go by, a paragraph that repeats is known by its words.
    leaf = sample.page.leaves[box.start]
    words = re.match(r"\w[\w ,.!?]{14,39}", box.node.text(deep=False).strip())
    if words and box.end == box.start + 1 and leaf.text in sample.repeated and box.tag.isalnum():
        yield f'{box.tag}:lexbor-contains("{words[0].strip()}")'


def _heading_outside(sample: _Sample, root: Box) -> bool:
    """Whether the page's one main heading would be lost."""
    headings = sample.matches("h1")
    return (
        len(headings) == 1 and not root.start <= headings[0].start < root.end and not sample.is_boilerplate(*headings)
    )
