"""Formulas, as LaTeX."""

from plainweb.extract.math.readers import RECOGNISERS

__all__ = ["RECOGNISERS"]
