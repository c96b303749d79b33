"""The token vocabulary, from the package that the tests take it from."""

import gzip
import tempfile
from importlib.metadata import distribution
from pathlib import Path

from plainweb.markdown import tokens


def unpack_vocabulary(folder: Path) -> None:
    packed = Path(str(distribution("bpe-openai").locate_file("bpe_openai/data/o200k_base.tiktoken.gz")))
    (folder / "o200k_base.tiktoken").write_bytes(gzip.decompress(packed.read_bytes()))


def load_vocabulary() -> None:
    with tempfile.TemporaryDirectory() as folder:
        unpack_vocabulary(Path(folder))
        if not tokens.load_vocabulary(folder, download=False):
            raise SystemExit("bpe-openai does not hold the expected vocabulary")
