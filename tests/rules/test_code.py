import pytest

BLOCK = """<div class=snip data-lang=Python><b class=file>tide.py</b>
<span class=line><i class=no>1</i>if high:</span><span class=line><i class=no>2</i><br></span>
<span class=line><i class=no>3</i>&nbsp; sail(*crew)<b hidden>x</b></span></div>"""


@pytest.mark.parametrize("full", [False, True])
def test_lines_become_one_exact_block(read, full):
    rule = "code: {selector: .snip, lines: .line, ignore: .no, language_from: '@data-lang', filename: .file}"
    body = read(rule, BLOCK, full=full).body
    assert "```python" in body
    assert body.endswith("\nif high:\n\n  sail(*crew)\n```\n")
    assert body.count("tide.py") == 1


def test_each_block_has_its_own_language_or_the_default(read):
    page = "<div class=snip><b>js</b><pre>go()</pre></div><div class=snip><pre>ls</pre></div>"
    body = read("code: {selector: .snip, language_from: b, language: sh}", page).body
    assert body == "```js\ngo()\n```\n\n```sh\nls\n```\n"
