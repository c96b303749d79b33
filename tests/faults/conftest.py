"""A gateway under a memory cap, its two doors, and bystanders whose requests no fault may harm."""

import itertools
import re
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from types import SimpleNamespace

import pytest

from tests.support.apps import notice
from tests.support.gateway import BIN, MARKDOWN, Gateway, wait_for
from tests.support.origin import FRESH, PAGE, Origin

FLAGS = ["--hosts", "localhost", "--allow-private", "127.0.0.1", "--origin-interval", 0, "--workers", 2]
FLAGS += ["--listen", "127.0.0.1:0"]


@pytest.fixture(scope="session")
def capped(program, tmp_path_factory, origin_ca_file):
    """`with capped(*flags) as gateway`. At the end it must still be the same process, with a clean log."""
    if sys.platform != "linux":
        pytest.skip("needs Linux")

    @contextmanager
    def start(*flags, megabytes=1024):
        # The limit is on each process's heap and stacks. One on its address space would count what is only reserved.
        command = [program("prlimit"), f"--data={megabytes * 2**20}", BIN / "plainweb", "serve"]
        home = tmp_path_factory.mktemp("capped")
        with Gateway(home, *FLAGS, "--upstream-ca", origin_ca_file, *flags, command=command) as running:
            yield running
            assert running.process.poll() is None
        assert "Traceback" not in running.log

    return start


@pytest.fixture(scope="session")
def assert_explained():
    def check(response, status, cause):
        assert response.status_code == status, response.text[:500]
        assert response.headers["Content-Type"] == "text/markdown; charset=utf-8", response.text[:500]
        assert re.search(cause, notice(response.text))

    return check


@pytest.fixture(params=["proxy", "own address"])
def read(request, gateway):
    """`read(url)` asks for Markdown at one of the two doors."""
    with gateway.client(headers=MARKDOWN, follow_redirects=True) as client:
        yield client.get if request.param == "proxy" else lambda url: gateway.request(f"/{url}")


@pytest.fixture(autouse=True)
def bystanders(gateway, origin_ca, origin_ca_file):
    """From before the test until after it: new pages at both doors, a cached one, an asset and a tunnel."""
    over, going, rounds, numbers = threading.Event(), threading.Lock(), [], itertools.count()

    def browse():
        with gateway.client(headers=MARKDOWN) as client, gateway.client(origin_ca_file) as tunnel:
            while not over.wait(0.03):
                for get in (client.get, lambda url: gateway.request(f"/{url}")):
                    mark = f"harbour number {next(numbers)}"
                    with going:
                        response = get(site.serve(PAGE.replace("harbour", mark)))
                    assert (response.status_code, mark in response.text) == (200, True), response.text
                assert "# Tides" in client.get(cached).text
                assert client.get(asset).content == tunnel.get(asset.replace("localhost", "127.0.0.1")).content == b"PK"
                rounds.append(1)

    def wait_for_a_round():
        wanted = len(rounds) + 1
        wait_for(lambda: len(rounds) >= wanted or browsing.done())

    with Origin(origin_ca) as site, ThreadPoolExecutor(1) as thread:
        cached, asset = site.serve(headers=FRESH), site.serve(b"PK", headers={"Content-Type": "application/zip"})
        browsing = thread.submit(browse)
        try:
            wait_for_a_round()
            yield SimpleNamespace(wait_for_a_round=wait_for_a_round, paused=lambda: going)
            wait_for_a_round()
        finally:
            over.set()
        browsing.result()
