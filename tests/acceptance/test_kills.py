"""`record` as a process of its own, stopped in mid-case. tests/kills.py does this 200 times."""

import os
import random
import signal

import pytest

from tests.kills import Rig
from tests.support.kill_stories import kinto_story

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")


@pytest.mark.slow
def test_kinto_is_as_it_was_after_any_signal(kinto, workspace):
    chance = random.Random(3)
    with Rig(kinto_story(kinto), workspace).opened() as rig:
        for signals in ([signal.SIGINT, signal.SIGINT], [signal.SIGTERM, signal.SIGINT]):
            code, output = rig.record((chance.randrange(rig.length // 2) + 40, "after"), signals)
            assert code == 130, output
            assert kinto.snapshot() == rig.before

        blocked = 0
        for _ in range(3):
            assert rig.record(rig.random_point(chance))[0] == -signal.SIGKILL
            if kinto.snapshot() != rig.before:
                blocked += 1
                assert (
                    "replayeval restore" in workspace.cli("record", "--force", env=rig.env).output
                )
            assert rig.problems() == []
        assert blocked
