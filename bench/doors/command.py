"""`plainweb convert` on one file, from the start of the process to its end."""

import resource
import subprocess
import time
from collections.abc import Mapping, Sequence
from statistics import median
from typing import NamedTuple

from bench.doors.pages import LAST_WORDS, SMALL, generated
from bench.doors.report import at_most, require, table
from bench.doors.rig import Rig
from tests.support.gateway import BIN, clean_environment

_ROUNDS = 15


class Run(NamedTuple):
    seconds: float
    cpu: float
    output: bytes


def run(command: Sequence[object], variables: Mapping[str, object], given: bytes = b"") -> Run:
    environment = clean_environment(**variables)
    cpu, started = _childrens_cpu(), time.perf_counter()
    done = subprocess.run([*map(str, command)], input=given, capture_output=True, env=environment)
    seconds = time.perf_counter() - started
    require(done.returncode == 0, f"{command[0]} to succeed", done.stderr)
    return Run(seconds, _childrens_cpu() - cpu, done.stdout)


def _childrens_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def one_file(rig: Rig) -> str:
    (file := rig.scratch() / "small.html").write_bytes(html := generated(SMALL))
    turns = [
        (run([BIN / "plainweb", "convert", file], rig.settings), run([BIN / "trafilatura", "--markdown"], {}, html))
        for _ in range(1 + _ROUNDS)
    ][1:]
    for each in (each for turn in turns for each in turn):
        require(LAST_WORDS.encode() in each.output, "the whole page", each.output)

    def row(name: str, clock: str) -> Sequence[str]:
        pairs = [[getattr(each, clock) for each in turn] for turn in turns]
        medians = (f"{1000 * median(own):.0f}" for own in zip(*pairs, strict=True))
        return name, *medians, *at_most(median(ours / peer for ours, peer in pairs), 0.5)

    header = ("ms a process", "plainweb convert", "trafilatura", "Ratio", "Target")
    return table(header, [row("Elapsed", "seconds"), row("CPU", "cpu")])
