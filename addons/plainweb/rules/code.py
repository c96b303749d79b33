"""A rule's `code`: blocks that the built-in recognisers do not know."""

from functools import partial

from selectolax.lexbor import LexborNode

from plainweb.extract.blocks import Attributes, Code
from plainweb.extract.characters import strip_invisible
from plainweb.extract.code import read_code
from plainweb.extract.page import Page
from plainweb.extract.walk import Walker
from plainweb.rules.checks import LANGUAGE
from plainweb.rules.nodes import Nearest, mark, records_of, texts
from plainweb.rules.schema import CodeBlocks


def mark_code(page: Page, spec: CodeBlocks, reason: str) -> None:
    nodes, blocks = records_of(page, spec["selector"])
    languages = blocks.first(spec.get("language_from", ()))
    filenames = blocks.first(spec.get("filename", ()))
    for unwanted in blocks.taken, *blocks.within(spec.get("ignore", ())).values():
        mark(page.marks.removed, unwanted, reason)
    lines = blocks.within([spec["lines"]] if "lines" in spec else [])
    for node in nodes:
        key = node.mem_id
        named = LANGUAGE.match(languages[key][0].lower()) if key in languages else None
        language = named[0] if named else spec.get("language", "")
        filename = filenames[key][0] if key in filenames else ""
        page.marks.readers[key] = partial(_read, lines.get(key, []), language, filename)


def _read(
    lines: list[LexborNode], language: str, filename: str, walker: Walker, node: LexborNode, attributes: Attributes
) -> bool:
    if code := read_code(walker, node):
        walker.open(node, "pre", attributes)
        text = _join(walker.page, lines) or code.text
        walker.emit(Code(text, language or code.language, filename or code.filename))
        walker.close()
    return True


def _join(page: Page, lines: list[LexborNode]) -> str:
    outer, removed = Nearest({line.mem_id: line for line in lines}), page.marks.removed
    shown = [line for line in lines if outer(line.parent) is None and line.mem_id not in removed]
    text = "\n".join("".join(texts(page, line, "\n")).removesuffix("\n") for line in shown)
    # Editors indent with no-break spaces.
    return strip_invisible(text).replace("\xa0", " ").strip("\n")
