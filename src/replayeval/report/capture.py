"""Tool calls without scores: as a table, and as JSON in the shape of Arcade's captures."""

from __future__ import annotations

import json

from replayeval.core.diff import show
from replayeval.core.jsontext import JsonObject, parsed_if_text
from replayeval.report.summary import Table
from replayeval.report.text import variant
from replayeval.runner.result import CaseResult, Result, RunResult


def capture_table(result: Result) -> Table:
    rows = []
    for case in _captured(result):
        for number, run in enumerate(case.runs, 1):
            label = [case.name, variant(case), f"run {number}" if len(case.runs) > 1 else ""]
            calls = [(call.name, call.malformed or show(call.args, 80)) for call in run.tool_calls]
            for index, call in enumerate(calls or [("(no calls)", "")]):
                rows.append(["" if index else " ".join(filter(None, label)), *call])
    return Table("Captured tool calls", ["case", "tool", "arguments"], rows)


def capture_json(result: Result, *, include_context: bool) -> str:
    captures: dict[tuple[str, str], JsonObject] = {}
    for case in _captured(result):
        model = case.model or case.runs[0].model
        provider, _, name = model.partition(":")
        header = {"suite_name": case.suite, "model": name, "provider": provider.partition("-")[0]}
        capture = captures.setdefault((case.suite, model), {**header, "captured_cases": []})
        capture["captured_cases"].append(_case(case, include_context))
    document = {"type": "capture", "captures": list(captures.values())}
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def _captured(result: Result) -> list[CaseResult]:
    """Return the cases that finished, since "no calls" must mean that the model made none."""
    return [case for case in result.cases if case.verdict == "pass"]


def _case(case: CaseResult, include_context: bool) -> JsonObject:
    first = case.runs[0]
    history = list(first.messages)
    asked = history.pop()["content"] if history[-1]["role"] == "user" else ""
    entry = {"case_name": case.name, "user_message": asked, "tool_calls": _calls(first)}
    if len(case.runs) > 1:
        entry["runs"] = [{"tool_calls": _calls(run)} for run in case.runs]
    if case.track:
        entry["track_name"] = case.track
    if include_context:
        entry["system_message"] = first.system
        entry["additional_messages"] = [_with_parsed_json(message) for message in history]
    return entry


def _calls(run: RunResult) -> list[JsonObject]:
    return [{"name": call.name, "args": call.args} for call in run.tool_calls]


def _with_parsed_json(message: JsonObject) -> JsonObject:
    if message["role"] == "tool":
        return {**message, "content": parsed_if_text(message["content"])}
    if not message.get("tool_calls"):
        return message
    return {**message, "tool_calls": list(map(_with_parsed_arguments, message["tool_calls"]))}


def _with_parsed_arguments(call: JsonObject) -> JsonObject:
    function = call["function"]
    return {**call, "function": {**function, "arguments": parsed_if_text(function["arguments"])}}
