"""The values that an agent's own code made afresh in a run, paired with those of another run.

They are nonces, timestamps and new names that match the suite's `volatile` patterns. A value that
the code was given, by a service or by the model, is not among them, even if it matches.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from replayeval.cassette.recording import ModelStep, Recording
from replayeval.core.generated import is_distinctive_in_pair, origins, searchable_text


def client_value_pairs(
    old: Recording, new: Recording, volatile: Sequence[re.Pattern[str]]
) -> list[tuple[str, str]]:
    """Pair the values in the order in which they were first sent, if the runs have as many."""
    was, now = _made_by_the_client(old, volatile), _made_by_the_client(new, volatile)
    return list(zip(was, now, strict=True)) if len(was) == len(now) else []


def _made_by_the_client(run: Recording, volatile: Sequence[re.Pattern[str]]) -> list[str]:
    sightings = ((_matches(text, volatile), is_given) for text, is_given in _texts_of(run))
    return origins(sightings).made


def _texts_of(run: Recording) -> Iterator[tuple[str, bool]]:
    """Yield each message of a run as text, and whether the agent's code was given it."""
    for step in run.steps:
        if isinstance(step, ModelStep):
            yield searchable_text(step.call.response), True
            continue
        headers = {**step.own_headers, **step.request.headers}
        yield searchable_text(replace(step.request, headers=headers)), False
        yield searchable_text(step.response), True


def _matches(text: str, volatile: Sequence[re.Pattern[str]]) -> list[str]:
    found = (match[0] for pattern in volatile for match in pattern.finditer(text))
    return list(filter(is_distinctive_in_pair, found))
