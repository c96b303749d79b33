"""Speed and memory at every door, as Markdown tables. Needs Linux and trafilatura.

Exits with 1 if an answer is wrong. A missed target is only marked in its row.
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

from bench.doors import command, latency, memory, scaling, throughput, timings
from bench.doors.report import WrongAnswerError
from bench.doors.rig import Rig

PARTS = {
    "uncached": throughput.uncached,
    "hits": throughput.hits,
    "untouched": throughput.untouched,
    "latency": latency.beside_a_huge_page,
    "command": command.one_file,
    "scaling": scaling.ten_times_the_size,
    "memory": memory.resident,
    "timings": timings.other_doors,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m bench.doors", description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", choices=PARTS, action="append", help="run just this part (repeatable)")
    args = parser.parse_args()
    if not any(args.corpus.glob("*.jsonl.xz")):
        parser.error(f"{args.corpus} holds no *.jsonl.xz file")
    with tempfile.TemporaryDirectory() as folder:
        rig = Rig(Path(folder), args.corpus)
        for name in args.only or PARTS:
            started = time.monotonic()
            try:
                print(f"### {name}\n\n{PARTS[name](rig)}\n", flush=True)
            except WrongAnswerError as error:
                print(f"{name}: {error}", file=sys.stderr)
                return 1
            print(f"{name} took {time.monotonic() - started:.0f} s", file=sys.stderr)
    return 0


if __name__ == "__main__":
    sys.exit(main())
