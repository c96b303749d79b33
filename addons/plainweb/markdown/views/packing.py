"""Gathering blocks into pages and passages of a bounded size."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from plainweb.markdown import tokens
from plainweb.markdown.views.sections import Part, Path, join, repeat_headings
from plainweb.markdown.views.splitting import block_cost, split

# A text can take a token or two more than its blocks did apart.
_SLACK = 2


def pages(parts: Sequence[Part], room: int) -> list[str]:
    """Texts of at most `room` tokens, each under the headings that it continues."""
    return [_opening(run[0], room) + join(run) for run in _pack(parts, room, repeat=True)]


def passages(parts: Sequence[Part], room: int) -> Iterator[list[Part]]:
    """Runs of at most `room` tokens, none across two sections. A bare heading goes with its first subsection."""
    section: list[Part] = []
    for part in parts:
        if part.is_heading and section and not (section[-1].is_heading and section[-1].path == part.path[:-1]):
            yield from _pack(section, room, repeat=False)
            section = []
        section.append(part)
    yield from _pack(section, room, repeat=False)


def above(part: Part) -> Path:
    return part.path[:-1] if part.is_heading else part.path


def _opening(part: Part, room: int) -> str:
    """As many of the nearest headings as fit in a third of the room."""
    path = above(part)
    while path and tokens.at_most(repeat_headings(path)) > room // 3:
        path = path[1:]
    return repeat_headings(path)


def _pack(parts: Sequence[Part], room: int, *, repeat: bool) -> Iterator[list[Part]]:
    def opening(part: Part) -> str:
        return _opening(part, room) if repeat else ""

    pieces: list[Part] = []
    # What the headings just before take, which should share a page with the start of their text.
    lead = 0
    for (_, is_heading), run in groupby(parts, lambda part: (part.path, part.is_heading)):
        blocks = list(run)
        repeated = tokens.at_most(opening(blocks[0]))
        for block in blocks:
            taken = max(repeated, lead if lead <= room // 2 else 0)
            pieces += [block._replace(text=text) for text in split(block.text, room - taken - _SLACK)]
            lead = (lead or repeated) + block_cost(block.text) if is_heading else 0
    costs = [block_cost(piece.text) for piece in pieces]
    start = 0
    while start < len(pieces):
        head = opening(pieces[start])
        end = _end_of_page(pieces, costs, start, room - tokens.at_most(head))
        while end > start + 1 and tokens.at_most(head + join(pieces[start:end])) > room:
            end = start + max(1, (end - start) * 9 // 10)
        yield pieces[start:end]
        start = end


def _end_of_page(parts: Sequence[Part], costs: Sequence[int], start: int, room: int) -> int:
    """Before the last heading in the page's second half, or else as late as can be, but not just after a heading."""
    end, used, at_heading, after_text = start + 1, costs[start], 0, 0
    while end < len(parts):
        if not parts[end - 1].is_heading:
            after_text = end
            if parts[end].is_heading and used >= room // 2:
                at_heading = end
        used += costs[end]
        if used > room:
            return at_heading or after_text or end
        end += 1
    return end
