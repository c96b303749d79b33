import pytest

from plainweb.extract.walk import read_blocks
from plainweb.markdown.writer import write
from plainweb.options import parse_options
from plainweb.pipeline import open_page
from tests.extract.tables.reading import FLEET, convert, fill, tables

PROSE = "The tide turns twice a day, and the harbour master writes each turn in the log. " * 4
HEAD = "<tr><th>A<th>B<th>C"
DATA = fill("<table>{}</table>", "<tr>{}", "<td>{}")


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("<tr><td>Hull<td>Oak<tr><td>Mast<td>Pine", "|||\n|-|-|\n|Hull|Oak|\n|Mast|Pine|"),
        ("<tr><th>Hull<td>Oak<tr><th>Crew<td>4<tr><th>Oars<td>2", "|||\n|-|-|\n|Hull|Oak|\n|Crew|4|\n|Oars|2|"),
        ("<tr><td>2023<td>12<tr><td>2024<td>14", "|||\n|-|-|\n|2023|12|\n|2024|14|"),
        ("<tr><td>Crop<td>2023<tr><td>Tea<td>14", "|Crop|2023|\n|-|-|\n|Tea|14|"),
        ("<tr><td><b>Part</b><td><b>Wood</b><tr><td>Mast<td>Pine", "|Part|Wood|\n|-|-|\n|Mast|Pine|"),
        ("<tr><td><th>B<tr><th>x<td>y", "||B|\n|-|-|\n|x|y|"),
        ("<tr><th>A<th>B<tr><th>x<th>y", "|A|B|\n|-|-|\n|x|y|"),
        ("<tr><th>A<tr><td>x<tr><td>y", "|A|\n|-|\n|x|\n|y|"),
        ("<tr><th>A<th>B<tr><td>a|b<td>c<br>d", "|A|B|\n|-|-|\n|a\\|b|c<br>d|"),
        ("<tr><th>A<th>B<tr><td>c:\\<td><p>*a<p>b*", "|A|B|\n|-|-|\n|c:\\ |\\*a<br>b\\*|"),
        (
            "<tr><th>A<th>B<tr><td>x<td><a href=/a><p>y</p><p>z</p></a>",
            "|A|B|\n|-|-|\n|x|[y](https://example.org/a)<br>z|",
        ),
        (f"{HEAD}<tr><td colspan=1000000>x<tr><td rowspan=99999999999>1<td>2<td>3", "|A|B|C|\n|-|-|-|\n|x|||\n|1|2|3|"),
        (f"{HEAD}<tr><td colspan=0>1<td colspan=-2>2<td rowspan=x>3", "|A|B|C|\n|-|-|-|\n|1|2|3|"),
        (f"{HEAD}<tr><th colspan=3>North<tr><td>1<td>2<td>3", "|A|B|C|\n|-|-|-|\n|North|||\n|1|2|3|"),
        (f"{HEAD}<tr><td>1<td>2<td>3{HEAD}<tr><td>4", "|A|B|C|\n|-|-|-|\n|1|2|3|\n|4|||"),
        (f"<tr><td colspan=3>Tides{HEAD}<tr><td>1<td>2<td>3", "Tides\n\n|A|B|C|\n|-|-|-|\n|1|2|3|"),
        ("<tr><th colspan=2>2023<tr><th>Q1<th>Q2<tr><td>1<td>2", "|2023 / Q1|2023 / Q2|\n|-|-|\n|1|2|"),
        ("<tr><th>A<th><th>B<tr><td><tr><td>1<td>&nbsp;<td>2", "|A|B|\n|-|-|\n|1|2|"),
        (f"{HEAD}</tr><form><td>1<td>2<td>3</form><div><tr><td>4<td>5</div>", "|A|B|C|\n|-|-|-|\n|1|2|3|\n|4|5||"),
        (f"{HEAD}<tr><td>1<td hidden>no<td>3<tr hidden><td>no", "|A|B|C|\n|-|-|-|\n|1||3|"),
        (f"{HEAD}<tr><td>1<td hidden>no<td>2<td>3", "|A|B|C|\n|-|-|-|\n|1|2|3|"),
        (f"{HEAD}<tr><td rowspan=2>1<td>2<td>3<tr><td hidden>no<td>5<td>6", "|A|B|C|\n|-|-|-|\n|1|2|3|\n|1|5|6|"),
        ("<tr><th>A<th hidden>no<th>C<tr><td>1<td hidden>no<td>3", "|A|C|\n|-|-|\n|1|3|"),
        ("<tr><th class=sr-only>A<th>B<tr><td>1<td>2", "|A|B|\n|-|-|\n|1|2|"),
    ],
)
def test_table_model(rows, expected):
    assert convert(f"<table>{rows}</table>") == expected


@pytest.mark.parametrize(
    ("icon", "meaning"),
    [
        ('<i class="fa fa-check"></i>', "Yes"),
        ('<i class="fa-solid fa-xmark"></i>', "No"),
        ('<span class="bi bi-x-lg"></span>', "No"),
        ('<svg><use href="/i.svg#icon-tick"/></svg>', "Yes"),
        ('<span class="material-icons">close</span>', "No"),
        ('<img src="/check.png">', "Yes"),
        ('<i class="fa fa-check" title="Included"></i>', "Included"),
        ('<i class="fa fa-check" style="display:none"></i><i class="fa fa-times"></i>', "No"),
        ('<input type="checkbox" checked>', "[x]"),
        ('<div class="space-x-2 no-wrap"></div>', ""),
        ("close", "close"),
    ],
)
def test_icon_cells(icon, meaning):
    assert tables(f"<table><tr><th>Plan<th>Bikes<tr><td>Day<td>{icon}</table>")[0][1] == ["Day", meaning]


