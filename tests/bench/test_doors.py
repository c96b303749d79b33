import asyncio

import pytest

import plainweb
from bench.doors.pages import LAST_WORDS, SHAPES, SMALL, generated
from bench.doors.report import WrongAnswerError, at_least, at_most
from bench.doors.rig import MARKDOWN, Rig, require_conversion
from bench.doors.wire import Route


@pytest.mark.parametrize(
    ("shape", "mark"), [("prose", "## Part 2"), ("table", "\n|2|"), ("code", "```python"), ("thread", "· 3 Likes")]
)
def test_a_generated_page_is_read_as_its_shape_and_to_its_end(shape, mark):
    document = plainweb.convert(generated(SMALL, shape))
    assert mark in document.body
    assert LAST_WORDS in document.body
    assert not document.notices
    assert len(generated(10 * SMALL, shape)) == pytest.approx(10 * SMALL, rel=0.05)


def test_a_seed_changes_the_words():
    assert all(generated(SMALL, shape, 1) != generated(SMALL, shape, 2) for shape in SHAPES)


def test_only_a_miss_is_marked():
    assert (at_least(4, 4), at_most(3, 3)) == (("4.00", "≥ 4"), ("3.00", "≤ 3"))
    assert "missed" in at_least(3.9, 4)[1]
    assert "missed" in at_most(3.1, 3)[1]


def test_no_wrong_answer_counts_as_a_conversion(tmp_path):
    async def check(route):
        async with route.connect() as client:
            require_conversion(await client.get("/page", MARKDOWN))
            for path, headers, wanted in [
                ("/page", MARKDOWN, "a new conversion"),
                ("/page", "Accept: text/html\r\n", "the whole page"),
                ("/page?ai-max-tokens=200", MARKDOWN, "the whole page"),
                ("/missing", MARKDOWN, "status 200"),
            ]:
                with pytest.raises(WrongAnswerError, match=f"wanted {wanted}"):
                    require_conversion(await client.get(path, headers))

    rig = Rig(tmp_path, tmp_path)
    with rig.origin({"/page": generated(SMALL)}) as port, rig.gateway() as gateway:
        asyncio.run(check(Route(gateway.port, port, gateway.ca)))
