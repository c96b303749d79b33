import gzip
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.origin import PAGE

COMMAND = [Path(sys.executable).with_name("plainweb"), "convert"]


def test_a_file_takes_an_address_and_options(cli):
    Path("a.html").write_text(PAGE)
    result = cli("convert", "a.html", "--url", "https://a.org/x", "--full", "--remove", "h1", "--remove", ".aside")
    assert (result.status, result.err) == (0, "")
    assert "[Gift shop](https://a.org/shop)" in result.out
    assert "# Tides" not in result.out
    assert "Spring" not in result.out


def test_standard_input_comes_out_as_utf8_in_any_locale():
    page = '<meta charset="gbk"><p>潮汐'.encode("gbk")
    output = subprocess.check_output([*COMMAND, "-"], input=page, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert output.decode().endswith("潮汐\n")


def test_settings_come_from_flags_then_variables_then_the_config(cli, plainweb_home, monkeypatch):
    Path("a.html").write_text(PAGE)
    (plainweb_home / "config.yaml").write_text("max_bytes: 10")
    assert "10 bytes" in cli("convert", "a.html").err
    monkeypatch.setenv("PLAINWEB_MAX_BYTES", "20")
    assert "20 bytes" in cli("convert", "a.html").err
    assert cli("convert", "a.html", "--max-bytes", "1MB").status == 0


def test_the_users_rules_apply_and_a_broken_one_is_reported(cli, plainweb_home):
    Path("a.html").write_text(PAGE)
    (plainweb_home / "rules").mkdir()
    (plainweb_home / "rules/site.yaml").write_text("match: {hosts: [a.org]}\ncontent: h1\nclean: false")
    (plainweb_home / "rules/broken.yaml").write_text("contnet: h1")
    result = cli("convert", "a.html", "--url", "https://a.org/")
    assert result.out.endswith("---\n\n# Tides\n")
    assert "broken.yaml:1" in result.err


@pytest.mark.parametrize(
    ("arguments", "status", "advice"),
    [
        (["example.org/page"], 1, "no such file"),
        (["."], 1, "Cannot read"),
        (["a.pdf"], 1, "binary file"),
        (["http://"], 1, "Cannot fetch"),
        (["a.html", "b.html"], 2, "--out"),
        (["a.html", "--links", "all"], 2, "inline, relative, none"),
        (["a.html", "--url", "example.org"], 2, "whole address"),
        (["a.html", "b.html", "--out", "o", "--url", "https://a.org"], 2, "one saved page"),
        (["a.html", "--out", "a.pdf"], 1, "as a folder"),
    ],
)
def test_bad_input_gets_a_clear_error(cli, arguments, status, advice):
    Path("a.pdf").write_bytes(b"%PDF-1.7")
    result = cli("convert", *arguments)
    assert (result.status, result.out) == (status, "")
    assert advice in result.err


def test_a_url_is_fetched_through_redirects_with_its_certificate_checked(cli, origin, origin_ca_file):
    final = origin.serve(gzip.compress(PAGE.encode()), 404, {"Content-Encoding": "gzip"})
    url = origin.serve("", 302, {"Location": final}).replace("://", "://ann:secret@")
    refused = cli("convert", url)
    assert "--upstream-ca" in refused.err
    result = cli("convert", url, "--upstream-ca", origin_ca_file)
    assert f"url: {final}\nstatus: 404\n" in result.out
    assert "secret" not in result.out + refused.err


def test_the_origins_markdown_is_preferred_unless_a_selector_needs_html(cli, plain_origin):
    url = plain_origin.serve("*  Tides\n", headers={"Content-Type": "text/markdown"})
    assert cli("convert", url).out.endswith("\n*  Tides\n")
    assert plain_origin.last.headers["Accept"].startswith("text/markdown")
    cli("convert", url, "--select", "li")
    assert plain_origin.last.headers["Accept"].startswith("text/html")


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (lambda handler: handler.stall(), "origin_timeout"),
        (lambda handler: handler.reply("x" * 2000), "max_bytes"),
        (lambda handler: handler.reply(gzip.compress(b" " * 99999), 200, {"Content-Encoding": "gzip"}), "max_bytes"),
        (lambda handler: handler.reply("", 302, {"Location": handler.path}), "redirected more than"),
        (lambda handler: handler.reply("x", 200, {"Content-Type": "image/png"}), "image/png"),
    ],
)
def test_a_bad_origin_gets_a_clear_error(cli, plain_origin, answer, advice):
    seconds = 0.2 if advice == "origin_timeout" else 20
    result = cli("convert", plain_origin.route(answer), "--origin-timeout", seconds, "--max-bytes", 1000)
    assert (result.status, result.out) == (1, "")
    assert advice in result.err


@pytest.mark.parametrize(
    ("name", "text", "encoding", "status", "message"),
    [
        ("page.html", "<p>Café", "utf-16", 0, ""),
        ("page.html", "<meta charset=Windows-1252><p>Café", "cp1252", 0, ""),
        ("page.html", "<p>Café \ufffd", "utf-8", 0, ""),
        ("page.html", "<meta charset=utf-8><p>Café au lait", "cp1252", 0, "do not fit its encoding"),
        ("page.md", "Café au lait", "cp1252", 0, "do not fit its encoding"),
        ("page.html", "<p>Café", "utf-16-le", 1, "If it is UTF-16"),
        ("page.html", "<p>Café", "utf-32", 1, "UTF-32"),
    ],
)
def test_a_file_is_read_in_its_encoding_or_that_is_named(cli, tmp_path, name, text, encoding, status, message):
    (tmp_path / name).write_text(text, encoding=encoding)
    result = cli("convert", name)
    assert result.status == status
    assert message in result.err if message else ("Café" in result.out and not result.err)
