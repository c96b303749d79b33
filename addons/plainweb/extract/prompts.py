"""Words that are about the page and not part of it: "click to enlarge", an advert's label, a stamp on copied text."""

import re

from plainweb.extract.blocks import Leaf, Paragraph
from plainweb.extract.inlines import Image
from plainweb.extract.page import Page
from plainweb.patterns import compile_lazily

_ENLARGE_WORDINGS = (
    r"(?:press enter or )?(?:click|tap)(?: here| (?:on )?(?:the )?(?:image|photo|picture))? (?:to|for) "
    r"(?:enlarge|zoom(?: in)?|expand|(?:view |see |open )?(?:an? |the |image in )?(?:larger|full[- ]?size))"
    r"(?: image| version| view)?",
    r"(?:enlarge|zoom|expand)(?: this)? (?:image|photo)|view (?:larger|full size)(?: image)?",
    r"open image in (?:viewer|new tab)",
    r"zum vergrößern (?:an)?klicken|bild vergrößern|cliquez pour agrandir",
    r"(?:点击|點擊)(?:图片)?(?:放大|查看[大原]图|看大图)|クリック(?:で|して)拡大",
)
ENLARGE = compile_lazily(rf"[(（\[]?\s*(?:{'|'.join(_ENLARGE_WORDINGS)})[.!…]*\s*[)）\]]?", re.I)
_STAMP = compile_lazily(
    r"版权声明[:：]|原文链接[:：]|著作权归作者所有|商业转载请联系"
    r"|The post .{5,200} (?:first appeared|appeared first) on "
)
_ADVERT_LABEL = compile_lazily(
    r"\W*(?:advertisement|(?:story|article) continues below(?: advertisement)?|anzeige|publicité|publicidad|reklama"
    r"|[广廣]告)\W*",
    re.I,
)
# What a page hands its scripts in an element that a stylesheet hides.
_DATA = compile_lazily(r'\[?\{\s?\\?"')
_MAX_CHARS = 300


def drop_prompts(page: Page) -> None:
    leaves = page.leaves
    for index, leaf in enumerate(leaves):
        if leaf.dropped or leaf.kept or type(leaf) is not Paragraph:
            continue
        if len(leaf.text) > _MAX_CHARS:
            if _DATA.match(leaf.text) and "hid" in f"{leaf.names} {page.boxes[leaf.box].attributes.get('class')}":
                leaf.dropped = "data for a script"
        elif Image in map(type, leaf.runs):
            for near in leaves[max(index - 1, 0) : index + 2]:
                _drop_enlarge(near)
        elif len(leaf.text) < 40 and _ADVERT_LABEL.fullmatch(leaf.text):
            leaf.dropped = "the label of an advert"
        elif len(leaves) > 3 and _is_stamp(leaf.text):
            leaf.dropped = "a notice about copying"


def _is_stamp(text: str) -> bool:
    stamp = _STAMP.search(text, 0, 240) if "appeared" in text or not text.isascii() else None
    return stamp is not None and stamp.start() < 30


def _drop_enlarge(leaf: Leaf) -> None:
    if type(leaf) is not Paragraph or not 3 < len(leaf.text) < _MAX_CHARS or leaf.kept:
        return
    for index, run in enumerate(leaf.runs):
        # It stands alone, or in brackets after a caption. In a sentence it is the author's.
        match = ENLARGE.match(run, max(run.rfind("("), run.rfind("（"), 0)) if type(run) is str else None
        if match and (match[0].strip() == leaf.text or match[0].endswith((")", "）"))):
            leaf.runs[index] = run.replace(match[0], "")
    leaf.text = " ".join("".join(leaf.runs).split())
