"""Handing work to another thread without moving it to another core.

Linux wakes a thread on an idle core, whose caches are cold. A replayed case changes threads twice,
and that cost a fifth of its time. Only sleeping threads are held: users' code has every core.
"""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Callable
from functools import cache


def hold_here(sleeper: int | None) -> Callable[[], None]:
    """Make this thread, and the one with this native id, wake on this core.

    Each must call what is returned as soon as it wakes.
    """
    if sys.platform != "linux" or sleeper is None:
        return lambda: None
    allowed = os.sched_getaffinity(0)
    with contextlib.suppress(OSError, ValueError, ImportError, AttributeError):
        here = {_core_finder()()}
        os.sched_setaffinity(sleeper, here)
        os.sched_setaffinity(0, here)

    def let_go() -> None:
        with contextlib.suppress(OSError):
            os.sched_setaffinity(0, allowed)

    return let_go


@cache
def _core_finder() -> Callable[[], int]:
    import ctypes

    return ctypes.PyDLL(None).sched_getcpu
