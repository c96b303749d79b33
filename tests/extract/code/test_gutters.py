import random
from html import escape

import pytest
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from tests.support.blocks import fences_of, markdown_of


def each(template, joiner=""):
    return lambda lines: joiner.join(template.format(n=n, line=line) for n, line in enumerate(lines, 1))


def around(template, *parts):
    return lambda lines: template.format(*(part(lines) for part in parts))


TEXT, NUMBERS = each("{line}", "\n"), each("{n}", "\n")
STYLES = {
    "none": around("<pre><code>{}</code></pre>", TEXT),
    "breaks": around("<pre>{}</pre>", each("{line}<br>")),
    "named spans": around("<pre>{}</pre>", each('<span class="linenos">{n:3}</span>{line}\n')),
    "padded spans": around("<pre>{}</pre>", each('<span style="padding:0 5px">{n}</span>{line}\n')),
    "line spans": around("<pre><code>{}</code></pre>", each('<span class="line">{line}</span>')),
    "flex rows": around("<pre>{}</pre>", each('<div><div class="select-none">{n}</div><div>{line}</div></div>')),
    "list": around("<pre><ol>\n{}</ol></pre>", each("<li>{line}</li>\n")),
    "list after": around("<pre><code>{}</code><ul class=pre-numbering>{}</ul></pre>", TEXT, each("<li>{n}</li>")),
    "column": around("<table><tr><td><pre>{}</pre></td><td><pre>{}</pre></td></tr></table>", NUMBERS, TEXT),
    "column inside": around("<pre><code style='float:left'>{}\n</code><code>{}</code></pre>", NUMBERS, TEXT),
    "column beside": around("<div><div>{}</div><pre>{}</pre></div>", each("<span>{n}</span>"), TEXT),
    "flex columns": around("<div style='display:flex'><pre>{}</pre><pre>{}</pre></div>", NUMBERS, TEXT),
    "rouge": around(
        "<pre><code><table><tr><td class=gutter><pre>{}\n</pre></td><td><pre>{}\n</pre></td></tr></table></code></pre>",
        NUMBERS,
        TEXT,
    ),
    "hexo": around(
        "<figure><table><tr><td class=gutter><pre>{}</pre></td><td class=code><pre>{}</pre></td></tr></table></figure>",
        each("<span class=line>{n}</span><br>"),
        each("<span class=line>{line}</span><br>"),
    ),
    "gist": around(
        "<table>{}</table>", each('<tr>\n <td data-line-number="{n}"></td>\n <td class="blob-code">{line}</td>\n</tr>')
    ),
    "crayon": around(
        "<table><tr><td class='crayon-nums '>{}</td><td class=crayon-code>{}</td></tr></table>",
        each("<div class=crayon-num>{n}</div>"),
        each("<div class=crayon-line>{line}</div>"),
    ),
    "github": around(
        "<div class=react-code-file-contents><div class=react-line-numbers>{}</div><div class=react-code-lines>{}",
        each("<div>{n}</div>"),
        each('<div class=react-code-text><div><div class="react-file-line html-div">{line}\n</div></div></div>'),
    ),
    "codemirror": around(
        "<div class=cm-editor><div class=cm-gutters>{}</div><div class=cm-content>{}</div></div>",
        each("<div>{n}</div>"),
        each("<div class=cm-line>{line}<br></div>"),
    ),
}
PIECES = [
    "x",
    "if a < b:",
    "1",
    "2.",
    "10 ",
    "```",
    "~~~",
    "&amp;",
    "</pre>",
    "$y$",
    "\\(",
    "合计",
    "\t",
    "  ",
    "# n",
    "|",
]


def random_code(chance):
    lines = ["".join(chance.choices(PIECES, k=chance.randrange(5))) for _ in range(chance.randrange(14))]
    return ["begin", *lines, "end"]


@pytest.mark.parametrize("style", STYLES)
def test_random_code_comes_back_exact(style):
    chance = random.Random(style)
    for _ in range(40):
        lines = random_code(chance)
        html = STYLES[style]([escape(line) for line in lines])
        assert fences_of(html) == ["\n".join(lines)], html
        assert markdown_of(html).startswith("```")
        assert markdown_of(html).endswith("```")


@pytest.mark.parametrize("linenos", [False, "table", "inline"])
@pytest.mark.parametrize("noclasses", [False, True])
def test_random_code_through_pygments(linenos, noclasses):
    chance = random.Random(3)
    for _ in range(25):
        code = "\n".join([*random_code(chance), "a", "b", "c", "d"])
        numbering = {"linenostart": chance.choice([1, 97]), "linenostep": chance.choice([1, 1, 3])}
        formatter = HtmlFormatter(linenos=linenos, noclasses=noclasses, hl_lines=[2], **numbering)
        assert fences_of(highlight(code, PythonLexer(), formatter)) == [code]


@pytest.mark.parametrize(
    ("numbered", "code"),
    [
        ("1. let a = 1;\n2.\n3.   use(a);", "let a = 1;\n\n  use(a);"),
        ("1 | import os\n2 | os.getcwd()", "import os\nos.getcwd()"),
        ("<span style='color:teal'> 1</span> f(a);\n<span style='color:teal'> 2</span>   g(b);", "f(a);\n  g(b);"),
        ("<span class=a>1</span>alpha\n<span class=a>2</span>beta", "alpha\nbeta"),
        ("\n".join(f"{n:<3}f({n});" for n in range(1, 12)), "\n".join(f"f({n});" for n in range(1, 12))),
    ],
)
def test_numbers_in_the_text_go(numbered, code):
    assert fences_of(f"<pre>{numbered}</pre>") == [code]


@pytest.mark.parametrize("language", ["", "python", "bash"])
@pytest.mark.parametrize(
    "text",
    [
        "1\n2\n3\n4",
        "1.5\n2.5\n3.5",
        "100.00\n101.00\n102.00",
        "1.1 Scope\n2.1 Terms",
        "1. Call open()\n2. Call read()\n3. Close the file",
        "1、打开设置\n2、点击保存",
        "1 LET N = 0\n2 PRINT N",
        '1: "one",\n2: "two",',
        "1 + f(1)\n2 + f(2)",
        "1. a = 1;\n3. b = 2;",
        "1. a = 1;\nb = 2;\n2. c = 3;",
        "1,ash,3\n2,oak,4",
    ],
)
def test_numbers_that_may_be_meant_stay(text, language):
    assert fences_of(f"<pre><code class='language-{language}'>{text}</code></pre>") == [text]


@pytest.mark.parametrize("attribute", ["class=mi", "class=hljs-number", "style=color:red"])
@pytest.mark.parametrize("rest", ["", " 0.25", ",ash", " PRINT A", " apples"])
def test_coloured_numbers_stay(attribute, rest):
    html = "".join(f"<span {attribute}>{n}</span>{rest}\n" for n in (1, 2, 3))
    assert fences_of(f"<pre class=line-numbers><code>{html}</code></pre>") == [f"1{rest}\n2{rest}\n3{rest}"]


def test_output_beside_its_program_stays():
    assert fences_of("<div><pre>a\nb\nc</pre><pre>1\n2\n3</pre></div>") == ["a\nb\nc", "1\n2\n3"]


@pytest.mark.parametrize("cell", ["Ash", "<code>make</code>", "<pre>make</pre>"])
def test_a_table_that_counts_its_rows_keeps_its_numbers(cell):
    rows = "".join(f"<tr><td class=num>{n}</td><td>{cell}</td></tr>" for n in (7, 8, 9))
    assert all(number in markdown_of(f"<table>{rows}</table>") for number in "789")
