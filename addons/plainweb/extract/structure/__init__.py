"""Structure that HTML has no element for, or Markdown no syntax."""

from plainweb.extract.structure import callouts, footnotes, tabs, terms

RECOGNISERS = (*footnotes.RECOGNISERS, *tabs.RECOGNISERS, *callouts.RECOGNISERS, *terms.RECOGNISERS)
