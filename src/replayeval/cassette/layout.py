"""A whole cassette as the data in its file, and back.

format: 1
state, found      resources that all runs share (see `Cassette`)
runs:
- given, seeded   the start state, with a `seal` by which an edit is noticed
  steps:
  - model: ...    a model call (model_writer.py, model_reader.py)
  - NAME: ...     a request to the service of that name (http_steps.py)
  - http: ...     a request to any other host
tools: ...        each tool's definition once, for model steps to name
"""

from __future__ import annotations

import re
from typing import Final

from replayeval.cassette.fields import ANY, Shape, checked, within
from replayeval.cassette.http_steps import (
    http_data,
    read_http_step,
    read_service_step,
    service_data,
)
from replayeval.cassette.model_reader import ModelReader
from replayeval.cassette.model_writer import ModelWriter, ToolTable
from replayeval.cassette.recording import Cassette, HttpStep, ModelStep, Recording, Step
from replayeval.cassette.state_format import read_given, state_data
from replayeval.core import jsontext
from replayeval.core.errors import InvalidValue
from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers.calls import ModelCall
from replayeval.providers.detect import model_request
from replayeval.service.state import State

FORMAT: Final = 1

_OPTIONAL = (dict, type(None))
_CASSETTE: Shape = {
    "format": (int,),
    "state": _OPTIONAL,
    "found": _OPTIONAL,
    "runs": (list,),
    "tools": (dict,),
}
_RUN: Shape = {
    "given": _OPTIONAL,
    "seeded": _OPTIONAL,
    "seal": ANY,
    "others": (dict,),
    "complete": (bool,),
    "steps": (list,),
}
_SERVICE_PREFIX = "service "  # For a service whose name would read as another kind of step.


def cassette_data(cassette: Cassette) -> JsonObject:
    tools = ToolTable()
    return {
        "format": FORMAT,
        "state": state_data(cassette.state),
        "found": state_data(cassette.found),
        "runs": [_run_data(run, ModelWriter(tools)) for run in cassette.runs],
        **({"tools": tools.by_name} if tools.by_name else {}),
    }


def read_cassette(data: Json) -> Cassette:
    checked(data, _CASSETTE, "a cassette")
    if missing := next((key for key in ("format", "runs") if key not in data), None):
        raise InvalidValue(f"{missing} is missing: the file is cut short, or is not a cassette")
    runs = [
        within(("runs", index), _read_run, run, ModelReader(data.get("tools", {})))
        for index, run in enumerate(data["runs"])
    ]
    state, found = (within((key,), read_given, data.get(key)) for key in ("state", "found"))
    return Cassette(runs, state, found)


def _run_data(run: Recording, models: ModelWriter) -> JsonObject:
    start = {"given": state_data(run.given), "seeded": state_data(run.seeded)}
    data: JsonObject = {key: value for key, value in start.items() if value}
    if data or run.edited:
        data["seal"] = "edited" if run.edited else _seal(data)
    if run.others:
        data["others"] = dict(run.others)
    if run.complete:
        data["complete"] = True
    return {**data, "steps": [_step_data(step, models) for step in run.steps]}


def _read_run(data: Json, models: ModelReader) -> Recording:
    if "steps" not in checked(data, _RUN, "a run"):
        raise InvalidValue("a run needs steps")
    steps = [
        within(("steps", index), _read_step, step, models)
        for index, step in enumerate(data["steps"])
    ]
    given = within(("given",), read_given, data.get("given"))
    seeded: State = {}
    for address, document in within(("seeded",), read_given, data.get("seeded")).items():
        if not isinstance(document, dict):
            raise InvalidValue(f"{address} must be a mapping of fields", ("seeded", str(address)))
        seeded[address] = document
    edited = bool(given or seeded or "seal" in data) and not _has_its_seal(data)
    others = data.get("others", {})
    for kind, count in others.items():
        if type(count) is not int:
            raise InvalidValue(f"the count of {kind} must be a whole number", ("others", kind))
    return Recording(steps, given, seeded, edited, data.get("complete", False), others)


def _has_its_seal(run: JsonObject) -> bool:
    written, seal = run.get("seal"), _seal(run)
    # PyYAML saves 01234589 and 011516e3 without quotes, and they are then read as numbers.
    if isinstance(written, int | float) and re.fullmatch(r"\d+(e\d+)?", seal):
        return written == float(seal)
    return written == seal


def _seal(run: JsonObject) -> str:
    """Return a digest of a run's start state, by which a later edit by hand is noticed."""
    return jsontext.digest([run.get("given") or {}, run.get("seeded") or {}])


def _step_data(step: Step, models: ModelWriter) -> JsonObject:
    if isinstance(step, ModelStep):
        return {"model": models.data(step)}
    if isinstance(step, HttpStep):
        return {"http": http_data(step)}
    is_ambiguous = step.service in ("model", "http") or step.service.startswith(_SERVICE_PREFIX)
    key = _SERVICE_PREFIX + step.service if is_ambiguous else step.service
    return {key: service_data(step)}


def _read_step(data: Json, models: ModelReader) -> Step:
    if not isinstance(data, dict) or len(data) != 1:
        cause = (
            "a step has one key (model, http or a service's name), with the rest indented under it"
        )
        raise InvalidValue(cause)
    ((name, content),) = data.items()
    if name == "model":
        return within((name,), models.read, content)
    if name == "http":
        return _as_model_step_if_known(within((name,), read_http_step, content))
    return within((name,), read_service_step, name.removeprefix(_SERVICE_PREFIX), content)


def _as_model_step_if_known(step: HttpStep) -> Step:
    """Return an `http` step as a model step, if it is a call to a model's API.

    A version that could not yet read that API stored its calls as `http` steps.
    """
    if not (found := model_request(step.request)):
        return step
    api, body, deployment = found
    return ModelStep(ModelCall(api, body, step.response, deployment))
