import socket
from urllib.parse import urlsplit

import httpx
import pytest

from tests.support.gateway import MARKDOWN
from tests.support.origin import PAGE, Origin
from tests.support.parent import Parent


def other_host(url):
    return url.replace("localhost", "127.0.0.1")


@pytest.mark.parametrize("tls", [False, True])
def test_all_kinds_of_traffic_go_through_the_parent(
    start_gateway, origin, plain_origin, origin_ca, origin_ca_file, tls
):
    with Parent(origin_ca if tls else None) as parent, Origin(origin_ca) as exempt, Origin() as plain_exempt:
        no_proxy = f"localhost:{exempt.server_port},localhost:{plain_exempt.server_port}"
        gateway = start_gateway("--hosts", "localhost", env={"HTTPS_PROXY": parent.with_password, "NO_PROXY": no_proxy})
        urls = [each.serve() for each in (origin, plain_origin, exempt, plain_exempt)]
        with gateway.client(headers=MARKDOWN) as client:
            for url in urls:
                assert "# Tides" in client.get(url).text
            assert client.get(other_host(urls[1])).text == PAGE
        with gateway.client(trust=origin_ca_file, headers=MARKDOWN) as client:
            assert client.get(other_host(urls[0])).text == PAGE
    assert [(each.method, each.target) for each in parent.requests] == [
        ("CONNECT", urlsplit(urls[0]).netloc),
        ("GET", urls[1]),
        ("GET", other_host(urls[1])),
        ("CONNECT", urlsplit(other_host(urls[0])).netloc),
    ]
    for each in (origin, plain_origin, exempt, plain_exempt):
        assert not any("Proxy-Authorization" in request.headers for request in each.requests)
    assert "p%40ss" not in gateway.log


def test_a_parent_that_refuses_is_never_gone_round(start_gateway, origin, plain_origin, origin_ca_file):
    with Parent() as parent:
        gateway = start_gateway("--hosts", "localhost", "--parent-proxy", parent.url)
        with gateway.client(headers=MARKDOWN) as client:
            refused = client.get(origin.serve())
            assert (refused.status_code, "407" in refused.text) == (502, True)
            assert client.get(plain_origin.serve()).status_code == 407
        with gateway.client(trust=origin_ca_file) as client, pytest.raises(httpx.ConnectError):
            client.get(other_host(origin.serve()))
    with gateway.client(headers=MARKDOWN) as client:
        assert "parent proxy" in client.get(plain_origin.serve()).text
    assert origin.requests == plain_origin.requests == []


def test_the_gateway_is_not_its_own_parent(start_gateway, origin):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    variables = {"HTTPS_PROXY": f"http://localhost:{port}"}
    gateway = start_gateway("--hosts", "localhost", "--listen", f"127.0.0.1:{port}", env=variables)
    with gateway.client(headers=MARKDOWN) as client:
        assert "# Tides" in client.get(origin.serve()).text
