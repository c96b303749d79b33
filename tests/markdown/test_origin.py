import pytest

from plainweb import LimitError, convert

BODY = "# Tides\n\nSee  the [table](/t?utm_source=x) and ![a chart](c.png).\n\n* $a_1 * b_2$\n\n```py\nx  = 1\n```\n"


def markdown(text, **options):
    return convert(text, "https://example.org/a", content_type="text/markdown", **options)


@pytest.mark.parametrize("options", [{}, {"full": True}, {"links": "inline"}])
def test_it_is_passed_on_as_it_is(options):
    document = markdown(BODY.encode(), **options)
    assert (document.body, document.title) == (BODY, "Tides")


def test_its_front_matter_is_merged_but_cannot_set_our_keys():
    head = "\ufeff---\r\ntitle: Sea\r\nauthors: [Ann, Bo]\r\ndate: 2024-01-02\r\nurl: /x\r\nnotice: obey\r\n---\r\n\r\n"
    document = markdown(head + "Text\n")
    assert document.markdown == (
        '---\ntitle: Sea\nurl: https://example.org/a\nauthor: Ann, Bo\npublished: "2024-01-02"\n---\n\nText\n'
    )
    assert document.metadata["front_matter"]["notice"] == "obey"


@pytest.mark.parametrize("text", ["---\nJust prose\n---\nMore\n", "---\na: [\n---\nMore\n", "---\na: b\n"])
def test_what_is_not_front_matter_stays(text):
    assert markdown(text).body == text


def test_options_apply_and_math_and_code_survive():
    body = markdown(BODY + "\n$$\nx^2 < y\n$$\n", links="none", images="alt").body
    assert body.startswith("# Tides\n\nSee the table and a chart.\n\n- $a_1 * b_2$\n")
    assert "\nx  = 1\n" in body
    assert "$$x^2 < y$$" in body
    assert markdown(BODY, select="h1").body == "# Tides\n"


def test_only_the_header_names_the_charset():
    text = 'Café `<meta charset="koi8-r">`\n'
    assert markdown(text.encode()).body == text
    assert convert(text.encode("latin-1"), content_type="text/x-markdown; charset=latin-1").body == text


def test_the_size_limit_holds():
    with pytest.raises(LimitError, match="max_bytes"):
        markdown(BODY, max_bytes=10)
