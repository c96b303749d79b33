import gzip
import tracemalloc
import zlib
from functools import partial

import brotli
import pytest

from plainweb.errors import LimitError
from plainweb.service.compression import decodable, decompress, zstd
from plainweb.service.failures import GatewayError

each_coding = pytest.mark.parametrize(
    ("coding", "compress"),
    [
        ("gzip", gzip.compress),
        ("deflate", zlib.compress),
        ("deflate", partial(zlib.compress, wbits=-15)),
        ("br", partial(brotli.compress, quality=1)),
        ("zstd", zstd.compress),
        ("gzip, BR", lambda data: brotli.compress(gzip.compress(data))),
    ],
)
TEXT = " ".join(map(str, range(100_000))).encode()


@each_coding
def test_a_body_just_at_the_limit_is_whole(coding, compress):
    assert decompress(compress(TEXT), coding, len(TEXT)) == TEXT


@each_coding
def test_a_bomb_is_never_unpacked(coding, compress):
    bomb = compress(bytes(30_000_000))
    tracemalloc.start()
    try:
        with pytest.raises(LimitError, match="max_bytes"):
            decompress(bomb, coding, 100_000)
        assert tracemalloc.get_traced_memory()[1] < 3_000_000
    finally:
        tracemalloc.stop()


@each_coding
def test_a_cut_or_mislabelled_body_is_an_error(coding, compress):
    for body in (compress(TEXT)[:-100], b"<html>not compressed</html>"):
        with pytest.raises(GatewayError, match="damaged or cut short"):
            decompress(body, coding, 1_000_000)


def test_unknown_codings_are_neither_offered_nor_guessed():
    assert decodable("gzip, dcb, br;q=0.5, *") == "gzip, br;q=0.5"
    with pytest.raises(GatewayError, match="dcb"):
        decompress(b"x", "dcb", 10)
