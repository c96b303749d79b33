"""The rules in force, and reloading them."""

import os
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from plainweb.rules.files import Problem, RuleError, RuleFile, find_rule_files, read_builtin, read_rule
from plainweb.rules.inheritance import resolve
from plainweb.rules.matching import RuleSet
from plainweb.rules.schema import Rule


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


class RuleStore:
    """The built-in rules and those in the user's folders, which need not exist yet. Loads them at once."""

    def __init__(self, user_folders: Iterable[str | os.PathLike[str]] = ()) -> None:
        self.folders = [Path(folder) for folder in user_folders]
        self.current = builtin_rules()
        self.problems: list[Problem] = []
        self._parsed: dict[Path, tuple[bytes, RuleFile]] = {}
        self._good: dict[Path, tuple[RuleFile, Rule]] = {}
        self.reload()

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
            first = files.setdefault(file.rule.name, file)
            if first is not file:
                problems.append(file.problem("name", f"{first.path} has the name {file.rule.name!r} too: rename one"))
        return files

    def _read(self, path: Path) -> RuleFile:
        try:
            source = path.read_bytes()
        except OSError as error:
            raise RuleError(Problem(path, 1, f"cannot be read: {error.strerror}")) from None
        if path not in self._parsed or self._parsed[path][0] != source:
            self._parsed[path] = source, read_rule(path, source)
        return self._parsed[path][1]
