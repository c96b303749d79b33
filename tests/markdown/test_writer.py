import random
import re

import pytest
from markdown_it import MarkdownIt

import plainweb

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
WORDS = ["tide", "rope", "quay", "42", "潮汐", "a_b", "\\*", "\\<p\\>", "1\\.", "\\#", "\\[x\\]", "&amp;", "\\|"]


def body(html):
    return plainweb.convert(html, url="https://example.org/", full=True).body


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<ul><li>a</ul><ul><li>b</ul>", "- a\n\n* b\n"),
        ("<li>a<li>b", "- a\n- b\n"),
        ("<ol start=9><li>a<li>b<ul><li>c</ul></ol>", "9. a\n10. b\n    - c\n"),
        ("<ul><li>a<ol start=3><li>b</ol></ul>", "- a\n\n  3. b\n"),
        ("<ul>loose<li>a</ul>", "- loose\n- a\n"),
        ("<hr>a<br><br>b<hr><hr>c<hr>", "a\n\nb\n\n---\n\nc\n"),
        ("<blockquote><p>a<pre>b\n\nc</pre></blockquote>", "> a\n>\n> ```\n> b\n>\n> c\n> ```\n"),
    ],
)
def test_spelling(html, markdown):
    assert body(html) == markdown


def line(rng, marks=("**", "*", "~~", "`", "["), links=True):
    parts = [rng.choice(WORDS[:5])]
    for _ in range(rng.randint(0, 3)):
        mark = rng.choice([*marks, "", "", "", "!"])
        rest = tuple(other for other in marks if other != mark)
        if mark == "`":
            parts.append(f"``x {rng.choice(['`', '*a*', '<b>', 'y'])} z``")
        elif mark == "!":
            parts.append("![gull](https://example.org/gull.png)")
        elif mark == "[":
            parts.append(f"[{line(rng, rest)}](https://example.org/{rng.randint(1, 9)})")
        else:
            parts.append(f"{mark}{line(rng, rest)}{mark}" if mark else rng.choice(WORDS))
        parts.append(rng.choice(WORDS[:5]))
    return " ".join(parts)


def block(rng, depth=0):
    kind = rng.choice(["text", "text", "heading", "code", "table", "quote", "list"][: 7 if depth < 3 else 5])
    if kind == "heading":
        return f"{'#' * rng.randint(1, 6)} {line(rng, ('*', '`', '['))}"
    if kind == "code":
        lines = [rng.choice(["x = 1", "  y", "```", "", "# z", "<a>"]) for _ in range(3)]
        return "\n".join([f"````{rng.choice(['', 'python'])}", "start", *lines, "end", "````"])
    if kind == "table":
        width = rng.randint(2, 4)
        rows = [" | ".join(line(rng, ("*", "`")) for _ in range(width)) for _ in range(rng.randint(2, 4))]
        return "\n".join(f"| {row} |" for row in [rows[0], " | ".join("-" * width), *rows[1:]])
    if kind == "quote":
        return "> " + blocks(rng, depth + 1).replace("\n", "\n> ")
    if kind == "list":
        marker = rng.choice(["-   ", "1.  ", "7.  "])
        items = [f"{line(rng)}\n\n{blocks(rng, depth + 1)}" for _ in range(rng.randint(1, 3))]
        return "\n".join(marker + item.replace("\n", "\n    ") for item in items)
    return "  \n".join(line(rng) for _ in range(rng.randint(1, 2)))


def blocks(rng, depth=0):
    return "\n\n".join(block(rng, depth) for _ in range(rng.randint(1, 3)))


def shape(html):
    """Tight and loose lists are the same list."""
    return re.sub(r"(<li>)\n<p>(.*?)</p>", r"\1\2", html, flags=re.S).replace("\n</li>", "</li>")


def test_random_markdown_survives_a_round_trip():
    rng = random.Random(1)
    for _ in range(300):
        html = PARSER.render(blocks(rng))
        assert shape(PARSER.render(body(html))) == shape(html)


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("<ol reversed><li>a<li>b<li>c</ol>", "3. a\n2. b\n1. c\n"),
        ("<ol reversed start=10><li>a<li>b</ol>", "10. a\n9. b\n"),
        ("<ol><li>a<li value=7>b<li>c</ol>", "1. a\n7. b\n8. c\n"),
        ("<ul><li value=7>a</ul>", "- a\n"),
    ],
)
def test_items_have_the_numbers_that_a_reader_sees(html, expected):
    assert plainweb.convert(html).body == expected
