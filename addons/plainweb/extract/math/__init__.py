"""Formulas, as LaTeX."""

from plainweb.extract.recognition import Recogniser

RECOGNISERS: tuple[Recogniser, ...] = ()
