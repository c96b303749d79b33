"""Gives freed memory back to the system. glibc would keep what the largest page needed."""

import gc
import sys

# Under load the memory would be taken again at once, so a process waits until it has been idle this long.
IDLE_SECONDS = 1.0


def trim_heap() -> None:
    gc.collect()  # Dead cycles can hold whole pages, and an idle process never gets round to them.
    if sys.platform == "linux":
        import ctypes

        if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):  # musl has none.
            trim(0)
