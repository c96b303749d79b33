"""Every setting, declared once: a flag, a `PLAINWEB_*` variable and a key in the YAML config, in that order."""

import argparse
import difflib
import os
import re
from collections.abc import Iterable, Mapping
from ipaddress import IPv4Network, IPv6Network, ip_network
from pathlib import Path
from typing import Annotated, Any, Literal, get_origin
from urllib.parse import urlsplit

import platformdirs
import yaml
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ByteSize,
    ConfigDict,
    DirectoryPath,
    Field,
    FilePath,
    SecretStr,
    ValidationError,
)

from plainweb.errors import PlainwebError
from plainweb.extract.parse import MAX_BYTES, MAX_DEPTH
from plainweb.rules.schema import normalise_host

_HOST_PATTERN = re.compile(r"(\*|(\*\.)?[\w-]+(\.[\w-]+)*|[0-9a-f]*:[0-9a-f]*:[0-9a-f:.]*)")
RENDER_SETTINGS = ("chromium", "chromium_sandbox", "render_pages", "render_timeout")
# These are for a gateway that others use, which only `serve` runs.
SHARING_SETTINGS = ("public_url", "rate_limit", "redis_url", "drain_timeout")
_SECRETS = ("token", "redis_url")
_PATHS = ("rules", "certs", "upstream_ca", "vocabulary", "chromium")


class SettingsError(PlainwebError):
    """A setting cannot be used."""


def home() -> Path:
    """The folder of the CA, the config and the user's rules."""
    return Path(os.environ.get("PLAINWEB_HOME") or platformdirs.user_data_dir("plainweb")).expanduser().absolute()


def split_address(address: str) -> tuple[str, int]:
    try:
        parts = urlsplit(f"//{address}")
        if parts.hostname and parts.port is not None and parts.netloc == address:
            return parts.hostname, parts.port
    except ValueError:
        pass
    raise ValueError("write it as HOST:PORT, such as 127.0.0.1:8080")


def _address(address: str) -> str:
    split_address(address)
    return address


def _host_pattern(pattern: str) -> str:
    host = normalise_host(pattern.removeprefix("!"))
    if not _HOST_PATTERN.fullmatch(host):
        raise ValueError("write example.org, *.example.org, * or !example.org, with no scheme, port or path")
    return f"!{host}" if pattern.startswith("!") else host


def _network(cidr: object) -> IPv4Network | IPv6Network:
    try:
        return ip_network(str(cidr), strict=False)
    except ValueError:
        raise ValueError("write an address or a range, such as 10.0.0.0/8 or ::1") from None


def split_token(token: SecretStr) -> tuple[str, str]:
    """Its name, which may be empty, and its secret."""
    name, _, secret = token.get_secret_value().rpartition(":")
    return name, secret


def _token(token: SecretStr) -> SecretStr:
    name, secret = split_token(token)
    if not (re.fullmatch(r"[\w.@-]{0,64}", name, re.ASCII) and re.fullmatch("[!-~]+", secret)):
        raise ValueError("write SECRET or NAME:SECRET, in ASCII with no spaces, and commas between several")
    return token


def _rate(rate: str) -> str:
    if not re.fullmatch(r"[1-9][0-9]{0,5}/(second|minute|hour|day)", rate):
        raise ValueError("write a number below a million and second, minute, hour or day, such as 600/minute")
    return rate


def _public_url(url: str) -> str:
    parts = urlsplit(url := url.lower().removesuffix("/"))
    if not (re.fullmatch(r"https?://[a-z0-9_.:\[\]-]+", url) and parts.hostname and parts.port != 0):
        raise ValueError("write it as http[s]://HOST[:PORT], with no path")
    return url


def _setting(metavar: str, description: str, **field: Any) -> Any:
    return Field(description=description, json_schema_extra={"metavar": metavar}, **field)


