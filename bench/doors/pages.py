"""Generated pages of any size. A seed chooses the words, so that no cache has seen them."""

import random
from collections.abc import Callable, Iterator
from itertools import count

SMALL, LARGE, HUGE = 10_000, 1_000_000, 5_000_000
# Stands at the end of each page's content, so an answer that has it is neither an error nor cut short.
LAST_WORDS = "The lighthouse keeper closes the log"

_WORDS = (
    "the a of and to in that with for when every harbour pilot tide chart anchor buoy ferry channel current morning "
    "crossing weather depth water wall boat crew watches marks follows carries turns waits rises falls slowly north"
).split()
_MENU = "".join(f'<li><a href="/{word}">{word.title()}</a></li>' for word in _WORDS[11:23])
_FRAME = """<!doctype html><html lang="en"><head><meta charset="utf-8"><title>Harbour guide</title>{head}
<style>.closed {{ display: none }} nav li {{ float: left }}</style></head><body><nav><ul>{menu}</ul></nav>
<main><div id="topic-title"><h1>Harbour guide</h1></div>{content}</main>
<aside class="closed"><p>Join our list.</p></aside><footer><p>Copyright of the Harbour Press</p></footer>
</body></html>"""

type Words = Callable[[int], str]


def _paragraph(words: Words) -> str:
    return (
        f'<p>{words(18).capitalize()}, <a href="/notes/{words(1)}">{words(2)}</a> {words(12)}. '
        f"{words(9).capitalize()} <em>{words(2)}</em> {words(16)}.</p>\n"
    )


def _heading(words: Words, number: int) -> str:
    return f"<h2>Part {number} {words(3)}</h2>\n"


def _prose(words: Words) -> Iterator[str]:
    for number in count(1):
        yield _heading(words, number) + "".join(_paragraph(words) for _ in range(4))


def _table(words: Words) -> Iterator[str]:
    yield _heading(words, 1) + "<table><tr><th>Number</th><th>Place</th><th>Depth</th><th>Note</th></tr>"
    for number in count(1):
        yield f"<tr><td>{number}</td><td>{words(2)}</td><td>{number * 37 % 1000 / 10}</td><td>{words(6)}</td></tr>\n"


def _code(words: Words) -> Iterator[str]:
    yield _heading(words, 1) + '<pre><code class="language-python">'
    for number in count(1):
        yield (
            f'<span class="k">def</span> <span class="nf">{words(1)}_{number}</span>():\n'
            f'    <span class="k">return</span> <span class="s">"{words(4)}"</span>'
            f'  <span class="c"># {words(4)}</span>\n'
        )


def _post(author: str, body: str) -> str:
    return (
        f'<div class="crawler-post"><span class="creator"><span itemprop="name">{author}</span></span>'
        f'<div class="post">{body}</div><span class="post-likes">3 Likes</span></div>\n'
    )


def _thread(words: Words) -> Iterator[str]:
    for number in count(1):
        yield _post(f"Part {number}", _paragraph(words))


_END = f"<p>{LAST_WORDS} for the night, and goes up the stairs to see that the lamp is turning as it should.</p>"
# Each has its pieces, what closes them, and what the head says. The table and the code are one block each, however
# long. The thread is read by a built-in rule.
SHAPES = {
    "prose": (_prose, _END, ""),
    "table": (_table, f"<tr><td>0</td><td>ashore</td><td>0</td><td>{LAST_WORDS}</td></tr></table>", ""),
    "code": (_code, f"# {LAST_WORDS}</code></pre>", ""),
    "thread": (_thread, _post("Keeper", _END), '<meta name="generator" content="Discourse 3.5.0">'),
}


def generated(size: int, shape: str = "prose", seed: int = 0) -> bytes:
    """A page whose content has `size` bytes, to within one piece. Its first section's heading starts with `Part 1`."""
    chance = random.Random(seed)
    pieces, end, head = SHAPES[shape]
    content, length = [], 0
    for piece in pieces(lambda number: " ".join(chance.choices(_WORDS, k=number))):
        content.append(piece)
        if (length := length + len(piece)) >= size:
            break
    return _FRAME.format(head=head, menu=_MENU, content="".join(content) + end).encode()
