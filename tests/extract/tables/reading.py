"""What the table tests share: a conversion, and the tables that a Markdown parser finds in it."""

from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

import plainweb

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
FLEET = [["Ferry", "Berth", "Seats"], ["Heron", "2", "140"], ["Tern", "5", "96"], ["Plover", "1", "60"]]


def convert(html, **options):
    document = plainweb.convert(html, url="https://example.org/", full=True, **options)
    assert not document.notices
    return document.body.strip()


def tables(html, **options):
    tree = LexborHTMLParser(PARSER.render(convert(html, **options)).replace("<br>", " "))
    return [[[cell.text() for cell in row.iter()] for row in table.css("tr")] for table in tree.css("table")]


def fill(outer, row, cell, rows=FLEET):
    """Markup from three templates. A cell's can use its `top` and `left`."""
    return outer.format(
        "".join(
            row.format("".join(cell.format(text, top=30 * y, left=120 * x) for x, text in enumerate(texts)))
            for y, texts in enumerate(rows)
        )
    )
