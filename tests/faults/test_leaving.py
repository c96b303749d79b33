"""Clients that leave while the gateway connects, waits, converts or answers. The log must stay clean."""

import socket
import ssl
import time
from contextlib import ExitStack, contextmanager

import pytest

DOORS = pytest.mark.parametrize("door", ["proxy", "own address"])


@pytest.fixture(scope="module")
def gateway(capped):
    with capped() as running:
        yield running


@contextmanager
def asking(gateway, door, url):
    scheme, _, host, path = url.split("/", 3)
    with ExitStack() as stack:
        client = stack.enter_context(socket.create_connection(("127.0.0.1", gateway.port), 30))
        target = url
        if door == "own address":
            target, host = f"/{url}", "localhost"
        elif scheme == "https:":
            client.sendall(f"CONNECT {host} HTTP/1.1\r\n\r\n".encode())
            assert client.recv(999).startswith(b"HTTP/1.1 200")
            trust, target = ssl.create_default_context(cafile=gateway.ca), f"/{path}"
            client = stack.enter_context(trust.wrap_socket(client, server_hostname="localhost"))
        client.sendall(f"GET {target} HTTP/1.1\r\nHost: {host}\r\nAccept: text/markdown\r\n\r\n".encode())
        yield


@DOORS
def test_at_any_moment(gateway, origin, plain_origin, bystanders, door):
    for step in range(60):
        for site in (origin, plain_origin):
            with asking(gateway, door, site.serve()):
                time.sleep(step / 4000)
    bystanders.wait_for_a_round()
    assert "Traceback" not in gateway.log


@DOORS
def test_during_the_handshake_with_the_origin(gateway, door):
    with socket.create_server(("127.0.0.1", 0)) as silent, ExitStack() as stack:
        silent.settimeout(30)
        with asking(gateway, door, f"https://localhost:{silent.getsockname()[1]}/"):
            connection = stack.enter_context(silent.accept()[0])
            connection.settimeout(10)
            assert connection.recv(2**16).startswith(b"\x16")
        assert connection.recv(2**16) == b""
