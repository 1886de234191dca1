"""Holding back Ctrl-C and its kin while the service is between two known states."""

from __future__ import annotations

import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")


@contextmanager
def signals_held() -> Iterator[list[int]]:
    """Collect the signals that arrive, in place of acting on them."""
    arrived: list[int] = []
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():  # Only it is ever interrupted.
            for number in (getattr(signal, name) for name in _NAMES if hasattr(signal, name)):
                handler = signal.getsignal(number)
                if handler not in (None, signal.SIG_IGN):
                    stack.callback(signal.signal, number, handler)
                    signal.signal(number, lambda number, _: arrived.append(number))
        yield arrived


@contextmanager
def signals_delayed() -> Iterator[None]:
    """Act on a signal only after the block."""
    arrived: list[int] = []
    try:
        with signals_held() as arrived:
            yield
    finally:
        if arrived:
            signal.raise_signal(arrived[0])
