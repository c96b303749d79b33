"""Every setting, declared once: a flag, a `PLAINWEB_*` variable and a key in the YAML config, in that order."""

from __future__ import annotations

import argparse
import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from ipaddress import IPv4Network, IPv6Network
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

from plainweb import setting_values as values
from plainweb.errors import PlainwebError
from plainweb.extract.parse import MAX_BYTES, MAX_DEPTH
from plainweb.rules.yaml_files import YamlError, read_yaml, repeated_keys
from plainweb.setting_values import Parser, split_address, split_token

if TYPE_CHECKING:
    from pydantic import SecretStr

__all__ = ["Settings", "SettingsError", "add_flags", "home", "load_settings", "split_address", "split_token"]

RENDER_SETTINGS = ("chromium", "chromium_sandbox", "render_pages", "render_timeout")
# These are for a gateway that others use, which only `serve` runs.
SHARING_SETTINGS = ("public_url", "rate_limit", "redis_url", "drain_timeout")
_DEADLINE = values.above_zero(values.seconds)


class SettingsError(PlainwebError):
    """A setting cannot be used."""


def home() -> Path:
    """The folder of the CA, the config and the user's rules."""
    if not (folder := os.environ.get("PLAINWEB_HOME")):
        import platformdirs

        folder = platformdirs.user_data_dir("plainweb")
    return Path(folder).expanduser().absolute()


def cores(quota: Path = Path("/sys/fs/cgroup/cpu.max")) -> int:
    """Those that this process may use. A container sees all of its host's, and is given a quota of time instead."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    try:
        allowed, period = map(int, quota.read_text().split())
    except (OSError, ValueError):
        return count
    return min(count, -(-allowed // period))


class Setting(NamedTuple):
    """`parse` reads the value, or each item of a list. `default` is None where it depends on the machine."""

    default: Any
    parse: Parser
    metavar: str
    description: str

    @property
    def annotation(self) -> type:
        return type(self.default)


def _setting(default: object | Callable[[], object], parse: Parser, metavar: str, description: str) -> Any:
    if callable(default):
        return field(default_factory=default, metadata={"setting": Setting(None, parse, metavar, description)})
    return field(default=default, metadata={"setting": Setting(default, parse, metavar, description)})


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Build one with `load_settings`, which checks the values."""

    model_fields: ClassVar[dict[str, Setting]]

    listen: str = _setting(
        "127.0.0.1:8080",
        values.address,
        "HOST:PORT",
        "Address to listen on: loopback, unless there is a token; port 0 takes a free one",
    )
    hosts: tuple[str, ...] = _setting(
        (),
        values.host_pattern,
        "PATTERN",
        "Hosts to convert: example.org, *.example.org, * or !host; else those that rules name",
    )
    force: bool = _setting(False, values.switch, "", "Also convert pages for clients that do not ask for Markdown")
    allow_private: tuple[IPv4Network | IPv6Network, ...] = _setting(
        (), values.network, "CIDR", "Private ranges that the gateway may fetch from for a caller"
    )
    robots: bool = _setting(True, values.switch, "", "Obey robots.txt when fetching for a caller")
    origin_interval: float = _setting(0.2, values.seconds, "SECONDS", "Least time between such fetches from one origin")
    rules: tuple[Path, ...] = _setting((), values.folder, "DIR", "Folders of rule files, besides PLAINWEB_HOME/rules")
    certs: Path = _setting(lambda: home() / "certs", values.path, "DIR", "Folder of the gateway's CA")
    config: Path | None = _setting(None, values.file, "FILE", "YAML file of settings; else PLAINWEB_HOME/config.yaml")
    upstream_ca: Path | None = _setting(None, values.file, "FILE", "PEM file of private CAs to trust for origins")
    parent_proxy: str | None = _setting(None, values.text, "URL", "Proxy to reach origins through; else HTTPS_PROXY")
    vocabulary: Path = _setting(lambda: home() / "vocabulary", values.path, "DIR", "Folder of the token vocabulary")
    download_vocabulary: bool = _setting(True, values.switch, "", "Fetch the token vocabulary once if it is missing")
    workers: int = _setting(cores, values.count, "N", "Conversions at a time")
    convert_timeout: float = _setting(10, _DEADLINE, "SECONDS", "Deadline of one conversion")
    origin_timeout: float = _setting(20, _DEADLINE, "SECONDS", "Deadline for an origin to deliver a page")
    max_bytes: int = _setting(MAX_BYTES, values.above_zero(values.size), "SIZE", "Largest page, decompressed")
    max_depth: int = _setting(MAX_DEPTH, values.count, "N", "Deepest nesting of elements")
    cache_bytes: int = _setting(128 * 2**20, values.size, "SIZE", "Memory for both caches; 0 turns them off")
    chromium: Path | None = _setting(None, values.path, "FILE", "The Chromium or Chrome program; else the one on PATH")
    chromium_sandbox: bool = _setting(True, values.switch, "", "Render in Chromium's sandbox, which root cannot use")
    render_pages: int = _setting(2, values.count, "N", "Pages in the browser at a time")
    render_timeout: float = _setting(20, _DEADLINE, "SECONDS", "Deadline for rendering a page")
    max_queue: int = _setting(256, values.count, "N", "Conversions that may wait for a worker; more get 503")
    log_format: str = _setting("text", values.log_format, "FORMAT", "The log as text or json")
    token: tuple[SecretStr, ...] = _setting(
        (), values.token, "[NAME:]SECRET", "Tokens, one of which every client must give; safer as PLAINWEB_TOKEN"
    )
    public_url: str | None = _setting(
        None, values.public_url, "URL", "The address at which others reach the gateway, or its load balancer"
    )
    rate_limit: str | None = _setting(
        None, values.rate, "N/UNIT", "Requests that one client may make, such as 600/minute"
    )
    redis_url: SecretStr | None = _setting(
        None, values.secret, "URL", "Redis or Valkey, for replicas' caches and limits"
    )
    drain_timeout: float = _setting(30, values.seconds, "SECONDS", "Time for requests to finish after SIGTERM")

    @property
    def rule_folders(self) -> list[Path]:
        """Every folder of the user's rules. The last need not exist."""
        return [*self.rules, home() / "rules"]


