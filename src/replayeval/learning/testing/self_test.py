"""How the rules do on traffic that they were not learned from.

To reproduce its own evidence shows little, since rules can be fitted to anything. So each history
is left out in turn, the rest is learned, and the one left out is played to those rules.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from replayeval.core.diff import same
from replayeval.learning.histories.timeline import Timeline
from replayeval.learning.knowledge import Histories
from replayeval.learning.learner import learn
from replayeval.learning.lesson import Lesson
from replayeval.learning.testing.playback import Verdict, play_back
from replayeval.service.calls import content
from replayeval.service.description import ServiceDescription, combined_settings, written
from replayeval.service.kind import path_shape

_MOST_ROUNDS = 8
"""With more histories than this, several are left out at a time."""


def leave_one_out(
    histories: Histories, declared: ServiceDescription, lesson: Lesson, *, in_suite: bool
) -> Counter[Verdict]:
    """Return the verdicts on every exchange. They are none if there is only one history."""
    verdicts: Counter[Verdict] = Counter()
    rounds = min(len(lesson.timelines), _MOST_ROUNDS)
    if rounds < 2:
        return verdicts
    for number in range(rounds):
        left_out = lesson.timelines[number::rounds]
        labels = {timeline.label for timeline in left_out}
        rest = {label: history for label, history in histories.items() if label not in labels}
        description = _by_ids(declared, learn(rest, declared, in_suite=in_suite), lesson)
        verdicts += play_back(description, left_out).count()
        verdicts.update(_on_other_requests(description, left_out))
    return verdicts


def _by_ids(declared: ServiceDescription, partial: Lesson, whole: Lesson) -> ServiceDescription:
    """Return a partial lesson's rules for the kinds that the whole one found too, without keys."""
    settings = combined_settings(written(declared, ServiceDescription), partial.settings)
    shapes = {name: path_shape(kind["path"]) for name, kind in whole.settings["resources"].items()}
    kinds = {
        name: {**kind, "key": None}
        for name, kind in settings["resources"].items()
        if shapes.get(name) == path_shape(kind["path"])
    }
    return ServiceDescription.model_validate({**settings, "resources": kinds})


def _on_other_requests(
    description: ServiceDescription, timelines: Sequence[Timeline]
) -> list[Verdict]:
    """Judge the exchanges that are about no kind, which only a fixed answer can meet."""
    verdicts: list[Verdict] = []
    for timeline in timelines:
        for exchange, _ in timeline.others:
            if (reply := description.fixed.get(str(exchange.request))) is None:
                verdicts.append("refused")
            else:
                is_same = same(content(reply.response({})), content(exchange.response))
                verdicts.append("right" if is_same else "wrong")
    return verdicts
