import pytest

from plainweb.service import freshness
from plainweb.service.source import Source

NOON = "Mon, 01 Jan 2024 12:00:00 GMT"


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Cache-Control": 'public, Max-Age="60"'}, 60),
        ({"Cache-Control": "max-age=60, s-maxage=0"}, 0),
        ({"Cache-Control": "max-age=-1"}, 0),
        ({"Cache-Control": "max-age=" + "9" * 5000}, 2**31),
        ({"Cache-Control": 'max-age=60, private="x"'}, 0),
        ({"Cache-Control": "max-age=60", "Set-Cookie": ""}, 0),
        ({"Date": NOON, "Expires": NOON.replace("12:00", "12:05")}, 300),
        ({"Expires": "0"}, 0),
        ({"Last-Modified": NOON}, 0),
    ],
)
def test_lifetime(headers, seconds):
    assert freshness.lifetime(Source.of_response("", 200, headers.items())) == seconds


def test_time_in_other_caches_counts():
    assert freshness.made_at(Source.of_response("", 200, [("Age", "40")]), 100) == 60
    assert freshness.made_at(Source.of_response("", 200, [("Date", NOON)]), 2e9) == freshness.parse_date(NOON)


@pytest.mark.parametrize(("wish", "age"), [("", 60), ("max-age=5", 5), ("max-age=99", 60), ("min-fresh=20", 40)])
def test_a_request_may_want_it_fresher(wish, age):
    assert freshness.oldest_wanted({"cache-control": wish}, 60) == age
