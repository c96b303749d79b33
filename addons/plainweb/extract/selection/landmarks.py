"""What a page's markup says is beside its content. The model heeds that too little where the text there is long."""

import numpy as np

from plainweb.extract.page import Page
from plainweb.extract.selection.features import Features
from plainweb.extract.selection.words import Floats
from plainweb.patterns import compile_lazily

_KINDS = {"main": "main", "article": "article", "aside": "aside", "complementary": "aside"}
_KINDS |= {"footer": "footer", "contentinfo": "footer", "dialog": "dialog", "alertdialog": "dialog"}
_REVIEWS = compile_lazily(r"(?<![a-z])reviews?(?![a-z])|Reviews?(?![a-z])")
# What the odds of being content are multiplied by.
_ODDS = {"aside": 0.1, "footer": 0.02, "dialog": 0.02, "outside": 0.05, "reviews": 0.02}


def heed_landmarks(page: Page, features: Features, chances: Floats) -> Floats:
    """The chances, lowered in a footer, a dialog or an aside, outside `<main>`, and in a product's reviews."""
    within = {kind: np.zeros(len(chances), bool) for kind in (*_ODDS, "main", "article")}
    for box in page.boxes:
        kind = _KINDS.get(box.tag) or _KINDS.get(box.attributes.get("role") or "")
        # What holds the title is the content, whatever it is called.
        if kind and (kind in ("main", "article") or not box.start <= features.title < box.end):
            within[kind][box.start : box.end] = True
    within["footer"] &= ~(within["main"] | within["article"])
    within["outside"] = ~within["main"] & within["main"][features.title]
    if is_product(page):
        for box, names in zip(features.boxes, features.names, strict=True):
            if "eview" in names and _REVIEWS.search(names) and not box.start <= features.title < box.end:
                within["reviews"][box.start : box.end] = True
    # Two signs at once settle it, however long the terms of service in there are.
    lowered = np.where(within["outside"] & (within["footer"] | within["dialog"]), 0, chances)
    for kind, factor in _ODDS.items():
        lowered[within[kind]] *= factor
    heeded: Floats = lowered / (lowered + (1 - chances) + 1e-9)
    return heeded


def is_product(page: Page) -> bool:
    return any(name.lower().startswith("product") for name in page.metadata.get("types", ()))
