import random
import re

import pytest

from plainweb.rules.threads import MAX_NESTING

POSTS = "content: main\nitems: {selector: .post, author: .by, date: time, score: .votes, body: .text}"
THREAD = """<main><h1>Tides</h1><ol>
<li class=post><b class=by>Ann</b><time datetime="2024-01-02T10:00Z">Tuesday</time><i class=votes>12</i> Member
  <blockquote class=text><h1>Why</h1><p>Why twice?</blockquote><p class=signature>Sail on
  <ul><li class=post><b class=by>Bo</b><i class=votes>3 likes</i><div class=text>The moon.</div>
    <div class=post><b class=by hidden>Secret</b><i class=votes>0</i><div class=text>And the sun.</div></div></ul>
<li class=post><b class=by>*Cy*</b><time>yesterday</time><div class=text>Thanks.</div></ol></main>"""
WRITTEN = """# Tides

## Ann · 2024-01-02 · score 12

### Why

Why twice?

- **Bo** · 3 likes

  The moon.
  - And the sun.

## \\*Cy\\* · yesterday

Thanks.
"""
ROWS = "content: table\nitems: {selector: tr.row, style: list, author: .by, body: .text, depth: td@indent}"


def rows(depths):
    cells = "<td indent={1}></td><td><a class=by href=/u>u{0}</a> <a href=/r>reply</a><div class=text>t{0}</div></td>"
    row = f"<tr class=row id=r{{0}}><td><table><tr>{cells}</tr></table></td></tr>"
    return f"<table>{''.join(row.format(number, depth) for number, depth in enumerate(depths))}</table>"


def indents(body):
    return [(int(number), len(spaces) // 2) for spaces, number in re.findall(r"^( *)- \*\*u(\d+)", body, re.MULTILINE)]


def test_posts_are_sections_and_replies_are_lists(read):
    assert read(POSTS, THREAD).body == WRITTEN


@pytest.mark.parametrize("rule", [POSTS, POSTS.replace("content: main", "content: body")])
def test_items_reach_into_noscript(read, rule):
    assert read(rule, f"<body><noscript>{THREAD}</noscript>").body == WRITTEN


def test_the_cleaner_drops_no_item(read):
    page = f"<main><p>{'The moon pulls the sea. ' * 40}</main><footer><p class=post><b class=by>Ann</b> Yes</footer>"
    assert read("items: {selector: .post, author: .by}", page).body.endswith("## Ann\n\nYes\n")


def test_full_and_keep_bring_back_the_rest_of_an_item(read):
    assert "Member" in (body := read(POSTS, THREAD, full=True).body)
    assert body.count("Ann") == 1
    assert "Why twice?\n\nSail on" in read(POSTS + "\nkeep: .signature", THREAD).body


def test_the_callers_selectors_reach_into_items(read):
    assert read(POSTS, THREAD, select=".signature").body == "Sail on\n"
    assert "## Ann · 2024-01-02\n" in read(POSTS, THREAD, remove=".votes").body


def test_a_body_that_no_item_has_costs_no_text(read):
    assert "The moon." in read(POSTS.replace(".text", ".renamed"), THREAD).body


def test_flat_rows_nest_by_any_unit(read):
    expected = "- **u0**\n\n  t0\n  - **u1**\n\n    t1\n- **u2**\n\n  t2\n"
    assert read(ROWS, rows([0, 1, 0])).body == read(ROWS, rows(["0px", "40px", "0px"])).body == expected


@pytest.mark.parametrize("seed", range(10))
def test_flat_rows_keep_their_order_and_depth(read, seed):
    generator, depths = random.Random(seed), [0]
    for _ in range(60):
        depths.append(generator.choice([depths[-1] + 1] * 6 + [generator.randint(0, depths[-1])]))
    body = read(ROWS, rows(depths)).body
    assert indents(body) == [(number, min(depth, MAX_NESTING - 1)) for number, depth in enumerate(depths)]
    assert body.count("reply to u") == sum(depth >= MAX_NESTING for depth in depths)


def test_a_reply_to_a_removed_row_is_not_given_to_its_neighbour(read):
    assert indents(read(ROWS + "\nremove: '#r2'", rows([0, 1, 1, 2])).body) == [(0, 0), (1, 1), (3, 1)]


def test_a_listing_may_span_sibling_rows(read):
    row = "<tr class=row><td>1.<td><a href=/{0}>{0}</a><tr><td><td><span class=price>${1}</span> {2}<a href=/h>hide</a>"
    page = f"<table>{row.format('Oar', 5, '<i class=new></i>')}{row.format('Sail', 9, '')}</table>"
    item = "{selector: .row, style: list, siblings: 1, title: a, fields: {price: .price}, flags: {new: .new}, body: []}"
    body = read(f"content: table\nitems: {item}", page, links="relative").body
    assert body == "- [Oar](/Oar) · price: $5 · new\n- [Sail](/Sail) · price: $9\n"


def test_cards_that_look_like_a_grid_stay_items(read):
    card = "<a class=card href=/{0}><h3>Boat {0}</h3><p class=size>{0} m</p><p class=about>Sound hull</p></a>"
    page = f"<div class=grid>{''.join(map(card.format, range(6)))}</div>"
    body = read("content: .grid\nitems: {selector: .card, style: list, title: h3, body: .about}", page).body
    assert body == "".join(f"- [Boat {n}](https://example.org/{n})\n\n  Sound hull\n" for n in range(6))


def test_replies_may_nest_as_deep_as_a_page(read):
    page = "<main>" + "<div class=post><b class=by>Ann</b><p class=text>Again</p>" * 1000
    assert read(POSTS, page).body.count("Again") == 1000


def test_an_item_in_unknown_markup_keeps_its_text_beside_others_that_have_a_body(read):
    page = '<div class="post"><p class="text">Known.</p><p>Reply</p></div><div class="post"><p>Unknown.</p></div>'
    assert read("items: {selector: .post, body: .text}", page).body.split() == ["Known.", "Unknown."]
