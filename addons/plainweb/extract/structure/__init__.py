"""Structure that HTML has no element for."""

from plainweb.extract.recognition import Recogniser

RECOGNISERS: tuple[Recogniser, ...] = ()
