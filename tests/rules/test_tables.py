import pytest

GRID = """<div class=grid><div class="r top"><p class=c>Port<p class=c>Height</div>
<div class=r><p class=c>Dover<p class=c>6 m</div><!-- x --><div class=r><p class=c>Brest<p class=c>7 m</div></div>"""
WRAPPED = GRID.replace("<div class=r>", "<section><div class=r><div>").replace("m</div>", "m</div></div></section>")


@pytest.mark.parametrize(
    ("keys", "page"), [("header: .top", GRID), ("header: .top .c", GRID), ("row: .r, cell: .c, header: .top", WRAPPED)]
)
def test_a_grid_becomes_a_table(read, keys, page):
    lines = read(f"content: .grid\ntables: {{selector: .grid, {keys}}}", page).body.splitlines()
    cells = [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]
    assert [cells[0], *cells[2:]] == [["Port", "Height"], ["Dover", "6 m"], ["Brest", "7 m"]]
