"""Which files are in force, and what each inherits through `extends`."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

from plainweb.rules.files import RuleError, RuleFile
from plainweb.rules.schema import Rule


def resolve(file: RuleFile, user: Mapping[str, RuleFile], builtin: Mapping[str, RuleFile]) -> Rule:
    """The file's rule with all that it inherits. Tests stay with the file. Both mappings are by name."""
    rule = dataclasses.replace(_inherit([file], user, builtin), tests=[])
    if rule.enabled and not any(value for key, value in rule.match.items() if key != "requires"):
        raise RuleError(
            file.problem("match", "the rule matches no page: give match hosts, paths, generator or selector")
        )
    return rule


def _inherit(chain: Sequence[RuleFile], user: Mapping[str, RuleFile], builtin: Mapping[str, RuleFile]) -> Rule:
    file = chain[-1]
    name = file.rule.extends
    if name is None:
        return file.rule
    # A rule that extends its own name builds on the built-in rule that it replaces.
    parent = builtin.get(name) if name == file.rule.name else user.get(name) or builtin.get(name)
    if parent is None:
        from plainweb.rules.validation import suggest

        others = sorted({*user, *builtin} - {file.rule.name})
        raise RuleError(chain[0].problem("extends", f"extends: no rule is named {name!r}: {suggest(name, others)}"))
    if parent in chain:
        circle = " -> ".join(each.rule.name for each in [*chain, parent])
        raise RuleError(chain[0].problem("extends", f"extends goes in a circle ({circle}): remove one of them"))
    base = _inherit([*chain, parent], user, builtin)
    changes = {key: _merge(key, getattr(base, key), getattr(file.rule, key)) for key in file.lines}
    changes.update(name=file.rule.name, enabled=file.rule.enabled)
    return dataclasses.replace(base, **changes)


def _merge(key: str, inherited: Any, own: Any) -> Any:
    if key == "match":
        return own
    if key in ("content", "follow"):
        return own + inherited
    if isinstance(own, list):
        return inherited + own
    return inherited | own if isinstance(own, dict) else own
