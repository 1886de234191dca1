"""The headers that a tool itself puts on its requests.

The mock reads few headers, but `X-Dry-Run` or a lost `Authorization` changes everything live. A
request's headers are compared with those of the most similar requests in the recording: the same
route, else any read or any write to the same place. Of a credential, only the scheme is stored.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from replayeval.cassette.recording import HttpStep
from replayeval.core.diff import MISSING, Difference
from replayeval.core.http import READ_METHODS, status_of
from replayeval.core.secrets.redaction import HIDDEN
from replayeval.runner.routing.side_traffic import fetched_token
from replayeval.runner.verdicts.tool_drift.activity import (
    Activity,
    RequestStep,
    ToolDrift,
    named,
    place_of,
    route_of,
)
from replayeval.runner.verdicts.tool_drift.likeness import Likeness
from replayeval.scoring.globs import matches_any

_SCHEME = re.compile(r"[A-Za-z][\w-]* ")
_VARIABLE = re.compile(r"redacted-var-(\w+)")


class Headers:
    def __init__(
        self,
        likeness: Likeness,
        ignored: Mapping[str, Collection[str]],
        variables: Collection[str],
    ) -> None:
        """`ignored` has each service's `ignore_headers`. `variables` have stand-ins offline."""
        self._likeness, self._ignored, self._variables = likeness, ignored, variables

    def drift(self, recorded: Activity, replayed: Activity) -> Iterator[ToolDrift]:
        # Some clients send credentials only once they have been challenged.
        old_steps = [s for s in recorded.requests if status_of(s.response) != 401]
        new_steps = [s for s in replayed.requests if status_of(s.response) != 401]
        by_route: dict[tuple[str, str, str], list[RequestStep]] = {}
        for step in old_steps:
            by_route.setdefault(route_of(step), []).append(step)
        told: set[tuple[str, ...]] = set()
        for step in new_steps:
            twins = by_route.get(route_of(step))
            if not twins and (isinstance(step, HttpStep) or fetched_token(step)):
                continue  # Another case's cassette answered it, as when a token is cached.
            if twins and len(twins) > 1 and not _is_read(recorded, step):
                # Each recorded write answers for one, so that two cannot go to the same tenant.
                twin, changes = self._nearest(twins, step)
                twins.remove(twin)
            else:
                twin, changes = self._compared(twins or [], step, old_steps, recorded)
            if len(old_steps) == len(recorded.requests):
                # The client had kept the challenge of an earlier case, which is where this shows.
                changes = [change for change in changes if not _awaits_challenge(change)]
            lines = tuple(change.describe("recorded", "sent") for change in changes)
            if lines and lines not in told:
                told.add(lines)
                advice = "If a header does not matter, list it in the service's `ignore_headers`."
                yield ToolDrift(
                    f"{named(step)} was sent with other headers", [*lines, advice], twin
                )

    def _compared(
        self,
        twins: Sequence[RequestStep],
        step: RequestStep,
        old_steps: Sequence[RequestStep],
        recorded: Activity,
    ) -> tuple[RequestStep, list[Difference]]:
        if twins:
            return self._nearest(twins, step)
        same_place = [old for old in old_steps if place_of(old) == place_of(step)]
        if not same_place:
            return step, []
        is_read = _is_read(recorded, step)
        if same_sort := [old for old in same_place if _is_read(recorded, old) == is_read]:
            return self._nearest(same_sort, step)
        # A first read need not carry all that the writes did, but it needs their credentials.
        twin, changes = self._nearest(same_place, step)
        return twin, [
            change for change in changes if change.new is not MISSING or _is_credential(change.old)
        ]

    def _nearest(
        self, candidates: Sequence[RequestStep], step: RequestStep
    ) -> tuple[RequestStep, list[Difference]]:
        compared = []
        for old in candidates:
            if not (changes := list(self._differences(old, step))):
                return old, []
            compared.append((old, changes))
        return min(compared, key=lambda pair: len(pair[1]))

    def _differences(self, recorded: RequestStep, sent: RequestStep) -> Iterator[Difference]:
        ignored = self._ignored.get(place_of(sent))
        if ignored is None:  # Elsewhere has no settings of its own, so it goes by every service's.
            ignored = [name for names in self._ignored.values() for name in names]
        for name in {**recorded.own_headers, **sent.own_headers}:
            old, new = (step.own_headers.get(name, MISSING) for step in (recorded, sent))
            if not matches_any(name, ignored) and not self._alike(old, new, name):
                yield Difference((name,), old, new)

    def _alike(self, old: object, new: object, name: str) -> bool:
        variable = _VARIABLE.search(old) if isinstance(old, str) else None
        if variable and variable[1] not in self._variables:
            return True  # The suite does not name it, so the tool cannot have it offline.
        if isinstance(old, str) and isinstance(new, str) and _is_credential(old):
            # Two variables may have had one value live, so which of them it is cannot be told.
            is_same_source = not variable or bool(_VARIABLE.search(new))
            return is_same_source and _scheme(old).lower() == _scheme(new).lower()
        return self._likeness.alike(old, new, name)


def _is_read(activity: Activity, step: RequestStep) -> bool:
    meaning = activity.meaning(step)
    return meaning.is_read if meaning else step.request.method in READ_METHODS


def _awaits_challenge(change: Difference) -> bool:
    return change.new is MISSING and _scheme(str(change.old)).lower() == "digest "


def _is_credential(stored: str) -> bool:
    return stored.endswith(HIDDEN) or bool(_VARIABLE.search(stored))


def _scheme(value: str) -> str:
    match = _SCHEME.match(value)
    return match[0] if match else ""
