import socket
import subprocess

import pytest

from tests.support.gateway import BIN, ROOT, clean_environment


def refusal(home, *flags):
    command, env = [BIN / "plainweb", "serve", *flags], clean_environment(PLAINWEB_HOME=home)
    done = subprocess.run(command, env=env, capture_output=True, text=True, timeout=60)
    assert done.returncode == 1
    assert "Traceback" not in done.stderr
    return done.stderr


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--public-url", "http://gateway.test"], "set PLAINWEB_TOKEN"),
        (["--public-url", "http://localhost/path"], "no path"),
        (["--rate-limit", "0/minute"], "600/minute"),
        (["--redis-url", "localhost:6379"], "redis://"),
    ],
)
def test_unusable_sharing(tmp_path, flags, message):
    assert message in refusal(tmp_path, "--listen", "127.0.0.1:0", *flags)


def test_a_port_in_use(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "name another port" in refusal(tmp_path, "--listen", f"127.0.0.1:{taken.getsockname()[1]}")


@pytest.mark.parametrize(
    ("flags", "message"),
    [(["--upstream-ca", ROOT / "LICENSE"], "PEM certificate"), (["--certs", ROOT / "LICENSE"], "cannot keep the CA")],
)
def test_unusable_certificates(tmp_path, flags, message):
    assert message in refusal(tmp_path, "--listen", "127.0.0.1:0", *flags)


def test_the_ca_is_private_and_outlives_a_clean_stop(start_gateway):
    first = start_gateway()
    keys = [path for path in first.ca.parent.iterdir() if b"PRIVATE KEY" in path.read_bytes()]
    assert [key.stat().st_mode & 0o777 for key in keys] == [0o600]
    certificate = first.request("/ca.pem").text
    with socket.create_connection(("127.0.0.1", first.port)):
        assert first.stop() == 0
    assert "Traceback" not in first.log
    assert start_gateway(home=first.home).request("/ca.pem").text == certificate
