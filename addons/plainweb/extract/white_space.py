"""Where a page's styles make the browser show the line breaks of a text."""

from selectolax.lexbor import LexborNode

from plainweb.extract.page import Page
from plainweb.patterns import compile_lazily

_DECLARED = compile_lazily(r"white-space: ?(?:pre|break-spaces)")


class WhiteSpace:
    def __init__(self, page: Page) -> None:
        self._styles = page.styles
        self._inherited: dict[int, bool] = {}
        declaring = page.styles.declaring(lambda body, _: "white-space" in body and bool(_DECLARED.search(body)))
        # The elements that may say so themselves. The walk adds those that do it by a class.
        self.preserved = {node.mem_id for nodes, _ in declaring for node in nodes}

    def keeps_breaks(self, node: LexborNode) -> bool:
        if (keeps := self._inherited.get(node.mem_id)) is None:
            value, parent = self.of(node), node.parent
            if value in ("", "inherit", "unset"):
                keeps = parent is not None and parent.is_element_node and self.keeps_breaks(parent)
            else:
                keeps = value.startswith(("pre", "break-spaces"))
            self._inherited[node.mem_id] = keeps
        return keeps

    def of(self, node: LexborNode) -> str:
        """The element's own value, from the page's CSS or from a Tailwind class."""
        classes = (node.attributes.get("class") or "").split()
        utility = next((name for name in classes if name.startswith("whitespace-")), "")
        return self._styles.of(node).get("white-space") or utility.removeprefix("whitespace-")
