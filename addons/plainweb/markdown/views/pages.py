"""Pages of a bounded size, front matter included, each with a link to the next."""

from dataclasses import replace

from plainweb.errors import OptionError
from plainweb.markdown import tokens
from plainweb.markdown.document import Document, Notice
from plainweb.markdown.views.packing import pages
from plainweb.markdown.views.sections import read_parts
from plainweb.options import Options, as_query

QUERY_TOKENS = 2000
LEAST_ROOM = 16
_CHANGED = Notice("changed", "The document changed since page 1, so text may repeat or be missing.")
# The front matter that gives way to the text under a tight budget, in this order.
_SPARE_KEYS = ("description", "author", "published", "url", "title")


def paginate(document: Document, options: Options, mode: str, version: str | None) -> Document:
    """The page that `options` name. `mode` is the `ai=` value of its `next`."""
    changed = bool(version) and version != document.version
    if changed:
        document = replace(document, notices=(*document.notices, _CHANGED))

    def numbered(whole: Document, number: int, total: int) -> Document:
        page = replace(whole, page=f"{number} of {total}")
        if number == total:
            return page
        # The old version stays in the link, so that all later pages have the notice and are cut alike.
        place = {"page": number + 1, "version": version if changed else whole.version}
        if link := whole.link(as_query(mode, options.keywords() | place)):
            return replace(page, next=link)
        return replace(page, notices=(*page.notices, Notice("more", f"For more, ask for page {number + 1}.")))

    budget = options.max_tokens or (QUERY_TOKENS if options.q else None)
    bodies = [document.body]
    if budget and tokens.at_most(document.markdown) > budget:
        most = len(document.body) // 4 + 2
        fitted, room = make_room(numbered(document, most - 1, most), budget)
        document = replace(document, omitted=fitted.omitted)
        bodies = pages(read_parts(document.body), room) or [""]
    if options.page > len(bodies) and not changed:
        cure = f"Valid values: 1 to {len(bodies)}" if budget else "Without max-tokens there is one page"
        raise OptionError(f"The option page does not take {options.page}. {cure}.")
    number = min(options.page, len(bodies))
    if len(bodies) == 1:
        return document if bodies[0] is document.body else document.excerpt(bodies[0])
    return numbered(document, number, len(bodies)).excerpt(bodies[number - 1])


def make_room(document: Document, budget: int) -> tuple[Document, int]:
    """The document with front matter that suits the budget, and the tokens that this leaves for its body."""

    def room() -> int:
        return budget - tokens.at_most(f"{document.front_matter or '---\n---\n'}\n") - 1

    for key in _SPARE_KEYS:
        if room() < (budget // 3 if key in ("url", "title") else budget * 2 // 3):
            document = replace(document, omitted=(*document.omitted, key))
    if room() < LEAST_ROOM:
        raise OptionError(
            f"The option max-tokens does not take {budget} here, as the front matter would leave no room for text. "
            f"Valid values: whole numbers from {budget - room() + 2 * LEAST_ROOM}."
        )
    return document, room()
