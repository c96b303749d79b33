"""Worker processes that are killed at a deadline and replaced."""

import asyncio
import logging
from collections.abc import Callable
from functools import partial

from plainweb.service.failures import DeadlineError, GatewayError
from plainweb.service.heap import IDLE_SECONDS, trim_heap
from plainweb.service.worker import Worker, WorkerLostError

logger = logging.getLogger(__name__)

# A job that has run this long stops counting against the pool's size, so nothing queues behind a stuck one.
SLOW_SECONDS = 0.5
# Slow jobs may add this many processes to the pool. Past that, jobs do queue.
MAX_SPARES = 8
# Each process costs memory, so on a machine with many cores the others start when there is work for them.
MAX_AT_START = 4
START_SECONDS = 120
# The pauses before further tries to start a process. A fork server that was killed is replaced once it is quite gone.
_START_PAUSES = (0.05, 0.25, 1.0)
# A job that had run no longer than this when its worker died is unlikely to be the cause, and is tried once more.
RETRY_SECONDS = 2.0


class _Turn:
    """A place among the jobs that count against the pool's size."""

    def __init__(self, turns: asyncio.Semaphore) -> None:
        self._turns: asyncio.Semaphore | None = turns
        self._timer: asyncio.TimerHandle | None = None

    def end_if_slow(self) -> None:
        self._timer = asyncio.get_running_loop().call_later(SLOW_SECONDS, self.end)

    def end(self, *_: object) -> None:
        if self._timer:
            self._timer.cancel()
        if self._turns:
            self._turns.release()
        self._turns = None


class Workers:
    """Runs `size` jobs at a time, each under a deadline. Jobs and `setup` must be picklable, and safe to repeat."""

    def __init__(self, size: int, timeout: float) -> None:
        # The jobs that have yet to get their turn.
        self.waiting = 0
        self._size = size
        self._timeout = timeout
        self._turns = asyncio.Semaphore(size)
        self._processes = asyncio.Semaphore(size + MAX_SPARES)
        self._setup: Callable[[], object] | None = None
        self._all: set[Worker] = set()
        self._idle: list[Worker] = []
        self._jobs: set[asyncio.Task[object]] = set()
        self._stopping: set[asyncio.Task[None]] = set()
        self._trimming: asyncio.TimerHandle | None = None

    async def start(self, setup: Callable[[], object] | None = None) -> None:
        """Start workers that have run `setup`. On a later call, the old ones serve until the new ones are ready."""
        hirings = [self._hire(setup) for _ in range(min(self._size, MAX_AT_START))]
        results = await asyncio.gather(*hirings, return_exceptions=True)
        fresh = [each for each in results if isinstance(each, Worker)]
        if failure := next((each for each in results if isinstance(each, BaseException)), None):
            for worker in fresh:
                self._retire(worker)
            raise failure
        stale, self._idle, self._setup = self._idle, fresh, setup
        for worker in stale:
            self._retire(worker)

    async def stop(self) -> None:
        for job in self._jobs:
            job.cancel()
        await asyncio.gather(*self._jobs, return_exceptions=True)
        for worker in list(self._all):
            self._retire(worker)
        await asyncio.gather(*self._stopping)

    async def run[**P, T](self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        await self._wait_turn()
        turn = _Turn(self._turns)
        job = asyncio.create_task(self._run(partial(function, *args, **kwargs), turn))
        self._jobs.add(job)
        job.add_done_callback(self._end)
        job.add_done_callback(turn.end)  # So the turn is free by the time that the caller goes on.
        try:
            return await asyncio.shield(job)
        except asyncio.CancelledError:
            # Letting a quick job finish costs less than a new process does.
            asyncio.get_running_loop().call_later(SLOW_SECONDS, job.cancel)
            raise

    async def _wait_turn(self) -> None:
        self.waiting += 1
        try:
            await self._processes.acquire()
            try:
                await self._turns.acquire()
            except asyncio.CancelledError:
                self._processes.release()
                raise
        finally:
            self.waiting -= 1

    def _end(self, job: asyncio.Task[object]) -> None:
        self._jobs.discard(job)
        self._processes.release()
        # The pages have come through this process too.
        if self._trimming:
            self._trimming.cancel()
        self._trimming = None if self._jobs else asyncio.get_running_loop().call_later(IDLE_SECONDS, trim_heap)
        if not job.cancelled():
            job.exception()  # Or asyncio logs a failure that nobody waited for.

    async def _run[T](self, job: Callable[[], T], turn: _Turn) -> T:
        worker = self._idle.pop() if self._idle else await self._hire(self._setup)
        turn.end_if_slow()  # Only now, or the wait for one process would start the next.
        try:
            try:
                return await self._run_on(worker, job)
            except WorkerLostError as lost:
                if lost.worked > RETRY_SECONDS:
                    raise
            return await self._run_on(await self._hire(self._setup), job)
        except WorkerLostError:
            raise GatewayError("The process that was converting the page crashed, or ran out of memory.") from None
        except TimeoutError:
            raise DeadlineError(
                f"Converting the page took longer than the convert_timeout limit of {self._timeout:g} s."
            ) from None

    async def _run_on[T](self, worker: Worker, job: Callable[[], T]) -> T:
        try:
            return await worker.run(job, self._timeout)
        except WorkerLostError:
            logger.warning("A worker died or hung, and is replaced")
            raise
        finally:
            if worker.fit and worker.setup is self._setup and len(self._idle) < self._size:
                self._idle.append(worker)
            else:
                self._retire(worker)

    async def _hire(self, setup: Callable[[], object] | None) -> Worker:
        pauses = list(_START_PAUSES)
        while True:
            worker = Worker(setup)
            self._all.add(worker)
            try:
                await worker.start(START_SECONDS)
                return worker
            except BaseException as error:
                self._retire(worker)
                if not isinstance(error, WorkerLostError | OSError | EOFError):
                    raise
                if not pauses or isinstance(error, TimeoutError):
                    raise GatewayError(
                        f"Cannot start a worker process: {error!r}. Try again shortly.", 503, 1
                    ) from None
            await asyncio.sleep(pauses.pop(0))

    def _retire(self, worker: Worker) -> None:
        self._all.discard(worker)
        task = asyncio.create_task(worker.stop())
        self._stopping.add(task)
        task.add_done_callback(self._stopping.discard)
