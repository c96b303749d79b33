"""The keys of a rule file.

pydantic checks users' files against these types. They are plain ones, so that loading the built-in rules,
which the tests have checked, does not pay for importing it.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated, Any, Literal, Required, TypedDict

from plainweb.options import OPTIONS, SELECTORS, OptionSpec
from plainweb.rules import checks
from plainweb.rules.hints import Check, Help, Many

__all__ = ["CodeBlocks", "Expect", "Items", "Rule", "Tables", "Test"]


def _options(name: str, specs: Iterable[OptionSpec]) -> Any:
    keys = {}
    for spec in specs:
        choices = [*spec.values.choices, *(int(word) for word in spec.values.choices if word.isdecimal())]
        described = Help(spec.help, enum=choices) if choices else Help(spec.help)
        keys[spec.name] = keys[spec.keyword] = Annotated[Any, Check(partial(checks.check_option, spec)), described]
    return TypedDict(name, keys, total=False)  # type: ignore[operator]


Name = Annotated[str, Check(checks.check_name)]
Selector = Annotated[str, Check(checks.check_typed_selector)]
Source = Annotated[str, Check(checks.check_source)]
Field = Annotated[str, Check(checks.check_field)]
Count = Annotated[int, Check(checks.check_count)]
Text = Annotated[str, Check(checks.check_text)]
Tag = Literal[
    "h1", "h2", "h3", "h4", "h5", "h6", "p", "div", "span", "blockquote", "pre", "code", "ul", "ol", "li",
    "dl", "dt", "dd", "table", "caption", "tr", "th", "td", "figure", "figcaption", "strong", "em", "del",
    "sub", "sup", "br", "hr",
]  # fmt: skip
Replacement = TypedDict("Replacement", {"pattern": Required[str], "with": str}, total=False)
# A rule has `content` and `remove` in place of the options that take selectors.
Defaults = _options("Defaults", (spec for spec in OPTIONS if spec.values is not SELECTORS))
TestOptions = _options("TestOptions", (spec for spec in OPTIONS if not spec.view))


class Match(TypedDict, total=False):
    hosts: Annotated[Many[Annotated[str, Check(checks.check_host)]], Help("example.org, or '*.example.org'")]
    paths: Annotated[Many[Annotated[str, Check(checks.check_path)]], Help("Globs such as /docs/*")]
    generator: Annotated[Many[Annotated[str, Check(checks.check_generator)]], Help("Text in <meta name=generator>")]
    selector: Annotated[Many[Selector], Help("An element that only this platform has")]
    requires: Annotated[Many[Selector], Help("An element of this kind of page, sought only once the rest holds")]


class Metadata(TypedDict, total=False):
    title: Many[Source]
    author: Many[Source]
    published: Many[Source]
    description: Many[Source]


class CodeBlocks(TypedDict, total=False):
    selector: Required[Annotated[Selector, Help("Each match is one code block")]]
    lines: Annotated[Selector, Help("Each match is one line, and the rest of the block is left out")]
    ignore: Annotated[Many[Selector], Help("What is in the block but is not code, such as line numbers")]
    language: Annotated[str, Check(checks.check_language), Help("The language, where language_from finds none")]
    language_from: Annotated[Many[Field], Help("Where the block names its language")]
    filename: Annotated[Many[Field], Help("Where the block names its file")]


class Tables(TypedDict, total=False):
    selector: Required[Annotated[Selector, Help("Each match is one table")]]
    row: Annotated[Selector, Help("Its rows. Default: the table's children")]
    cell: Annotated[Selector, Help("Its cells. Default: each row's children")]
    header: Annotated[Selector, Help("Its header row, or header cells")]


class Items(TypedDict, total=False):
    selector: Required[Annotated[Selector, Help("Each match is one item. One inside another is a reply to it")]]
    style: Annotated[Literal["post", "list"], Help("post: a heading each, with replies in a list. list: a bullet each")]
    title: Annotated[Many[Field], Help("Written first, with its link")]
    author: Many[Field]
    date: Many[Field]
    score: Many[Field]
    fields: Annotated[dict[str, Many[Field]], Help("More values, each written after its label")]
    flags: Annotated[dict[str, Selector], Help("Words to add where the item is, or holds, such an element")]
    body: Annotated[Many[Selector], Help("The item's text. Default: all of it but the values above")]
    depth: Annotated[Many[Field], Help("For flat rows: a number that is greater in a reply than in its parent")]
    siblings: Annotated[Count, Help("How many of the elements that follow belong to the item")]


class Expect(TypedDict, total=False):
    selectors: Annotated[Many[Selector], Help("Each must match")]
    min_chars: Annotated[Count, Help("The least text that the rule keeps")]
    min_items: Annotated[Count, Help("The fewest items that it finds")]
    contains: Annotated[Many[Text], Help("Texts that it keeps")]
    excludes: Annotated[Many[Text], Help("Texts that it leaves out")]


class Test(TypedDict, total=False):
    url: Required[Annotated[str, Check(checks.check_url), Help("The page's address")]]
    html: Annotated[str, Help("The page")]
    fixture: Annotated[str, Check(checks.check_fixture), Help("A file with the page, relative to the rule")]
    live: Annotated[
        bool | str,
        Check(checks.check_live, before=True),
        Help("For --live. true: refetch url. false: skip. An address: check only match and expect there"),
    ]
    options: Annotated[TestOptions, Help("Options of the conversion")]  # type: ignore[valid-type]
    markdown: Annotated[str, Help("The whole result, without front matter")]
    contains: Annotated[Many[Text], Help("Texts in the Markdown")]
    excludes: Annotated[Many[Text], Help("Texts not in the Markdown")]
    metadata: Annotated[dict[str, Any], Help("Values such as title, author, published and follow")]


@dataclass(frozen=True)
class Rule:
    """What is content on one site or platform."""

    __pydantic_config__ = {"extra": "forbid"}  # noqa: RUF012

    name: Annotated[Name, Help("Default: the file's name. The name of a built-in rule replaces that rule")]
    version: Literal[1] = 1
    extends: Annotated[Name | None, Help("The rule to build on")] = None
    enabled: Annotated[bool, Help("A rule that is off can still be extended")] = True
    match: Annotated[Match, Help("All keys must hold, and any entry of a list")] = field(
        default_factory=lambda: Match()
    )
    content: Annotated[Many[Selector], Help("The first that matches is the content")] = field(default_factory=list)
    remove: Annotated[Many[Selector], Help("Dropped. Beats keep")] = field(default_factory=list)
    keep: Annotated[Many[Selector], Help("Kept, even outside the content")] = field(default_factory=list)
    clean: Annotated[bool, Help("Whether the generic cleaner also runs inside the content")] = True
    unwrap: Annotated[Many[Selector], Help("Read as their children alone")] = field(default_factory=list)
    rename: Annotated[dict[Selector, Tag], Help("Read as another tag")] = field(default_factory=dict)
    replace: Annotated[Many[Annotated[Replacement, Check(checks.check_replacement)]], Help("Regexes on prose")] = field(
        default_factory=list
    )
    metadata: Annotated[Metadata, Help("Each a selector or selector@attribute")] = field(
        default_factory=lambda: Metadata()
    )
    code: Annotated[Many[CodeBlocks], Help("Code in unusual markup")] = field(default_factory=list)
    tables: Annotated[Many[Tables], Help("Tables made of other elements")] = field(default_factory=list)
    items: Annotated[Many[Items], Help("Repeated records, such as posts")] = field(default_factory=list)
    follow: Annotated[Many[Source], Help("The link to an article's next part")] = field(default_factory=list)
    options: Annotated[Defaults, Help("Default options")] = field(default_factory=dict)  # type: ignore[valid-type]
    expect: Annotated[Expect, Help("Checked on every page. If it fails, the generic cleaner takes over")] = field(
        default_factory=lambda: Expect()
    )
    tests: Annotated[list[Annotated[Test, Check(checks.check_test)]], Help("Run by plainweb rules test")] = field(
        default_factory=list
    )
