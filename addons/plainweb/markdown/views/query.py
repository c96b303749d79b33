"""The passages that best match a query, by BM25."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from plainweb.markdown import tokens
from plainweb.markdown.views.packing import above, pages, passages
from plainweb.markdown.views.sections import LINK, Part, Path, join, repeat_headings
from plainweb.patterns import compile_lazily

_K1, _B = 1.2, 0.75
_HEADING_WEIGHT = 2
# A longer section counts as several.
_SECTION_TOKENS = 400
_PASSAGE_TOKENS = 30
# What a section's score adds to that of each of its passages.
_CONTEXT_WEIGHT = 0.3

# A passage must score this share of the best one's score.
_CUTOFF = 0.15
# An answer stays within this share of the document, unless the document is short.
_SHARE = 0.22
_LEAST_TOKENS = 600
_GAP = "[…]\n\n"

# Scripts without spaces between words: Thai, Lao, Myanmar, Khmer, kana and Han. Hangul glues its particles on.
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"
_WORD = compile_lazily(f"([{_UNSPACED}]+)|((?:[^\\W_{_UNSPACED}]|[\u0900-\u0963\u0966-\u0dff])+)")
_ACCENT = compile_lazily("[\u0300-\u036f]")
_CAMEL_HUMP = compile_lazily(r"(?<=[a-z])(?=[A-Z])")
_SUFFIX = compile_lazily(r"(?<=...)(?:at(?:ion|e|ed|ing)|ion|ment|ing|ed|er|ly|e|y|ie|ied)?(?:(?<!s)s|es)?$")
_STOP_WORDS = frozenset(
    "a about an and are as at be by can could did do does for from has have how i if in is it its me my of on or "
    "should that the there this to was we were what when where which who why will with would you your".split()
)
_STOP_CHARACTERS = frozenset("的了是在有和吗呢么什怎样哪会要能个些这那我你のはがをにでとか")


def best_matches(parts: Sequence[Part], query: str, room: int) -> str:
    """The best passages in page order, under their headings, in at most `room` tokens. Empty if none matches."""
    sections = [_divide(run) for run in passages(parts, min(_SECTION_TOKENS, room * 2 // 3))]
    found = [passage for section in sections for passage in section]
    ranked = _rank(sections, _query_terms(query))
    if not ranked:
        return ""
    chosen: list[int] = []
    shown: set[Path] = set()
    left = min(room, max(_LEAST_TOKENS, int(tokens.count(join(parts)) * _SHARE)))
    for at in ranked:
        path = above(found[at][0])
        new = [path[:depth] for depth in range(1, len(path) + 1) if path[:depth] not in shown]
        cost = tokens.at_most(repeat_headings(each[-1] for each in new) + _GAP + join(found[at]))
        if cost <= left or not chosen:
            chosen.append(at)
            shown.update(new, (part.path for part in found[at]))
            left -= cost
    while chosen and tokens.at_most(text := _write(found, sorted(chosen))) > room:
        chosen.pop()
    # With very long headings even the best passage is too much, and gives up the outer ones.
    return text if chosen else pages(found[ranked[0]], room)[0]


def _divide(section: Sequence[Part]) -> list[list[Part]]:
    """Passages of whole blocks. A heading or a short block goes with what follows it."""
    found: list[list[Part]] = []
    for part in section:
        if not found or not (found[-1][-1].is_heading or tokens.count(join(found[-1])) < _PASSAGE_TOKENS):
            found.append([])
        found[-1].append(part)
    return found


def _rank(sections: Sequence[list[list[Part]]], query: Sequence[str]) -> list[int]:
    """Passages by their place in the page: all those of the best section, then the best of the others."""
    terms = [[_weighted_terms(passage) for passage in section] for section in sections]
    homes = [number for number, section in enumerate(sections) for _ in section]
    context = _scores([sum(section, Counter[str]()) for section in terms], query)
    own = _scores([passage for section in terms for passage in section], query)
    scores = [score + _CONTEXT_WEIGHT * context[home] for score, home in zip(own, homes, strict=True)]
    if not any(scores):
        return []
    best = max(range(len(scores)), key=scores.__getitem__)
    kept = (at for at, score in enumerate(scores) if score >= scores[best] * _CUTOFF)
    return sorted(kept, key=lambda at: (homes[at] != homes[best], -scores[at]))


def _write(found: Sequence[list[Part]], chosen: Iterable[int]) -> str:
    texts, before = [], -1
    path: Path = ()
    for at in chosen:
        first = found[at][0]
        gap = _GAP if at != before + 1 and not first.is_heading and found[at - 1][-1].path == first.path else ""
        texts.append(repeat_headings(each for each in above(first) if each not in path) + gap + join(found[at]))
        before, path = at, found[at][-1].path
    return "\n".join(texts)


def _scores(documents: Sequence[Counter[str]], query: Iterable[str]) -> list[float]:
    lengths = [document.total() for document in documents]
    average = sum(lengths) / len(lengths) if any(lengths) else 1
    scores = [0.0] * len(documents)
    for term in query:
        holders = [at for at, document in enumerate(documents) if term in document]
        rarity = math.log(1 + (len(documents) - len(holders) + 0.5) / (len(holders) + 0.5))
        for at in holders:
            count = documents[at][term]
            scores[at] += rarity * count * (_K1 + 1) / (count + _K1 * (1 - _B + _B * lengths[at] / average))
    return scores


def _weighted_terms(passage: Sequence[Part]) -> Counter[str]:
    terms = Counter(_terms(LINK.sub(r"\1", join(part for part in passage if not part.is_heading))))
    for distance, heading in enumerate(reversed(passage[-1].path)):
        terms.update(_terms(heading.title) * (1 if distance else _HEADING_WEIGHT))
    return terms


def _query_terms(query: str) -> list[str]:
    telling = " ".join(word for word in query.split() if word.lower().strip("?,.") not in _STOP_WORDS)
    return sorted(set(_terms(telling)) - _STOP_CHARACTERS or set(_terms(query)))


def _terms(text: str) -> list[str]:
    """Stems of words, and for unspaced scripts each character and each pair."""
    terms: list[str] = []
    for run, word in _WORD.findall(unicodedata.normalize("NFKC", text)):
        terms += _stems(word[:60]) if word else (*run, *map(str.__add__, run, run[1:]))
    return terms


@lru_cache(maxsize=20_000)
def _stems(word: str) -> tuple[str, ...]:
    """A name in camel case also counts as its parts."""
    forms = dict.fromkeys((word, *_CAMEL_HUMP.split(word)))
    return tuple(_stem(_ACCENT.sub("", unicodedata.normalize("NFD", form.casefold()))) for form in forms)


def _stem(word: str) -> str:
    stem = _SUFFIX.sub("", word, count=1)
    return stem[:-1] if len(stem) > 3 and stem[-1] == stem[-2] and stem[-1].isalpha() else stem