Settings.model_fields = {each.name: each.metadata["setting"] for each in fields(Settings)}


def is_list(name: str) -> bool:
    return Settings.model_fields[name].annotation is tuple


def add_flags(parser: argparse.ArgumentParser, names: Iterable[str] = Settings.model_fields) -> None:
    """Give `parser` a flag for each named setting. A flag that is not given stays None."""
    group = parser.add_argument_group("settings")
    for name in names:
        default, _, metavar, description = Settings.model_fields[name]
        flag = "--" + name.replace("_", "-")
        text = description + (f" (default: {default})" if isinstance(default, str | int) else "")
        if isinstance(default, bool):
            group.add_argument(flag, action=argparse.BooleanOptionalAction, help=text)
        else:
            group.add_argument(flag, action="append" if is_list(name) else "store", metavar=metavar, help=text)


def load_settings(flags: argparse.Namespace | Mapping[str, object] | None = None) -> Settings:
    """Merge flags, variables and the config file. Flags that are None, or are no setting, are ignored."""
    flags = vars(flags) if isinstance(flags, argparse.Namespace) else flags or {}
    given: dict[str, tuple[object, str, Path]] = {}
    for name in Settings.model_fields:
        variable = f"PLAINWEB_{name.upper()}"
        if flags.get(name) is not None:
            given[name] = flags[name], "--" + name.replace("_", "-"), Path.cwd()
        elif os.environ.get(variable):
            given[name] = os.environ[variable], variable, Path.cwd()

    config = Path(str(given["config"][0])).expanduser() if "config" in given else home() / "config.yaml"
    found: dict[str, Any] = {}
    if given.pop("config", None) or config.exists():
        folder = config.absolute().parent
        given = {name: (value, f"{name} in {config}", folder) for name, value in _read(config).items()} | given
        found["config"] = config
    return Settings(**{name: _parse(name, *each) for name, each in given.items()} | found)


def _parse(name: str, value: object, source: str, base: Path) -> Any:
    """Split a list that came as text, anchor paths at `base`, and check each item."""
    setting = Settings.model_fields[name]

    def parse_item(item: object) -> object:
        if setting.metavar in ("DIR", "FILE") and isinstance(item, str | Path):
            item = base / os.path.expanduser(item)
        try:
            return setting.parse(item)
        except ValueError as error:
            shown = "its value" if setting.parse in (values.token, values.secret) else repr(str(item))
            raise SettingsError(f"{source}: cannot use {shown}: {error}") from None

    if not is_list(name):
        return parse_item(value)
    items = value if isinstance(value, list | tuple) else [value]
    parts = [part for item in items for part in (re.split(r"\s*,\s*", item) if isinstance(item, str) else [item])]
    return tuple(parse_item(part) for part in parts if part != "")


def _read(config: Path) -> dict[str, object]:
    try:
        root, content = read_yaml(config.read_bytes())
    except OSError as error:
        raise SettingsError(f"Cannot read the config file {config}: {error.strerror}") from None
    except YamlError as error:
        raise SettingsError(f"{config}:{error.line}: {error.message}") from None
    if not (root and content):
        return {}
    for line, message in repeated_keys(root):
        raise SettingsError(f"{config}:{line}: {message}")
    if not isinstance(content, dict):
        raise SettingsError(f"{config} must hold `name: value` lines")
    found = {str(key).replace("-", "_"): value for key, value in content.items()}
    if len(found) < len(content):
        raise SettingsError(f"{config}: a setting is given twice, with hyphens and with underscores: merge the two")
    names = [name for name in Settings.model_fields if name != "config"]
    for key in found:
        if key not in names:
            import difflib

            close = difflib.get_close_matches(key.lower(), names, n=1)
            hint = f"Did you mean {close[0]}?" if close else f"The settings are {', '.join(names)}."
            raise SettingsError(f"{config}: unknown setting {key!r}. {hint}")
    return {name: value for name, value in found.items() if value is not None}
