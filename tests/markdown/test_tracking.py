import pytest

import plainweb


def written(href):
    body = plainweb.convert(f'<a href="{href.replace("&", "&amp;")}">go</a>', url="https://example.org/a").body
    return body.removeprefix("[go](").removesuffix(")\n")


@pytest.mark.parametrize(
    ("href", "expected"),
    [
        ("https://e.org/?pd_rd_w=1&id=7&gad_source=1#top", "https://e.org/?id=7#top"),
        (
            "https://www.amazon.co.uk/Oar/dp/B000000001/ref=sr_1?th=1&tag=x-21&qid=9",
            "https://www.amazon.co.uk/Oar/dp/B000000001?th=1",
        ),
        ("https://www.google.com/url?sa=t&q=https%3A%2F%2Fe.org%2Fx%3Fa%3D1%26utm_id%3D2", "https://e.org/x?a=1"),
        ("https://link.zhihu.com/?target=https%3A//e.org/a%20b", "https://e.org/a%20b"),
        ("/_next/image?url=%2Fmedia%2Foar.jpg&w=640&q=75", "https://example.org/media/oar.jpg"),
    ],
)
def test_what_only_tracks_goes(href, expected):
    assert written(href) == expected


@pytest.mark.parametrize(
    "href",
    [
        "https://e.org/search?tag=oars&ref=main&sr=1",
        "https://www.amazon.com.e.org/?tag=oars",
        "https://e.org/url?q=https%3A%2F%2Fother.org",
        "https://web.archive.org/web/2020/https://e.org/?a=1",
        "https://www.google.com/url?q=javascript%3Aalert",
        "https://www.google.com/url?q=%2F%2Fother.org",
        "https://www.google.com/url?q=https%3A%2F%2Fe.org%2F%F3%A0%84%80",
    ],
)
def test_what_may_mean_something_stays(href):
    assert written(href) == href
