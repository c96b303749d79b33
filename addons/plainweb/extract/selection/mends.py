"""The model is scored on words, so it cares little for a heading, a picture or a name. Readers do.

Each mend looks after one such thing.
"""

from collections.abc import Callable

from plainweb.extract.selection import clutter, holes, records
from plainweb.extract.selection.choice import Choice

MENDS: tuple[Callable[[Choice], None], ...] = (
    holes.trust_plain_markup,
    holes.fill_holes,
    records.keep_price_and_specifications,
    records.keep_records_whole,
    holes.keep_headings_with_sections,
    holes.keep_footnotes,
    holes.keep_pictures,
    clutter.drop_clutter,
    clutter.drop_copies,
)
