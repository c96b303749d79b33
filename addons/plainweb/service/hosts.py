"""Which hosts the gateway touches."""

import ipaddress
from collections.abc import Iterable, Sequence

from plainweb.rules import RuleSet
from plainweb.rules.checks import LONGEST_HOST, normalise_host

# Model APIs and package registries: secrets and downloads, never pages. docs/gateway.md lists them.
EXEMPT_HOSTS = (
    "api.anthropic.com",
    "api.openai.com",
    "auth.openai.com",
    "chatgpt.com",
    "*.openai.azure.com",
    "*.services.ai.azure.com",
    "*.googleapis.com",
    "*.amazonaws.com",
    "*.githubcopilot.com",
    "*.cursor.sh",
    "api.cohere.com",
    "api.deepseek.com",
    "api.groq.com",
    "api.mistral.ai",
    "api.together.xyz",
    "api.x.ai",
    "openrouter.ai",
    "router.huggingface.co",
    "pypi.org",
    "files.pythonhosted.org",
    "conda.anaconda.org",
    "repo.anaconda.com",
    "registry.npmjs.org",
    "registry.yarnpkg.com",
    "index.crates.io",
    "static.crates.io",
    "proxy.golang.org",
    "sum.golang.org",
    "repo.maven.apache.org",
    "repo1.maven.org",
    "rubygems.org",
    "index.rubygems.org",
    "api.nuget.org",
    "*.docker.io",
    "ghcr.io",
    "deb.debian.org",
    "archive.ubuntu.com",
)


def host_table(patterns: Sequence[str], rules: RuleSet) -> list[tuple[Iterable[str], bool]]:
    """Rows of (patterns, touched). The first row that matches a host decides; no row, not touched."""
    given = [pattern for pattern in patterns if not pattern.startswith("!")]
    named = [*given, *rules.user_hosts]
    return [
        ([pattern[1:] for pattern in patterns if pattern.startswith("!")], False),
        ([pattern for pattern in named if pattern != "*"], True),
        (EXEMPT_HOSTS, False),
        (["*"] if "*" in named else [] if given else rules.hosts, True),
    ]


def is_configured(host: str, patterns: Sequence[str], rules: RuleSet) -> bool:
    if len(host) > LONGEST_HOST:  # Matching takes time with the square of the length.
        return False
    try:
        labels = normalise_host(host).split(".")
    except UnicodeError:
        return False
    matching = {"*", ".".join(labels), *(".".join(["*", *labels[start:]]) for start in range(len(labels)))}
    return next((touched for row, touched in host_table(patterns, rules) if not matching.isdisjoint(row)), False)


def is_loopback(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.lower() == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback
