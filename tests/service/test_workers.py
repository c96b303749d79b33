import asyncio
import logging
import multiprocessing
import os
import platform
import re
import signal
import time
from functools import partial

import pytest

from plainweb.service.failures import DeadlineError, GatewayError
from plainweb.service.workers import MAX_AT_START, SLOW_SECONDS, Workers
from plainweb.settings import cores, load_settings
from tests.support import processes
from tests.support.gateway import wait_for


def with_workers(scenario, timeout=30, size=1):
    async def main():
        workers = Workers(size, timeout)
        await workers.start()
        try:
            await scenario(workers)
        finally:
            await workers.stop()

    asyncio.run(main())


def test_a_worker_stuck_in_c_is_killed_at_the_deadline():
    async def scenario(workers):
        stuck = await workers.run(os.getpid)
        with pytest.raises(DeadlineError, match="convert_timeout"):
            await workers.run(re.fullmatch, "(a*)*b", "a" * 60)
        assert await workers.run(os.getpid) != stuck
        with pytest.raises(ProcessLookupError):
            os.kill(stuck, 0)

    with_workers(scenario, timeout=1)


def test_nothing_queues_behind_a_stuck_job():
    async def scenario(workers):
        stuck = asyncio.create_task(workers.run(time.sleep, 30))
        await asyncio.sleep(0)
        assert await workers.run(abs, -1) == 1
        assert not stuck.done()
        stuck.cancel()
        await asyncio.wait([stuck])

    with_workers(scenario)


def test_jobs_that_wait_for_a_process_start_no_more_of_them(tmp_path):
    async def scenario(workers):
        await workers.start(partial(os.system, f"echo >> {tmp_path}/starts; sleep {3 * SLOW_SECONDS}"))
        stuck = asyncio.create_task(workers.run(time.sleep, 30))
        assert await asyncio.gather(*(workers.run(abs, -1) for _ in range(4))) == [1] * 4
        assert (tmp_path / "starts").read_text() == "\n" * 2
        stuck.cancel()
        await asyncio.wait([stuck])

    with_workers(scenario)


def test_a_setup_that_fails_in_one_worker_leaves_none_behind(tmp_path):
    async def scenario(workers):
        before = set(multiprocessing.active_children())
        with pytest.raises(GatewayError, match="FileExistsError"):
            await workers.start(partial(os.mkdir, tmp_path / "once"))
        async with asyncio.timeout(10):
            while set(multiprocessing.active_children()) != before:
                await asyncio.sleep(0.02)

    with_workers(scenario, size=2)


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="needs glibc")
def test_an_idle_worker_gives_freed_memory_back():
    async def scenario(workers):
        pid = await workers.run(os.getpid)
        before = processes.megabytes(pid)
        # The last piece stays, so that the heap cannot simply shrink.
        await workers.run(exec, "import sys; sys.kept = [b'x' * 50_000 for _ in range(2000)][-1]", {})
        assert processes.megabytes(pid, "VmHWM") > before + 80
        wait_for(lambda: processes.megabytes(pid) < before + 20, 20)
        assert await workers.run(os.getpid) == pid

    with_workers(scenario)


def test_a_crash_fails_its_own_job_alone():
    async def scenario(workers):
        crash, other = await asyncio.gather(workers.run(os._exit, 9), workers.run(abs, -1), return_exceptions=True)
        assert isinstance(crash, GatewayError)
        assert other == 1

    with_workers(scenario)


@pytest.mark.parametrize("pause", [0, 0.4])
def test_a_worker_that_dies_while_idle_is_replaced(pause):
    async def scenario(workers):
        first = await workers.run(os.getpid)
        os.kill(first, signal.SIGKILL)
        await asyncio.sleep(pause)
        assert await workers.run(os.getpid) != first

    with_workers(scenario)


@pytest.mark.parametrize(("quota", "wanted"), [("max 100000", 48), ("250000 100000", 3), ("9900000 100000", 48)])
def test_there_is_a_worker_for_each_core_that_may_be_used(monkeypatch, tmp_path, quota, wanted):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(48), raising=False)
    assert cores(tmp_path / "cpu.max") == 48
    (tmp_path / "cpu.max").write_text(quota)
    assert cores(tmp_path / "cpu.max") == wanted
    assert load_settings().workers == cores()


def test_workers_past_the_first_start_with_their_work_and_stay():
    size = MAX_AT_START + 2

    async def scenario(workers):
        first, second = [set(await asyncio.gather(*(workers.run(os.getpid) for _ in range(size)))) for _ in range(2)]
        assert len(second) == size
        assert first == second

    with_workers(scenario, size=size)


def test_what_a_worker_logs_reaches_this_process_s_log(caplog):
    with_workers(lambda workers: workers.run(logging.getLogger("plainweb.pipeline").error, "Failed on %s", "a page"))
    assert caplog.record_tuples == [("plainweb.pipeline", logging.ERROR, "Failed on a page")]


def test_a_worker_that_dies_as_it_starts_is_tried_again_but_not_for_ever(tmp_path):
    async def scenario(workers):
        # Each start adds a line, and the first two die.
        setup = f"echo >> {tmp_path}/starts; [ $(wc -l < {tmp_path}/starts) -gt 2 ] || kill -9 $PPID"
        await workers.start(partial(os.system, setup))
        assert (tmp_path / "starts").read_text() == "\n" * 3
        with pytest.raises(GatewayError, match="Cannot start"):
            await workers.start(partial(os._exit, 1))
        assert await workers.run(abs, -1) == 1

    with_workers(scenario)


def test_a_new_setup_reaches_every_later_job(tmp_path):
    async def scenario(workers):
        running = asyncio.create_task(workers.run(time.sleep, 0.3))
        await workers.start(partial(os.chdir, tmp_path))
        await running
        assert set(await asyncio.gather(*(workers.run(os.getcwd) for _ in range(4)))) == {str(tmp_path)}

    with_workers(scenario)