class Settings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, validate_default=True)

    listen: Annotated[str, BeforeValidator(str), AfterValidator(_address)] = _setting(
        "HOST:PORT",
        "Address to listen on: loopback, unless there is a token; port 0 takes a free one",
        default="127.0.0.1:8080",
    )
    hosts: tuple[Annotated[str, AfterValidator(_host_pattern)], ...] = _setting(
        "PATTERN", "Hosts to convert: example.org, *.example.org, * or !host; else those that rules name", default=()
    )
    force: bool = _setting("", "Also convert pages for clients that do not ask for Markdown", default=False)
    allow_private: tuple[Annotated[IPv4Network | IPv6Network, BeforeValidator(_network)], ...] = _setting(
        "CIDR", "Private ranges that the gateway may fetch from for a caller", default=()
    )
    robots: bool = _setting("", "Obey robots.txt when fetching for a caller", default=True)
    origin_interval: float = _setting("SECONDS", "Least time between such fetches from one origin", ge=0, default=0.2)
    rules: tuple[DirectoryPath, ...] = _setting("DIR", "Folders of rule files, besides PLAINWEB_HOME/rules", default=())
    certs: Path = _setting("DIR", "Folder of the gateway's CA", default_factory=lambda: home() / "certs")
    config: FilePath | None = _setting("FILE", "YAML file of settings; else PLAINWEB_HOME/config.yaml", default=None)
    upstream_ca: FilePath | None = _setting("FILE", "PEM file of private CAs to trust for origins", default=None)
    parent_proxy: str | None = _setting("URL", "Proxy to reach origins through; else HTTPS_PROXY", default=None)
    vocabulary: Path = _setting("DIR", "Folder of the token vocabulary", default_factory=lambda: home() / "vocabulary")
    download_vocabulary: bool = _setting("", "Fetch the token vocabulary once if it is missing", default=True)
    workers: int = _setting("N", "Conversions at a time", ge=1, default_factory=lambda: min(os.cpu_count() or 1, 4))
    convert_timeout: float = _setting("SECONDS", "Deadline of one conversion", gt=0, default=10)
    origin_timeout: float = _setting("SECONDS", "Deadline for an origin to deliver a page", gt=0, default=20)
    max_bytes: ByteSize = _setting("SIZE", "Largest page, decompressed", gt=0, default=MAX_BYTES)
    max_depth: int = _setting("N", "Deepest nesting of elements", ge=1, default=MAX_DEPTH)
    cache_bytes: ByteSize = _setting("SIZE", "Memory for both caches; 0 turns them off", ge=0, default=128 * 2**20)
    chromium: Path | None = _setting("FILE", "The Chromium or Chrome program; else the one on PATH", default=None)
    chromium_sandbox: bool = _setting("", "Render in Chromium's sandbox, which root cannot use", default=True)
    render_pages: int = _setting("N", "Pages in the browser at a time", ge=1, default=2)
    render_timeout: float = _setting("SECONDS", "Deadline for rendering a page", gt=0, default=20)
    max_queue: int = _setting("N", "Conversions that may wait for a worker; more get 503", ge=1, default=256)
    log_format: Literal["text", "json"] = _setting("FORMAT", "The log as text or json", default="text")
    token: tuple[Annotated[SecretStr, AfterValidator(_token)], ...] = _setting(
        "[NAME:]SECRET", "Tokens, one of which every client must give; safer as PLAINWEB_TOKEN", default=()
    )
    public_url: Annotated[str, AfterValidator(_public_url)] | None = _setting(
        "URL", "The address at which others reach the gateway, or its load balancer", default=None
    )
    rate_limit: Annotated[str, AfterValidator(_rate)] | None = _setting(
        "N/UNIT", "Requests that one client may make, such as 600/minute", default=None
    )
    redis_url: SecretStr | None = _setting("URL", "Redis or Valkey, for replicas' caches and limits", default=None)
    drain_timeout: float = _setting("SECONDS", "Time for requests to finish after SIGTERM", ge=0, default=30)

    @property
    def rule_folders(self) -> list[Path]:
        """Every folder of the user's rules. The last need not exist."""
        return [*self.rules, home() / "rules"]


