from plainweb.pipeline import open_page
from plainweb.service.authoring.choices import choices

PAGE = open_page("<main><p>Tides<p class='css-1x2y3z'>Read our letter<p class=promo>Buy<p class=promo>Sell</main>")


def test_words_come_before_a_position_and_a_generated_name_never():
    assert choices(PAGE, PAGE.tree.css("p")[1]) == [
        'p:lexbor-contains("Read our letter")',
        "main > p:nth-of-type(2)",
        "main > p",
    ]


def test_a_shared_name_comes_before_a_position():
    assert choices(PAGE, PAGE.tree.css("p")[2])[:2] == [".promo", "main > p:nth-of-type(3)"]


def test_an_asides_own_name_comes_before_its_tag():
    page = open_page("<p>Tides</p><aside class=newsletter>Subscribe</aside>")
    assert choices(page, page.tree.css_first("aside")) == [".newsletter", "aside"]
