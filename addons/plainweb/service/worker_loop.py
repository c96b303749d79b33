"""What a worker process does: take a job from its socket, run it, and answer. It loads no event loop."""

import logging
import os
import pickle
import select
import signal
import socket
import struct
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from logging.handlers import QueueHandler
from pathlib import Path
from queue import SimpleQueue

from plainweb.errors import LimitError
from plainweb.service.heap import IDLE_SECONDS, trim_heap

# A process keeps much of the memory that it once needed, so one that grew by this much is replaced.
MAX_GROWTH_BYTES = 256 * 1024 * 1024
LENGTH = struct.Struct("!Q")
TAKEN = b"+"


def serve(channel: socket.socket) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and is for the parent to act on.
    with suppress(OSError):  # Out of memory, Linux then ends a worker and spares the gateway.
        Path("/proc/self/oom_score_adj").write_text("500")
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Else numpy starts an idle thread for each core, in each worker.
    # The parent writes the log, in the form and to the place that it was given.
    logged: SimpleQueue[logging.LogRecord] = SimpleQueue()
    logging.getLogger().handlers = [QueueHandler(logged)]
    usual = _peak_bytes()
    with suppress(ConnectionError), channel.makefile("rb") as incoming:
        while head := incoming.read(LENGTH.size):
            job, timeout, is_setup = pickle.loads(incoming.read(*LENGTH.unpack(head)))
            channel.sendall(TAKEN)
            _end_in(timeout + 5)  # In case the parent is killed, and cannot do it.
            result, failure, sound = _attempt(job)
            _end_in(0)
            usual = _peak_bytes() if is_setup else usual
            fit = sound and _peak_bytes() - usual < MAX_GROWTH_BYTES
            answer = pickle.dumps((result, failure, fit, [logged.get() for _ in range(logged.qsize())]))
            channel.sendall(LENGTH.pack(len(answer)) + answer)
            del job, result, failure, answer
            if not select.select([channel], [], [], IDLE_SECONDS)[0]:
                trim_heap()


def _attempt(job: Callable[[], object]) -> tuple[object, Exception | None, bool]:
    """The result or else the failure, and whether the process is still sound."""
    try:
        return job(), None, True
    except MemoryError:
        pass  # Leaving the handler frees what the job held.
    except Exception as error:
        error.add_note(f"In the worker: {traceback.format_exc()}")
        return None, error, True
    return None, LimitError("Converting the page takes more memory than this process may use."), False


def _end_in(seconds: float) -> None:
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_REAL, min(seconds, 10**8))


def _peak_bytes() -> int:
    if sys.platform == "win32":
        return 0
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