def is_list(name: str) -> bool:
    return get_origin(Settings.model_fields[name].annotation) is tuple


def add_flags(parser: argparse.ArgumentParser, names: Iterable[str] = Settings.model_fields) -> None:
    """Give `parser` a flag for each named setting. A flag that is not given stays None."""
    group = parser.add_argument_group("settings")
    for name in names:
        field = Settings.model_fields[name]
        flag = "--" + name.replace("_", "-")
        text = f"{field.description}" + (f" (default: {field.default})" if isinstance(field.default, str | int) else "")
        if field.annotation is bool:
            group.add_argument(flag, action=argparse.BooleanOptionalAction, help=text)
        else:
            assert isinstance(field.json_schema_extra, dict)
            metavar = str(field.json_schema_extra["metavar"])
            group.add_argument(flag, action="append" if is_list(name) else "store", metavar=metavar, help=text)


def load_settings(flags: argparse.Namespace | Mapping[str, object] | None = None) -> Settings:
    """Merge flags, variables and the config file. Flags that are None, or are no setting, are ignored."""
    flags = vars(flags) if isinstance(flags, argparse.Namespace) else flags or {}
    given: dict[str, tuple[object, str]] = {}
    for name in Settings.model_fields:
        variable = f"PLAINWEB_{name.upper()}"
        if flags.get(name) is not None:
            given[name] = flags[name], "--" + name.replace("_", "-")
        elif os.environ.get(variable):
            given[name] = os.environ[variable], variable
    values = {name: _normalise(name, value, Path.cwd()) for name, (value, _) in given.items()}

    config = Path(str(values.get("config", home() / "config.yaml"))).expanduser()
    if "config" in values or config.exists():
        in_file = {name: _normalise(name, value, config.absolute().parent) for name, value in _read(config).items()}
        values = in_file | values | {"config": config}
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        source = given[name][1] if name in given else f"{name} in {config}"
        reason = problem["msg"].removeprefix("Value error, ")
        value = "its value" if name in _SECRETS else repr(str(problem["input"]))
        raise SettingsError(f"{source}: cannot use {value}: {reason}") from None


def _normalise(name: str, value: object, base: Path) -> object:
    """Split lists that came as text, and anchor paths at `base`."""

    def anchor(item: object) -> object:
        return base / os.path.expanduser(item) if name in _PATHS and isinstance(item, str | Path) else item

    if not is_list(name):
        return anchor(value)
    items = value if isinstance(value, list | tuple) else [value]
    parts = [part for item in items for part in (re.split(r"\s*,\s*", item) if isinstance(item, str) else [item])]
    return [anchor(part) for part in parts if part != ""]


def _read(config: Path) -> dict[str, object]:
    try:
        # Given bytes, PyYAML reads the byte order mark of UTF-8 and UTF-16 itself.
        content = yaml.safe_load(config.read_bytes()) or {}
    except OSError as error:
        raise SettingsError(f"Cannot read the config file {config}: {error.strerror}") from None
    except (yaml.YAMLError, ValueError) as error:
        for mark in filter(None, (getattr(error, name, None) for name in ("context_mark", "problem_mark"))):
            mark.buffer = None  # Else the message quotes the line, which may hold a token.
        raise SettingsError(f"{config} is not valid YAML (quote values that start with * or !): {error}") from None
    if not isinstance(content, dict):
        raise SettingsError(f"{config} must hold `name: value` lines")
    values = {str(key).replace("-", "_"): value for key, value in content.items()}
    names = [name for name in Settings.model_fields if name != "config"]
    for key in values:
        if key not in names:
            close = difflib.get_close_matches(key, names, n=1)
            hint = f"Did you mean {close[0]}?" if close else f"The settings are {', '.join(names)}."
            raise SettingsError(f"{config}: unknown setting {key!r}. {hint}")
    return {name: value for name, value in values.items() if value is not None}
