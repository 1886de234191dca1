"""A few of the kills that `python -m tests.kills 50 --preset NAME` makes."""

import random
import signal

from tests.kills import Rig
from tests.support.kill_stories import preset_story


def test_the_server_is_as_it_was_after_a_kill_and_restore(server, workspace, unchanged):
    chance = random.Random(1)
    with preset_story(server) as story, Rig(story, workspace).opened() as rig:
        for _ in range(3):
            assert rig.record(rig.random_point(chance))[0] in (-signal.SIGKILL, 0)
            assert rig.problems() == []
