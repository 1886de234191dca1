"""Fields that an update must carry although it does not change them, or must not carry at all.

Some services want an item's name in the body as well as in the path, and some take a field only
when the item is made:

    PUT /pools/a {"pool": "a", "slots": 6}                  200
    PUT /pools/a {"slots": 6}                               400   the route `repeats` `pool`
    PUT /pools/a {"pool": "a", "slots": 6, "zone": "eu"}    400   it goes `without` `zone`

The mock refuses updates like the last two. Other such failures say nothing about their values.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from replayeval.core.diff import same
from replayeval.learning.fields.accepted import Accepted
from replayeval.learning.histories.timeline import Step
from replayeval.service.fields import below, value_at
from replayeval.service.route import RouteKey

_BAD_BODY = (400, 403, 422, 500)


class UpdateFields(NamedTuple):
    repeats: Sequence[str] = ()
    without: Sequence[str] = ()


def find_update_fields(
    steps: Sequence[Step], accepted: Accepted, in_every_create: Collection[str]
) -> dict[RouteKey, UpdateFields]:
    """Return such fields by route, and take away the outcome of the failures that they explain."""
    taken: defaultdict[RouteKey, list[Step]] = defaultdict(list)
    failed: defaultdict[RouteKey, list[Step]] = defaultdict(list)
    for step in steps:
        if step.is_write and step.call.is_item and isinstance(step.call.sent, dict):
            if step.wrote:
                taken[step.key.plain].append(step)
            elif step.outcome == "rejected" and step.status in _BAD_BODY:
                failed[step.key.plain].append(step)

    found = {}
    for key, successes in taken.items():
        puzzles = [
            step for step in failed[key] if step.before and _has_known_values(step, accepted)
        ]
        # To leave out what a create needs too is the fault `required`, except in a PATCH.
        required = set() if key.method == "PATCH" else {f for f in in_every_create if "." not in f}
        found[key] = fields = _explaining(puzzles, successes, required)
        for step in failed[key]:
            sent = _fields_of(step)
            if not sent.issuperset(fields.repeats) or not sent.isdisjoint(fields.without):
                step.outcome = None
    return found


def _explaining(
    puzzles: Sequence[Step], successes: Sequence[Step], required: set[str]
) -> UpdateFields:
    bodies = [_fields_of(step) for step in successes]
    always, ever = set.intersection(*bodies), set.union(*bodies)
    repeats: set[str] = set()
    without: set[str] = set()
    for sent in map(_fields_of, puzzles):
        if sent - ever:
            without |= sent - ever
        elif sent >= required & always:
            repeats |= always - sent
    return UpdateFields(sorted(repeats), sorted(without))


def _fields_of(step: Step) -> set[str]:
    return {below("", name) for name in step.call.sent}


def _has_known_values(step: Step, accepted: Accepted) -> bool:
    """Return whether an update sent only values that the service is known to take."""
    sent = {field: value_at(step.call.sent, field) for field in _fields_of(step)}
    return bool(sent) and all(any(same(sent[f], v) for v in accepted.get(f, ())) for f in sent)
