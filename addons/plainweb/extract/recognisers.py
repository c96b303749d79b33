"""Every recogniser, in the order in which they are tried."""

from plainweb.extract import code, math, menus, structure, tables

RECOGNISERS = (
    *menus.RECOGNISERS,
    *tables.BEFORE_CODE,
    *math.RECOGNISERS,
    *code.RECOGNISERS,
    *tables.RECOGNISERS,
    *structure.RECOGNISERS,
)
