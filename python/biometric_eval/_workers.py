"""The threads that do the work, which are kept from call to call."""

from __future__ import annotations

import functools
import os
from collections.abc import Callable
from typing import TypeVar

from . import _native

T = TypeVar("T")


def with_workers(work: Callable[[_native.Workers], T], threads: int = 0) -> T:
    """With 0 threads there is one for each core. Workers that were interrupted are not used again."""
    # A forked process has none of its parent's threads.
    idle = _idle_workers(os.getpid(), threads)
    try:
        workers = idle.pop()
    except IndexError:
        workers = _native.Workers(threads)
    result = work(workers)
    idle.append(workers)
    return result


@functools.cache
def _idle_workers(process: int, threads: int) -> list[_native.Workers]:
    return []
