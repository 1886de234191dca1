"""The headers that a tool itself puts on its requests.

The mock reads few headers, but `X-Dry-Run` or a lost `Authorization` changes everything live. A
request's headers are compared with those of the most similar request in the recording. If a tool
that used to PATCH `/configs/billing` now PUTs it, the candidates are the first of these that exist:

    1. the recorded requests for `PUT /configs/billing`
    2. any recorded write to that service, such as the PATCH
    3. any recorded request to that service

Of a credential, only the scheme and the name of its variable are stored.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from replayeval.cassette.recording import HttpStep
from replayeval.core.diff import MISSING, Difference
from replayeval.core.http import status_of
from replayeval.core.secrets.redaction import HIDDEN
from replayeval.runner.routing.side_traffic import fetched_token
from replayeval.runner.verdicts.tool_drift.activity import (
    Activity,
    RequestStep,
    ToolDrift,
    destination_of,
    label_of,
    route_of,
)
from replayeval.runner.verdicts.tool_drift.likeness import Likeness
from replayeval.scoring.globs import matches_any

# The first word of a value such as `Bearer ...`, with the space after it.
_SCHEME = re.compile(r"[A-Za-z][\w-]* ")
_VARIABLE = re.compile(r"redacted-var-(\w+)")
_ADVICE = "If a header does not matter, list it in the service's `ignore_headers`."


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
        """Yield each distinct difference in headers once, with the first request that shows it."""
        # Some clients send credentials only once they have been challenged.
        old_steps = [step for step in recorded.requests if status_of(step.response) != 401]
        new_steps = [step for step in replayed.requests if status_of(step.response) != 401]
        was_challenged = len(old_steps) != len(recorded.requests)
        by_route: dict[tuple[str, str, str], list[RequestStep]] = {}
        for step in old_steps:
            by_route.setdefault(route_of(step), []).append(step)

        reported: set[tuple[str, ...]] = set()
        for step in new_steps:
            same_route = by_route.get(route_of(step))
            if same_route:
                nearest, changes = self._nearest(same_route, step)
                if len(same_route) > 1 and not recorded.is_read(step):
                    # Each recorded write answers for one, so that two cannot go to the same tenant.
                    same_route.remove(nearest)
            elif isinstance(step, HttpStep) or fetched_token(step):
                continue  # Another case's cassette answered it, as when a token is cached.
            else:
                nearest, changes = self._nearest_on_other_routes(step, old_steps, recorded)
            if not was_challenged:
                # When it was recorded, the client still had the challenge of an earlier case.
                changes = [change for change in changes if not _awaits_challenge(change)]
            lines = tuple(change.describe("recorded", "sent") for change in changes)
            if lines and lines not in reported:
                reported.add(lines)
                message = f"{label_of(step)} was sent with other headers"
                yield ToolDrift(message, [*lines, _ADVICE], nearest)

    def _nearest_on_other_routes(
        self, step: RequestStep, old_steps: Sequence[RequestStep], recorded: Activity
    ) -> tuple[RequestStep, list[Difference]]:
        same_service = [old for old in old_steps if destination_of(old) == destination_of(step)]
        if not same_service:
            return step, []
        is_read = recorded.is_read(step)
        same_sort = [old for old in same_service if recorded.is_read(old) == is_read]
        if same_sort:
            return self._nearest(same_sort, step)
        # A first read need not carry all that the writes did, but it needs their credentials.
        nearest, changes = self._nearest(same_service, step)
        return nearest, [
            change for change in changes if change.new is not MISSING or _is_credential(change.old)
        ]

    def _nearest(
        self, candidates: Sequence[RequestStep], step: RequestStep
    ) -> tuple[RequestStep, list[Difference]]:
        """Return the candidate whose headers differ least from a request's, and how they do."""
        compared = []
        for old in candidates:
            changes = list(self._differences(old, step))
            if not changes:
                return old, []
            compared.append((old, changes))
        return min(compared, key=lambda pair: len(pair[1]))

    def _differences(self, recorded: RequestStep, sent: RequestStep) -> Iterator[Difference]:
        ignored = self._ignored.get(destination_of(sent))
        if ignored is None:  # Another host has no settings, so it goes by every service's.
            ignored = [name for names in self._ignored.values() for name in names]
        for name in {**recorded.own_headers, **sent.own_headers}:
            old = recorded.own_headers.get(name, MISSING)
            new = sent.own_headers.get(name, MISSING)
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


def _awaits_challenge(change: Difference) -> bool:
    """Return whether Digest credentials are missing, which a client sends only when asked."""
    return change.new is MISSING and _scheme(str(change.old)).lower() == "digest "


def _is_credential(stored: str) -> bool:
    return stored.endswith(HIDDEN) or bool(_VARIABLE.search(stored))


def _scheme(value: str) -> str:
    match = _SCHEME.match(value)
    return match[0] if match else ""
