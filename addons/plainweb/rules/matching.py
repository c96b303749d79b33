"""Choosing the one rule that applies to a page."""

from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from urllib.parse import unquote, urlsplit

from plainweb.extract.page import Page
from plainweb.rules.checks import normalise_host
from plainweb.rules.fingerprints import Fingerprints, Platforms, has_fingerprint
from plainweb.rules.schema import Rule


class RuleSet:
    """Rules indexed by host. A user's rule replaces the built-in one of its name. Picklable, and never changed."""

    def __init__(self, builtin: Iterable[Rule] = (), user: Iterable[Rule] = ()) -> None:
        written = {rule.name: rule for rule in user}
        self.user = tuple(rule for rule in written.values() if rule.enabled)
        self.builtin = tuple(rule for rule in builtin if rule.enabled and rule.name not in written)
        self._user, self._builtin = _Index(self.user), _Index(self.builtin)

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
        host, path = _locate(url)
        return bool(self._user.for_host(host, path) or _ranked(self._user.by_path, path))

    def match(self, page: Page) -> Rule | None:
        host, path = _locate(page.url)
        fingerprints = Fingerprints(page)
        return self._user.match(host, path, fingerprints) or self._builtin.match(host, path, fingerprints)


class _Index:
    """Finds the few rules that can apply, without a look at the rest."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._by_host: dict[str, list[Rule]] = {}
        for rule in rules:
            for host in rule.match.get("hosts", ()):
                self._by_host.setdefault(host, []).append(rule)
        anywhere = [rule for rule in rules if not rule.match.get("hosts")]
        self.by_path = [rule for rule in anywhere if not has_fingerprint(rule)]
        self._platforms = Platforms(filter(has_fingerprint, anywhere))

    def for_host(self, host: str, path: str) -> list[Rule]:
        """The rules that name the host and whose paths hold, best first."""
        wildcards = [rule for pattern in _wildcards(host) for rule in self._by_host.get(pattern, ())]
        return _ranked(self._by_host.get(host, ()), path) + _ranked(wildcards, path)

    def match(self, host: str, path: str, fingerprints: Fingerprints) -> Rule | None:
        def fits(rule: Rule) -> bool:
            required = ", ".join(rule.match.get("requires", ()))
            return fingerprints.fit(rule) and (not required or fingerprints.has(required, in_head=False))

        # The page is searched for platforms only if its host does not settle it.
        return next(filter(fits, self.for_host(host, path)), None) or next(
            filter(fits, _ranked(self.by_path + self._platforms.possible(fingerprints), path)), None
        )


def _ranked(rules: Iterable[Rule], path: str) -> list[Rule]:
    """The rules whose paths hold, best first."""
    ranked = []
    for rule in rules:
        globs = rule.match.get("paths")
        lengths = [len(glob) for glob in globs or () if path and fnmatchcase(path, unquote(glob))]
        if lengths or not globs:
            ranked.append(((-max(lengths, default=0), not has_fingerprint(rule), rule.name), rule))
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


def _wildcards(host: str) -> Iterator[str]:
    while host:
        yield f"*.{host}"
        host = host.partition(".")[2]
