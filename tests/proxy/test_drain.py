import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.support.gateway import MARKDOWN, wait_for


def test_sigterm_closes_the_port_and_finishes_what_is_under_way(start_gateway, origin):
    gateway, go_on = start_gateway("--hosts", "localhost"), threading.Event()
    url = origin.route(lambda handler: go_on.wait(60) and handler.reply())
    with gateway.client(headers=MARKDOWN) as client, gateway.client() as idle, ThreadPoolExecutor() as pool:
        idle.get(origin.serve())
        page = pool.submit(client.get, url)
        wait_for(lambda: origin.hits(url))
        gateway.process.terminate()
        gateway.wait_for_log("Stopping")
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection(("127.0.0.1", gateway.port))
        go_on.set()
        assert "# Tides" in page.result().text
        assert page.result().headers["Connection"] == "close"
        assert gateway.process.wait(20) == 0
    assert "Traceback" not in gateway.log


@pytest.mark.parametrize(("seconds", "signals"), [(0.1, 1), (600, 2)])
def test_the_deadline_or_a_second_signal_ends_the_wait(start_gateway, plain_origin, seconds, signals):
    gateway, url = start_gateway("--drain-timeout", seconds), plain_origin.route(lambda handler: handler.stall())
    with gateway.client() as client, ThreadPoolExecutor() as pool:
        page = pool.submit(client.get, url)
        wait_for(lambda: plain_origin.hits(url))
        for _ in range(signals):
            gateway.process.terminate()
            gateway.wait_for_log("Stopping")
        assert gateway.process.wait(20) == 0
        assert isinstance(page.exception(), httpx.TransportError)
