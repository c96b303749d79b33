"""The variables that send a process through a gateway and have it trust the gateway's CA."""

import hashlib
import os
import ssl
from collections.abc import Sequence
from pathlib import Path

from plainweb.proxy.certificates import bundle_of
from plainweb.rules import RuleSet
from plainweb.service.hosts import is_configured
from plainweb.service.urls import local_url
from plainweb.settings import Settings, SettingsError, split_address

# curl reads only `http_proxy` in lower case, and some clients only upper case.
PROXY_VARIABLES = ("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy")
CA_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO", "NODE_EXTRA_CA_CERTS")
# Each of these outranks the ones above for its own client, so it is extended if it is set.
_OTHER_CA_VARIABLES = (
    *("PIP_CERT", "npm_config_cafile", "NPM_CONFIG_CAFILE", "AWS_CA_BUNDLE", "CARGO_HTTP_CAINFO", "DENO_CERT"),
    *("HTTPLIB2_CA_CERTS", "NIX_SSL_CERT_FILE", "GRPC_DEFAULT_SSL_ROOTS_FILE_PATH"),
)
_LOOPBACK = ("localhost", "127.0.0.1", "::1")


def gateway_url(settings: Settings) -> str:
    """Where this machine reaches the gateway that `serve` runs."""
    host, port = split_address(settings.listen)
    if not port:
        raise SettingsError("listen: port 0 does not say where the gateway is. Name the port that `serve` printed.")
    return local_url(host, port)


def ca_variables() -> list[str]:
    return [*CA_VARIABLES, *filter(os.environ.get, _OTHER_CA_VARIABLES)]


def write_bundle(folder: Path, *extra: Path | None) -> Path:
    """A file of all that this process's clients trust now, and `extra`. It is named by its content."""
    system = ssl.get_default_verify_paths()
    found = [system.cafile, *map(os.environ.get, ca_variables()), *os.environ.get("SSL_CERT_DIR", "").split(os.pathsep)]
    bundle = bundle_of(Path(each) for each in (*found, *extra) if each)
    path = folder / f"bundle-{hashlib.sha256(bundle).hexdigest()[:12]}.pem"
    try:
        if not path.exists() or path.read_bytes() != bundle:
            path.write_bytes(bundle)
    except OSError as error:
        raise SettingsError(f"Cannot write the CA bundle to {folder}: {error.strerror}") from None
    return path


def routing_variables(proxy: str, bundle: Path, hosts: Sequence[str], rules: RuleSet) -> dict[str, str]:
    """Loopback goes direct, for an agent's own helpers and development servers, unless `hosts` or a rule names it."""
    named = [pattern for pattern in hosts if pattern != "*"]
    found = f"{os.environ.get('no_proxy', '')},{os.environ.get('NO_PROXY', '')}".replace(",", " ").split()
    direct = [*found, *(host for host in _LOOPBACK if not is_configured(host, named, rules))]
    return {
        **dict.fromkeys(PROXY_VARIABLES, proxy),
        # Most clients know `*` only where it stands alone.
        **dict.fromkeys(("NO_PROXY", "no_proxy"), "*" if "*" in direct else ",".join(dict.fromkeys(direct))),
        **dict.fromkeys(ca_variables(), str(bundle)),
        "NODE_USE_ENV_PROXY": "1",
    }
