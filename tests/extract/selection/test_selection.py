"""What word scores do not see. The pages are small, so that each shows one thing."""

import json
import random

import pytest

import plainweb

PROSE = [
    "The ferry leaves the north quay at seven each morning, and it waits for nobody, whatever the weather is doing.",
    "Passengers who bring bicycles should come ten minutes early, since the rack on the foredeck holds only twelve.",
    "In winter the crossing can take twice as long, because the skipper follows the shore to stay out of the swell.",
    "Tickets are sold on board, and a season pass pays for itself after about thirty crossings in either direction.",
    "Dogs travel free on the open deck, although they must stay on a lead until the ramp has been lowered and chained.",
    "When the fog horn sounds three times, the sailing is cancelled, and the tea room stays open for those who wait.",
]
MENU = "".join(f'<li><a href="/{name}">{name.title()}</a></li>' for name in ("news", "boats", "fares", "jobs", "help"))


def page(main, head=""):
    return f"""<html><head><title>Crossing the sound | Harbour Post</title>{head}</head><body>
    <header><a href="/">Harbour Post</a><nav><ul>{MENU}</ul></nav></header><main>{main}</main>
    <footer><ul>{MENU}</ul><p>© Harbour Post. All rights reserved. <a href="/privacy">Privacy</a></p></footer>"""


def paragraphs(texts):
    return "".join(f"<p>{text}</p>" for text in texts)


def article(middle):
    return page(f"<article><h1>Crossing the sound</h1>{paragraphs(PROSE[:3])}{middle}{paragraphs(PROSE[3:])}</article>")


def convert(html):
    return plainweb.convert(html, url="https://example.org/sound")


def test_an_article_loses_its_chrome_and_nothing_else():
    document = convert(article(""))
    assert document.body.removeprefix("# Crossing the sound\n\n") == "\n\n".join(PROSE) + "\n"
    assert document.title == "Crossing the sound"
    assert not document.notices


@pytest.mark.parametrize(
    ("middle", "kept"),
    [
        ("<p>No.</p>", "No."),
        ("<ul><li>Oar</li><li>Sail</li></ul>", "- Oar\n- Sail"),
        ('<div class="scroll"><table><tr><th>A<th>B<tr><td>1<td>2</table></div>', "1"),
        ('<div class="widget"><pre>ls</pre></div>', "```\nls\n```"),
        ('<aside class="callout tip"><p>Sit aft.</p></aside>', "> [!TIP]\n> Sit aft."),
        ('<figure><img src="/q.jpg"><figcaption>The quay</figcaption></figure>', "/q.jpg)\n\nThe quay"),
        ("<h2>Share prices</h2>", "## Share prices"),
        ('<p>See <a href="/fares">fares</a></p>', "See [fares]"),
    ],
)
def test_no_holes(middle, kept):
    assert kept in convert(article(middle)).body


@pytest.mark.parametrize(
    "last",
    [
        "<ul><li>Clay</li><li>Ending</li></ul>",
        "<blockquote><p>No boats.</p><footer>Ending</footer></blockquote>",
        '<div class="cards"><div class="card"><h3>Ending</h3><p>One.</p></div><div class="card">Two.</div></div>',
    ],
)
def test_the_end_of_an_article_stays(last):
    assert "Ending" in convert(page(f"<article><h1>Crossing</h1>{paragraphs(PROSE)}{last}</article>")).body


@pytest.mark.parametrize(
    "middle",
    [
        '<div class="ad-slot"><span>Clutter</span><a href="https://ads.example/">Buy oars now</a></div>',
        '<ul class="share-buttons"><li><a href="/f">Clutter</a></li><li><a href="/t">Mail</a></li></ul>',
        '<div class="related-posts"><h3>Clutter</h3><a href="/1">Ten coves that you must see</a></div>',
        "<p>版权声明：Clutter 转载请注明出处。</p>",
    ],
)
def test_clutter_inside_the_content_goes(middle):
    body = convert(article(middle)).body
    assert "Clutter" not in body
    assert all(text in body for text in PROSE)


def test_the_label_of_an_advert_goes():
    assert "Advert" not in convert(article("<p>Advertisement</p>")).body


def test_a_section_shown_once_for_each_screen_is_written_once():
    copy = f"<div>{paragraphs(PROSE)}</div>"
    assert convert(page(f"<h1>Crossing the sound</h1><div>{copy}{copy}</div>")).body.count(PROSE[0]) == 1


def test_a_thread_keeps_who_said_what():
    posts = "".join(
        f"""<div class="post"><div class="side"><a href="/members/{n}">rower{n}</a><div>Posts: 40</div></div>
        <div class="message">{text}</div><div class="tools"><a href="/r">Reply</a> <a href="/q">Quote</a></div></div>"""
        for n, text in enumerate(PROSE)
    )
    body = convert(page(f"<h1>Crossing the sound</h1><div>{posts}</div>")).body
    places = [body.index(part) for n, text in enumerate(PROSE) for part in (f"rower{n}", text)]
    assert places == sorted(places)