def test_cells_with_blocks_become_labelled_records():
    rows = "<tr><td>East<td><ul><li>leeks<li>chard</ul><td>4<tr><td>West<td><pre>dig()\nrest()</pre><td>"
    assert convert(f"<table><tr><th>Bed<th>Plan<th>Rows{rows}</table>") == (
        "- Bed: East\n  - Plan:\n    - leeks\n    - chard\n  - Rows: 4\n"
        "- Bed: West\n  - Plan:\n\n    ```\n    dig()\n    rest()\n    ```"
    )


def test_labels_beside_their_values_name_the_records():
    html = "<table><tr><th>Hull<td>Oak<tr><th>Sails<td><ul><li>Jib<li>Main</ul></table>"
    assert convert(html) == "- Hull: Oak\n- Sails:\n  - Jib\n  - Main"


@pytest.mark.parametrize(
    "wrapper",
    [
        "<table><tr><td>{}</table>",
        "<table><tr><td>Home<td>{}</table>",
        "<table><tr><td><tr><td>&nbsp;<td>{}<tr><td>Printed in June</table>",
        "<table><tr><td>Left<td>Top<tr><td>Side<td>{}</table>",
    ],
)
def test_a_wrapper_leaves_the_table_within(wrapper):
    assert tables(wrapper.format(DATA)) == [FLEET]
    assert "\n|Heron|2|140|\n" in convert(wrapper.format(DATA))


@pytest.mark.parametrize(
    "rows",
    [
        f"<tr><td colspan=2>Harbour<tr><td><a href=/a>Home</a><td><h1>Tides</h1><p>{PROSE}",
        f"<tr><td>{PROSE}<td>{PROSE}" * 2,
        f"<tr><td><p>Ann<p>Joined in May<td><p>{PROSE}<p>Thanks" * 3,
        "<tr><th>Author<th>Message" + f"<tr><td>Ann<td><table><tr><td>Monday<tr><td>{PROSE}</table>" * 3,
        "<tr><td><a href=/a>Home</a><td><a href=/b>Boats</a>" * 2,
    ],
)
def test_layout_becomes_ordinary_leaves(rows):
    page = open_page(f"<table>{rows}</table>")
    read_blocks(page)
    assert len(page.leaves) >= 4
    assert not tables(f"<table>{rows}</table>")


@pytest.mark.parametrize("copy", ["", "<tr><th>Ferry<th>Berth<th>Seats"])
def test_header_and_body_in_two_tables(copy):
    head = "<div><table><tr><th>Ferry<th>Berth<th>Seats<th></table></div>"
    assert tables(head + fill(f"<div><table>{copy}{{}}</table></div>", "<tr>{}", "<td>{}", FLEET[1:])) == [FLEET]


def test_aria_spans_and_indexes():
    html = """<div role=grid><p>Fleet</p>
    <div role=row><p role=columnheader>A<p role=columnheader>B<p role=columnheader>C</div>
    <div><div role=row><p role=gridcell aria-colspan=2>x</p><p role=gridcell aria-rowspan=2>y</p></div></div>
    <div role=row><div><span role=gridcell aria-colindex=2>z</span></div></div></div>"""
    assert convert(html) == "Fleet\n\n|A|B|C|\n|-|-|-|\n|x||y|\n||z|y|"


def test_a_rule_can_rename_elements_to_a_table():
    page = open_page("<dl><div><dt>Hull</dt><dd>Oak</dd></div><div><dt>Mast</dt><dd>Pine</dd></div></dl>")
    for selector, tag in {"dl": "table", "div": "tr", "dt": "th", "dd": "td"}.items():
        page.marks.renamed.update((node.mem_id, tag) for node in page.tree.css(selector))
    read_blocks(page)
    assert write(page, parse_options({})) == "|||\n|-|-|\n|Hull|Oak|\n|Mast|Pine|\n"


def test_a_data_table_is_one_leaf():
    page = open_page("<table><tr><th>A<th>B<tr id=k><td><a href=/a>one</a><td>two</table>")
    page.marks.kept[page.tree.css_first("#k").mem_id] = "a rule"
    read_blocks(page)
    assert [(leaf.text, leaf.link_chars, leaf.kept) for leaf in page.leaves] == [("A B one two", 3, "a rule")]


def nested(depth):
    return f"<table><tr><th>A<th>B<tr><td>1<td rowspan=2>{nested(depth - 1)}<tr><td>2</table>" if depth else "end"


@pytest.mark.parametrize(
    "html",
    [
        f"<table><tr><th>A<th>B<tr><td rowspan=0>{PROSE * 100}<td>1{'<tr><td>a row of some length' * 2000}</table>",
        f"<table><tr>{'<th>x' * 2000}{'<tr><td>y' * 2000}</table>",
        f"<table><tr>{'<td rowspan=0>x' * 2000}{'<tr><td>y' * 2000}</table>",
        f"<table><tr><th colspan=900>{PROSE * 100}<th>B<tr>{'<th>q' * 901}<tr>{'<td>1' * 901}</table>",
        f"<table><tr><th>{PROSE * 100}<th>B{'<tr><td>a row<td><ul><li>an item</ul>' * 500}</table>",
        nested(25),
    ],
    ids=["long cell", "ragged", "many spans", "long header", "long label", "nested"],
)
def test_output_stays_in_proportion(html):
    assert len(convert(html)) < 10 * len(html)
