"""One worker process, and the socket on which it takes jobs.

Ready-made pools wait for ever on a process that stops, or dies halfway through a message.
Here every wait is the event loop's, and so can be given a deadline.
"""

import asyncio
import logging
import multiprocessing
import os
import pickle
import signal
import socket
import struct
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from logging.handlers import QueueHandler
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from plainweb.errors import LimitError

# An idle process that has not taken its job by then has hung.
PICKUP_SECONDS = 2.0
# A process keeps much of the memory that it once needed, so one that grew by this much is replaced.
MAX_GROWTH_BYTES = 256 * 1024 * 1024
_LENGTH = struct.Struct("!Q")
_TAKEN = b"+"


class WorkerLostError(Exception):
    """The process died, or did not take its job."""

    def __init__(self, worked: float) -> None:
        super().__init__()
        # The seconds that it had spent on the job.
        self.worked = worked


class Worker:
    def __init__(self, setup: Callable[[], object] | None = None) -> None:
        self.setup = setup
        # Whether it may be given a job. A job that was interrupted would leave its answer for the next.
        self.fit = False
        self._process: multiprocessing.process.BaseProcess | None = None
        self._writer: asyncio.StreamWriter | None = None

    async def start(self, timeout: float) -> None:
        """Call `stop` even if this fails."""
        ours, theirs = socket.socketpair()
        self._reader, self._writer = await asyncio.open_connection(sock=ours, limit=2**20)
        async with asyncio.timeout(timeout):
            self._process = await asyncio.to_thread(_launch, theirs)
        await self.run(self.setup or int, timeout, pickup=timeout)

    async def run[T](self, job: Callable[[], T], timeout: float, pickup: float = PICKUP_SECONDS) -> T:
        """Raises TimeoutError, WorkerLostError, or what the job raised."""
        assert self._writer
        message = pickle.dumps((job, timeout, job is self.setup))
        self.fit, taken_at = False, None
        try:
            async with asyncio.timeout(pickup):
                self._writer.write(_LENGTH.pack(len(message)) + message)
                await self._reader.readexactly(len(_TAKEN))
            taken_at = time.monotonic()
            async with asyncio.timeout(timeout):
                [length] = _LENGTH.unpack(await self._reader.readexactly(_LENGTH.size))
                answer = await self._reader.readexactly(length)
        except (OSError, EOFError) as error:
            if taken_at and isinstance(error, TimeoutError):
                raise
            raise WorkerLostError(time.monotonic() - taken_at if taken_at else 0) from None
        result: T
        result, failure, self.fit, records = pickle.loads(answer)
        for record in records:
            logging.getLogger(record.name).handle(record)
        if failure:
            raise failure
        return result

    async def stop(self) -> None:
        process, self._process = self._process, None
        if self._writer:
            self._writer.transport.abort()  # This alone ends a process that is still starting.
        if process:
            process.kill()
            await asyncio.to_thread(process.join, 5)


def _launch(channel: socket.socket) -> multiprocessing.process.BaseProcess:
    # Forking a process that has threads and sockets is unsafe; a fork server is as quick and has neither.
    forks = "forkserver" in multiprocessing.get_all_start_methods()
    context: Any = multiprocessing.get_context("forkserver" if forks else "spawn")
    context.set_forkserver_preload(["plainweb.service.drafts", __name__])
    process: multiprocessing.process.BaseProcess = context.Process(target=_serve, args=[channel], daemon=True)
    with channel:
        process.start()
    return process


def _serve(channel: socket.socket) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches the whole group, and is for the parent to act on.
    with suppress(OSError):  # Out of memory, Linux then ends a worker and spares the gateway.
        Path("/proc/self/oom_score_adj").write_text("500")
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Else numpy starts an idle thread for each core, in each worker.
    # The parent writes the log, in the form and to the place that it was given.
    logged: SimpleQueue[logging.LogRecord] = SimpleQueue()
    logging.getLogger().handlers = [QueueHandler(logged)]
    usual = _peak_bytes()
    with suppress(ConnectionError), channel.makefile("rb") as incoming:
        while head := incoming.read(_LENGTH.size):
            job, timeout, is_setup = pickle.loads(incoming.read(*_LENGTH.unpack(head)))
            channel.sendall(_TAKEN)
            _end_in(timeout + 5)  # In case the parent is killed, and cannot do it.
            result, failure, sound = _attempt(job)
            _end_in(0)
            usual = _peak_bytes() if is_setup else usual
            fit = sound and _peak_bytes() - usual < MAX_GROWTH_BYTES
            answer = pickle.dumps((result, failure, fit, [logged.get() for _ in range(logged.qsize())]))
            channel.sendall(_LENGTH.pack(len(answer)) + answer)
            del job, result, failure, answer


def _attempt(job: Callable[[], object]) -> tuple[object, Exception | None, bool]:
    """The result or else the failure, and whether the process is still sound."""
    try:
        return job(), None, True
    except Exception as error:
        if not _is_lack_of_memory(error):
            error.add_note(f"In the worker: {traceback.format_exc()}")
            return None, error, True
    return None, LimitError("Converting the page takes more memory than this process may use."), False


def _is_lack_of_memory(error: BaseException | None) -> bool:
    return isinstance(error, MemoryError) or (error is not None and _is_lack_of_memory(error.__cause__))


def _end_in(seconds: float) -> None:
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_REAL, min(seconds, 10**8))


def _peak_bytes() -> int:
    if sys.platform == "win32":
        return 0
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