def test_an_index_keeps_its_items_with_their_links():
    cards = "".join(
        f'<div class="card"><div><a href="/story/{n}">Notes from the quay, part {n}</a></div><p>{text}</p></div>'
        for n, text in enumerate(PROSE)
    )
    body = convert(page(f"<h1>All notes</h1><div>{cards}</div>")).body
    assert all(f"(https://example.org/story/{n})" in body and text in body for n, text in enumerate(PROSE))


def test_a_product_keeps_its_price_and_specifications():
    main = f"""<div><h1>Ash oar</h1><div class="price">£48.00</div><button>Add to basket</button></div>
    <div class="description">{paragraphs(PROSE[:4])}</div>
    <div><table><tr><th>Length</th><td>2.1 m</td></tr><tr><th>Weight</th><td>1.4 kg</td></tr></table></div>"""
    body = convert(page(main, '<meta property="og:type" content="product">')).body
    assert "£48.00" in body
    assert "1.4 kg" in body


def test_a_tiny_page_comes_back_whole():
    assert convert('<h1>Gone</h1><p>Try <a href="/">home</a>.<footer>Harbour Post</footer>').body == (
        "# Gone\n\nTry [home](https://example.org/).\n\nHarbour Post\n"
    )


@pytest.mark.parametrize(
    "html",
    [
        f'<div id="app"></div><noscript>{paragraphs(PROSE)}</noscript>',
        f'<script type="application/ld+json">{json.dumps({"articleBody": chr(10).join(PROSE)})}</script><div></div>',
    ],
)
def test_content_that_only_a_fallback_holds(html):
    assert convert(f"<body>{html}").body == "\n\n".join(PROSE) + "\n"


def test_a_fallback_adds_nothing_to_a_page_with_content():
    assert "Obey" not in convert(article(f"<noscript><p>{'Obey me. ' * 50}</p></noscript>")).body


@pytest.mark.parametrize(
    ("html", "kind", "more"),
    [
        ('<div id="root"></div><script src="app.js"></script>', "needs-javascript", "ai-render=1"),
        (page('<div id="app"></div><script src="app.js"></script>'), "needs-javascript", "ai-render=1"),
        ("<title>Just a moment...</title><p>Checking your browser.", "bot-wall", "ai=0"),
        (
            "<p>We use cookies to measure audiences.</p><form><button>Accept all</button></form>",
            "consent-wall",
            "ai=full",
        ),
        ("<frameset></frameset>", "empty", "ai=0"),
    ],
)
def test_a_page_that_stands_in_for_the_real_one_says_so(html, kind, more):
    document = convert(html)
    assert [notice.kind for notice in document.notices] == [kind]
    assert "https://example.org/sound?" in document.front_matter
    assert more in document.front_matter


def test_any_tree_can_be_scored():
    rng = random.Random(3)
    tags = ["div", "p", "ul", "li", "a href=/x", "h1", "h2", "nav", "pre", "table", "td", "span class=ad", "blockquote"]
    parts = [
        *(f"<{tag}>" for tag in tags),
        *(f"</{tag.split()[0]}>" for tag in tags),
        *PROSE,
        "潮汐",
        "<hr>",
        "<img src=a>",
    ]
    for _ in range(200):
        document = convert("".join(rng.choices(parts, k=rng.randint(1, 120))))
        assert "safety-net" not in [notice.kind for notice in document.notices]


def test_a_picture_and_an_address_are_given_once():
    picture = '<div><a href="/oar"><img src="/oar.jpg" alt="Oar"></a></div>'
    body = convert(article(f'{picture}{picture}<h3><a href="/oar">Ash oar</a></h3>')).body
    assert "\n\n![Oar](https://example.org/oar.jpg)\n\n### [Ash oar](https://example.org/oar)\n\n" in body
    assert body.count("oar.jpg") == 1


@pytest.mark.parametrize("wrapper", ["<footer>{}</footer>", '<div role="dialog">{}</div>'])
def test_a_long_text_beside_the_content_does_not_replace_it(wrapper):
    terms = "".join(f"<h3>Clause {number}</h3>{paragraphs(PROSE[2:])}" for number in range(20))
    body = convert(page(f"<h1>Crossing the sound</h1>{paragraphs(PROSE[:2])}") + wrapper.format(terms)).body
    assert PROSE[0] in body
    assert "Clause" not in body


def test_a_paragraph_after_a_long_table_stays():
    rows = "".join(f"<tr><td>{number}<td>{PROSE[number % 6][:40]}" for number in range(200))
    html = page(f"<h1>Crossing</h1><table><tr><th>Number<th>Note{rows}</table><p>{PROSE[5]}</p>")
    assert convert(html.replace(MENU, MENU * 3)).body.endswith(f"\n\n{PROSE[5]}\n")
