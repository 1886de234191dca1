"""The values that an agent's own code made afresh in a run, paired with those of another run.

They are nonces, timestamps and new names that match the suite's `volatile` patterns. A value that
the code was given, by a service or by the model, is not among them, even if it matches.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from urllib.parse import unquote

from replayeval.cassette.counterparts import is_distinctive
from replayeval.cassette.recording import ModelStep, Recording
from replayeval.core.http import NoResponse, Request, Response


def client_value_pairs(
    old: Recording, new: Recording, volatile: Sequence[re.Pattern[str]]
) -> list[tuple[str, str]]:
    """Pair the values in the order in which they were first sent, if the runs have as many."""
    was, now = _made_by_the_client(old, volatile), _made_by_the_client(new, volatile)
    return list(zip(was, now, strict=True)) if len(was) == len(now) else []


def _made_by_the_client(run: Recording, volatile: Sequence[re.Pattern[str]]) -> list[str]:
    made: list[str] = []
    known: set[str] = set()
    for step in run.steps:
        if isinstance(step, ModelStep):
            known.update(_matches(_text(step.call.response), volatile))
            continue
        parts = [unquote(step.request.url), *step.own_headers.values(), _text(step.request)]
        for value in _matches("\n".join(parts), volatile):
            if value not in known:
                known.add(value)
                made.append(value)
        known.update(_matches(_text(step.response), volatile))
    return made


def _matches(text: str, volatile: Sequence[re.Pattern[str]]) -> list[str]:
    found = (match[0] for pattern in volatile for match in pattern.finditer(text))
    return list(filter(is_distinctive, found))


def _text(message: Request | Response | NoResponse) -> str:
    if isinstance(message, NoResponse):
        return ""
    return "\n".join([*message.headers.values(), message.body.decode(errors="replace")])
