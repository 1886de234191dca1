"""Whether two values differ only in what is made afresh on each run.

A UUID or a timestamp is fresh if the run did not get it from anywhere: not from the state, not from
an answer to a read, and not from the model. So a new `request_id` is no difference, but a
reference to another item's id is one.
"""

from __future__ import annotations

import re
import time
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from functools import cached_property

from replayeval.cassette.comparable import masked
from replayeval.cassette.recording import ModelStep, ServiceStep
from replayeval.core.diff import MISSING, same
from replayeval.core.http import Response
from replayeval.core.jsontext import Json, loads_container
from replayeval.runner.tool_drift.activity import Activity

_UUID = (
    r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{12}[1467][0-9a-f]{3}[89ab][0-9a-f]{15}"
)
_ISO_TIME = (
    r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?"
    r"|20\d\d[01]\d[0-3]\d(?:[T_-]?\d{6}Z?)?"
)
_HTTP_TIME = r"\w{3}, \d\d \w{3} \d{4} \d\d:\d\d:\d\d GMT"
_EPOCH = r"[12]\d{9}(?:\d{3}){0,3}(?:\.\d+)?"
_STAMP = re.compile(rf"(?<![^\W_])({_UUID}|{_ISO_TIME}|{_HTTP_TIME}|{_EPOCH})(?![^\W_])", re.I)
_DAY = 86_400
_FURTHEST_EPOCH = 400 * _DAY  # Further from now, ten digits are more likely a size or a limit.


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
        """`name` is the field that holds them, which a `volatile` pattern may mention."""
        if same(old, new):
            return True
        if old is MISSING or new is MISSING:
            return False
        return self._alike(masked(old, self._volatile, name), masked(new, self._volatile, name))

    def _alike(self, old: Json, new: Json) -> bool:
        if same(old, new):
            return True
        if isinstance(old, dict) and isinstance(new, dict):
            return old.keys() == new.keys() and all(self._alike(old[k], new[k]) for k in old)
        if isinstance(old, list) and isinstance(new, list):
            return len(old) == len(new) and all(map(self._alike, old, new))
        if isinstance(old, str) and isinstance(new, str):
            parsed = loads_container(old), loads_container(new)
            if not any(isinstance(value, str) for value in parsed):
                return self._alike(*parsed)
            return self._alike_text(old, new)
        are_numbers = type(old) is type(new) is int or all(isinstance(v, float) for v in (old, new))
        return are_numbers and self._alike_text(str(old), str(new))

    def _alike_text(self, old: str, new: str) -> bool:
        left, right = _STAMP.split(old), _STAMP.split(new)
        return left[::2] == right[::2] and all(map(self._alike_stamps, left[1::2], right[1::2]))

    def _alike_stamps(self, old: str, new: str) -> bool:
        if old == new:
            return True
        if _shape(old) != _shape(new) or old in self._given_then or new in self._given_now:
            return False
        if re.fullmatch(_UUID, old, re.I):
            return True
        then, now = _seconds(old), _seconds(new)
        if then is None or now is None:
            return False
        if re.fullmatch(_EPOCH, new) and abs(now - time.time()) > _FURTHEST_EPOCH:
            return False
        # A time that is counted from the clock moves with it, give or take rounding and zones.
        return now - then >= -_DAY and (self._age is None or now - then <= self._age + _DAY)

    @cached_property
    def _given_then(self) -> set[str]:
        return _given_to(self._recorded)

    @cached_property
    def _given_now(self) -> set[str]:
        return _given_to(self._replayed)


def _given_to(activity: Activity) -> set[str]:
    """Return the UUIDs and timestamps that a run met before it sent them."""
    made: set[str] = set()
    given: set[str] = set()
    for text, is_given in _texts_of(activity):
        stamps = set(_STAMP.findall(text))
        if is_given:
            given |= stamps - made
        else:
            made |= stamps - given
    return given


def _texts_of(activity: Activity) -> Iterator[tuple[str, bool]]:
    yield repr(activity.before), True
    for step in activity.steps:
        if isinstance(step, ModelStep):
            yield repr(step.call.response), True
            continue
        yield repr(step.request), False
        if isinstance(step, ServiceStep) and step.changes:
            catalog, changes = activity.catalog, step.changes.items()
            yield repr([catalog.id_in(at, document) for at, document in changes if document]), True
            yield repr(step.changes), False  # The service's own stamps are as fresh as the tool's.
        elif isinstance(step.response, Response):
            yield step.response.body.decode("latin-1"), True


def _shape(stamp: str) -> str:
    # A fraction of a second loses its trailing zeros, and a zone differs between machines.
    bare = re.sub(r"\.\d+", "", stamp)
    if re.fullmatch(_HTTP_TIME, bare):
        return "http"
    return re.sub(r"[0-9a-fA-F]", "0", bare).replace("+", "-")


def _seconds(stamp: str) -> float | None:
    try:
        if re.fullmatch(_EPOCH, stamp):
            return float(stamp[:10])
        if re.fullmatch(_HTTP_TIME, stamp):
            return parsedate_to_datetime(stamp).timestamp()
        moment = datetime.fromisoformat(re.sub(r"^(\d{8})(?=\d)", r"\1T", stamp))
    except ValueError:
        return None
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
