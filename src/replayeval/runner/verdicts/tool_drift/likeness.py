"""Whether two values differ only in what is made afresh on each run.

A UUID or a timestamp is fresh if the run did not get it from anywhere: not from the state, not from
an answer to a read, and not from the model. So a new `request_id` is no difference, but a reference
to another item's id is one. For a recording that was made on 1 March 2025:

    recorded                      replayed on 9 March
    "run of 2025-03-01T10:00"     "run of 2025-03-09T14:30"     alike
    "run of 2025-03-01T10:00"     "run of 2025-09-09T14:30"     differs: further than the clock went
    "run of 2025-03-01T10:00"     "job of 2025-03-09T14:30"     differs outside the timestamp
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from replayeval.cassette.comparable import masked
from replayeval.cassette.recording import ModelStep, ServiceStep
from replayeval.core import generated
from replayeval.core.diff import MISSING, same
from replayeval.core.http import Response
from replayeval.core.jsontext import Json, loads_container
from replayeval.runner.verdicts.tool_drift.activity import Activity

_DAY = 86_400


class Likeness:
    def __init__(
        self,
        recorded: Activity,
        replayed: Activity,
        volatile: Sequence[re.Pattern[str]],
        age: float | None,
    ) -> None:
        """`age` is the seconds since the recording, if they are known."""
        self._recorded, self._replayed, self._volatile = recorded, replayed, volatile
        self._age = age

    def alike(self, old: Json, new: Json, name: str = "") -> bool:
        """Return whether a recorded value and a replayed one are equal but for fresh parts.

        `name` is the field that holds them, which a `volatile` pattern may mention.
        """
        if same(old, new):
            return True
        if old is MISSING or new is MISSING:
            return False
        return self._alike(masked(old, self._volatile, name), masked(new, self._volatile, name))

    def _alike(self, old: Json, new: Json) -> bool:
        if same(old, new):
            return True
        if isinstance(old, dict) and isinstance(new, dict):
            return old.keys() == new.keys() and all(self._alike(old[key], new[key]) for key in old)
        if isinstance(old, list) and isinstance(new, list):
            return len(old) == len(new) and all(map(self._alike, old, new))
        if isinstance(old, str) and isinstance(new, str):
            old_json, new_json = loads_container(old), loads_container(new)
            if isinstance(old_json, str) or isinstance(new_json, str):
                return self._alike_text(old, new)
            return self._alike(old_json, new_json)  # Both texts hold JSON.
        # A number may be a Unix time.
        are_integers = type(old) is int and type(new) is int
        are_floats = isinstance(old, float) and isinstance(new, float)
        return (are_integers or are_floats) and self._alike_text(str(old), str(new))

    def _alike_text(self, old: str, new: str) -> bool:
        # The split leaves the stamps at the odd positions, and the text around them at the even.
        old_parts, new_parts = generated.STAMP.split(old), generated.STAMP.split(new)
        if old_parts[::2] != new_parts[::2]:
            return False
        return all(map(self._alike_stamps, old_parts[1::2], new_parts[1::2]))

    def _alike_stamps(self, old: str, new: str) -> bool:
        """Return whether two UUIDs or times are equal, or were each made by their own run."""
        if old == new:
            return True
        if not generated.same_format(old, new) or old in self._given_then or new in self._given_now:
            return False
        if generated.is_uuid(old):
            return True
        then, now = generated.seconds_of(old), generated.seconds_of(new)
        if then is None or now is None or generated.is_distant_epoch(new):
            return False
        # A time that is counted from the clock moves with it, give or take rounding and zones.
        moved = now - then
        return moved >= -_DAY and (self._age is None or moved <= self._age + _DAY)

    @cached_property
    def _given_then(self) -> set[str]:
        return _given_to(self._recorded)

    @cached_property
    def _given_now(self) -> set[str]:
        return _given_to(self._replayed)


def _given_to(activity: Activity) -> set[str]:
    """Return the UUIDs and timestamps that a run met before it sent them."""
    sightings = (
        (generated.STAMP.findall(text), is_given) for text, is_given in _texts_of(activity)
    )
    return set(generated.origins(sightings).given)


def _texts_of(activity: Activity) -> Iterator[tuple[str, bool]]:
    """Yield each text of a run in order, and whether the run was given it or made it."""
    yield repr(activity.before), True
    for step in activity.steps:
        if isinstance(step, ModelStep):
            yield repr(step.call.response), True
            continue
        yield repr(step.request), False
        if isinstance(step, ServiceStep) and step.changes:
            ids = [
                activity.catalog.id_in(address, document)
                for address, document in step.changes.items()
                if document
            ]
            yield repr(ids), True
            yield repr(step.changes), False  # The service's own stamps are as fresh as the tool's.
        elif isinstance(step.response, Response):
            yield step.response.body.decode("latin-1"), True
