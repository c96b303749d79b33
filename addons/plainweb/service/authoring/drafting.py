"""Making a first rule for some pages, and a test and a fixture for a page."""

import json
import re
from collections.abc import Sequence
from textwrap import indent
from typing import NamedTuple
from urllib.parse import urlsplit

import yaml
from selectolax.lexbor import LexborHTMLParser

from plainweb.errors import PlainwebError
from plainweb.options import Options
from plainweb.pipeline import convert, mark, open_page
from plainweb.rules import RuleSet
from plainweb.rules.checks import check_host
from plainweb.rules.learn import learn
from plainweb.rules.schema import Test
from plainweb.rules.store import SCHEMA_NAME, builtin_folder
from plainweb.service.authoring.explanation import explain

_PHRASE = re.compile(r"\w[\w ,'’-]{11,}")
_PHRASE_CHARS = 60
_PHRASES = 3
_MAX_MARGIN = 12


class Sample(NamedTuple):
    html: str
    url: str


def name_for(url: str) -> str:
    """A name for the rule of a URL's site."""
    return re.sub(r"\W+", "-", host_of(url).removeprefix("www.")).strip("-")[:80]


def draft_rule(samples: Sequence[Sample], name: str) -> str:
    """The text of a rule, learnt from pages of one site. It has no tests yet."""
    pages = [open_page(*sample) for sample in samples]
    for page in pages:
        mark(page, Options(), RuleSet())
        if not any(leaf.text for leaf in page.leaves):
            raise PlainwebError(f"{page.url} has no text to learn from. If it needs JavaScript, save it in a browser.")
    hosts = sorted({host_of(sample.url) for sample in samples})
    keys: dict[str, object] = {"version": 1, "name": name, "match": {"hosts": hosts}, **learn(pages)}
    shortest = min(sum(len(leaf.text) for leaf in page.leaves if not leaf.dropped) for page in pages)
    keys["expect"] = {"min_chars": min(100, shortest // 10 + 1)}
    return f"# yaml-language-server: $schema={(builtin_folder() / SCHEMA_NAME).as_uri()}\n{dump(keys)}"


def make_test(sample: Sample, rules: RuleSet, fixture: str) -> tuple[Test, str]:
    """A test of what `rules` now make of a page, and the text to save as `fixture`, in UTF-8, beside the rule."""
    explanation = explain(open_page(*sample), rules)
    document = explanation.document
    body = " ".join(document.body.split())
    kept = [_phrase(part.text) for part in explanation.parts if part.fate == "kept"]
    gone = [_phrase(part.text) for part in explanation.parts if part.fate in ("removed", "dropped", "outside")]
    test = Test(url=sample.url, fixture=fixture)
    if contains := _spread([phrase for phrase in kept if phrase and phrase in body]):
        test["contains"] = contains
    else:
        test["markdown"] = document.body
    if excludes := _spread([phrase for phrase in gone if phrase not in body]):
        test["excludes"] = excludes
    if document.title:
        test["metadata"] = {"title": document.title}
    slim = _slim(sample.html)
    result = convert(slim, sample.url, rules=rules)
    return test, slim if (result.markdown, result.rule) == (document.markdown, document.rule) else sample.html


def add_test(text: str, test: Test) -> str:
    """The text of a valid rule, with one more test. Its comments and layout stay."""
    text = text if text.endswith("\n") else text + "\n"
    root = yaml.compose(text, yaml.SafeLoader)
    assert isinstance(root, yaml.MappingNode)
    tests = next((value for key, value in root.value if key.value == "tests"), None)
    holder, entry = (root, {"tests": [test]}) if tests is None else (tests, [test])
    if holder.flow_style:
        place = holder.start_mark.index + 1
        added = json.dumps(entry, ensure_ascii=False)[1:-1] + (", " if holder.value else "")
    else:
        place = text.rfind("\n", 0, holder.end_mark.index) + 1
        added = indent(dump(entry), " " * holder.start_mark.column)
    return text[:place] + added + text[place:]


def replace_test(text: str, old: Test, new: Test) -> str:
    """The text with `new` for a test that still stands as `add_test` wrote it, in a block. Any other stays."""
    for margin in (" " * width for width in range(_MAX_MARGIN)):
        if (block := "\n" + indent(dump([old]), margin)) in text:
            return text.replace(block, "\n" + indent(dump([new]), margin), 1)
    return text


class _Dumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        """Indent lists under their key, as people do."""
        super().increase_indent(flow, False)


def dump(value: object) -> str:
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=1 << 30)


def host_of(url: str) -> str:
    try:
        return check_host(urlsplit(url).hostname or "")
    except ValueError:
        raise PlainwebError(f"{url!r} names no host: give an address such as https://example.org/page.") from None


def _phrase(text: str) -> str:
    """The longest stretch of plain words, which Markdown writes as it is."""
    phrase: str = max(_PHRASE.findall(text), key=len, default="")
    return (phrase if len(phrase) <= _PHRASE_CHARS else phrase[:_PHRASE_CHARS].rsplit(" ", 1)[0]).strip()


def _spread(phrases: list[str]) -> list[str]:
    """The first, the middle and the last."""
    chosen = [phrases[(len(phrases) - 1) * step // (_PHRASES - 1)] for step in range(_PHRASES)] if phrases else []
    return list(dict.fromkeys(chosen))


def _slim(html: str) -> str:
    """The page without scripts' code, drawings and form tokens: they are most of its size, and may be secret."""
    tree = LexborHTMLParser(html)
    for script in tree.css('script:not([type*="ld+json"], [type^="math/"])'):
        for child in list(script.iter(include_text=True)):
            child.decompose()
    for node in tree.css(':is(svg path, input[type=hidden], meta[name*="csrf" i], meta[name*="token" i])')[::-1]:
        node.decompose()
    return tree.html or html
