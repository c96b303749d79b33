"""A corpus folder: `*.jsonl.xz` files of labelled pages, and the `score.py` that judges them."""

import json
import lzma
import runpy
import zlib
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit


def read_pages(folder):
    """Every page, with the name of its file under `set`."""
    for path in sorted(Path(folder).glob("*.jsonl.xz")):
        with lzma.open(path, "rt", encoding="utf-8") as lines:
            for line in lines:
                yield json.loads(line) | {"set": path.name.partition(".")[0]}


def read_scorer(folder):
    return SimpleNamespace(**runpy.run_path(str(Path(folder) / "score.py")))


def site_of(page):
    """The name that a site's hosts share: `bbc` for news.bbc.co.uk."""
    labels = (urlsplit(page["url"] or "").hostname or page["id"]).split(".")
    return labels[-3] if len(labels) > 2 and labels[-2] in ("co", "com", "org", "gov", "ac", "edu") else labels[-2:][0]


def fold_of(site, folds):
    return zlib.crc32(site.encode()) % folds
