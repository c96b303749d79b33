"""Workers that are killed or hang, and clients that leave."""

import os
import select
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress

import pytest

from plainweb.proxy.http1 import MAX_PIPELINED_BYTES
from plainweb.service.workers import MAX_SPARES, RETRY_SECONDS
from tests.support import processes
from tests.support.gateway import wait_for
from tests.support.origin import FRESH, LONG_PAGE, PAGE


@pytest.fixture(scope="module")
def gateway(capped):
    # No deadline comes to the rescue of these tests.
    with capped("--convert-timeout", 600, "--origin-timeout", 600) as running:
        yield running


def endless_page(origin):
    """Matching this selector takes a worker hours, and next to no memory."""
    selector = "section" + "%20div:has(div%20div%20div%20div%20div%20div%20div%20em)" * 2
    return f"{origin.serve('<section>' + '<div>' * 200 + 'Deep')}?ai=1&ai-select={selector}"


def stuck_worker(gateway, least=1):
    """The one that is computing, and has done so for that many seconds."""
    before = {pid: processes.cpu_seconds(pid) for pid in processes.workers(gateway)}

    def find():
        spent = {pid: processes.cpu_seconds(pid) - before.get(pid, 0) for pid in processes.workers(gateway)}
        return next((pid for pid, seconds in spent.items() if seconds > least and processes.state(pid) == "R"), None)

    return wait_for(find)


@contextmanager
def asking(gateway, target):
    """A client that sends a request, and leaves at the end of the block."""
    with socket.create_connection(("127.0.0.1", gateway.port), 30) as client:
        host = target.split("/")[2] if target.startswith("http") else "localhost"
        client.sendall(f"GET {target} HTTP/1.1\r\nHost: {host}\r\nAccept: text/markdown\r\n\r\n".encode())
        yield client


DOORS = pytest.mark.parametrize("door", ["", "/"], ids=["proxy", "own address"])


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "hung"])
def test_idle_workers_are_replaced(gateway, origin, bystanders, blow):
    with bystanders.paused():
        struck = processes.workers(gateway)
        for pid in struck:
            os.kill(pid, blow)
    large = PAGE.replace("</main>", f"<!--{' ' * 2_000_000}-->")  # It does not fit into the socket's buffer.
    with ThreadPoolExecutor(4) as threads:
        for response in threads.map(gateway.request, [f"/{origin.serve(large)}" for _ in range(4)]):
            assert "# Tides" in response.text
    wait_for(lambda: not any(map(processes.state, struck)))


def test_workers_killed_amid_quick_pages_cost_none_of_them(gateway, bystanders):
    for _ in range(3):
        for pid in processes.workers(gateway):
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        bystanders.wait_for_a_round()
        bystanders.wait_for_a_round()


def test_the_fork_server_is_replaced(gateway, origin):
    [server] = [pid for pid in processes.children(gateway.process.pid) if processes.children(pid)]
    for pid in processes.family(server):
        os.kill(pid, signal.SIGKILL)
    assert "# Tides" in gateway.request(f"/{origin.serve()}").text


def test_a_worker_killed_deep_in_a_page_fails_that_page_alone(gateway, read, origin, assert_explained):
    with ThreadPoolExecutor(1) as thread:
        answer = thread.submit(read, endless_page(origin))
        os.kill(stuck_worker(gateway, RETRY_SECONDS + 0.5), signal.SIGKILL)
        assert_explained(answer.result(), 502, "crashed")


def test_a_worker_hung_deep_in_a_page_is_killed_at_the_deadline(capped, origin, assert_explained):
    with capped("--convert-timeout", 5, "--workers", 1) as hasty, ThreadPoolExecutor(1) as thread:
        answer = thread.submit(hasty.request, f"/{endless_page(origin)}")
        os.kill(hung := stuck_worker(hasty, 0.5), signal.SIGSTOP)
        assert "# Tides" in hasty.request(f"/{origin.serve()}").text
        assert_explained(answer.result(), 504, "convert_timeout")
        wait_for(lambda: not processes.state(hung))


