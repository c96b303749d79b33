import pytest

from plainweb.extract.blocks import leaves_of
from plainweb.extract.walk import read_blocks
from plainweb.pipeline import open_page
from tests.extract.tables.reading import FLEET, convert, fill, tables

DIV = "<div>{}</div>"
SPAN = "<span>{}</span>"
BOOTSTRAP = ('<div class="row">{}</div>', '<div class="col-6 col-md-4">{}</div>')
GRID = '<div style="display:grid;grid-template-columns:[a] 2fr repeat(2, minmax(0, 1fr))">{}</div>'
SENTENCE = "The boats leave from the north quay in summer, and from the inner basin when the wind is in the east. " * 2


@pytest.mark.parametrize(
    "templates",
    [
        (DIV, *BOOTSTRAP),
        ("<article><h1>Boats</h1><p>Ours:</p>{}<p>No more.</p></article>", *BOOTSTRAP),
        (DIV, BOOTSTRAP[0] + "<hr>", BOOTSTRAP[1]),
        ('<div class="row">{}</div>', '{}<div class="w-100"></div>', '<div class="col">{}</div>'),
        ('<div class="row">{}</div>', "{}", '<div class="col-4">{}</div>'),
        (DIV, '<div style="display:flex">{}</div>', SPAN),
        (DIV, '<div><div class="flex flex-col md:flex-row">{}</div></div>', "<div><p>{}</p></div>"),
        (GRID, '<div style="display:contents">{}</div>', DIV),
        (GRID, "{}", SPAN),
        (DIV, GRID, DIV),
        ('<div class="grid grid-cols-1 md:grid-cols-[2fr_1fr_1fr]">{}</div>', "{}", DIV),
        ('<div class="flex flex-wrap">{}</div>', "{}", '<div class="w-1/3">{}</div>'),
        (DIV, "{}", '<div style="position:absolute;top:{top}px;left:{left}px">{}</div>'),
        (DIV, "{}", '<span style="position:absolute;top:{top}px;left:{left}px">{}</span>'),
        ("<ul>{}</ul>", "<li>{}</li>", SPAN),
        ("<ul>{}</ul>", "<li>\n{}</li>", SPAN + "\n"),
        ("<ol>{}</ol>", "<li>{}</li>", SPAN),
        (DIV, "<ul>{}</ul>", "<li>{}</li>"),
        ("<x-list>{}</x-list>", "<x-line>{}</x-line>", "<x-part>{}</x-part>"),
    ],
)
def test_each_layout_gives_the_table(templates):
    html = fill(*templates)
    assert tables(html) == [FLEET]
    assert convert(html).count("Heron") == 1
    page = open_page(html)
    read_blocks(page)
    assert list(leaves_of(page.blocks)) == page.leaves
    for number, leaf in enumerate(page.leaves):
        assert page.boxes[leaf.box].start <= number < page.boxes[leaf.box].end


@pytest.mark.parametrize("head", ["{}", DIV])
@pytest.mark.parametrize("count", [2, 3, 4])
def test_header_apart_from_the_body(head, count):
    top = fill(head, '<div class="row fw-bold">{}</div>', BOOTSTRAP[1], FLEET[:1])
    html = DIV.format(top + fill(DIV, *BOOTSTRAP, FLEET[1:count]))
    assert tables(html) == [FLEET[:count]]
    assert convert(html).count("Ferry") == 1


@pytest.mark.parametrize("rows", [FLEET[:2], [row[:2] for row in FLEET]])
def test_small_grids(rows):
    assert tables(fill(f'<div class="grid-cols-{len(rows[0])}">{{}}</div>', "{}", DIV, rows)) == [rows]


def test_words_need_a_header_that_stands_out():
    rows = [["Part", "Wood", "Finish"], ["Hull", "Oak", "Tar"], ["Mast", "Pine", "Oil"]]
    html = fill(DIV, *BOOTSTRAP, rows)
    assert not tables(html)
    assert tables(html.replace('"row"', '"row fw-bold"', 1)) == [rows]


def test_merged_and_hidden_cells_keep_their_columns():
    more = '<div class="row"><div class="col-4">Skua</div><div class="col-8">Laid up</div></div>'
    html = fill(f"<div>{{}}{more}</div>", *BOOTSTRAP).replace(">5<", " hidden>5<")
    assert tables(html) == [[*FLEET[:2], ["Tern", "", "96"], FLEET[3], ["Skua", "Laid up", ""]]]


def test_icons_and_formulas_survive_the_second_reading():
    yes, no = '<i class="fa fa-check"></i>', '<i class="fa fa-times"></i>'
    rows = [["Plan", "Bikes", "Fare"], ["Day", yes, '<script type="math/tex">x^2</script>'], ["Year", no, "9"]]
    html = f"<p>{SENTENCE * 3}</p>" + fill(DIV, *BOOTSTRAP, rows)
    assert tables(html) == [[rows[0], ["Day", "Yes", "$x^2$"], ["Year", "No", "9"]]]


@pytest.mark.parametrize(
    "html",
    [
        fill(GRID, "{}", "<div><h3>{}</h3><p>A boat</p></div>"),
        fill(GRID, "{}", "<div><div>{}</div><div>$12</div></div>"),
        fill(GRID, DIV, DIV, [["Day", "Free", "Walk on"], ["Week", "$9", "Bikes"], ["Year", "$90", "Cars"]]),
        fill(GRID, "{}", '<a href="/a">{}</a>'),
        fill(GRID, "{}", DIV, [["Oak", "Ash", "Elm"], ["Fir", "Yew", "Box"], ["Bay", "Fig", "Gum"]]),
        fill(GRID, "{}", DIV, [["36", "37", "38"], ["39", "40", "41"], ["42", "43", "44"]]),
        fill(GRID, DIV, DIV, [["Boats", "12"], ["Crew", "40"], ["Quays", "3"], ["Routes", "7"]]),
        fill(DIV, *BOOTSTRAP, [[SENTENCE + word for word in row] for row in FLEET]),
        fill('<div style="display:table">{}</div>', "{}", '<p style="display:table-cell">{}</p>', [[SENTENCE] * 2]),
        fill(DIV, '<div class="flex">{}</div>', DIV, [["1", "Cast off"], ["2", "Hoist"], ["3", "Steer"]]),
        fill(DIV, '<div class="flex">{}</div>', DIV, [["Red", "(4)"], ["Blue", "(9)"], ["Green", "(2)"]]),
        fill(DIV, *BOOTSTRAP, [["Ann's shop", "|", "Leith"], ["4.9", "6k sales", "9 years on this site"]]),
        fill(DIV, '<div class="td_a">{}</div>', SPAN, [["12", "Fans", "Like"], ["40", "Crew", "Join"]]),
        fill(DIV, '<div class="flex flex-col">{}</div>', DIV, [[name, *row] for name, *row in FLEET[1:]]),
    ],
)
def test_cards_menus_and_prose_stay(html):
    assert not tables(html)
