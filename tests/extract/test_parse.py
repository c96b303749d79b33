import pytest

import plainweb


@pytest.mark.parametrize(
    ("encoding", "declared", "text"),
    [
        ("utf-8", "", "café 潮"),
        ("utf-8-sig", "iso-8859-1", "café 潮"),
        ("utf-16", "", "café 潮"),
        ("cp1252", "ISO-8859-1", "café “x”"),
        ("gb18030", "gb2312", "潮汐表"),
        ("shift_jis", "Shift_JIS", "潮の表"),
    ],
)
def test_encodings(encoding, declared, text):
    html = f'<meta charset="{declared}"><P>{text}</P>\r\n'.encode(encoding)
    assert plainweb.convert(html).body == f"{text}\n"


@pytest.mark.parametrize("tag", ["div", "span", "b", "blockquote", "ul><li", "table><tr><td"])
def test_nesting_that_browsers_keep_is_read(tag):
    document = plainweb.convert(f"<{tag}>" * (250 if "<" in tag else 600) + "deep")
    assert "deep" in document.body
    assert not document.notices


@pytest.mark.parametrize("depth", [1100, 100_000])
def test_deeper_nesting_is_refused(depth):
    with pytest.raises(plainweb.LimitError, match="1,024 levels"):
        plainweb.convert("<div>" * depth + "deep" + "</div>" * depth)


def test_many_unclosed_tags_are_not_depth():
    assert plainweb.convert("<p><span>a<br>" * 11_000, full=True).body.count("a") == 11_000


def test_size_limit():
    with pytest.raises(plainweb.LimitError, match="100 bytes"):
        plainweb.convert("a" * 101, max_bytes=100)


@pytest.mark.parametrize("html", ["", "<frameset><frame src=a></frameset>", "<!-- -->"])
def test_a_page_with_no_text(html):
    assert plainweb.convert(html).body == ""


def test_an_iframe_left_open_in_noscript_does_not_take_the_page():
    assert plainweb.convert('<body><noscript><iframe src="/t" /></noscript><p>Tides</p>').body == "Tides\n"


def test_an_open_iframe_does_not_turn_another_noscript_into_text():
    unscripted = f'<noscript><p style="display:none">{"Secret words. " * 30}</p></noscript>'
    assert plainweb.convert(f'<body><noscript><iframe src="/t" /></noscript><p>Tides</p>{unscripted}').body == "Tides\n"


def test_a_processing_instruction_is_passed_over_like_a_comment():
    html = "<div><img><div><img src=t>\n</div><div><a>.</a>\n</div><p>A<div></div><br>{}"
    document = plainweb.convert(html.format("<?php ?>"), full=True)
    assert not document.notices
    assert document.body == plainweb.convert(html.format("<!-- -->"), full=True).body
