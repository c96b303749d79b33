"""Markdown as HTML that is safe to show: raw HTML stays text, and links lead only to the web or to mail.

Put the result in an element of class `prose`, with base.css and prose.css.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from plainweb.markdown.views.sections import Heading, read_parts
from plainweb.reader.formulas import render_formula
from plainweb.reader.highlighting import MAX_PAGE, highlight
from plainweb.reader.templating import is_safe_address

_OUR_TAGS = re.compile(r"<br ?/?>|</?su[bp]>")

type _Env = dict[str, Any]


@dataclass(frozen=True)
class Rendered:
    html: str
    # Each `id` is that of its element.
    headings: list[Heading]


def _as_it_is(address: str) -> str:
    return address


def render_markdown(
    markdown: str, link: Callable[[str], str] = _as_it_is, image: Callable[[str], str] = _as_it_is
) -> Rendered:
    """`markdown` has no front matter. `link` and `image` may change each address."""
    parser, env = _parser(), {"highlighted": 0, "cited": set[str]()}
    tokens = parser.parse(markdown, env)
    for token in _inlines(tokens):
        for kind, attribute, change in (("link_open", "href", link), ("image", "src", image)):
            if token.type == kind:
                address = change(str(token.attrs.pop(attribute)))
                token.attrs |= {attribute: address} if is_safe_address(address) else {}
        if token.type == "image":
            token.attrs["loading"] = "lazy"
    headings = _name_headings(tokens)
    return Rendered(parser.renderer.render(tokens, parser.options, env), headings)


def _inlines(tokens: Sequence[Token]) -> Iterator[Token]:
    return (child for token in tokens for child in token.children or ())


def _name_headings(tokens: Sequence[Token]) -> list[Heading]:
    """They get the ids that the option `section` takes. As there, one inside a quote or a list is no section."""
    places = [at for at, token in enumerate(tokens) if token.type == "heading_open" and token.level == 0]
    lines = [f"{'#' * int(tokens[at].tag[1])} {' '.join(tokens[at + 1].content.split())}" for at in places]
    headings = [part.path[-1] for part in read_parts("\n".join(lines))]
    for at, heading in zip(places, headings, strict=True):
        tokens[at].attrs["id"] = heading.id
    return headings


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("js-default", {"html": False, "alerts": True, "tasklists": True})
    # Notes stay where they are and keep their labels: one page of several may hold a note but not its mark.
    parser.use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
    # With blank lines allowed, each `$$` that is never closed would read the rest of the page.
    strict = dict.fromkeys(("allow_labels", "allow_space", "allow_digits", "allow_blank_lines"), False)
    parser.use(dollarmath_plugin, renderer=_formula, **strict)
    parser.inline.ruler.before("autolink", "our_tags", _read_our_tag)
    for name, rule in _RULES.items():
        parser.add_render_rule(name, rule)
    return parser


def _read_our_tag(state: StateInline, silent: bool) -> bool:
    if not (tag := _OUR_TAGS.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("html_inline", "", 0).content = tag[0]
    state.pos = tag.end()
    return True


def _formula(tex: str, options: dict[str, Any]) -> str:
    return render_formula(tex, display=options["display_mode"])


def _fence(_: RendererHTML, tokens: Sequence[Token], at: int, __: object, env: _Env) -> str:
    code, language = tokens[at].content, next(iter(tokens[at].info.split()), "")
    env["highlighted"] += len(code) if language else 0
    html = highlight(code, language) if env["highlighted"] <= MAX_PAGE else escape(code)
    return f'<pre tabindex="0" dir="ltr"><code>{html}</code></pre>\n'


def _note_mark(_: RendererHTML, tokens: Sequence[Token], at: int, __: object, env: _Env) -> str:
    label = escape(tokens[at].meta["label"])
    first = "" if label in env["cited"] else f' id="mark:{label}"'
    env["cited"].add(label)
    return f'<sup class="note-mark"><a href="#note:{label}"{first} role="doc-noteref">[{label}]</a></sup>'


def _note(_: RendererHTML, tokens: Sequence[Token], at: int, __: object, env: _Env) -> str:
    label = escape(tokens[at].meta["label"])
    back = f' href="#mark:{label}" title="Back to the text"' if label in env["cited"] else ""
    return f'<div class="note" id="note:{label}" role="doc-footnote"><a{back}>[{label}]</a><div>'


_RULES: dict[str, Callable[..., str]] = {
    "fence": _fence,
    "footnote_ref": _note_mark,
    "footnote_reference_open": _note,
    "footnote_reference_close": lambda *_: "</div></div>\n",
    "table_open": lambda *_: '<div class="table" tabindex="0"><table>\n',
    "table_close": lambda *_: "</table></div>\n",
}
