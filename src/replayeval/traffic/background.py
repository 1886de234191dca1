"""The threads, jobs and tasks that a case started, and that may outlive its agent's reply.

They matter twice. A case waits a little for them, since one that then writes must not pass. And
while any is at work, the patches stay in, so that its requests are still refused.
"""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass

BRIEF_SECONDS = 1.0
"""How long to wait for a daemon thread or a task, which may be meant to run for ever."""

LONG_SECONDS = 10.0
"""How long to wait for work that Python itself would wait for before it exits."""

_POLL_SECONDS = 0.002


@dataclass(frozen=True, slots=True)
class Work:
    is_running: Callable[[], bool]
    patience: float
    """How many seconds it is waited for."""


_of_every_case: set[Background] = set()
"""Those that may still have work running, even if their case is over."""


class Background:
    """The work of one case, by the thread, future or task that does it."""

    def __init__(self) -> None:
        self._work: dict[object, Work] = {}

    def add(self, worker: object, work: Work) -> None:
        self._work[worker] = work
        _of_every_case.add(self)

    def running(self) -> list[Work]:
        return [work for work in list(self._work.values()) if work.is_running()]

    def wait(self, should_stop: Callable[[], bool]) -> None:
        """Wait until all the work has ended, or has been waited for long enough."""
        started = time.monotonic()
        while not should_stop():
            waited = time.monotonic() - started
            if all(work.patience <= waited for work in self.running()):
                return
            time.sleep(_POLL_SECONDS)

    def forget_if_done(self) -> None:
        if not self.running():
            _of_every_case.discard(self)
            self._work.clear()


def any_is_running() -> bool:
    for background in list(_of_every_case):
        background.forget_if_done()
    return bool(_of_every_case)
