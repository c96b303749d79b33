"""Worker processes that are killed at a deadline and replaced."""

import asyncio
import multiprocessing
import signal
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool
from contextlib import AsyncExitStack, suppress
from functools import partial

import pebble

from plainweb.service.failures import DeadlineError, GatewayError

# A job that has run this long stops counting against the pool's size, so nothing queues behind a stuck one.
SLOW_SECONDS = 0.5
# Slow jobs may add this many processes to the pool. Past that, jobs do queue.
MAX_SPARES = 8


class Worker:
    """One process, in a pebble pool of its own: a shared pool breaks for good if a process dies while idle."""

    def __init__(self, setup: Callable[[], object] | None = None) -> None:
        self.setup = setup
        # Forking a process that has threads and sockets is unsafe; a fork server is as quick and has neither.
        forks = "forkserver" in multiprocessing.get_all_start_methods()
        context = multiprocessing.get_context("forkserver" if forks else "spawn")
        context.set_forkserver_preload(["plainweb.service.drafts", __name__])
        self._pool = pebble.ProcessPool(1, initializer=_initialise, initargs=[setup], context=context)

    @property
    def alive(self) -> bool:
        return self._pool.active

    async def run[T](self, job: Callable[[], T], timeout: float | None = None) -> T:
        return await asyncio.wrap_future(self._pool.schedule(job, timeout=timeout))

    async def start(self) -> None:
        await asyncio.to_thread(lambda: self._pool.schedule(int).result())

    async def stop(self) -> None:
        self._pool.stop()
        await asyncio.to_thread(self._pool.join)


def _initialise(setup: Callable[[], object] | None) -> None:
    # pebble's handler is Python code, which never runs while the worker is stuck inside C.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if setup:
        setup()


class Workers:
    """Runs `size` jobs at a time, each under a deadline. Jobs and `setup` must be picklable."""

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
        self._stopping: set[asyncio.Task[None]] = set()

    async def start(self, setup: Callable[[], object] | None = None) -> None:
        """Start workers that have run `setup`. On a later call, the old ones serve until the new ones are ready."""
        fresh = await asyncio.gather(*(self._hire(setup) for _ in range(self._size)))
        stale, self._idle, self._setup = self._idle, fresh, setup
        for worker in stale:
            self._retire(worker)

    async def stop(self) -> None:
        for worker in list(self._all):
            self._retire(worker)
        await asyncio.gather(*self._stopping)

    async def run[**P, T](self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        job = partial(function, *args, **kwargs)
        async with AsyncExitStack() as held:
            self.waiting += 1
            try:
                await held.enter_async_context(self._processes)
                await self._turns.acquire()
            finally:
                self.waiting -= 1
            task = asyncio.ensure_future(self._run(job))
            try:
                try:
                    await asyncio.wait([task], timeout=SLOW_SECONDS)
                finally:
                    self._turns.release()
                return await task
            except TimeoutError:
                raise DeadlineError(
                    f"Converting the page took longer than the convert_timeout limit of {self._timeout:g} s."
                ) from None
            except (pebble.ProcessExpired, BrokenProcessPool):
                raise GatewayError("The process that was converting the page crashed.") from None
            finally:
                task.cancel()

    async def _run[T](self, job: Callable[[], T]) -> T:
        if self._idle:
            # A pool breaks when its process died before taking the job, so the job is not to blame.
            with suppress(BrokenProcessPool):
                return await self._run_on(self._idle.pop(), job)
        return await self._run_on(await self._hire(self._setup), job)

    async def _run_on[T](self, worker: Worker, job: Callable[[], T]) -> T:
        reusable = True
        try:
            if not worker.alive:
                raise BrokenProcessPool
            return await worker.run(job, self._timeout)
        except (BrokenProcessPool, asyncio.CancelledError):
            reusable = False
            raise
        finally:
            if reusable and worker.setup is self._setup and len(self._idle) < self._size:
                self._idle.append(worker)
            else:
                self._retire(worker)

    async def _hire(self, setup: Callable[[], object] | None) -> Worker:
        worker = Worker(setup)
        self._all.add(worker)
        try:
            await worker.start()
        except BaseException:
            self._retire(worker)
            raise
        return worker

    def _retire(self, worker: Worker) -> None:
        self._all.discard(worker)
        task = asyncio.create_task(worker.stop())
        self._stopping.add(task)
        task.add_done_callback(self._stopping.discard)
