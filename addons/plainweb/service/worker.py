"""One worker process, and the socket on which it takes jobs.

Ready-made pools wait for ever on a process that stops, or dies halfway through a message.
Here every wait is the event loop's, and so can be given a deadline.
"""

import asyncio
import logging
import multiprocessing
import pickle
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from plainweb.service.worker_loop import LENGTH, TAKEN, serve

# An idle process that has not taken its job by then has hung.
PICKUP_SECONDS = 2.0
_BUFFER_BYTES = 1024 * 1024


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
        # A page that fits goes in one write, and the worker does not wait for the event loop to send the rest.
        with suppress(OSError):
            ours.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _BUFFER_BYTES)
        self._reader, self._writer = await asyncio.open_connection(sock=ours, limit=_BUFFER_BYTES)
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
                self._writer.write(LENGTH.pack(len(message)) + message)
                await self._reader.readexactly(len(TAKEN))
            taken_at = time.monotonic()
            async with asyncio.timeout(timeout):
                [length] = LENGTH.unpack(await self._reader.readexactly(LENGTH.size))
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
    context.set_forkserver_preload(["plainweb.service.drafts", serve.__module__])
    process: multiprocessing.process.BaseProcess = context.Process(target=serve, args=[channel], daemon=True)
    with channel:
        process.start()
    return process
