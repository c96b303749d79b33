"""Whether a class name or an id was chosen by a person for what it names, and so will outlast the next deploy."""

import re

from plainweb.patterns import compile_lazily

_PLAIN = compile_lazily(r"[A-Za-z][A-Za-z_-]{2,49}")
# CSS-in-JS prefixes, and the `File_name__hash` of CSS modules.
_GENERATED = compile_lazily(
    r"^(?:css|sc|jsx|jss|svelte|astro|emotion|styled|makeStyles|ng|tw|radix|headlessui|ember|yui|react-aria)[-_]"
    r"|[-_]module[-_]|[a-z]_[A-Za-z][A-Za-z-]*__|^[A-Z]\w*--[A-Za-z]{5,6}$"
)
# Names for a look or a passing state say nothing of what an element is.
_INCIDENTAL = compile_lazily(
    r"(?:[mp][trblxyse]?|[whzd]|min|max|gap|space|col|row|flex|grid|order|float|pull|justify|align|items|self|bg|font|"
    r"leading|tracking|border|rounded|shadow|overflow|position|opacity|cursor|transition|is|has|no|not)(?:-.*)?"
    r"|text-(?:[a-z]{2}|left|right|center|base|white|black|muted|small|bold)|active|open|show|selected|current|visible|"
    r"hidden|loaded|focus|first|last|odd|even|clear|clearfix|relative|absolute|fixed|sticky|block|inline|group"
)
_WORD = compile_lazily(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_SPOKEN = compile_lazily(r"(?=.*[aeiouy])(?!.*[^aeiouy]{5})(?!.*(?:q[^u]|[jvwxz][jqxz]|[jq][^aeiouy]))[a-z]+")
_ABBREVIATIONS = frozenset("js md mw wp vp btn msg pkg rst src txt hdr ftr cnt bbs rss html css pdf gdpr faq".split())


def is_stable(name: str) -> bool:
    """Errs towards no: a name passed over costs a longer selector, and a generated one breaks the rule."""
    if not _PLAIN.fullmatch(name) or _GENERATED.search(name) or _INCIDENTAL.fullmatch(name):
        return False
    parts = re.split(r"[-_]+", name.strip("-_"))
    # A short prefix, as in `bd-article`, is a namespace.
    if len(parts) > 1 and len(parts[0]) <= 3:
        del parts[0]
    return all(map(_is_words, parts))


def _is_words(part: str) -> bool:
    words = [word.lower() for word in _WORD.findall(part)]
    # Random letters of both cases fall into short "words".
    least = 3 if len(words) > 1 else 1
    if len(words) > 1 and len(part) < 7:
        return False
    return all(word in _ABBREVIATIONS or (len(word) >= least and _SPOKEN.fullmatch(word)) for word in words)
