import json
import socket
import subprocess

import httpx
import pytest

from plainweb.service.guessing import MAX_GUESSES
from tests.support.gateway import BIN, MARKDOWN, Gateway, clean_environment
from tests.support.origin import FRESH, Origin
from tests.support.parent import Parent

TOKENS = {"PLAINWEB_TOKEN": "ann:first-hush,bob:second/hush"}
BEARER = {"Authorization": "Bearer first-hush"}


@pytest.fixture(scope="module")
def shared(tmp_path_factory, origin_ca_file):
    flags = ["--hosts", "localhost", "--upstream-ca", origin_ca_file, "--allow-private", "127.0.0.1"]
    flags += ["--log-format", "json", "--public-url", "http://gateway.test:8080", "--origin-interval", 0]
    with Gateway(tmp_path_factory.mktemp("shared"), *flags, env=TOKENS) as running:
        yield running
    assert "hush" not in running.log
    assert "Traceback" not in running.log


def test_the_proxy_and_connect_need_a_token(shared, origin, plain_origin):
    for token in (None, "wrong"):
        with shared.client(token=token, headers=BEARER) as client:
            for refused in (client.get(plain_origin.serve()), client.post(plain_origin.serve(), content=b"x")):
                assert (refused.status_code, refused.headers["Proxy-Authenticate"]) == (407, 'Basic realm="plainweb"')
            for url in (origin.serve(), origin.serve().replace("localhost", "127.0.0.1")):
                with pytest.raises(httpx.ProxyError, match="407"):
                    client.get(url)
    assert origin.requests == plain_origin.requests == []


def test_a_token_is_not_forwarded_and_does_not_stop_caching(shared, origin, plain_origin):
    with shared.client(token="second/hush", headers=MARKDOWN) as client:
        for server in (origin, plain_origin):
            url = server.serve(headers=FRESH)
            assert "# Tides" in client.get(url, headers=BEARER).text
            assert "hit" in client.get(url).headers["Cache-Status"]
            assert not [name for name in server.last.headers if "authorization" in name.lower()]
            client.get(url, headers={"Authorization": "Bearer the-site's"})
            assert server.last.headers["Authorization"] == "Bearer the-site's"


def test_a_tunnel_opens_with_a_token(shared, origin, origin_ca_file):
    with shared.client(origin_ca_file, token="first-hush") as client:
        assert "<nav>" in client.get(origin.serve().replace("localhost", "127.0.0.1")).text


def test_the_own_address_needs_a_token_but_for_health(shared, origin):
    for path in ("/", "/metrics", "/ca.pem", "/demo", f"/{origin.serve()}"):
        refused = shared.request(path)
        assert refused.status_code == 401
        assert "Bearer" in refused.headers["WWW-Authenticate"]
        assert shared.request(path, headers=BEARER).status_code == 200
    assert "Authorization" not in origin.last.headers
    assert shared.request("/", auth=("", "first-hush")).status_code == 200
    assert shared.request("/health").status_code == 200
    assert shared.request("/health", content=b"to be held in memory").status_code == 401


def test_public_url_is_a_known_host_and_goes_into_links(shared):
    assert "PROXY gateway.test:8080" in shared.request("/proxy.pac", headers=BEARER).text
    assert "url: http://gateway.test:8080/demo" in shared.request("/demo?ai=1", headers=BEARER).text
    statuses = [shared.request("/", headers=BEARER | {"Host": host}).status_code for host in ("gateway.test", "b.test")]
    assert statuses == [200, 403]


def test_the_address_policy_covers_the_proxy_and_tunnels(shared):
    with Origin(host="127.0.0.2") as private, shared.client(token="first-hush") as client:
        assert client.get(private.serve()).status_code == 403
        with pytest.raises(httpx.ProxyError, match="403"):
            client.get(private.serve().replace("http:", "https:"))
        assert private.requests == []


def test_a_private_parent_is_a_way_out_and_no_destination(start_gateway, origin, origin_ca_file):
    with Parent(host="127.0.0.2") as parent:
        flags = ["--parent-proxy", parent.with_password, "--allow-private", "127.0.0.1", "--allow-private", "::1"]
        gateway = start_gateway(*flags, env=TOKENS | {"NO_PROXY": "127.0.0.2"})
        with gateway.client(origin_ca_file, token="first-hush") as client:
            assert client.get(origin.serve()).status_code == 200
            assert client.get(parent.url).status_code == 403
        assert [request.method for request in parent.requests] == ["CONNECT"]


