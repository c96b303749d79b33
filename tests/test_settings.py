import argparse

import pytest

from plainweb.settings import Settings, SettingsError, add_flags, load_settings
from tests.support.gateway import ROOT


def from_flags(*flags):
    parser = argparse.ArgumentParser()
    add_flags(parser)
    return load_settings(parser.parse_args(flags))


def test_defaults_are_safe(plainweb_home):
    settings = load_settings()
    assert (settings.listen, settings.hosts, settings.force) == ("127.0.0.1:8080", (), False)
    assert (settings.certs, settings.rule_folders) == (plainweb_home / "certs", [plainweb_home / "rules"])


def test_flag_beats_variable_beats_file(plainweb_home, monkeypatch):
    (plainweb_home / "config.yaml").write_text("workers: 5\nmax-depth: 5\nmax_bytes: 5kB\nforce: true\n")
    monkeypatch.setenv("PLAINWEB_WORKERS", "6")
    monkeypatch.setenv("PLAINWEB_MAX_DEPTH", "6")
    settings = from_flags("--workers", "7", "--no-force")
    assert (settings.workers, settings.max_depth, settings.max_bytes, settings.force) == (7, 6, 5000, False)


def test_off_is_zero_and_digits_may_be_grouped(plainweb_home):
    (plainweb_home / "config.yaml").write_text("cache_bytes: off\norigin_interval: no\ndrain_timeout: false\n")
    settings = from_flags("--max-bytes", "8_000_000")
    assert (settings.cache_bytes, settings.origin_interval, settings.drain_timeout) == (0, 0, 0)
    assert settings.max_bytes == 8_000_000


def test_lists(monkeypatch):
    monkeypatch.setenv("PLAINWEB_HOSTS", "*, !Bank.example")
    assert load_settings().hosts == ("*", "!bank.example")
    hosts = from_flags("--hosts", "*.example.org", "--hosts", "bücher.example.", "--hosts", "[0:0::1]").hosts
    assert hosts == ("*.example.org", "xn--bcher-kva.example", "::1")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_config_from_a_windows_editor_with_paths_relative_to_it(tmp_path, encoding):
    (tmp_path / "règles").mkdir()
    (tmp_path / "team.yaml").write_text("rules: règles\nhosts:\n", encoding=encoding, newline="\r\n")
    assert from_flags("--config", str(tmp_path / "team.yaml")).rules == (tmp_path / "règles",)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("host: example.org", "Did you mean hosts"),
        ("hosts: [*.example.org]", "quote values that start with"),
        ("hosts: https://example.org", "hosts in .*config.yaml.*no scheme"),
        ("hosts: ':::'", "write example.org"),
        ("listen: 8080", "HOST:PORT"),
        ("listen: localhost:99999", "HOST:PORT"),
        ("convert_timeout: .nan", "convert_timeout"),
        ("rules: missing", "not point to a directory"),
        ("WORKERS: 2", "Did you mean workers"),
        ("hosts: '!bank.example'\nhosts: '*'", "config.yaml:2: .*given twice"),
        ("max-bytes: 1MB\nmax_bytes: 2MB", "given twice"),
        ("force: true\nworkers:\xa02", "config.yaml:2: a no-break space"),
        ("workers:\xa02", "config.yaml:1: a no-break space"),
        ("force: !!bool maybe", "config.yaml:1: a value cannot be read"),
        ("- force", "name: value"),
    ],
)
def test_bad_config(plainweb_home, config, message):
    (plainweb_home / "config.yaml").write_text(config)
    with pytest.raises(SettingsError, match=message):
        load_settings()


def test_a_config_in_a_legacy_encoding_is_named_as_that(plainweb_home):
    (plainweb_home / "config.yaml").write_text("force: true\n# Réglages\n", encoding="cp1252")
    with pytest.raises(SettingsError, match=r"config\.yaml:2: .*save the file as UTF-8"):
        load_settings()


@pytest.mark.parametrize("line", ["token: *sesame", "token: !sesame", "token: !!int sesame", "token: [sesame"])
def test_a_config_that_cannot_be_read_is_not_quoted(plainweb_home, line):
    (plainweb_home / "config.yaml").write_text(line)
    with pytest.raises(SettingsError, match=r"config\.yaml:1: ") as raised:
        load_settings()
    assert "sesame" not in str(raised.value).replace(str(plainweb_home), "")


def test_an_error_names_where_the_value_came_from(monkeypatch):
    with pytest.raises(SettingsError, match="Cannot read the config file"):
        from_flags("--config", "missing.yaml")
    monkeypatch.setenv("PLAINWEB_WORKERS", "many")
    with pytest.raises(SettingsError, match="PLAINWEB_WORKERS: cannot use 'many'"):
        load_settings()
    with pytest.raises(SettingsError, match="--workers: cannot use '0'"):
        from_flags("--workers", "0")


def test_every_setting_is_documented():
    page = (ROOT / "docs" / "settings.md").read_text()
    assert [name for name in Settings.model_fields if f"| `{name}` |" not in page] == []
