"""JSON Schemas of the file formats, for editors and other tools.

They come from the models that load the files, widened by the short forms that the loaders take.
They complete and catch misspelt keys; `check` has the last word.
"""

from __future__ import annotations

import json
from collections.abc import Callable

from pydantic import TypeAdapter

from replayeval.cassette.layout import FORMAT as CASSETTE_FORMAT
from replayeval.core.jsontext import JsonObject
from replayeval.core.validation import OWN_KEYS
from replayeval.runner.result import RESULT_FORMAT, Result
from replayeval.scoring.matchers import MATCHERS
from replayeval.service.file import service_file_schema
from replayeval.service.state import ABSENT, EXISTS
from replayeval.suite.fixtures import Fixture
from replayeval.suite.suite import Suite

_TEXT = {"type": "string"}
_PATTERN = {"$ref": "#/$defs/Pattern"}
_STATE = {
    "type": "object",
    "description": "Addresses such as configs/billing, each absent, exists, or fields.",
    "additionalProperties": {"anyOf": [{"enum": [ABSENT, EXISTS]}, {"type": "object"}]},
}
_EXPECT_KEYS = {
    "calls": "The tool calls to make; [] forbids every call. Extra calls may only read.",
    "order": "Whether the listed calls must come in order; strict allows no others.",
    "extra_calls": "Which unlisted calls are free.",
    "forbidden": "Tools that must not be called; * is a wildcard.",
    "state": "What the service holds afterwards. Any other change fails the case.",
    "may_change": "Addresses, or address.field, that may change unchecked; * is a wildcard.",
    "reply": "Text is the script for later cases, and decides nothing. A matcher checks it.",
    "output": "The data that the agent returns, or that its reply holds as JSON.",
    "confirm": "The agent may act only in a turn in which the user's message matches.",
    "checks": "Python functions (file.py:name) and model judges.",
}


def _either(*forms: JsonObject) -> JsonObject:
    return {"anyOf": list(forms)}


def _suite() -> JsonObject:
    schema = Suite.model_json_schema()
    models = schema["$defs"]
    # A service's settings have the same short forms here as in a service file.
    for name, model in service_file_schema()["$defs"].items():
        if name in models:
            models[name] = model
    _allow_options(models["Service"])
    layer = _either(_TEXT, _STATE)
    given = _either(layer, {"type": "array", "items": layer}, {"type": "null"})
    models["Case"]["properties"]["given"] |= given
    models["Pattern"] = _pattern()
    _widen_expect(models)
    for name in ("ScriptedTurn", "SimulatedUserSettings"):
        models[name] = _either(_TEXT, models[name])
    # With `for_each`, a slot may stand for a value of any type, so only the keys can be checked.
    keys: JsonObject = {key: {} for key in models["Case"]["properties"]}
    template = {"required": ["name", "for_each"], "properties": keys, "additionalProperties": False}
    schema["properties"]["cases"]["items"] = _either(
        {"$ref": "#/$defs/Case"}, {"type": "object", **template}
    )
    return schema


def _allow_options(service: JsonObject) -> None:
    """Let a service with a preset or an adapter have further keys, such as Vault's `mounts`."""
    del service["additionalProperties"]
    service["if"] = _either({"required": ["preset"]}, {"required": ["adapter"]})
    service["else"] = {"propertyNames": {"enum": list(service["properties"])}}


def _widen_expect(models: JsonObject) -> None:
    keys, call = models["Expect"]["properties"], models["ExpectedCall"]["properties"]
    call["args"], call["returns"] = {"type": "object", **_PATTERN}, _PATTERN
    resource = _either({"enum": [ABSENT, EXISTS]}, {"type": "object", **_PATTERN})
    keys["state"], keys["reply"] = {**_STATE, "additionalProperties": resource}, _PATTERN
    confirm = models["Confirm"]["properties"]
    keys["output"] = _PATTERN
    confirm["user"] |= _PATTERN
    confirm["before"] = _either(_TEXT, confirm["before"])
    for key in ("forbidden", "may_change", "checks"):
        keys[key] = _either(_TEXT, keys[key])
    for name in ("ExpectedCall", "Check"):
        models[name] = _either(_TEXT, models[name])
    for key, description in _EXPECT_KEYS.items():
        keys[key] = {**keys[key], "description": description}


def _pattern() -> JsonObject:
    """Any value. It refuses nothing, and is there so that editors offer the matchers."""
    matchers = {name: {"description": f"Takes {wanted}."} for name, (_, wanted) in MATCHERS.items()}
    return {"properties": matchers, "additionalProperties": _PATTERN, "items": _PATTERN}


def _fixture() -> JsonObject:
    schema = Fixture.model_json_schema()
    schema["properties"]["state"] = _STATE
    return schema


def _cassette() -> JsonObject:
    def state(description: str) -> JsonObject:
        return {**_STATE, "type": ["object", "null"], "description": description}

    return {
        "title": "Cassette",
        "type": "object",
        "required": ["format", "runs"],
        "additionalProperties": False,
        "properties": {
            "format": {"const": CASSETTE_FORMAT},
            "state": state("Yours: goes on top of the case's `given`, and survives re-recording."),
            "found": state("What the agent met that was already there. Seeds the mock only."),
            "runs": {"type": "array", "items": {"type": "object", "required": ["steps"]}},
            "tools": {"type": "object", "description": "The tools' schemas, as they were sent."},
        },
    }


def _result() -> JsonObject:
    schema = TypeAdapter(Result).json_schema()
    schema["required"] = ["format", "cases"]
    schema["properties"] |= {
        "format": {"const": RESULT_FORMAT},
        "exit_code": {"type": "integer"},
        "totals": {"type": "object", "additionalProperties": {"type": "integer"}},
    }
    return schema


SCHEMAS: dict[str, Callable[[], JsonObject]] = {
    "suite": _suite,
    "fixture": _fixture,
    "service": service_file_schema,
    "cassette": _cassette,
    "result": _result,
}


def schema_text(name: str) -> str:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **SCHEMAS[name]()}
    if name in ("suite", "fixture", "service"):
        schema["patternProperties"] = {OWN_KEYS: {"description": "Yours, as for anchors."}}
    return json.dumps(schema, indent=2) + "\n"
