import random
from html import escape

import pytest

from plainweb.markdown.code import compact
from tests.support.blocks import fences_of, tokens_of

PIECES = [
    "`",
    "```",
    "````",
    "~~~",
    "\n",
    "\r",
    "\n\n",
    "    ",
    "\t",
    "# x",
    "<b>",
    "> ",
    "- ",
    "$$",
    "\u2028",
    "a.py",
    "\\",
]


@pytest.mark.parametrize("container", ["", "<blockquote>", "<ul><li>", "<ol><li><blockquote>"])
def test_no_text_breaks_out_of_a_fence(container):
    chance = random.Random(container)
    for _ in range(100):
        code, language, name = ("".join(chance.choices(PIECES, k=8)) for _ in range(3))
        code, language, name = (escape(text).replace("\r", "&#13;") for text in (code, language, name))
        label = f"<span class=filename>x{name}</span>"
        tokens = tokens_of(f'{container}<div>{label}<pre data-lang="{language}">start{code}finish</pre></div>')
        (fence,) = (token for token in tokens if token.type == "fence")
        assert fence.content.startswith("start")
        assert fence.content.endswith("finish\n")
        assert not any(token.type.startswith(("heading", "html", "math", "code_block")) for token in tokens)


@pytest.mark.parametrize(
    ("language", "code", "expected"),
    [
        ("python", "#!/bin/py\n# why\na = '# no'  # yes\n\n\nb = 1", "#!/bin/py\na = '# no'\nb = 1"),
        ("python", 'a = """x\n\n# y\n"""\n\nb = 1', 'a = """x\n\n# y\n"""\nb = 1'),
        ("c", "#include <a.h>\n\n/* one\n two */\nint/**/a; // b\nint c;", "#include <a.h>\nint a;\nint c;"),
        ("js", "let u = 'http://a'; // b\n\nlet t = `x\n\ny`;", "let u = 'http://a';\nlet t = `x\n\ny`;"),
        ("bash", "echo $# a#b # c\n\ncat <<E\n# d\n\nE", "echo $# a#b\ncat <<E\n# d\n\nE"),
        ("go", "//go:build linux\n// why\npackage a", "//go:build linux\npackage a"),
        ("yaml", "# why\na: |\n  x\n\n  # y\n\nb: 1", "a: |\n  x\n\n  # y\nb: 1"),
        ("php", "// why\n$a = 1;", "$a = 1;"),
    ],
)
def test_compact(language, code, expected):
    assert compact(code, language) == expected


@pytest.mark.parametrize("language", ["", "markdown", "diff", "no-such-language"])
def test_compact_leaves_what_it_cannot_vouch_for(language):
    assert compact("# a\n\nb", language) == "# a\n\nb"


def test_compact_is_an_option():
    html = "<pre class=language-python># why\na = 1</pre>"
    assert (fences_of(html), fences_of(html, code="compact")) == (["# why\na = 1"], ["a = 1"])
