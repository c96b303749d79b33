"""What Linux's /proc says of a process and of those that it started."""

import os
from contextlib import suppress
from pathlib import Path


def status(pid):
    """The fields of a process that lives, and else none."""
    try:
        return dict(line.split(":\t", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    except (FileNotFoundError, ProcessLookupError):
        return {}


def children(pid):
    found = []
    for listing in Path(f"/proc/{pid}/task").glob("*/children"):
        with suppress(FileNotFoundError, ProcessLookupError):
            found += map(int, listing.read_text().split())
    return found


def family(pid):
    return [pid, *(member for child in children(pid) for member in family(child))]


def workers(gateway):
    """They are the children of its fork server."""
    return [worker for child in children(gateway.process.pid) for worker in children(child)]


def state(pid):
    """`R` if it runs, `S` if it waits, `T` if it is stopped, and empty once it has ended."""
    return status(pid).get("State", "")[:1].strip("ZX")


def megabytes(pid, field="VmRSS"):
    return int(status(pid).get(field, "0").split()[0]) / 1024


def cpu_seconds(pid):
    try:
        user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    except (FileNotFoundError, ProcessLookupError):
        return 0
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def descriptors(pid):
    return len(os.listdir(f"/proc/{pid}/fd"))