def test_metrics_and_the_log_tell_of_a_page(shared, plain_origin):
    url = plain_origin.serve()
    with shared.client(token="first-hush") as client:
        tokens = int(client.get(f"{url}?key=hush&ai=1").headers["X-Markdown-Tokens"])
    shared.request("/")
    text = shared.request("/metrics", headers=BEARER).text
    for sample in (
        'pages_total{outcome="ok",rule="none"}',
        'errors_total{status="401"}',
        'requests_total{client="ann"}',
        'stage_seconds_count{stage="convert"}',
        'cache_lookups_total{cache="origin",result="miss"}',
    ):
        assert f"plainweb_{sample}" in text
    assert "localhost" not in text
    line = json.loads(shared.log.splitlines()[-1])
    assert (line["level"], line["url"], line["tokens"]) == ("info", f"{url}?...", tokens)


def test_each_client_has_a_rate_of_its_own(start_gateway, origin):
    flags = ["--rate-limit", "2/hour", "--hosts", "localhost", "--allow-private", "127.0.0.1"]
    gateway = start_gateway(*flags, env=TOKENS)
    with gateway.client(token="first-hush") as client:
        responses = [client.get(origin.serve()) for _ in range(3)]
    assert [response.status_code for response in responses] == [200, 200, 429]
    assert 3000 < int(responses[-1].headers["Retry-After"]) <= 3600
    assert [gateway.request(path, headers=BEARER).status_code for path in ("/", "/metrics")] == [429, 200]
    assert gateway.request("/", auth=("bob", "second/hush")).status_code == 200


def test_guessing_is_cut_short_and_a_token_in_use_goes_on(start_gateway, plain_origin):
    gateway = start_gateway("--allow-private", "127.0.0.1", env=TOKENS)

    def statuses(token):
        with gateway.client(token=token) as client:
            return client.get(plain_origin.serve()).status_code, gateway.request("/", auth=("", token)).status_code

    assert statuses("first-hush") == (200, 200)
    assert {statuses(f"guess-{number}") for number in range(MAX_GUESSES - 1)} == {(407, 401)}
    assert statuses("last-guess") == (407, 429)
    assert statuses("second/hush") == statuses("one-more") == (429, 429)
    assert statuses("first-hush") == (200, 200)
    assert [gateway.request(path).status_code for path in ("/", "/health")] == [401, 200]


def test_env_doctor_and_run_give_the_token(shared, origin, origin_ca_file, program):
    fetch = f'{program("curl")} -sS "$0?ai=1"'
    script = f'eval "$(plainweb env)" && {fetch} && plainweb doctor && plainweb run -- {fetch}'
    env = clean_environment(
        PLAINWEB_HOME=shared.home,
        PLAINWEB_LISTEN=f"127.0.0.1:{shared.port}",
        PLAINWEB_HOSTS="localhost",
        PLAINWEB_TOKEN="second/hush",
        PLAINWEB_ALLOW_PRIVATE="127.0.0.1",
        PLAINWEB_UPSTREAM_CA=origin_ca_file,
        PLAINWEB_WORKERS=1,
        SHELL="/bin/sh",
    )
    env["PATH"] = f"{BIN}:{env['PATH']}"
    shown = subprocess.check_output(["sh", "-c", script, origin.serve()], env=env, text=True)
    assert shown.count("# Tides") == 2
    assert "ok    Gateway" in shown
    assert "hush" not in shown


def test_bytes_after_a_refused_connect_go_nowhere(shared, plain_origin):
    target = f"127.0.0.1:{plain_origin.server_port}"
    with socket.create_connection(("127.0.0.1", shared.port), 30) as client:
        client.sendall(f"CONNECT {target} HTTP/1.1\r\n\r\nGET / HTTP/1.1\r\nHost: {target}\r\n\r\n".encode())
        assert client.makefile("rb").read().startswith(b"HTTP/1.1 407")
    assert plain_origin.requests == []
