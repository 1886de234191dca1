import os
import sys
import threading

import pytest

from replayeval.runner import workers


@pytest.mark.skipif(sys.platform != "linux", reason="threads are held to a core on Linux only")
def test_users_code_and_its_caller_keep_every_core():
    allowed, release = os.sched_getaffinity(0), threading.Event()
    for _ in range(3):
        assert workers.call(lambda: os.sched_getaffinity(0), 60) == allowed
        assert os.sched_getaffinity(0) == allowed
    with pytest.raises(workers.TimedOut):
        workers.call(release.wait, 0.01)
    release.set()
    assert os.sched_getaffinity(0) == allowed
