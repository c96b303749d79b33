"""Finding and reading rule files."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import yaml

from plainweb.errors import PlainwebError
from plainweb.rules.hints import with_lists
from plainweb.rules.schema import Rule
from plainweb.rules.yaml_files import YamlError, read_yaml


def printable(text: str) -> str:
    """One harmless line of a report."""
    return "".join(each if each.isprintable() else repr(each)[1:-1] for each in text)


class Problem(NamedTuple):
    path: Path
    line: int
    message: str

    def __str__(self) -> str:
        return printable(f"{self.path}:{self.line}: {self.message}")


class RuleError(PlainwebError):
    """A rule file cannot be used."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class RuleFile(NamedTuple):
    """A rule as it is written, before `extends`. `lines` has the keys that the file gives."""

    path: Path
    rule: Rule
    lines: Mapping[str, int]
    test_lines: tuple[int, ...] = ()

    def problem(self, key: str, message: str) -> Problem:
        return Problem(self.path, self.lines.get(key, 1), message)


def find_rule_files(place: Path) -> list[Path]:
    """The file itself, or the YAML files under a folder, less hidden ones such as editors' lock files."""
    if os.path.isfile(place):
        return [place]
    found = []
    for folder, folders, names in os.walk(place):
        folders[:] = [name for name in folders if not name.startswith(".")]
        found += [Path(folder, name) for name in names if name.lower().endswith((".yaml", ".yml")) and name[0] != "."]
    return sorted(found)


def read_builtin(path: Path) -> RuleFile:
    """Read a file on trust, up to its `tests`. The test suite holds the result to what `read_rule` returns."""
    source = path.read_bytes().partition(b"\ntests:")[0]
    data = yaml.load(source, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    return RuleFile(path, Rule(**{"name": path.stem} | with_lists(data, Rule)), dict.fromkeys(data, 1))


def read_rule(path: Path, source: bytes) -> RuleFile:
    """Read and check a file's bytes, or raise RuleError with all that is wrong."""
    from plainweb.rules.validation import find_mistakes, line_of, validate

    try:
        root, data = read_yaml(source)
    except YamlError as error:
        raise RuleError(Problem(path, error.line, error.message)) from None
    if root is None or not isinstance(data, dict):
        raise RuleError(Problem(path, 1, "a rule is a mapping with keys such as match and content"))
    if mistakes := [Problem(path, *mistake) for mistake in find_mistakes(root)]:
        raise RuleError(*mistakes)

    data = {str(key): value for key, value in data.items()}
    rule, errors = validate({"name": re.sub(r"[^\w.-]+", "-", path.stem)[:80]} | data)
    if rule is None:
        raise RuleError(*sorted(Problem(path, line_of(root, place), message) for place, message in errors))
    lines = {key: line_of(root, (key,)) for key in data}
    return RuleFile(path, rule, lines, tuple(line_of(root, ("tests", index)) for index in range(len(rule.tests))))
