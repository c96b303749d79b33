"""Fenced code."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from plainweb.extract.blocks import Code

if TYPE_CHECKING:
    from plainweb.options import Options


def write_code(code: Code, options: Options) -> str:
    fence = "`" * max(3, max(map(len, re.findall("`{3,}", code.text)), default=0) + 1)
    return f"{fence}{code.language}\n{code.text}\n{fence}"
