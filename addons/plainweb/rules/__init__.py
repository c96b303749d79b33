"""Rule files: what is true of one site or platform, as data."""

from plainweb.rules.files import Problem, RuleError
from plainweb.rules.matching import RuleSet
from plainweb.rules.schema import Rule
from plainweb.rules.store import Draft, RuleStore, builtin_rules

__all__ = ["Draft", "Problem", "Rule", "RuleError", "RuleSet", "RuleStore", "builtin_rules"]
