"""Markdown that an origin sends itself."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

import yaml
from selectolax.lexbor import LexborNode

from plainweb.extract.blocks import Attributes, Math
from plainweb.extract.inlines import Formula
from plainweb.extract.page import Page
from plainweb.options import OPTIONS, Options
from plainweb.patterns import compile_lazily

if TYPE_CHECKING:
    from plainweb.extract.walk import Walker

_FRONT_MATTER = compile_lazily(r"---[ \t]*[\r\n](.{0,20000}?)(?<=[\r\n])(?:---|\.\.\.)[ \t]*(?:[\r\n]+|\Z)", re.S)
_TITLE = compile_lazily(r"\s*# +([^\r\n]+)")
_ALIASES = {"date": "published", "authors": "author", "summary": "description"}


def is_markdown(content_type: str | None) -> bool:
    return (content_type or "").partition(";")[0].strip().lower() in ("text/markdown", "text/x-markdown")


def with_charset(content_type: str | None) -> str:
    """Without one, a `<meta charset>` in a code sample would be obeyed."""
    return f"{content_type}; charset=utf-8"


def is_changed_by(options: Options) -> bool:
    """Whether the options ask for more than the Markdown as it stands, which is already the whole page."""
    return any(
        getattr(options, spec.keyword) != spec.default for spec in OPTIONS if not spec.view and spec.name != "full"
    )


def split_front_matter(text: str) -> tuple[dict[str, Any], str]:
    """The metadata and the rest. What only looks like front matter stays in the text."""
    metadata: dict[str, Any] = {}
    if (match := _FRONT_MATTER.match(text)) and (fields := _read_fields(match[1])) is not None:
        text = text[match.end() :]
        metadata = {name: fields.get(name) or fields.get(alias) for alias, name in _ALIASES.items()}
        metadata["title"] = fields.get("title")
        # Apart, so that an origin cannot set the keys that are ours.
        metadata["front_matter"] = fields
    if not metadata.get("title") and (heading := _TITLE.match(text)):
        metadata["title"] = heading[1].strip()
    return {name: value for name, value in metadata.items() if value}, text


def _read_fields(source: str) -> dict[str, str] | None:
    """The keys whose value is text or a list of it. Only nodes are built, so aliases never multiply."""
    try:
        root = yaml.compose(source, yaml.BaseLoader)
    except (yaml.YAMLError, ValueError, RecursionError):
        return None
    if not isinstance(root, yaml.MappingNode):
        return None if source.strip() else {}
    fields, used = {}, set()
    for key, value in root.value:
        items = value.value if isinstance(value, yaml.SequenceNode) else [value]
        texts = [item for item in dict.fromkeys(items) if isinstance(item, yaml.ScalarNode) and item not in used]
        used.update(texts)
        if isinstance(key, yaml.ScalarNode) and texts:
            fields[key.value] = ", ".join(" ".join(item.value.split()) for item in texts)
    return fields


def render(markdown: str) -> str:
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin
    from mdit_py_plugins.footnote import footnote_plugin
    from mdit_py_plugins.tasklists import tasklists_plugin

    parser = MarkdownIt("js-default", {"html": True}).use(footnote_plugin).use(tasklists_plugin)
    parser.use(dollarmath_plugin, allow_labels=False, allow_space=False, allow_digits=False)
    return f"<body>{parser.render(markdown)}"


def mark_math(page: Page) -> None:
    """Have the formulas of a rendered page read back as they were written."""
    for node in page.tree.css("span.math.inline, div.math.block"):
        page.marks.readers[node.mem_id] = _read_math


def _read_math(walker: Walker, node: LexborNode, attributes: Attributes) -> bool:
    if node.tag == "span":
        walker.add(Formula(node.text()))
    else:
        walker.emit(Math(node.text().strip()))
    return True
