import random

import pytest

from plainweb.pipeline import open_page
from plainweb.rules.names import is_stable
from plainweb.rules.suggest import proposals, selector_for

GENERATED = (
    "css-1x2y3z css-zcxndt sc-bdVaJa kGhXyZ iGKWEe FokqZ jsx-4012 svelte-abcdef Button_root__aBcde _3xK9a post-4711 "
    "docItemContainer_Djhp article_abcd1 styles-module__box--xYzab ember12 md:flex w-1/2 mt-auto is-active x1lliihq"
).split()
CHOSEN = "article-body mw-parser-output theme-doc-markdown post__title articleBody js-post-body toc bd-main".split()


def test_names_that_people_chose_are_told_from_the_rest():
    assert list(filter(is_stable, GENERATED + CHOSEN)) == CHOSEN


@pytest.mark.parametrize(
    ("html", "selector"),
    [
        ("<main class=page x>", "main"),
        ("<div id=story class=text x>", "#story"),
        ("<div id=post-4711 class='css-1x2y3z flex story' x>", ".story"),
        ("<div class=kGhXyZ data-testid=story x>", "[data-testid=story]"),
        ("<p class=note></p><div class=note x>", "div.note"),
        ("<p class=note></p><aside><div><p class=note x>", "aside .note"),
        ("<div class=story><p><p x>", ".story > p:nth-of-type(2)"),
    ],
)
def test_the_selector_is_short(html, selector):
    page = open_page(html)
    assert selector_for(page, page.tree.css_first("[x]")) == selector


def test_proposals_widen_to_others_of_the_kind():
    page = open_page("<p class=promo id=offer><p class=promo>")
    assert proposals(page, page.tree.css_first("p")) == [("#offer", 1), (".promo", 2)]


@pytest.mark.parametrize("seed", range(10))
def test_every_element_gets_a_selector_of_its_own_with_no_generated_name(seed):
    choose = random.Random(seed).choice

    def element(depth):
        tag, names = choose(["div", "section", "nav", "o:p", "x-card", "span"]), [*GENERATED, *CHOSEN, "a&quot;]"]
        children = "".join(element(depth - 1) for _ in range(choose([1, 2, 3]) if depth else 0))
        return f'<{tag} class="{choose(names)} {choose(names)}" id="{choose(names)}">{children}</{tag}>'

    page = open_page(element(4))
    for node in page.tree.css("*"):
        selector = selector_for(page, node)
        assert [match.mem_id for match in page.tree.css(selector)] == [node.mem_id]
        assert not any(name in selector for name in GENERATED)
