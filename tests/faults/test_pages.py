"""Pages that are deep or swollen. Each is converted, or refused for a limit that is named."""

import pytest

from tests.support.origin import PAGE

MEGABYTE = 2**20
RULES = "".join(f".c{n} p{{display:none}}" for n in range(50_000))
SWOLLEN = {
    "attribute": PAGE.replace("<main>", f'<main data-state="{"x" * MEGABYTE}">'),
    "class": PAGE.replace("<main>", f'<main class="{"".join(f"c{n:06} " for n in range(MEGABYTE // 8))}">'),
    "style": PAGE.replace("<main>", f'<main style="{"color:red;" * (MEGABYTE // 10)}">'),
    "link": PAGE.replace("/tables", "/tables?" + "a=b&" * (MEGABYTE // 4)),
    "stylesheet": PAGE.replace("</head>", f"<style>{RULES}</style>"),
    "open stylesheet": PAGE.replace("</head>", f"<style>{'@media all{' * (MEGABYTE // 11)}</style>"),
}


@pytest.fixture(scope="module")
def gateway(capped):
    with capped("--convert-timeout", 30) as running:
        yield running


@pytest.mark.parametrize("tag", ["<div>", "<b>", "<table><tr><td>", "<ul><li>"])
def test_a_hundred_thousand_nested_elements(read, origin, assert_explained, tag):
    assert_explained(read(origin.serve(tag * 100_000 + "Deep")), 502, "max_depth")


@pytest.mark.parametrize("part", SWOLLEN)
def test_a_megabyte_long(read, origin, part):
    response = read(origin.serve(SWOLLEN[part]))
    assert response.status_code == 200, response.text
    assert "The moon pulls the sea" in response.text
