"""Agents that return data, and the tool call by which a model often hands that data over."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from replayeval.core.diff import MISSING, same
from replayeval.core.jsontext import Json, JsonObject
from replayeval.scoring.outcome import ObservedCall

# pydantic-ai's output tools have this name, with a suffix when there are several.
_OUTPUT_TOOL = "final_result"


def with_carriers_marked(
    calls: Sequence[ObservedCall], output: Json, defaults: Mapping[str, JsonObject]
) -> list[ObservedCall]:
    """Return one turn's calls, with `carried_output` set on those of its output tool.

    That tool is known by its last call, which ends the turn: it has no result, makes no request,
    and has the output as its arguments. Earlier calls to it are tries that failed validation.
    """
    names = set()
    for call in calls:
        ends_the_turn = call.result is MISSING and not call.made_requests
        if ends_the_turn and _holds(call, output, defaults.get(call.name, {})):
            names.add(call.name)
    return [
        replace(call, carried_output=True)
        if call.name in names and not call.made_requests
        else call
        for call in calls
    ]


def _holds(call: ObservedCall, output: Json, defaults: JsonObject) -> bool:
    """Return whether a call's arguments are the data that the agent returned."""
    if call.name.startswith(_OUTPUT_TOOL):
        return True
    if not isinstance(output, dict):
        # Arguments must be an object, so frameworks wrap any other type in one field.
        return not isinstance(output, str) and same(list(call.args.values()), [output])
    # Validation converts values and fills in defaults, so only the fields' names are compared.
    filled_in = {name for name, value in output.items() if value in (None, [], {})}
    added = output.keys() - call.args.keys() - defaults.keys() - filled_in
    return not added and not output.keys().isdisjoint(call.args)
