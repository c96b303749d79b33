"""The rules in force, and reloading them."""

import os
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from plainweb.rules.files import Problem, RuleError, RuleFile, find_rule_files, read_builtin, read_rule
from plainweb.rules.inheritance import resolve
from plainweb.rules.matching import RuleSet
from plainweb.rules.schema import Rule

SCHEMA_NAME = "rule.schema.json"


def builtin_folder() -> Path:
    """Inside the package when installed from a wheel, else at the top of the checkout."""
    package = Path(__file__).resolve().parents[1]
    shipped = package / "builtin_rules"
    return shipped if shipped.is_dir() else package.parents[1] / "rules"


@cache
def _builtin_files() -> dict[str, RuleFile]:
    return {file.rule.name: file for file in map(read_builtin, find_rule_files(builtin_folder()))}


@cache
def builtin_rules() -> RuleSet:
    files = _builtin_files()
    return RuleSet(builtin=[resolve(file, {}, files) for file in files.values()])


def builtin_paths() -> dict[str, Path]:
    """Where each built-in rule is kept, by name."""
    return {name: file.path for name, file in _builtin_files().items()}


class Draft(NamedTuple):
    """A rule that need not be saved: as written, with what it inherits, and among the rules in force."""

    file: RuleFile
    rule: Rule
    rules: RuleSet


class RuleStore:
    """The built-in rules and those in the user's folders, which need not exist yet. Loads them at once."""

    def __init__(self, user_folders: Iterable[str | os.PathLike[str]] = ()) -> None:
        self.folders = [Path(folder) for folder in user_folders]
        self.current = builtin_rules()
        self.problems: list[Problem] = []
        self._parsed: dict[Path, tuple[bytes, RuleFile]] = {}
        self._good: dict[Path, tuple[RuleFile, Rule]] = {}
        self.reload()

    @property
    def files(self) -> list[RuleFile]:
        """The user's files that are in force, or that switch a rule off."""
        return [file for file, _ in self._good.values()]

    def with_draft(self, path: Path, text: str) -> Draft:
        """The rules as if `text` were saved at `path`. Raises RuleError, whose `problems` each have a line."""
        file = read_rule(path, text.encode(errors="replace"))
        others = [pair for each, pair in self._good.items() if os.path.realpath(each) != os.path.realpath(path)]
        files = {other.rule.name: other for other, _ in others}
        if problem := _claim_name(files, file):
            raise RuleError(problem)
        rule = resolve(file, files, _builtin_files())
        return Draft(file, rule, RuleSet(builtin_rules().builtin, [*(other for _, other in others), rule]))

    def paths(self) -> list[Path]:
        """The user's files. One that two folders lead to is listed once."""
        found: dict[str, Path] = {}
        for folder in self.folders:
            for path in find_rule_files(folder):
                found.setdefault(os.path.realpath(path), path)
        return list(found.values())

    def reload(self) -> bool:
        """Read the folders again, and say whether the rules changed. A broken file keeps its last good version."""
        problems: list[Problem] = []
        files = self._read_all(problems)
        good = {}
        for file in files.values():
            try:
                good[file.path] = file, resolve(file, files, _builtin_files())
            except RuleError as error:
                problems += error.problems
                if file.path in self._good:
                    good[file.path] = self._good[file.path]
        before = self.current
        self._good, self.problems = good, sorted(problems)
        self.current = RuleSet(builtin_rules().builtin, [rule for _, rule in good.values()])
        return self.current.user != before.user

    def _read_all(self, problems: list[Problem]) -> Mapping[str, RuleFile]:
        files: dict[str, RuleFile] = {}
        paths = self.paths()
        self._parsed = {path: self._parsed[path] for path in paths if path in self._parsed}
        for path in paths:
            try:
                file = self._read(path)
            except RuleError as error:
                problems += error.problems
                if path not in self._good:
                    continue
                file = self._good[path][0]
            if problem := _claim_name(files, file):
                problems.append(problem)
        return files

    def _read(self, path: Path) -> RuleFile:
        try:
            source = path.read_bytes()
        except OSError as error:
            raise RuleError(Problem(path, 1, f"cannot be read: {error.strerror}")) from None
        if path not in self._parsed or self._parsed[path][0] != source:
            self._parsed[path] = source, read_rule(path, source)
        return self._parsed[path][1]


def _claim_name(files: dict[str, RuleFile], file: RuleFile) -> Problem | None:
    name = file.rule.name
    first = files.setdefault(name, file)
    return None if first is file else file.problem("name", f"{first.path} has the name {name!r} too: rename one")
