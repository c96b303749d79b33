import os
import socket
import ssl
import subprocess
from pathlib import Path

import pytest
import trustme

from plainweb.proxy.certificates import certificates_in
from tests.support.gateway import BIN, clean_environment


@pytest.fixture(autouse=True)
def own_variables(monkeypatch, plainweb_home):
    monkeypatch.setattr(os, "environ", clean_environment(PLAINWEB_HOME=plainweb_home))


def test_a_shell_is_routed_and_the_doctor_agrees(gateway, origin, program):
    script = f'eval "$(plainweb env)" && {program("curl")} -sS "$0?ai=1" && plainweb doctor'
    variables = {"PLAINWEB_HOME": gateway.home, "PLAINWEB_LISTEN": f"127.0.0.1:{gateway.port}", "SHELL": "/bin/sh"}
    env = clean_environment(**variables, PLAINWEB_HOSTS="localhost", PATH=f"{BIN}:{os.environ['PATH']}")
    shown = subprocess.check_output(["sh", "-c", script, origin.serve()], env=env, text=True)
    for expected in ("# Tides", "ok    Gateway", "ok    Shell", "ok    Conversion"):
        assert expected in shown


def test_the_bundle_extends_what_was_trusted_and_holds_no_key(cli, plainweb_home):
    ca = trustme.CA()
    damaged = b"-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n"
    Path("company.pem").write_bytes(ca.private_key_pem.bytes() + damaged + ca.cert_pem.bytes())
    os.environ |= {"AWS_CA_BUNDLE": "company.pem", "CURL_CA_BUNDLE": "gone.pem"}
    shown = cli("env", "--shell", "sh").out
    (bundle,) = (plainweb_home / "certs").glob("bundle-*.pem")
    assert f"export AWS_CA_BUNDLE={bundle}\n" in shown
    assert {ca.cert_pem.bytes(), (plainweb_home / "certs/ca.pem").read_bytes()} < set(certificates_in(bundle))
    assert "PRIVATE" not in bundle.read_text()
    assert len(ssl.create_default_context(cafile=bundle).get_ca_certs()) > 50
    os.environ["AWS_CA_BUNDLE"] = str(bundle)
    assert cli("env", "--shell", "sh").out == shown


@pytest.mark.parametrize(
    ("shell", "line"),
    [
        ("sh", "export no_proxy='a'\"'\"'$(b),"),
        ("fish", "set -gx no_proxy 'a\\'$(b),"),
        ("powershell", "$env:no_proxy = 'a''$(b),"),
    ],
)
def test_values_are_quoted(cli, shell, line):
    os.environ["NO_PROXY"] = "a'$(b)"
    assert line in cli("env", "--shell", shell).out


def test_the_doctor_names_each_fault_and_its_cure(plainweb_home, plain_origin):
    (plainweb_home / "rules").mkdir()
    (plainweb_home / "rules/broken.yaml").write_text("contnet: h1")
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        flags = (
            "--listen",
            f"127.0.0.1:{plain_origin.server_port}",
            "--parent-proxy",
            f"u:secret@localhost:{deaf.getsockname()[1]}",
        )
        env = os.environ | {"HTTPS_PROXY": plain_origin.url}
        result = subprocess.run([BIN / "plainweb", "doctor", *flags], env=env, capture_output=True, text=True)
    failed = [line.split(":")[0].removeprefix("FAIL  ") for line in result.stdout.splitlines() if "FAIL" in line]
    assert (result.returncode, set(failed)) == (1, {"Rules", "Parent proxy", "Gateway", "Shell"})
    assert "secret" not in result.stdout + result.stderr
