"""Choosing the one rule that applies to a page."""

from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import takewhile
from urllib.parse import unquote, urlsplit

from plainweb.extract.page import Page
from plainweb.rules.fingerprints import Fingerprints, has_fingerprint
from plainweb.rules.schema import Rule, normalise_host

_EXACT, _WILDCARD, _ANY_HOST = range(3)


class RuleSet:
    """Rules indexed by host. A user's rule replaces the built-in one of its name. Picklable, and never changed."""

    def __init__(self, builtin: Iterable[Rule] = (), user: Iterable[Rule] = ()) -> None:
        written = {rule.name: rule for rule in user}
        self.user = tuple(rule for rule in written.values() if rule.enabled)
        self.builtin = tuple(rule for rule in builtin if rule.enabled and rule.name not in written)
        self._user_names = frozenset(written)
        self._by_host: dict[str | None, list[Rule]] = {}
        for rule in self.user + self.builtin:
            for host in rule.match.get("hosts") or (None,):
                self._by_host.setdefault(host, []).append(rule)

    @cached_property
    def hosts(self) -> tuple[str, ...]:
        """The host patterns that any rule names."""
        return _hosts_of(self.user + self.builtin)

    @cached_property
    def user_hosts(self) -> tuple[str, ...]:
        return _hosts_of(self.user)

    @cached_property
    def version(self) -> str:
        """A hash that changes with what the rules say, and not with where they are kept."""
        import hashlib

        return hashlib.sha256(repr((self.user, self.builtin)).encode()).hexdigest()[:16]

    def has_user_rule(self, url: str | None) -> bool:
        """Whether a user's rule claims this URL. One for a platform on any host needs the page, so does not count."""
        return any(
            rule.name in self._user_names and (rule.match.get("hosts") or not has_fingerprint(rule))
            for rule in self._candidates(url)
        )

    def match(self, page: Page) -> Rule | None:
        candidates = self._candidates(page.url)
        # The page is searched only for the rules that outrank the first one that the URL alone settles.
        unsettled = list(takewhile(has_fingerprint, candidates))
        fingerprints = Fingerprints(page.tree, unsettled)
        return next((rule for rule in candidates if fingerprints.fit(rule)), None)

    def _candidates(self, url: str | None) -> list[Rule]:
        """The rules whose hosts and paths hold, best first."""
        host, path = _locate(url)
        ranked = []
        for host_rank, pattern in _host_patterns(host):
            for rule in self._by_host.get(pattern, ()):
                globs = rule.match.get("paths")
                lengths = [len(glob) for glob in globs or () if path and fnmatchcase(path, unquote(glob))]
                if lengths or not globs:
                    builtin = rule.name not in self._user_names
                    rank = (builtin, host_rank, -max(lengths, default=0), not has_fingerprint(rule), rule.name)
                    ranked.append((rank, rule))
        return [rule for _, rule in sorted(ranked, key=lambda pair: pair[0])]


def _hosts_of(rules: Iterable[Rule]) -> tuple[str, ...]:
    return tuple(sorted({host for rule in rules for host in rule.match.get("hosts", ())}))


def _locate(url: str | None) -> tuple[str, str]:
    """A URL's host and path, each empty if unknown."""
    try:
        parts = urlsplit(url or "")
        return normalise_host(parts.hostname or ""), unquote(parts.path or "/") if url else ""
    except ValueError:
        return "", ""


def _host_patterns(host: str) -> Iterator[tuple[int, str | None]]:
    yield _EXACT, host
    while host:
        yield _WILDCARD, f"*.{host}"
        host = host.partition(".")[2]
    yield _ANY_HOST, None
