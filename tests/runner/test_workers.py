import threading

import pytest

from replayeval.runner.case import workers


def test_code_that_overruns_keeps_its_thread_and_holds_nothing_up():
    release, stuck = threading.Event(), []

    def overrun():
        stuck.append(threading.get_ident())
        release.wait()

    with pytest.raises(workers.TimedOut):
        workers.call(overrun, 0.05)
    assert workers.call(threading.get_ident, 60) not in stuck
    release.set()
