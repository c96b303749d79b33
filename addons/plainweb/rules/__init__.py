"""Rule files: what is true of one site or platform, as data."""

from plainweb.rules.files import Problem
from plainweb.rules.matching import RuleSet
from plainweb.rules.schema import Rule
from plainweb.rules.store import RuleStore, builtin_rules

__all__ = ["Problem", "Rule", "RuleSet", "RuleStore", "builtin_rules"]
