"""What a worker's job costs on a page ten times the size."""

import gc
import time
import tracemalloc
from collections.abc import Callable
from functools import partial

from bench.doors.pages import LAST_WORDS, SHAPES, generated
from bench.doors.report import at_most, require, table
from bench.doors.rig import Rig
from plainweb.extract.parse import MAX_BYTES, MAX_DEPTH
from plainweb.options import parse_options
from plainweb.rules import builtin_rules
from plainweb.service.conversion import Converted, prepare_worker
from plainweb.service.drafts import Draft, draft_source, present_draft
from plainweb.service.negotiation import Ask
from plainweb.service.source import Source

SIZES = 30_000, 300_000
_ROUNDS = 3
_TARGET = 12
_CONVERSIONS = {"default": Ask(), "full": Ask(parse_options({"full": True}))}
# Each with what its answer must hold. They are measured apart from the conversion, whose cost would hide theirs.
_VIEWS = {
    "outline": (Ask(form="outline"), "Part 1"),
    "section": (Ask(parse_options({"section": "harbour-guide"})), LAST_WORDS),
    "pages": (Ask(parse_options({"max_tokens": 1000, "page": 2})), 'page: "2 of'),
    "q": (Ask(parse_options({"q": "lighthouse keeper"})), LAST_WORDS),
    "json, chunks": (Ask(form="json", chunk_tokens=500), '"heading_path"'),
    "reader": (Ask(form="view"), LAST_WORDS),
}

type Meter = Callable[[Callable[[], object]], float]


def ten_times_the_size(rig: Rig) -> str:
    prepare_worker(builtin_rules(), rig.folder)
    rows = []
    for shape in SHAPES:
        _measure(shape, SIZES[0], 0, _milliseconds)
        gc.freeze()
        rounds = [[_measure(shape, size, 1 + n, _milliseconds) for size in SIZES] for n in range(_ROUNDS)]
        peaks = [_measure(shape, size, 1 + _ROUNDS, _peak_megabytes) for size in SIZES]
        for view in peaks[0]:
            times = [min(each[view] for each in own) for own in zip(*rounds, strict=True)]
            rows.append((shape, view, *_cells(*times), *_cells(*(each[view] for each in peaks))))
    header = ("Page", "View", "CPU ms, 30 kB", "300 kB", "Ratio", "Target", "Peak MB, 30 kB", "300 kB", "Ratio")
    return table((*header, "Target"), rows)


def _cells(small: float, large: float) -> tuple[str, ...]:
    return f"{small:.1f}", f"{large:.1f}", *at_most(large / small, _TARGET, 1)


def _measure(shape: str, size: int, seed: int, meter: Meter) -> dict[str, float]:
    source = Source(generated(size, shape, seed), "https://harbour.example/guide", "text/html")
    conversions: dict[str, bytes] = {}
    answers: dict[str, bytes | None] = {}

    def convert(name: str) -> None:
        entry, answers[name] = draft_source(source, _CONVERSIONS[name], MAX_BYTES, MAX_DEPTH)
        conversions[name] = Draft.read(source, name, entry, reused=False).conversion

    def view(name: str) -> None:
        answers[name] = present_draft(conversions["default"], _VIEWS[name][0])

    costs = {name: meter(partial(convert, name)) for name in _CONVERSIONS}
    costs |= {name: meter(partial(view, name)) for name in _VIEWS}
    for name, answer in answers.items():
        shown = Converted.read(answer or b"", reused=False)
        text, wanted = shown.html or shown.json or shown.markdown, _VIEWS[name][1] if name in _VIEWS else LAST_WORDS
        require(wanted.encode() in text and not shown.notices, f"{wanted!r} in {name} of {shape}", text)
        require(name not in _CONVERSIONS or len(text) > size / 4, f"all of {shape} in {name}", text)
    return costs


def _milliseconds(job: Callable[[], object]) -> float:
    gc.collect()
    started = time.process_time()
    job()
    return 1000 * (time.process_time() - started)


def _peak_megabytes(job: Callable[[], object]) -> float:
    """Resident memory would not do: a small job fits in what the allocator has kept, and seems to need none."""
    tracemalloc.start()
    try:
        job()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()
