import itertools
import random
import re
from dataclasses import replace
from urllib.parse import parse_qsl, urlsplit

import pytest
from markdown_it import MarkdownIt

from plainweb import Document, OptionError
from plainweb.markdown.views import chunks, view
from plainweb.options import parse_options

URL = "https://example.org/tides"
WORDS = (
    "the moon pulls harbour water twice daily, and *spring* tides follow. `code` [tables](https://a.org/t) /usr".split()
)
HAN = "月球的引力每天两次把海水拉向岸边渔民出海之前都会先查看当天的潮汐表"


class Maker:
    """Random Markdown in which every `zNz` stands once, in order."""

    def __init__(self, seed):
        self.random, self.numbers = random.Random(seed), itertools.count()

    def line(self, size=8):
        return " ".join(f"z{next(self.numbers)}z" if at % 8 == 0 else self.random.choice(WORDS) for at in range(size))

    def lines(self, size, form):
        return "\n".join(form.format(self.line()) for _ in range(size))

    def block(self, kind, size):
        return {
            "paragraph": lambda: self.line(size * 8),
            "heading": lambda: f"{'#' * self.random.randint(1, 4)} Part {self.random.choice(WORDS)}",
            "list": lambda: self.lines(size, "- {}"),
            "item": lambda: "1. Steps\n" + self.lines(size, "   - {}"),
            "quote": lambda: self.lines(size, "> {}"),
            "table": lambda: "| Port | Note |\n|-|-|\n" + self.lines(size, "| Hull | {} |"),
            "cell": lambda: f"| Port | Note |\n|-|-|\n| Hull | {self.line(size * 8)} |",
            "sparse": lambda: f"{'|  ' * 9}|\n{'|-' * 9}|\n" + self.lines(size, "|  " * 8 + "| {:.4} |"),
            "letters": lambda: "".join(self.random.choices("acgt", k=size * 40)),
            "nested": lambda: "- " * 30 + self.line(size * 8),
            "code": lambda: f"```py\n{self.lines(size, '# {}\n')}\n```",
            "nested code": lambda: f"> - Run:\n>\n>   ```py\n{self.lines(size, '>   # {}')}\n>   ```",
            "math": lambda: f"$$\n{self.lines(size, '# {}')}\n$$",
            "chinese": lambda: "".join(self.random.choices(HAN, k=size * 20)),
            "line": lambda: self.random.randbytes(size * 20).hex(),
        }[kind]()


KINDS = "paragraph,list,item,quote,table,cell,sparse,letters,nested,code,nested code,math,chinese,line".split(",")


def walk(document, **options):
    """Every page, reached by following `next`."""
    pages = [view(document, parse_options(options))]
    while pages[-1].next:
        given = {name.removeprefix("ai-"): value for name, value in parse_qsl(urlsplit(pages[-1].next).query)}
        full, version = given.pop("ai") == "full", given.pop("version")
        pages.append(view(document, parse_options(given | {"full": full}), version=version))
    return pages


def content(texts):
    """What must come through once and in order: the markers, and unbroken text."""
    return "".join(re.findall(rf"z\d+z|[{HAN}]", "".join(text.strip() for text in texts)))


