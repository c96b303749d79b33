import pytest

from plainweb.extract.menus import MENU
from plainweb.options import Options
from plainweb.pipeline import mark, open_page


def links(count):
    return "".join(f'<a href="/{number}">Place {number}</a> ' for number in range(count))


@pytest.mark.parametrize(
    ("html", "passed"),
    [
        (f"<nav>{links(10)}</nav><p>Tides</p>", True),
        (f'<div class="site-footer">{links(5)}</div><h1>Tides</h1>', True),
        (f'<div id="sidebar">{links(5)}</div><main>Tides</main>', True),
        (f'<div class="site-footer">{links(4)}</div><h1>Tides</h1>', False),
        (f'<div class="site-footer">{links(20)}</div><p>Tides</p>', False),
        (f'<h1>Tides</h1><div class="page with_header">{links(20)}</div>', False),
        (f"<main><nav>{links(20)}</nav></main>", False),
        (f"<header><h1>Tides</h1>{links(20)}</header>", False),
        (f"<footer>{links(10)}<p>{'The tide turns. ' * 40}</p></footer>", False),
        (f"<nav>{links(10)}</nav>", False),
    ],
)
def test_which_menus_are_passed_over(html, passed):
    page = open_page(html)
    mark(page, Options())
    assert (MENU in page.marks.removed.values()) == passed
    assert any("Place 3" in leaf.text for leaf in page.leaves) != passed
