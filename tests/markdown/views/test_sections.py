import random

import pytest
from markdown_it import MarkdownIt

import plainweb
from plainweb import Document, OptionError
from plainweb.markdown import tokens
from plainweb.markdown.views import chunks, outline, outline_view, view
from plainweb.options import parse_options

BODY = """Before any heading.

Tides
=====

## [Spring](https://a.org/s_(x)) *and* `neap_tide` ##

```sh
# not a heading
```

### Notes

At full moon.

## 潮汐表

<!--
# nor this
-->

### Notes

- Check the date.

  ## nor this
"""
DOCUMENT = Document("https://a.org/t", BODY)


def test_the_outline_gives_ids_titles_levels_and_tokens():
    rows = outline(DOCUMENT)
    assert [(row["id"], row["title"], row["level"]) for row in rows] == [
        ("tides", "Tides", 1),
        ("spring-and-neap_tide", "Spring and neap_tide", 2),
        ("notes", "Notes", 3),
        ("潮汐表", "潮汐表", 2),
        ("notes-1", "Notes", 3),
    ]
    for row in rows:
        section = view(DOCUMENT, parse_options({"section": row["id"]}))
        assert row["tokens"] == pytest.approx(tokens.count(section.body), abs=5)


def test_ids_never_collide():
    ids = [row["id"] for row in outline(Document(body="# a\n# a-1\n# a\n# a\n# a-2\n# ?\n#\n"))]
    assert len(set(ids)) == len(ids) == 7


def test_headings_are_those_that_a_commonmark_parser_finds():
    blocks = [
        *("# A", " ## B #", "C\n===", "D\nE\n---", "#no", "text", "---", "* * *", "    # code", "> # quoted"),
        *("```\n# x\n\n~~~\n```", "````md\n```\n# x\n````", "~~~\n# x\n~~~", "```a``` b", "<pre>\n\n# x\n</pre>"),
        *(
            "- a\n\n  ```\n  # x\n  ```\n\nafter",
            "1. a\n---",
            "| a |\n|---|\n| b |",
            "text\n# F",
            "text\n```\n# x\n```",
        ),
    ]
    choose = random.Random(1)
    for _ in range(300):
        body = "\n\n".join(choose.choices(blocks, k=6))
        found = MarkdownIt().enable("table").parse(body)
        levels = [int(token.tag[1]) for token in found if token.type == "heading_open" and token.level == 0]
        assert [row["level"] for row in outline(Document(body=body))] == levels, body


@pytest.mark.parametrize("name", ["spring-and-neap_tide", "#spring-and-neap_tide", "## SPRING and neap_tide"])
def test_a_section_comes_with_its_subsections(name):
    assert view(DOCUMENT, parse_options({"section": name})).body == BODY[BODY.index("## [") : BODY.index("\n## 潮")]


def test_an_unknown_section_answers_with_the_outline():
    answer = view(DOCUMENT, parse_options({"section": "Waves"}))
    assert answer.body == outline_view(DOCUMENT, parse_options({})).body
    assert "https://a.org/t?ai=1&ai-section=ID" in answer.body
    assert "\n    - Notes (`notes-1`, " in answer.body
    assert "No section" in answer.front_matter


def test_an_outline_is_paged_and_can_be_of_one_section():
    long = Document("https://a.org/t", "".join(f"# Port {n}\n\n" for n in range(99)))
    assert "?ai=outline&ai-max-tokens=300&ai-page=2" in outline_view(long, parse_options({"max_tokens": 300})).next
    assert "Spring" not in outline_view(DOCUMENT, parse_options({"section": "潮汐表"})).body
    assert "ai-max-tokens=" in outline_view(Document("https://a.org/t", "Text\n"), parse_options({})).body


def test_chunks_stay_within_a_section_and_name_their_headings():
    pieces = chunks(DOCUMENT, 500)
    assert "\n".join(piece["text"] for piece in pieces) == BODY
    assert [piece["heading_path"][1:] for piece in pieces[:3]] == [
        [],
        ["Spring and neap_tide"],
        ["Spring and neap_tide", "Notes"],
    ]
    assert chunks(Document(), 500) == []
    with pytest.raises(OptionError, match="chunk_tokens"):
        chunks(DOCUMENT, 1)


def test_the_library_gives_views_of_html_and_of_an_origins_markdown():
    html = "<h2>High</h2><p>At noon.<h2>Low</h2><p>At six."
    assert plainweb.convert(html, section="low", full=True).body == "## Low\n\nAt six.\n"
    assert plainweb.convert(BODY, content_type="text/markdown", section="notes").body == "### Notes\n\nAt full moon.\n"