def check(body, budget, real_tokens):
    document = Document(URL, body, {"title": "Tides", "description": "All about the tides. " * 5})
    pages, pieces = walk(document, max_tokens=budget), chunks(document, budget // 2)
    assert max(real_tokens(page.markdown) for page in pages) <= budget
    assert max(real_tokens(piece["text"]) for piece in pieces) <= budget // 2
    assert content(page.body for page in pages) == content([body]) == content(piece["text"] for piece in pieces)
    assert not any(page.notices for page in pages)
    return pages


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("budget", [100, 400])
def test_one_giant_block_is_cut_to_the_budget(kind, budget, real_tokens):
    body = Maker(1).block(kind, 40) + "\n"
    pages = check(body, budget, real_tokens)
    assert len(pages) > 1
    if kind in ("paragraph", "chinese", "line", "letters"):
        assert "".join("".join(page.body for page in pages).split()) == "".join(body.split())


@pytest.mark.parametrize("seed", range(12))
def test_pages_keep_the_budget_and_hold_the_whole_document(seed, real_tokens):
    maker = Maker(seed)
    kinds = maker.random.choices([*KINDS, *["heading"] * 6], k=20)
    body = "\n\n".join(maker.block(kind, maker.random.choice([1, 1, 3, 20])) for kind in kinds)
    check(body + "\n", maker.random.choice([200, 500, 1000]), real_tokens)


@pytest.mark.parametrize(
    ("kind", "shown"),
    [
        ("table", r"<table>\s*<thead>\s*<tr>\s*<th>Port</th>.*</table>\n"),
        ("code", r'<pre><code class="language-py">.*</code></pre>\n'),
        ("item", r"<ol>.*<ul>.*</ul>.*</ol>\n"),
        ("nested code", r'<blockquote>\s*<ul>.*<pre><code class="language-py">.*</blockquote>\n'),
    ],
)
def test_a_split_block_repeats_its_frame_and_headings(kind, shown):
    body = f"# Tides\n\n## Ports\n\n{Maker(2).block(kind, 60)}\n"
    pages = walk(Document(URL, body), max_tokens=400)
    assert len(pages) > 2
    for page in pages[1:]:
        assert re.fullmatch(
            f"<h1>Tides</h1>\n<h2>Ports</h2>\n{shown}", MarkdownIt("js-default").render(page.body), re.S
        )
    assert set(body.splitlines()) <= {line for page in pages for line in page.body.splitlines()}


def test_cuts_fall_at_headings():
    maker = Maker(3)
    sections = [f"## Port {n}\n\n{maker.line(24)}\n\n{maker.line(24)}\n" for n in range(12)]
    pages = walk(Document(URL, "\n".join(sections)), max_tokens=600)
    assert [page.page for page in pages] == [f"{n + 1} of {len(pages)}" for n in range(len(pages))]
    assert "\n".join(page.body for page in pages) == "\n".join(sections)


LONG = Document(URL, Maker(4).block("list", 60) + "\n")


def test_a_document_that_fits_is_not_touched():
    assert view(LONG, parse_options({"links": "none"})) is LONG
    assert view(LONG, parse_options({"max_tokens": 9999})) is LONG


def test_next_carries_every_option_and_the_sites_own_query():
    document = replace(LONG, address="http://gateway/p?x=%20&ai=own&ai=1&ai-page=1#top")
    page = view(document, parse_options({"full": True, "remove": "#a + b", "hints": True, "max_tokens": 300}))
    assert page.next == (
        "http://gateway/p?x=%20&ai=own&ai=full&ai-remove=%23a%20%2B%20b&ai-hints=1&ai-max-tokens=300"
        f"&ai-page=2&ai-version={LONG.version}"
    )
    assert page.version == LONG.version


def test_every_page_after_a_change_says_so(real_tokens):
    changed = replace(LONG, body=f"New.\n\n{LONG.body}")
    page = view(changed, parse_options({"max_tokens": 200, "page": 2}), version=LONG.version)
    assert "document changed" in page.front_matter
    assert page.next.endswith(f"ai-page=3&ai-version={LONG.version}")
    assert real_tokens(page.markdown) <= 200
    shrunk = view(Document(URL, "Gone.\n"), parse_options({"max_tokens": 200, "page": 2}), version=LONG.version)
    assert (shrunk.body, shrunk.notices[0].kind) == ("Gone.\n", "changed")


def test_without_a_url_a_notice_names_the_next_page():
    page = view(replace(LONG, url=None), parse_options({"max_tokens": 200}))
    assert page.next is None
    assert "ask for page 2" in page.front_matter


@pytest.mark.parametrize(
    ("document", "options", "advice"),
    [
        (LONG, {"max_tokens": 500, "page": 99}, r"Valid values: 1 to \d"),
        (LONG, {"page": 2}, "Without max-tokens"),
        (replace(LONG, url=URL + "/a-b" * 90), {"max_tokens": 100}, "no room for text"),
    ],
)
def test_an_impossible_page_is_refused(document, options, advice):
    with pytest.raises(OptionError, match=advice):
        view(document, parse_options(options))
