"""How often `q` returns the answer to a question about a long page, and in what share of the page's tokens.

    .venv/bin/python -m bench.query CORPUS [--vocabulary DIR]

The questions in questions.tsv are model-labelled; the held-out ones were written after tuning.
A hit has the answer's words in its result, and under a quarter of the tokens of the converted page.
A question whose answer the conversion dropped is a miss.
"""

import argparse
import csv
import re
from pathlib import Path
from statistics import median

import plainweb
from bench.corpus import read_pages
from plainweb.markdown import tokens
from plainweb.markdown.views import view
from plainweb.markdown.views.sections import LINK
from plainweb.options import parse_options


def letters(markdown: str) -> str:
    return re.sub(r"[\W_]+", "", LINK.sub(r"\1", markdown)).casefold()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--vocabulary", type=Path, help="folder of o200k_base.tiktoken; else tokens are estimated")
    args = parser.parse_args()
    if args.vocabulary and not tokens.load_vocabulary(args.vocabulary, download=False):
        parser.error(f"{args.vocabulary} holds no vocabulary")
    with Path(__file__).with_name("questions.tsv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    wanted = {row["page"] for row in rows}
    pages = (page for page in read_pages(args.corpus) if page["id"] in wanted)
    documents = {page["id"]: plainweb.convert(page["html"], page["url"]) for page in pages}

    for name in ("tuning", "held-out"):
        measure(name, [row for row in rows if row["set"] == name], documents)


def measure(name: str, rows: list[dict[str, str]], documents: dict[str, plainweb.Document]) -> None:
    shares, answered, hits = [], 0, 0
    for row in rows:
        whole, answer = documents[row["page"]], letters(row["answer"])
        result = view(whole, parse_options({"q": row["question"]}))
        found, share = answer in letters(result.body), result.tokens / whole.tokens
        shares.append(share)
        answered += found
        hits += found and share < 0.25
        if not found or share >= 0.25:
            reason = "too long" if found else "missed" if answer in letters(whole.body) else "not in the conversion"
            print(f"{reason}: {row['page']} ({whole.tokens} tokens, {share:.0%}) {row['question']}")
    print(f"{name}: {len(rows)} questions, {answered} answered, {hits} ({hits / len(rows):.1%}) in under a quarter")
    print(f"median share of the tokens: {median(shares):.1%}\n")


if __name__ == "__main__":
    main()
