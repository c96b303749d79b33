"""The cap is real: a page that no other limit stops is refused for its memory, and nothing else is."""

import gzip

import pytest

from tests.support.origin import PAGE

MEGABYTES = 400


@pytest.fixture(scope="module")
def gateway(capped):
    with capped("--max-bytes", "1GB", "--convert-timeout", 60, megabytes=MEGABYTES) as running:
        yield running


def padded(megabytes):
    """The page, and then a comment of that size."""
    return gzip.compress(f"{PAGE}<!--".encode()) + gzip.compress(b" " * 2**20) * megabytes


def test_the_cap_bites(read, origin, assert_explained):
    assert "# Tides" in read(origin.serve(padded(5), headers={"Content-Encoding": "gzip"})).text
    assert_explained(read(origin.serve(padded(MEGABYTES), headers={"Content-Encoding": "gzip"})), 502, "more memory")


def test_the_parser_running_out(read, origin, assert_explained):
    assert_explained(read(origin.serve("<p>Tide" * 2_000_000)), 502, "memory")
