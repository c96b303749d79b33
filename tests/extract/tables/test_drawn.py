from html import escape

import pytest
from rich import box
from rich.console import Console
from rich.table import Table

from tests.extract.tables.reading import FLEET, convert, tables


def pre(text, attributes=""):
    return f"<pre><code {attributes}>{escape(text)}</code></pre>"


def draw(rows, width=80, **settings):
    table = Table(*rows[0], **settings)
    for row in rows[1:]:
        table.add_row(*row)
    console = Console(width=width, color_system=None)
    with console.capture() as capture:
        console.print(table)
    return capture.get()


@pytest.mark.parametrize("show_lines", [False, True])
@pytest.mark.parametrize("style", [name for name, value in vars(box).items() if isinstance(value, box.Box)])
def test_every_rich_style(style, show_lines):
    rows = [*FLEET, ["白沙湾", "", "7"]]
    assert tables(pre(draw(rows, box=getattr(box, style), show_lines=show_lines))) == [rows]


def test_title_and_wrapped_text():
    rows = [["Boat", "Notes"], ["Heron", "Runs every hour in summer and twice a day in winter"], ["Tern", "Laid up"]]
    html = pre(draw(rows, width=36, title="Fleet"))
    assert convert(html).startswith("Fleet\n\n|")
    assert tables(html) == [rows]


@pytest.mark.parametrize(
    "text",
    [
        "=====  =====\nBoat   Seats\n=====  =====\nA tug      4\nTern\n=====  =====",
        "Boat     Seats\n-----  -------\nA tug        4\nTern          \n-----  -------",
        " Boat  | Seats\n-------+------\n A tug |     4\n Tern  |",
        "| Boat | Seats |\n|:--|--:|\n| A tug | 4 |\n| Tern | |",
    ],
)
def test_plain_styles(text):
    assert tables(pre(text)) == [[["Boat", "Seats"], ["A tug", "4"], ["Tern", ""]]]


def test_merged_cells_of_a_grid():
    text = """\
+-------+-----------------+
| Plot  | Yield           |
|       +--------+--------+
|       | Spring | Autumn |
+=======+========+========+
| North | 12     | 30     |
|       +--------+--------+
|       | 14     | a|b    |
+-------+--------+--------+
| South | Left fallow     |
|       | all year        |
+-------+-----------------+"""
    header = ["Plot", "Yield / Spring", "Yield / Autumn"]
    rows = [["North", "12", "30"], ["North", "14", "a|b"], ["South", "Left fallow all year", ""]]
    assert tables(pre(text)) == [[header, *rows]]


@pytest.mark.parametrize(
    "text",
    [
        "$ boats\n" + draw(FLEET).strip(),
        "$ pip list\nPackage  Version\n-------  -------\nrich     15.0",
        " Boat | Seats\n------+------\n Tern |    96\n(1 row)",
        "Boat  Seats\n----  -----\nTern     96\n\n1 row selected.",
        "+------+  +------+\n| pump |  | tank |\n| left |  | main |\n+------+  +------+",
        "+---------+\n| Browser |\n+----+----+\n|TCP |UDP |\n+----+----+\n| IP      |\n+---------+",
        " X | O | X\n---+---+---\n O | X | O\n---+---+---\n X | O | X",
        "Usage\n-----\nrun  starts it\nend  stops it",
        "---\nname:  tern\nsize:  4\n---",
        "project\n├── src\n│   └── main.py\n└── tests",
    ],
)
def test_transcripts_and_diagrams_stay_code(text):
    assert convert(pre(text)).split("\n", 1)[1] == f"{text}\n```"


def test_source_in_a_named_language_stays_code():
    assert not tables(pre("| A | B |\n|---|---|\n| 1 | 22 |", 'class="language-markdown"'))
