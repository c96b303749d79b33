"""Quality, tokens and speed beside the peers: python -m bench.compare CORPUS [--cross-validated DIR]

The shipped model was trained on the corpus, so judge quality with --cross-validated, which takes the folder that
`bench.train --folds` wrote. Needs trafilatura and rs-trafilatura.
"""

import argparse
import gc
import re
import time
from collections import Counter, defaultdict
from pathlib import Path
from statistics import mean

import numpy as np
import rs_trafilatura
import trafilatura
from markdownify import markdownify
from rich.console import Console
from rich.table import Table

import plainweb
from bench.corpus import read_pages, read_scorer
from bench.folds import blind_to, read_models
from bench.vocabulary import load_vocabulary
from plainweb.markdown import tokens

# Each gives the text that is scored and timed. The peers do best on their plain text, and are quickest at it.
PEERS = {
    "rs-trafilatura": lambda page: rs_trafilatura.extract(page["html"], url=page["url"]).main_content,
    "trafilatura": lambda page: trafilatura.extract(page["html"], page["url"], include_comments=False) or "",
    "trafilatura, comments": lambda page: trafilatura.extract(page["html"], page["url"]) or "",
}
FIELDS = ("title", "author", "published")


def convert(page):
    return plainweb.convert(page["html"], url=page["url"])


def whole_page(page):
    try:
        return markdownify(page["html"])
    except RecursionError:
        return page["html"]


def speed(pages):
    """CPU time a page. The converters take turns on each page, so that all meet the same machine."""
    converters = {"plainweb": lambda page: convert(page).markdown, **PEERS, "markdownify": whole_page}
    del converters["trafilatura, comments"]
    seconds = Counter()
    for turn, page in enumerate(pages[:20] + pages):
        for name, function in converters.items():
            start = time.process_time()
            function(page)
            seconds[name] += (time.process_time() - start) * (turn >= 20)
            # No converter pays for another's garbage.
            gc.collect()
    rows = [
        (name, f"{1000 * own / len(pages):.1f}", f"{seconds['plainweb'] / own:.2f}") for name, own in seconds.items()
    ]
    show("Speed on wcxb", ("", "ms a page", "plainweb's share of it"), rows)


def quality(pages, documents, scorer):
    texts = {"plainweb": [scorer.plain_text(document.markdown) for document in documents]}
    texts |= {name: list(map(function, pages)) for name, function in PEERS.items()}
    scores = {name: scores_of(pages, own, scorer) for name, own in texts.items()}
    rows = [(key, *(f"{own[key]:.3f}" for own in scores.values())) for key in sorted(scores["plainweb"])]
    show("Quality", ("", *scores), rows)

    noticed = defaultdict(list)
    for page, text, document in zip(pages, texts["plainweb"], documents, strict=True):
        if page.get("text") and (is_lost(page, text, scorer) or scorer.word_f1(text, page["text"]) >= 0.8):
            noticed["lost" if is_lost(page, text, scorer) else "good (F1 0.8 or more)"].append(bool(document.notices))
    show("Notices", ("Pages", "Count", "With a notice"), [(k, len(v), f"{mean(v):.1%}") for k, v in noticed.items()])


def scores_of(pages, texts, scorer):
    scores, snippets = defaultdict(list), defaultdict(list)
    for page, text in zip(pages, texts, strict=True):
        if not page.get("text"):
            snippets[f"{page['set']} F1"].append((text, page))
            continue
        scores[f"{page['set']} F1"].append(f1 := scorer.word_f1(text, page["text"]))
        if page["set"] == "wcxb":
            scores[f"wcxb {page['type']}"].append(f1)
            scores["wcxb, share lost"].append(is_lost(page, text, scorer))
    return {key: mean(each) for key, each in scores.items()} | {k: scorer.snippet_f1(v) for k, v in snippets.items()}


def is_lost(page, text, scorer):
    wanted = Counter(scorer.words(page["text"]))
    return (wanted & Counter(scorer.words(text))).total() < wanted.total() / 2


def savings(pages, documents):
    counts = np.array([(d.tokens, tokens.count(whole_page(page))) for page, d in zip(pages, documents, strict=True)])
    shares = 1 - counts[:, 0] / np.maximum(counts[:, 1], 1)
    row = (*counts.mean(0).round().astype(int), f"{1 - counts[:, 0].sum() / counts[:, 1].sum():.1%}")
    header = ("plainweb, mean", "markdownify, mean", "Fewer", "Fewer, median page")
    show("Tokens on wcxb", header, [(*row, f"{np.median(shares):.1%}")])


def metadata(pages, documents):
    def same(value, label, field):
        words = [
            re.findall(r"\w+", (each or "")[: 10 if field == "published" else None].lower()) for each in (value, label)
        ]
        return words[0] == words[1]

    right = defaultdict(list)
    for page, document in zip(pages, documents, strict=True):
        peer = trafilatura.extract_metadata(page["html"], page["url"])
        for field, theirs in zip(FIELDS, (peer.title, peer.author, peer.date), strict=True):
            result = [same(value, page.get(field), field) for value in (document.metadata.get(field), theirs)]
            right[field, "labelled" if page.get(field) else "labelled as having none"].append(result)
    rows = [(*key, len(each), *(f"{share:.1%}" for share in np.mean(each, 0))) for key, each in sorted(right.items())]
    show("Metadata on wcxb, exactly right", ("", "Pages", "Count", "plainweb", "trafilatura"), rows)


def show(title, header, rows):
    table = Table(*header, title=title)
    for row in rows:
        table.add_row(*map(str, row))
    Console(width=120).print(table)


def convert_all(pages, folds):
    models = read_models(folds)
    for page in pages:
        with blind_to(page, models):
            yield convert(page)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--cross-validated", type=Path, metavar="DIR")
    parser.add_argument("--only", choices=("speed", "quality", "tokens", "metadata"), action="append")
    args = parser.parse_args()
    parts = args.only or ("speed", "quality", "tokens", "metadata")
    pages = list(read_pages(args.corpus))
    gc.freeze()
    wcxb = [page for page in pages if page["set"] == "wcxb"]
    if "speed" in parts:
        speed(wcxb)
    documents = list(convert_all(pages, args.cross_validated)) if set(parts) != {"speed"} else []
    own = [document for page, document in zip(pages, documents, strict=False) if page["set"] == "wcxb"]
    if "quality" in parts:
        quality(pages, documents, read_scorer(args.corpus))
    if "tokens" in parts:
        load_vocabulary()
        savings(wcxb, own)
    if "metadata" in parts:
        metadata(wcxb, own)


if __name__ == "__main__":
    main()
