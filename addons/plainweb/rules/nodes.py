"""Finding elements for a rule, and reading what a reader can see of them."""

from collections.abc import Iterable, Iterator, Sequence

from selectolax.lexbor import LexborNode

from plainweb.extract.characters import strip_invisible
from plainweb.extract.page import Page, lineage
from plainweb.rules.checks import split_source

REMOVE_OPTION = "the remove option"
_NOT_TEXT = frozenset(("script", "style", "template", "noscript"))


def find(page: Page, selectors: Sequence[str]) -> list[LexborNode]:
    """The matches in page order, each once."""
    nodes = page.tree.css(", ".join(selectors)) if selectors else []
    return list({node.mem_id: node for node in nodes}.values())


def mark(marks: dict[int, str], nodes: Iterable[LexborNode], value: str) -> None:
    marks.update((node.mem_id, value) for node in nodes)


def ancestors(nodes: Iterable[LexborNode]) -> dict[int, LexborNode]:
    """Every element that holds one of `nodes`, by `mem_id`."""
    found: dict[int, LexborNode] = {}
    for node in nodes:
        for outer in lineage(node.parent):
            if outer.mem_id in found:
                break
            found[outer.mem_id] = outer
    return found


class Nearest[T]:
    """Looks up a node, or else its nearest ancestor, in a mapping by `mem_id`. No path is climbed twice."""

    def __init__(self, values: dict[int, T]) -> None:
        self._values: dict[int, T | None] = dict(values)

    def __call__(self, node: LexborNode | None) -> T | None:
        climbed, value = [], None
        for each in lineage(node) if self._values else ():
            if each.mem_id in self._values:
                value = self._values[each.mem_id]
                break
            climbed.append(each.mem_id)
        self._values.update(dict.fromkeys(climbed, value))
        return value


def texts(page: Page, node: LexborNode, line_break: str = " ") -> Iterator[str]:
    """The text of `node` and under it that is neither hidden nor removed."""
    marks, stack = page.marks, [node]
    while stack:
        node = stack.pop()
        if node.is_text_node or node.tag == "br":
            yield node.text_content or line_break
        elif node.tag not in _NOT_TEXT or node.mem_id in marks.renamed:
            stack += [
                child
                for child in reversed(list(node.iter(include_text=True)))
                if child.mem_id not in marks.hidden and child.mem_id not in marks.removed
            ]


class Values:
    """Reads sources: a selector, or `selector@attribute`. What a rule removes can be read; what is hidden cannot."""

    def __init__(self, page: Page) -> None:
        self._page = page
        unwanted = {key: reason for key, reason in page.marks.removed.items() if reason == REMOVE_OPTION}
        self._barred = Nearest(page.marks.hidden | unwanted)

    def of(self, node: LexborNode, attribute: str | None) -> str:
        if self._barred(node):
            return ""
        value = node.attributes.get(attribute or ("content" if node.tag == "meta" else "datetime"))
        text = value or ("" if attribute else "".join(texts(self._page, node)))
        return " ".join(strip_invisible(text).split())

    def all(self, sources: Iterable[str], default_attribute: str | None = None) -> Iterator[str]:
        for selector, attribute in map(split_source, sources):
            yield from filter(None, (self.of(node, attribute or default_attribute) for node in self.find(selector)))

    def find(self, selector: str) -> list[LexborNode]:
        return [node for node in find(self._page, [selector]) if not self._barred(node)]


class Records:
    """Repeated elements, each with its own value of a source. One query serves them all, however they nest.

    `owner` gives the element that a node belongs to, which may be one of another kind.
    """

    def __init__(self, page: Page, nodes: list[LexborNode], owner: Nearest[LexborNode]) -> None:
        self._page, self._owner, self._values = page, owner, Values(page)
        self._nodes = {node.mem_id: node for node in nodes}
        # The elements whose text was taken, which must not be written a second time.
        self.taken: list[LexborNode] = []

    def within(self, selectors: Sequence[str]) -> dict[int, list[LexborNode]]:
        """The visible matches in each record, which may be the record itself."""
        found: dict[int, list[LexborNode]] = {}
        for node in self._values.find(", ".join(selectors)) if selectors else ():
            if (owner := self._owner(node)) is not None and owner.mem_id in self._nodes:
                found.setdefault(owner.mem_id, []).append(node)
        return found

    def first(self, sources: Iterable[str]) -> dict[int, tuple[str, LexborNode]]:
        """Each record's first value, with the element that gave it."""
        found: dict[int, tuple[str, LexborNode]] = {}
        for selector, attribute in map(split_source, sources):
            matches = self.within([selector]) if selector else {key: [node] for key, node in self._nodes.items()}
            for key in matches.keys() - found.keys():
                for node in matches[key]:
                    if value := self._values.of(node, attribute):
                        found[key] = value, node
                        if not attribute and node.mem_id != key:
                            self.taken.append(node)
                        break
        return found


def records_of(page: Page, selector: str) -> tuple[list[LexborNode], Records]:
    nodes = find(page, [selector])
    return nodes, Records(page, nodes, Nearest({node.mem_id: node for node in nodes}))
