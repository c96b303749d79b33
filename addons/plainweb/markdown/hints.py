"""With `hints=1`, a comment above each block that a model should read in a particular way."""

import re

from plainweb.extract.blocks import Block, List, Paragraph, Table, text_of
from plainweb.extract.inlines import Image
from plainweb.patterns import compile_lazily

_NUMBER = compile_lazily(r"[^\w]{0,3}\d[\d.,\s]*[^\d\s]{0,4}")
_CHART = compile_lazily(
    r"(?<![a-z])(?:chart|graph|plot|histogram|heat ?map|diagramm)s?(?![a-z])|图表|[状线饼点]图|グラフ", re.I
)
_SAMPLED_ROWS = 50


def hint_for(block: Block) -> str:
    if isinstance(block, Table):
        # The first column usually names the rows.
        cells = [text for row in block.rows[:_SAMPLED_ROWS] for cell in row[1:] or row if (text := text_of(cell))]
        if 2 * sum(bool(_NUMBER.fullmatch(cell)) for cell in cells) > len(cells):
            return f"<!-- numeric table: {len(block.rows)} rows, {len(block.rows[0])} columns -->"
    elif isinstance(block, List):
        if block.start is not None and len(block.blocks) > 1:
            return f"<!-- steps: {len(block.blocks)}, in order -->"
    elif isinstance(block, Paragraph):
        images = (run for run in block.runs if isinstance(run, Image))
        if any(_CHART.search(f"{image.alt} {image.src.rpartition('/')[2]}") for image in images):
            return "<!-- chart: its data is in the image -->"
    return ""
