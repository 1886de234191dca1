"""Ctrl-C and its kin, which must never land while the service is between two known states."""

from __future__ import annotations

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any

_NAMES = ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")
_SIGNALS = [signal.Signals[name] for name in _NAMES if hasattr(signal, name)]


def interruptible(cancelled: threading.Event) -> AbstractContextManager[None]:
    """Within the block, a signal only sets `cancelled`, so that work stops where it is safe."""

    def applies(number: signal.Signals, handler: object) -> bool:
        # An ignored SIGHUP stays ignored, since that is what nohup is for. An ignored Ctrl-C does
        # not, since a shell arranges that for every background job without being asked.
        return number.name != "SIGHUP" or handler != signal.SIG_IGN

    return _handled_by(lambda *_: cancelled.set(), applies)


def termination_as_interrupt() -> AbstractContextManager[None]:
    """Have SIGTERM unwind the stack as Ctrl-C does, so that the undo runs."""
    return _handled_by(signal.default_int_handler, lambda _, handler: handler == signal.SIG_DFL)


@contextmanager
def signals_held() -> Iterator[list[int]]:
    """Collect the signals that arrive, in place of acting on them."""
    arrived: list[int] = []
    with _handled_by(
        lambda number, _: arrived.append(number), lambda _, handler: handler != signal.SIG_IGN
    ):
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


@contextmanager
def _handled_by(
    handler: Callable[[int, Any], object], applies: Callable[[signal.Signals, object], bool]
) -> Iterator[None]:
    """Install a handler for the block. `applies` gets each signal and its present handler."""
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():  # Only it is ever interrupted.
            for number in _SIGNALS:
                previous = signal.getsignal(number)
                # None is a handler that was not set from Python, which could not be put back.
                if previous is not None and applies(number, previous):
                    stack.callback(signal.signal, number, previous)
                    signal.signal(number, handler)
        yield
