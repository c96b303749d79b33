"""Pictures and addresses that cost tokens and say nothing new."""

import pytest

import plainweb
from plainweb.extract.prompts import drop_prompts
from plainweb.extract.repeats import drop_repeats
from plainweb.extract.walk import read_blocks
from plainweb.markdown.writer import write
from plainweb.options import Options
from plainweb.pipeline import open_page


def body(html):
    """As if the model had chosen all of it."""
    page = open_page(f"<main>{html}</main>", "https://e.org/")
    for stage in (read_blocks, drop_prompts, drop_repeats):
        stage(page)
    return write(page, Options())


def card(name):
    return f"""<div><a href="/{name}"><img src="/{name}-1.jpg" alt="{name}"><img src="/{name}-2.jpg"></a>
    <h3><a href="/{name}">The {name}</a></h3><p>$5</p><div><img src="/{name}-red.jpg"></div>
    <p><a href="/{name}">More</a></p></div>"""


def test_a_card_has_one_picture_and_one_link():
    names = ("oar", "sail", "rope")
    expected = [f"![](https://e.org/{n}-1.jpg)\n\n### [The {n}](https://e.org/{n})\n\n$5\n\nMore\n" for n in names]
    assert body("".join(map(card, names))) == "\n".join(expected)


def test_the_whole_page_keeps_them_all():
    assert plainweb.convert(card("oar"), full=True).body.count("(/oar") == 6


@pytest.mark.parametrize(
    "html",
    [
        '<div><a href="/users/ann"><img src="/ann.jpg"></a><p><a href="/users/ann">Ann</a></p><p>My boat:</p>{}</div>',
        '<a href="/oar"><img src="/oar.jpg"></a><h2><a href="/oar">Oar</a></h2><p>' + "It is ash. " * 60 + "</p>{}",
        "<figure>{}</figure>",
    ],
)
def test_the_pictures_of_a_post_a_review_or_a_gallery_stay(html):
    text = body(html.format('<p><img src="/a.jpg"></p><p><img src="/b.jpg"></p>'))
    assert "/a.jpg" in text
    assert "/b.jpg" in text


def test_a_link_is_given_once_in_a_section():
    sentence = '<p>You may then call <a href="/row">row</a> as often as you like.</p>'
    assert body(sentence * 2).count("](https://e.org/row)") == 1
    assert body(sentence * 2).count("row as often") == 1
    assert body(f"{sentence}<h2>Later</h2>{sentence}").count("](https://e.org/row)") == 2
    assert body(sentence + sentence.replace(">row<", ">rowing<")).count("](https://e.org/row)") == 2


def test_a_picture_is_not_linked_to_a_larger_one():
    assert body('<a href="/big.JPG"><img src="/small.jpg"></a>') == "![](https://e.org/small.jpg)\n"


@pytest.mark.parametrize(
    ("image", "expected"),
    [
        ('data-src="/s.jpg 300w, /l.jpg 1200w"', "![](https://e.org/l.jpg)"),
        ('src="/a b.jpg"', "![](https://e.org/a%20b.jpg)"),
        ('src="/icons/down.svg"', ""),
        ('src="/demo/icons/down.svg"', ""),
        ('src="/img/icon-3.png" alt="Help icon"', ""),
        ('src="/data/avatars/7.jpg" alt="ann"', ""),
        ('src="/swatch?size=24"', ""),
        ('src="/smilies/grin.gif" alt=":D"', ":D"),
        ('src="/icons/cross.svg" alt="Con"', "![Con](https://e.org/icons/cross.svg)"),
        ('src="/fashion-icon.jpg"', "![](https://e.org/fashion-icon.jpg)"),
        ('src="/icons/history.png" width="800"', "![](https://e.org/icons/history.png)"),
    ],
)
def test_which_images_are_content(image, expected):
    assert body(f"<p>See <img {image}></p>") == f"See {expected}".strip() + "\n"


def test_data_for_a_script_goes_and_shown_data_stays():
    data = '{"fares":[' + "120," * 100 + "0]}"
    assert body(f'<p>Fares</p><div class="state aok-hidden">{data}</div>') == "Fares\n"
    assert "120," in body(f"<p>Fares</p><div>{data}</div>")


def test_a_link_around_blocks_is_written_once_when_its_first_block_goes():
    html = '<a href="/oar"><p>Advertisement</p><p>Ash oar</p><p>$5</p></a>'
    assert body(html) == "[Ash oar](https://e.org/oar)\n\n$5\n"


def test_an_alt_that_every_picture_has_is_given_twice():
    text = body("".join(f'<p><img src="/{number}.jpg" alt="Boat show"></p>' for number in range(5)))
    assert (text.count("Boat show"), text.count(".jpg")) == (2, 5)
