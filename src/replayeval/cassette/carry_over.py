"""Writing a new recording with the old one's generated values, so that git shows what changed.

Recording again gives every call a new id, every resource new timestamps and every step a new seal.
If the tools sent the same requests and returned the same results as before, all of that is noise.
The old service steps are then kept whole, and the new model steps take the old values:

    old:  system: Be brief.    call_a1 get billing -> {updated: 1700}    "Updated at 1700."
    new:  system: Be kind.     call_b2 get billing -> {updated: 1855}    "It changed at 1855."
    kept: system: Be kind.     call_a1 get billing -> {updated: 1700}    "It changed at 1700."

What is kept must replay, so every request in it has to be the one that the agent will send when
it is given the old values. Wherever that is not certain, the new run is written as it came.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from replayeval.cassette.comparable import masked
from replayeval.cassette.counterparts import Counterparts
from replayeval.cassette.equivalence import matching, paired_values, same_requests
from replayeval.cassette.layout import cassette_data, read_cassette
from replayeval.cassette.recording import Cassette, ModelStep, Recording
from replayeval.cassette.state_format import state_data
from replayeval.core import jsontext
from replayeval.core.diff import MISSING, same
from replayeval.core.generated import is_distinctive_in_pair
from replayeval.core.jsontext import Json, JsonObject
from replayeval.core.pairing import WORD, Pairing
from replayeval.providers.requests import tool_results
from replayeval.providers.shapes import mapping, without

_SAID_BY_THE_MODEL = ("reply", "events", "response")
_TIME_KEYS = ("created", "created_at", "completed_at", "createTime")


class _Uncertain(Exception):
    """A changed value may depend on a generated one, in a way that cannot be traced back."""


def with_old_values(
    old: Cassette,
    new: Cassette,
    generated: Mapping[str, frozenset[str]],
    volatile: Sequence[re.Pattern[str]] = (),
) -> Cassette:
    """Return `new`, with the old generated values in each run whose tools did the same."""
    if not same(old.state, new.state):
        return new
    kept = [
        _kept_run(replace(old, runs=[was]), replace(new, runs=[now]), generated, volatile)
        for was, now in zip(old.runs, new.runs, strict=False)
    ]
    if len(kept) == len(new.runs) and all(kept):
        return replace(new, runs=list(filter(None, kept)), found=old.found)
    if not same(old.found, new.found):
        return new  # The runs share `found`, so either all of them take its old values or none.
    runs = [run or now for run, now in zip(kept, new.runs, strict=False)]
    return replace(new, runs=runs + new.runs[len(runs) :])


def _kept_run(
    old: Cassette,
    new: Cassette,
    generated: Mapping[str, frozenset[str]],
    volatile: Sequence[re.Pattern[str]],
) -> Recording | None:
    """Return the one run of `new` with the values of the one in `old`, or None if it cannot be."""
    old_data, new_data = cassette_data(old), cassette_data(new)
    # Read back, the new run has the same plain form as one from a file.
    was, now = old.runs[0], read_cassette(new_data).runs[0]
    if _model_places(was) != _model_places(now):
        return None
    values = paired_values(old, replace(new, runs=[now]), generated, volatile)
    if same_requests(was, now, values) is None or not _same_results(was, now, values, volatile):
        return None
    if not values.alike(state_data(old.found), state_data(new.found)):
        return None
    try:
        merged = _Merger(values, volatile).cassette(old_data, new_data)
    except _Uncertain:
        return None
    steps = [
        step if isinstance(step, ModelStep) else old_step
        for step, old_step in zip(read_cassette(merged).runs[0].steps, was.steps, strict=True)
    ]
    others = {kind: was.others.get(kind, count) for kind, count in now.others.items()}
    return replace(new.runs[0], steps=steps, seeded=was.seeded, others=others)


def _model_places(run: Recording) -> list[bool]:
    return [isinstance(step, ModelStep) for step in run.steps]


def _same_results(
    old: Recording, new: Recording, values: Counterparts, volatile: Sequence[re.Pattern[str]]
) -> bool:
    """Return whether each model call was told the same by the tools, in whatever order."""

    def results(step: ModelStep) -> list[Json]:
        outputs = tool_results(step.call.api, step.call.request)
        return [masked(jsontext.parsed_if_text(output.content), volatile) for output in outputs]

    return all(
        matching(results(was), results(now), values.alike) is not None
        for was, now in zip(old.steps, new.steps, strict=True)
        if isinstance(was, ModelStep) and isinstance(now, ModelStep)
    )


class _Merger:
    """Merges two cassettes as they stand in their files: old where alike, and new elsewhere."""

    def __init__(self, values: Counterparts, volatile: Sequence[re.Pattern[str]]) -> None:
        self._values, self._volatile = values, volatile
        self._moved = {new for old, new in values.pairing if old != new}
        # Only a value that is long, and that had one old value, can be put back within a text.
        self._restorable = Pairing()
        for new in filter(is_distinctive_in_pair, self._moved):
            olds = values.pairing.to_old.partners(new) - {new}
            if len(olds) == 1:
                self._restorable.add(olds.pop(), new)

    def cassette(self, old: JsonObject, new: JsonObject) -> JsonObject:
        steps: list[JsonObject] = []
        for was, now in zip(old["runs"][0]["steps"], new["runs"][0]["steps"], strict=True):
            if "model" in now:
                step = self._model_step(mapping(was.get("model")), now["model"], is_first=not steps)
                now = {"model": step}
            steps.append(now)
        tools = self._merged(old.get("tools", {}), new.get("tools", {}), may_be_derived=False)
        return {**new, "runs": [{"steps": steps}], "tools": tools}

    def _model_step(self, old: JsonObject, new: JsonObject, *, is_first: bool) -> JsonObject:
        step = {}
        for key, value in new.items():
            if key == "usage":
                step[key] = value
            elif key != "envelope":
                # Before its first request, the agent has been given nothing to compute with.
                may_be_derived = not is_first and key not in _SAID_BY_THE_MODEL
                step[key] = self._merged(old.get(key, MISSING), value, may_be_derived)
        step["envelope"] = self._envelope(old.get("envelope", {}), new.get("envelope", {}))
        return step

    def _envelope(self, old: JsonObject, new: JsonObject) -> JsonObject:
        """Return a reply's metadata, with the old values wherever the new ones are alike."""
        if self._values.alike(without(old, *_TIME_KEYS), without(new, *_TIME_KEYS)):
            return old
        alike = {key for key in old.keys() & new if self._values.alike(old[key], new[key], key)}
        return {key: old[key] if key in alike else value for key, value in new.items()}

    def _merged(self, old: Json, new: Json, may_be_derived: bool, key: str = "") -> Json:
        """Return the new value, with each part that is alike taken from the old one.

        `may_be_derived` says that the agent's code could have computed it from a generated
        value.
        """
        if same(old, new) or self._values.alike(old, new, key):
            return old
        if isinstance(new, dict):
            return {
                name: self._merged(mapping(old).get(name, MISSING), item, may_be_derived, name)
                for name, item in new.items()
            }
        if isinstance(new, list):
            return self._merged_list(old if isinstance(old, list) else [], new, may_be_derived, key)
        return self._changed(old, new, may_be_derived, key)

    def _merged_list(
        self, old: list[Json], new: list[Json], may_be_derived: bool, key: str
    ) -> list[Json]:
        # The results of parallel calls may come in another order, so each may match any old item.
        free, items = list(old), []
        for index, item in enumerate(new):
            places = (place for place, was in enumerate(free) if self._values.alike(was, item, key))
            if (place := next(places, None)) is not None:
                items.append(free.pop(place))
            else:
                was = old[index] if index < len(old) else MISSING
                items.append(self._merged(was, item, may_be_derived, key))
        return items

    def _changed(self, old: Json, new: Json, may_be_derived: bool, key: str) -> Json:
        """Return a text or a number that really changed, with the old generated values in it."""
        rest = restored = new
        if isinstance(new, str):
            rest = " ".join(self._restorable.to_old.split(new)[::2])
            restored = self._restorable.to_old.text(new)
        for word in self._words(rest, key) - self._words(old, key):
            # With a digit in it, the agent's code may have made it from a timestamp or an id.
            has_digit = any(character.isdigit() for character in word)
            if word in self._moved or (may_be_derived and has_digit):
                raise _Uncertain
        return restored

    def _words(self, value: Json, key: str) -> set[str]:
        if value is MISSING:
            return set()
        return set(WORD.findall(str(masked(value, self._volatile, key))))
