from pathlib import Path

import pytest

from plainweb import OptionError
from plainweb.options import OPTION_NAMES, OPTIONS, Options, parse_options


def test_text_and_typed_values_are_read_alike():
    typed = parse_options({"full": True, "links": "none", "remove": [".a", ".b"]})
    assert parse_options({"full": "1", "links": " NONE", "remove": ".a, .b"}) == typed
    assert (typed.full, typed.links, typed.remove) == (True, "none", ".a, .b")


def test_a_given_default_differs_from_none_given():
    assert parse_options({"links": None}) == Options()
    assert parse_options({"links": "inline", "images": None}).keywords() == {"links": "inline"}


@pytest.mark.parametrize(
    ("given", "advice"),
    [
        ({"links": "all"}, "inline, relative, none"),
        ({"images": 3}, "inline, alt, none"),
        ({"full": "perhaps"}, "1, 0"),
        ({"max-tokens": "99"}, "whole numbers from 100"),
        ({"page": True}, "whole numbers from 1"),
        ({"page": 10**5000}, "whole numbers from 1"),
        ({"select": [10**5000]}, "CSS selectors"),
        ({"q": " "}, "1 to 1,000 characters"),
        ({"link": "none"}, "links, images"),
        ({"given": "links"}, "links, images"),
        *[({"select": value}, "CSS selectors") for value in ("", "p[", "p:not(.a", "p /*", "\ud800", 5, [], [1])],
        *[({"remove": value}, "CSS selectors") for value in (":has(", ":is(", ":not(:not(", "p, :is(a")],
    ],
)
def test_a_bad_option_names_the_valid_values(given, advice):
    with pytest.raises(OptionError, match=advice):
        parse_options(given)


def test_full_is_not_a_query_name():
    assert "links" in OPTION_NAMES
    assert "full" not in OPTION_NAMES


def test_the_docs_list_every_option():
    docs = (Path(__file__).parents[1] / "docs/convert.md").read_text(encoding="utf-8")
    for spec in OPTIONS:
        assert f"| `{spec.name}` |" in docs
        assert spec.help in docs
