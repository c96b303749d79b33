"""Tables: those in HTML and ARIA, those that CSS makes of other elements, and those drawn in text."""

from plainweb.extract.recognition import Recogniser
from plainweb.extract.tables.drawn import read_drawn_table
from plainweb.extract.tables.markup import read_aria_table

BEFORE_CODE = (Recogniser(read_drawn_table, tags=("pre",)),)
RECOGNISERS = (Recogniser(read_aria_table, attributes=("role=table", "role=grid", "role=treegrid")),)
