"""Two replicas, a real Redis and a real HAProxy with the config that is shipped, all on loopback."""

import itertools
import re
import signal
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import httpx
import pytest
import redis

from tests.support import processes
from tests.support.gateway import MARKDOWN, ROOT, Gateway, wait_for
from tests.support.origin import FRESH, LONG_PAGE, PAGE

RATE = 400
CLIENTS = 4


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


@contextmanager
def listening(port, *command):
    def is_open():
        assert process.poll() is None
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    with subprocess.Popen([*map(str, command)], stdout=subprocess.DEVNULL) as process:
        try:
            wait_for(is_open)
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def team(program, tmp_path_factory, origin_ca_file):
    folder, port, redis_port = tmp_path_factory.mktemp("team"), free_port(), free_port()
    redis_command = program("redis-server", "valkey-server"), "--bind", "127.0.0.1", "--port", redis_port
    haproxy, url = program("haproxy", "/usr/sbin/haproxy"), f"http://127.0.0.1:{port}"
    tokens = ",".join(["ann:first", "bob:second", *(f"load-{number}" for number in range(CLIENTS))])
    env = {"PLAINWEB_TOKEN": tokens, "PLAINWEB_REDIS_URL": f"redis://127.0.0.1:{redis_port}"}
    flags = ["--certs", folder / "certs", "--public-url", url, "--hosts", "localhost", "--rate-limit", f"{RATE}/hour"]
    flags += ["--upstream-ca", origin_ca_file, "--allow-private", "127.0.0.1", "--origin-interval", 0]
    with ExitStack() as stack:

        def start_redis():
            return stack.enter_context(listening(redis_port, *redis_command, "--save", "", "--dir", folder))

        server = start_redis()
        one, two = (stack.enter_context(Gateway(folder / n, *flags, env=env, ca=folder / "certs/ca.pem")) for n in "12")
        config = (ROOT / "deploy" / "haproxy.cfg").read_text()
        places = {"bind :8080": f"bind 127.0.0.1:{port}", ":8081": f":{one.port}", ":8082": f":{two.port}"}
        config, replaced = re.subn("|".join(places), lambda found: places[found[0]], config)
        assert replaced == len(places)
        (folder / "haproxy.cfg").write_text(config.replace("maxconn 4000", "maxconn 100"))
        stack.enter_context(listening(port, haproxy, "-db", "-f", folder / "haproxy.cfg"))
        store = stack.enter_context(redis.Redis("127.0.0.1", redis_port))
        yield SimpleNamespace(url=url, one=one, two=two, store=store, server=server, start_redis=start_redis)


def get(url, token="first"):
    return httpx.get(url, headers={"Authorization": f"Bearer {token}"}, trust_env=False, verify=False, timeout=30)


def test_page_two_comes_from_the_other_replica(team, origin):
    url = origin.serve(LONG_PAGE, headers=FRESH)
    first = get(f"{team.one.url}/{url}?ai-max-tokens=400")
    link = re.search(r"^next: ['\"]?([^\s'\"]+)", first.text, re.MULTILINE)[1]
    assert link.startswith(f"{team.url}/{url}")
    second = get(link.replace(team.url, team.two.url, 1))
    assert re.search(r"^page: ['\"]?2", second.text, re.MULTILINE)
    assert re.search("hit.*conversion-reused", second.headers["Cache-Status"])
    assert get(link).text == second.text
    assert origin.hits(url) == 1


def test_what_is_private_stays_out_of_redis(team, origin):
    team.store.flushall()
    with team.one.client(token="first", headers=MARKDOWN) as client:
        for said in ({"Cache-Control": "private"}, {"Cache-Control": "no-store"}, FRESH | {"Set-Cookie": "a=b"}):
            assert "# Tides" in client.get(origin.serve(headers=said)).text
        assert "# Tides" in client.get(origin.serve(headers=FRESH), headers={"Cookie": "a=b"}).text
    assert [key for key in team.store.scan_iter() if not key.startswith(b"plainweb:rate")] == []


def test_a_limit_holds_across_replicas(team):
    headers = {"Authorization": "Bearer second"}
    with httpx.Client(headers=headers, trust_env=False, verify=False, timeout=30) as client:
        statuses = [client.get(f"{each.url}/ca.pem").status_code for each in (team.one, team.two) * (RATE // 2 + 1)]
    assert statuses == [200] * RATE + [429] * 2


@contextmanager
def under_load(team, origin):
    """Clients read new pages through HAProxy, at both doors. Each outcome is True, or a broken connection."""
    outcomes, over, numbers = [], threading.Event(), itertools.count()

    def read(token):
        with team.one.client(token=token, via=team.url, headers={"Connection": "close"}) as client:
            while not over.wait(0.02):
                mark = f"harbour number {(number := next(numbers))}"
                url = origin.serve(PAGE.replace("harbour", mark), headers=FRESH)
                try:
                    response = client.get(f"{url}?ai=1") if number % 2 else get(f"{team.url}/{url}", token)
                except httpx.TransportError as error:
                    outcomes.append(error)
                else:
                    assert (response.status_code, mark in response.text) == (200, True), response.text
                    outcomes.append(True)

    def more(count):
        wanted = len(outcomes) + count
        wait_for(lambda: len(outcomes) >= wanted or any(reader.done() for reader in readers))

    with ThreadPoolExecutor(CLIENTS) as threads:
        readers = [threads.submit(read, f"load-{number}") for number in range(CLIENTS)]
        try:
            more(20)
            yield SimpleNamespace(outcomes=outcomes, more=more)
        finally:
            over.set()
        for reader in readers:
            reader.result()


def test_pages_keep_coming_while_redis_hangs_stops_and_starts(team, origin):
    with under_load(team, origin) as load:
        team.server.send_signal(signal.SIGSTOP)
        load.more(20)
        team.server.kill()
        team.server.wait()
        load.more(20)
        team.start_redis()
        load.more(20)
    assert set(load.outcomes) == {True}
    url = origin.serve(headers=FRESH)
    for replica in (team.one, team.two):
        assert "Redis failed" in replica.log
        wait_for(
            lambda replica=replica: get(f"{replica.url}/{url}").headers["Cache-Status"].startswith("plainweb; hit")
        )


def test_a_replica_killed_under_load_costs_only_the_requests_that_it_held(team, origin):
    served = team.two.log.count(" 200 ")
    with under_load(team, origin) as load:
        wait_for(lambda: team.two.log.count(" 200 ") > served)
        family = processes.family(team.two.process.pid)
        team.two.process.kill()
        team.two.process.wait()
        load.more(60)
    assert sum(outcome is not True for outcome in load.outcomes) <= CLIENTS
    assert load.outcomes[-20:] == [True] * 20
    wait_for(lambda: not any(map(processes.state, family)))
