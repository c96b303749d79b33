"""Pages of a million elements. Each is converted, or refused for a limit that is named, and leaves nothing behind."""

import pytest

from tests.support import processes
from tests.support.gateway import wait_for

WIDE = {
    "cells": "<table>" + f"<tr>{'<td>7' * 100}" * 10_000,
    "siblings": "<main>" + "<p>Tide" * 1_000_000,
}


@pytest.fixture(scope="module")
def gateway(capped):
    with capped("--convert-timeout", 3) as running:
        yield running
        wait_for(lambda: len(processes.workers(running)) <= 2)
        assert max(map(processes.megabytes, processes.workers(running))) < 400


@pytest.mark.parametrize("kind", WIDE)
def test_a_million(read, origin, assert_explained, kind):
    response = read(origin.serve(WIDE[kind]))
    # Which it is depends on the machine.
    if response.status_code == 200:
        assert response.text.count(WIDE[kind].rpartition(">")[2]) >= 1_000_000 or "notice:" in response.text
    elif response.status_code == 504:
        assert_explained(response, 504, "convert_timeout")
    else:
        assert_explained(response, 502, "memory|limit")
