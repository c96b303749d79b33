"""Undoing `Content-Encoding` without ever holding more than a limit."""

import gzip
import io
import sys
import zlib
from collections.abc import Callable

import brotli

from plainweb.extract.parse import too_large
from plainweb.service.failures import GatewayError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# As in curl. Each layer may cost as much as a whole page.
MAX_CODINGS = 5


def _read(file: io.BufferedIOBase, limit: int) -> bytes:
    """`read(limit)` would set aside that much memory, however small the page."""
    whole = io.BytesIO()
    while piece := file.read(min(limit - whole.tell(), 2**18)):
        whole.write(piece)
    return whole.getvalue()


def _gzip(data: bytes, limit: int) -> bytes:
    return _read(gzip.GzipFile(fileobj=io.BytesIO(data)), limit)


def _zstd(data: bytes, limit: int) -> bytes:
    return _read(zstd.ZstdFile(io.BytesIO(data)), limit)


def _deflate(data: bytes, limit: int) -> bytes:
    # Some servers leave out the zlib wrapper that the standard asks for.
    wrapped = data[0] & 0x0F == zlib.DEFLATED and int.from_bytes(data[:2]) % 31 == 0
    decoder = zlib.decompressobj(zlib.MAX_WBITS if wrapped else -zlib.MAX_WBITS)
    decoded = decoder.decompress(data, limit)
    if len(decoded) < limit and not decoder.eof:
        raise EOFError
    return decoded


def _brotli(data: bytes, limit: int) -> bytes:
    decoder = brotli.Decompressor()
    decoded: bytes = decoder.process(data, output_buffer_limit=limit)
    if len(decoded) < limit and not decoder.is_finished():
        raise EOFError
    return decoded


# Each decoder stops soon after `limit` bytes, and raises if its input ends early.
DECODERS: dict[str, Callable[[bytes, int], bytes]] = {
    "identity": lambda data, limit: data,
    "gzip": _gzip,
    "x-gzip": _gzip,
    "deflate": _deflate,
    "br": _brotli,
    "zstd": _zstd,
}


def decompress(data: bytes, content_encoding: str, max_bytes: int) -> bytes:
    codings = content_encoding.lower().replace(",", " ").split()
    if len(codings) > MAX_CODINGS:
        raise GatewayError(f"The origin's Content-Encoding has more than {MAX_CODINGS} layers.")
    for coding in reversed(codings):
        if coding not in DECODERS:
            raise GatewayError(f"The origin sent the page in an unknown Content-Encoding, {coding!r}.")
        try:
            data = data and DECODERS[coding](data, max_bytes + 1)
        except (EOFError, OSError, zlib.error, brotli.error, zstd.ZstdError):
            raise GatewayError(f"The origin's {coding} data is damaged or cut short.") from None
        if len(data) > max_bytes:
            raise too_large(max_bytes)
    return data


def decodable(accept_encoding: str) -> str:
    """The part of a client's `Accept-Encoding` that the gateway can undo as well."""
    offers = [offer.strip() for offer in accept_encoding.split(",")]
    return ", ".join(offer for offer in offers if offer.partition(";")[0].strip().lower() in DECODERS) or "identity"