def test_a_full_queue_answers_503_while_cached_pages_still_come(capped, plain_origin):
    with capped("--workers", 1, "--max-queue", 1, "--convert-timeout", 600) as busy:
        cached = f"/{plain_origin.serve(headers=FRESH)}"
        assert busy.request(cached).status_code == 200
        with ExitStack() as stack:
            # More than the worker, its spares and the queue can hold.
            clients = [stack.enter_context(asking(busy, endless_page(plain_origin))) for _ in range(MAX_SPARES + 3)]
            [refused, *_], _, _ = select.select(clients, [], [], 60)
            head = refused.recv(4096).lower()
            assert head.startswith(b"http/1.1 503")
            assert b"retry-after: 1" in head
            assert "# Tides" in busy.request(cached).text
        wait_for(lambda: busy.request(f"/{plain_origin.serve()}").status_code == 200)


@DOORS
def test_a_conversion_ends_when_the_last_of_its_clients_leaves(gateway, plain_origin, bystanders, door):
    url = endless_page(plain_origin)
    with asking(gateway, door + url):
        with asking(gateway, door + url):
            worker = stuck_worker(gateway)
        bystanders.wait_for_a_round()
        bystanders.wait_for_a_round()
        assert processes.state(worker) == "R"
    wait_for(lambda: not processes.state(worker))


@DOORS
def test_a_fetch_ends_when_its_client_leaves_and_another_takes_over(gateway, plain_origin, bystanders, door):
    dropped = threading.Event()

    def stall_once(handler):
        if plain_origin.hits(url) > 1:
            return handler.reply(headers=FRESH)
        handler.stall()
        return dropped.set()

    url = plain_origin.route(stall_once)
    with asking(gateway, door + url) as first:
        wait_for(lambda: plain_origin.hits(url))
        with asking(gateway, door + url) as second:
            bystanders.wait_for_a_round()
            first.close()
            assert dropped.wait(30)
            assert second.recv(12) == b"HTTP/1.1 200"


def test_a_download_waits_for_its_client_and_ends_when_it_leaves(gateway, plain_origin, bystanders):
    sent, dropped = [], threading.Event()

    def endless(handler):
        handler.begin(headers={"Content-Type": "application/zip", "Connection": "close"})
        with suppress(OSError):
            while True:
                sent.append(handler.wfile.write(bytes(2**20)))
        dropped.set()

    def has_come_to_rest():
        before = len(sent)
        bystanders.wait_for_a_round()
        return 0 < before == len(sent)

    with asking(gateway, plain_origin.route(endless)):
        wait_for(has_come_to_rest)
        assert len(sent) < 64
    assert dropped.wait(30)


def test_requests_sent_far_ahead_are_not_all_answered_into_memory(gateway, plain_origin):
    target = f"/{plain_origin.serve(LONG_PAGE * 99, headers=FRESH | {'Content-Type': 'text/plain'})}"
    size = len(gateway.request(target).content)
    with socket.create_connection(("127.0.0.1", gateway.port), 30) as client:
        client.sendall(f"GET {target} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode() * 200)
        received = client.makefile("rb").read()
    assert received.count(b"HTTP/1.1 200") == MAX_PIPELINED_BYTES // size + 2
    assert received.endswith(b"</main>")


@pytest.mark.parametrize("start", ["GET / HTTP/1.1\r\n", "GET /{url} HTTP/1.1\r\nHost: localhost\r\n\r\n"])
def test_a_client_that_never_stops_talking_is_cut_off(gateway, plain_origin, start):
    with socket.create_connection(("127.0.0.1", gateway.port), 30) as client, pytest.raises(ConnectionError):
        client.sendall(start.format(url=plain_origin.route(lambda handler: handler.stall())).encode())
        for _ in range(100):
            client.sendall(b"X-More: more\r\n" * 75_000)
