"""Fields that an update must carry although it does not change them.

Some services want the whole item in a PATCH, or its name in the body as well as in the path:

    PATCH /pools/a {"pool": "a", "slots": 6}    200
    PATCH /pools/a {"slots": 6}                 400

Nothing is wrong with the 6, so the route `repeats` `pool`, and the mock refuses an update without
it. Other failures that lack `pool` then say nothing about the values in them.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Sequence

from replayeval.core.diff import same
from replayeval.core.jsontext import JsonObject
from replayeval.learning.fields.accepted import Accepted
from replayeval.learning.histories.timeline import Step
from replayeval.service.fields import below
from replayeval.service.route import RouteKey

_BAD_BODY = (400, 422, 500)


def find_repeats(
    steps: Sequence[Step], accepted: Accepted, in_every_create: Collection[str]
) -> dict[RouteKey, list[str]]:
    """Return such fields by route, and take away the outcome of the failures that they explain."""
    taken: defaultdict[RouteKey, list[JsonObject]] = defaultdict(list)
    failed: defaultdict[RouteKey, list[Step]] = defaultdict(list)
    for step in steps:
        if step.is_write and step.call.is_item and isinstance(step.call.sent, dict):
            if step.wrote:
                taken[step.key.plain].append(step.call.sent)
            elif step.outcome == "rejected" and step.status in _BAD_BODY:
                failed[step.key.plain].append(step)

    found = {}
    for key, bodies in taken.items():
        always = [name for name in bodies[0] if all(name in body for body in bodies)]
        if key.method != "PATCH":  # What a create needs too is `required`.
            always = [name for name in always if below("", name) not in in_every_create]
        needed = {
            name
            for step in failed[key]
            if step.before and _is_faultless(step, accepted, in_every_create)
            for name in always
            if name not in step.call.sent
        }
        for step in failed[key]:
            if not needed <= step.call.sent.keys():
                step.outcome = None
        if needed:
            found[key] = [below("", name) for name in always if name in needed]
    return found


def _is_faultless(step: Step, accepted: Accepted, in_every_create: Collection[str]) -> bool:
    """Return whether an update sent only values that the service is known to take."""
    sent = {below("", name): value for name, value in step.call.sent.items()}
    outermost = {field for field in in_every_create if "." not in field}
    if not sent or (step.key.method != "PATCH" and not outermost <= sent.keys()):
        return False
    return all(any(same(sent[f], known) for known in accepted.get(f, ())) for f in sent)
