import io
import json
import os
import pty
import signal
import subprocess
import sys
import tarfile
import threading
import zipfile
from functools import partial

import pytest

from tests.support.gateway import BIN, clean_environment
from tests.support.parent import Parent

RUN = [BIN / "plainweb", "run", "--workers", "1"]
CLIENTS = """
import asyncio, sys, urllib.request, aiohttp, httpx, requests

async def with_aiohttp(url):
    async with aiohttp.ClientSession(trust_env=True) as session:
        return await (await session.get(url)).text()

for url in sys.argv[1:]:
    print(requests.get(url).text, httpx.get(url).text, asyncio.run(with_aiohttp(url)))
    print(urllib.request.urlopen(url).read().decode())
"""


@pytest.fixture
def environment(tmp_path_factory, origin_ca_file):
    """The origins' CA is trusted as a company's would be: by a variable that was there before."""
    home = tmp_path_factory.getbasetemp() / "run-home"
    return clean_environment(PLAINWEB_HOME=home, SSL_CERT_FILE=origin_ca_file)


@pytest.fixture
def run(environment, tmp_path):
    def call(*arguments, input="", **variables):
        command = [*RUN, *map(str, arguments)]
        env = environment | variables
        return subprocess.run(command, env=env, cwd=tmp_path, input=input, capture_output=True, text=True, timeout=120)

    return call


def test_force_serves_clients_that_never_ask(run, origin, plain_origin, program):
    urls = origin.serve(), plain_origin.serve()
    script = f'{program("curl")} -sS "$@" && "{sys.executable}" -c "$0" "$@"'
    with Parent() as parent:
        flags = "--force", "--hosts", "localhost"
        result = run(*flags, "--", "sh", "-c", script, CLIENTS, *urls, HTTPS_PROXY=parent.with_password)
    assert (result.returncode, result.stdout.count("# Tides")) == (0, 10), result.stderr
    assert result.stderr.startswith("plainweb: 10 pages converted, about ")
    assert result.stderr.count("\n") == 1
    assert {request.method for request in parent.requests} == {"CONNECT", "GET"}


def test_input_status_and_no_proxy_are_passed_on(run):
    result = run("--", "sh", "-c", 'cat; echo "$no_proxy $1"; exit 7', "sh", "--force", input="in ", NO_PROXY=".corp")
    assert (result.returncode, result.stdout) == (7, "in .corp,localhost,127.0.0.1,::1 --force\n")
    assert result.stderr == "plainweb: 0 pages converted, 0 tokens saved\n"


def test_a_missing_command_is_named(run, cli):
    result = run("--", "no-such-command")
    assert (result.returncode, "no-such-command" in result.stderr) == (127, True)
    assert cli("run").status == 2


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_reaches_the_command(environment, number):
    command = [*RUN, "--", "sh", "-c", "echo ready; exec sleep 60"]
    # A suite that runs as a background job inherits an ignored SIGINT.
    heed = partial(signal.signal, number, signal.SIG_DFL)
    with subprocess.Popen(
        command, env=environment, stdout=subprocess.PIPE, start_new_session=True, preexec_fn=heed
    ) as process:
        process.stdout.readline()
        process.send_signal(number)
        assert process.wait(30) == 128 + number


def test_the_command_has_the_terminal_and_the_gateway_outlives_ctrl_c(environment, origin):
    script = """if True:
        import signal, sys, httpx
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        print("terminal", sys.stdin.isatty(), flush=True)
        signal.sigwait([signal.SIGINT])
        print(httpx.get(sys.argv[1] + "?ai=1").text, "again", bool(signal.sigpending()))
    """
    login = "import os, sys; os.login_tty(0); os.execv(sys.argv[1], sys.argv[1:])"
    command = [sys.executable, "-c", login, *RUN, "--hosts", "localhost", "--", sys.executable, "-c", script]
    ours, theirs = pty.openpty()
    with subprocess.Popen([*command, origin.serve()], env=environment, stdin=theirs) as process, open(ours) as screen:
        os.close(theirs)
        assert screen.readline() == "terminal True\n"
        os.write(ours, b"\x03")
        shown = ""
        while "converted" not in shown:
            shown += screen.readline()
        assert process.wait(30) == 0
    assert "# Tides" in shown
    assert "again False" in shown


def test_an_event_stream_is_not_buffered(environment, origin, program):
    seen = threading.Event()

    def events(handler):
        handler.begin(headers={"Content-Type": "text/event-stream", "Connection": "close"})
        handler.wfile.write(b"data: one\n\n")
        handler.wfile.write(b"data: two\n\n" if seen.wait(30) else b"")

    command = [*RUN, "--force", "--hosts", "localhost", "--", program("curl"), "-sN", origin.route(events)]
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"data: one\n"
        seen.set()
        assert b"data: two" in process.stdout.read()


def test_git_and_npm_keep_working(run, origin, tmp_path, program):
    git = f"{program('git')} -c user.name=a -c user.email=a@example.org"
    setup = f"{git} init -q source && cd source && {git} commit -qm Tides --allow-empty && {git} update-server-info"
    subprocess.run(setup, shell=True, cwd=tmp_path, check=True)
    binary = {"Content-Type": "application/octet-stream"}
    for file in filter(os.path.isfile, (tmp_path / "source/.git").rglob("*")):
        origin.serve(file.read_bytes(), headers=binary, path=f"/{file.relative_to(tmp_path)}")

    manifest, packed = {"name": "tide", "version": "1.0.0"}, io.BytesIO()
    (tmp_path / "manifest").write_text(json.dumps(manifest))
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        archive.add(tmp_path / "manifest", "package/package.json")
    release = manifest | {"dist": {"tarball": origin.serve(packed.getvalue(), headers=binary, path="/tide.tgz")}}
    listing = {"name": "tide", "dist-tags": {"latest": "1.0.0"}, "versions": {"1.0.0": release}}
    origin.serve(json.dumps(listing), headers={"Content-Type": "application/json"}, path="/tide")

    npm = f"{program('npm')} --prefix . --cache cache --no-audit --no-update-notifier --registry {origin.url}"
    script = f"{git} clone -q {origin.url}/source/.git copy && {git} -C copy log && {npm} install tide"
    with Parent() as parent:  # It shows that they went through the gateway, which alone knows it.
        result = run(
            "--force", "--hosts", "localhost", "--parent-proxy", parent.with_password, "--", "sh", "-c", script
        )
    assert (result.returncode, "Tides" in result.stdout) == (0, True), result.stderr
    assert (tmp_path / "node_modules/tide/package.json").exists()
    assert len(parent.requests) >= 2


@pytest.mark.parametrize("force", ["--no-force", "--force"])
def test_pip_keeps_working_with_an_index_in_html(run, origin, tmp_path, force):
    name, wheel = "tide-1.0-py3-none-any.whl", io.BytesIO()
    with zipfile.ZipFile(wheel, "w") as archive:
        archive.writestr("tide-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: tide\nVersion: 1.0\n")
        archive.writestr("tide-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
    origin.serve(wheel.getvalue(), headers={"Content-Type": "application/zip"}, path=f"/{name}")
    origin.serve(f'<!doctype html><a href="/{name}">{name}</a>', path="/simple/tide/")
    pip = sys.executable, "-m", "pip", "--isolated", "--disable-pip-version-check", "--no-cache-dir"
    download = "download", "--index-url", f"{origin.url}/simple", "tide"
    result = run(force, "--hosts", "localhost", "--", *pip, *download, PIP_CONFIG_FILE=os.devnull)
    assert (tmp_path / name).exists(), result.stderr
