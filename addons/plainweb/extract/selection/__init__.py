"""Choose the main content. Every leaf that goes is marked with the reason."""

from plainweb.extract.page import Notice, Page
from plainweb.extract.prompts import drop_prompts
from plainweb.extract.repeats import drop_repeats

# A page with fewer bytes of text than this is too small for the model to judge.
_TINY = 300
_BOILERPLATE = [f"boilerplate ({percent}% like content)" for percent in range(101)]


def select_content(page: Page) -> None:
    if len(page.leaves) >= _TINY or sum(len(leaf.text.encode(errors="replace")) for leaf in page.leaves) >= _TINY:
        _choose(page)
    elif not page.marks.content:
        _drop_landmarks(page)
    drop_prompts(page)
    drop_repeats(page)


def _drop_landmarks(page: Page) -> None:
    """A tiny page loses only what its own markup says is beside its content."""
    mains = [box for box in page.boxes if box.tag in ("main", "article")]
    for box in page.boxes:
        beside = mains and not any(main.start < box.end and box.start < main.end for main in mains)
        if (box.tag == "nav" and box.end - box.start < len(page.leaves)) or (beside and box.tag in ("footer", "aside")):
            for leaf in page.leaves[box.start : box.end]:
                leaf.dropped = None if leaf.kept else f"in a <{box.tag}>"


def _choose(page: Page) -> None:
    # numpy takes longer to import than a small page takes to convert.
    import numpy as np

    from plainweb.extract.selection.choice import Choice, is_doubtful, take_likeliest
    from plainweb.extract.selection.clutter import drop_clutter
    from plainweb.extract.selection.features import describe
    from plainweb.extract.selection.landmarks import heed_landmarks
    from plainweb.extract.selection.mends import MENDS
    from plainweb.extract.selection.model import trained_model

    features = describe(page)
    if page.marks.content:
        choice = Choice(page, features, np.ones_like(features.sizes))
        drop_clutter(choice)
    else:
        choice = Choice(page, features, heed_landmarks(page, features, trained_model().chances(features)))
        expected = take_likeliest(choice)
        for mend in MENDS:
            mend(choice)
        if is_doubtful(choice, expected):
            page.notices.append(Notice("unsure", "Some of this page's content may have been left out.", "ai=full"))
    percents = np.rint(100 * choice.chances).astype(int).tolist()
    for index in np.flatnonzero(~choice.keep).tolist():
        if not (leaf := page.leaves[index]).kept and not leaf.dropped:
            leaf.dropped = choice.reasons.get(index) or _BOILERPLATE[percents[index]]
