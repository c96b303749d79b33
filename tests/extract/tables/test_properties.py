import random
from html import escape

import pytest

from tests.extract.tables.reading import PARSER, convert, tables

PIECES = [*"|\\`*_[]()<>#$~&!-: \n", "\\|", "||", "```", "<br>", "</td>", "|-|", "\u2028", "\r", "&#124;", "a", "字"]


def random_layout(rng):
    """Rectangles that tile a grid: the markup of its rows, and the text that each slot must hold."""
    height, width = rng.randint(1, 7), rng.randint(2, 7)
    slots = [[None] * width for _ in range(height)]
    html = ""
    for y in range(height):
        html += "<tr>"
        for x in range(width):
            if slots[y][x] is None:
                free = next((i for i in range(x, width) if slots[y][i] is not None), width) - x
                across, down = rng.choice([1, rng.randint(1, free)]), rng.choice([1, rng.randint(1, height - y)])
                html += f"<td colspan={across} rowspan={down}>r{y}c{x}"
                for row in slots[y : y + down]:
                    row[x : x + across] = [f"r{y}c{x}"] + [""] * (across - 1)
    rows = [row for y, row in enumerate(slots) if any(text.startswith(f"r{y}") for text in row)]
    return html, [[f"h{x}" for x in range(width)], *rows]


@pytest.mark.parametrize("seed", range(4))
def test_random_spans_put_each_value_in_its_column(seed):
    rng = random.Random(seed)
    for _ in range(60):
        html, expected = random_layout(rng)
        assert tables(f"<table><tr><th>{'<th>'.join(expected[0])}{html}</table>") == [expected]


@pytest.mark.parametrize("seed", range(4))
def test_overlapping_spans_give_a_rectangle_with_every_cell(seed):
    rng = random.Random(seed)
    for _ in range(60):
        names, html = [], "<table><tr><th>A<th>B"
        for y in range(rng.randint(1, 6)):
            html += rng.choice(["<tr>", "<tr>", "<tbody><tr>"])
            for x in range(rng.randint(0, 5)):
                names.append(f"r{y}c{x}")
                html += f"<td colspan={rng.choice([0, 1, 1, 2, 5, 10**6])} rowspan={rng.randint(0, 4)}>{names[-1]}"
        assert len({line.count("|") for line in convert(html).split("\n")}) == 1
        assert {text for row in tables(html)[0] for text in row} - {""} == {"A", "B", *names}


@pytest.mark.parametrize("wrapper", ["{}", "<code>{}</code>", "<b>{}</b>", "<a href='/a|b'>{}</a>"])
def test_no_text_breaks_out_of_a_cell(wrapper):
    rng = random.Random(wrapper)
    for _ in range(150):
        parts = [["x" + "".join(rng.choices(PIECES, k=6)) for _ in range(rng.randint(1, 2))] for _ in range(4)]
        a, b, c, d = ("".join(f"<p>{wrapper.format(escape(text))}</p>" for text in cell) for cell in parts)
        html = f"<table><tr><th>{a}<th>{b}<tr><td>{c}<td>{d}</table>"
        texts = [" ".join(" ".join(cell).split()) for cell in parts]
        assert tables(html) == [[texts[:2], texts[2:]]]
        assert PARSER.parse(convert(html))[-1].type == "table_close"
