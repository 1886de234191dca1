"""Resources that a service is still working on after it has answered.

A new config may read `{"status": "pending", "url": null}` and, a moment later, `{"status": "ready",
"url": "https://…"}`. Nobody else has touched it, so that change is the outcome of our own write. It
is recognised by the status: a field with such a name enters or leaves a value that means "busy".
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from replayeval.core.diff import MISSING, Difference, FieldPath, differences
from replayeval.core.jsontext import Json, copied
from replayeval.live.journal import Entry
from replayeval.service.state import Document

_STATUS = re.compile(r"(?i)status|state|phase")
_BUSY = re.compile(
    r"(?i)(?:.*[_ -])?(?:pending|queued|accepted|in[_ -]?progress|creating|provisioning|starting"
    r"|initiali[sz]ing|updating|modifying|applying|deploying|syncing|processing|reconciling"
    r"|deleting|terminating)"
)
_STEP_SECONDS = 0.25


def is_busy(document: Document | None) -> bool:
    """Return whether a status, at the top or one level down, says that work is going on."""
    for name, value in (document or {}).items():
        if _says_busy((name,), value):
            return True
        if isinstance(value, dict):
            for inner_name, inner_value in value.items():
                if _says_busy((name, inner_name), inner_value):
                    return True
    return False


def with_progress(entry: Entry, now: Document) -> Document | None:
    """Return what a resource was last seen to hold, plus the service's own progress since."""
    if entry.holds is None or not (is_busy(entry.holds) or is_busy(now)):
        return entry.holds
    changes = list(differences(entry.holds, now))
    progress = [change for change in changes if _is_progress(change)]
    if entry.is_lent:
        # A loan is put back, which would wipe out whatever is wrongly taken for progress here.
        progress = [change for change in progress if change.path[0] not in entry.written]
    elif progress:
        # As its work goes on, the service also fills in fields that were empty.
        progress += [change for change in changes if change.old in (MISSING, None, "")]

    expected = copied(entry.holds)
    for change in progress:
        holder = expected
        for key in change.path[:-1]:
            holder = holder[key]
        if isinstance(holder, dict) and change.new is not MISSING:
            holder[change.path[-1]] = change.new
    return dict(expected)


def pauses_up_to(seconds: float) -> Iterator[float]:
    """Yield pauses that add up to about this long, starting with a short one."""
    yield _STEP_SECONDS / 5
    yield from [_STEP_SECONDS] * int(seconds / _STEP_SECONDS)


def _is_progress(change: Difference) -> bool:
    return _says_busy(change.path, change.old) or _says_busy(change.path, change.new)


def _says_busy(path: FieldPath, value: Json) -> bool:
    is_status = isinstance(value, str) and _STATUS.search(str(path[-1]))
    return bool(is_status and _BUSY.fullmatch(value))
