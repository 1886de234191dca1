"""One self-contained page. It carries the result as data, and draws only what is on screen.

The script builds elements and never markup, so users' text cannot become either. The page's
content security policy allows that script and its style, and no request at all.
"""

from __future__ import annotations

import base64
import hashlib
from pathlib import Path
from string import Template

from replayeval.core.diff import MISSING, differences, format_path, same
from replayeval.core.jsontext import Json, JsonObject
from replayeval.report import summary
from replayeval.report.compare import change
from replayeval.report.json_result import encoded
from replayeval.report.text import findings, notes, outcome, tally
from replayeval.report.usage import usage_of
from replayeval.runner.result import (
    CallResult,
    CaseResult,
    RequestResult,
    Result,
    RunResult,
    Turn,
    TurnResult,
    undo_advice,
)

_PAGE = Path(__file__).with_name("page")
_SCRIPTS = ("elements", "transcript", "conversation", "case", "address", "grid", "page")


def html_text(result: Result) -> str:
    style = _asset("style.css")
    script = "\n".join(_asset(f"{name}.js") for name in _SCRIPTS)
    return Template(_asset("page.html")).substitute(
        title=summary.headline(result),
        policy=f"default-src 'none'; style-src '{_hash(style)}'; script-src '{_hash(script)}'",
        style=style,
        script=script,
        # Inside a script element, `</script` and `<!--` mean something even within a JSON string.
        data=encoded(_page(result)).replace("<", "\\u003c").replace(">", "\\u003e"),
    )


def _asset(name: str) -> str:
    return (_PAGE / name).read_text(encoding="utf-8")


def _hash(text: str) -> str:
    return "sha256-" + base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()


def _page(result: Result) -> JsonObject:
    cases = result.cases
    layout = summary.grid(cases)
    # The grid and the tables refer to a case by its place in `cases`.
    numbers = {id(case): number for number, case in enumerate(cases)}
    tables = (
        summary.comparison_table(cases),
        summary.baseline_table(result),
        summary.repeats_table(cases),
        summary.usage_table(cases),
    )
    lines = (summary.baseline_line(result), summary.recording_line(result), str(usage_of(cases)))
    rows = []
    for name, row in layout.rows.items():
        cells = [numbers[id(row[column])] if column in row else None for column in layout.columns]
        rows.append({"name": name, "cases": cells})
    # Most runs share their system prompt, so the page holds each prompt once.
    prompts = dict.fromkeys(run.system for case in cases for run in case.runs)
    prompt_numbers = {text: number for number, text in enumerate(prompts)}
    return {
        "prompts": list(prompts),
        "suites": list(dict.fromkeys(case.suite for case in cases)),
        "headline": summary.headline(result),
        "lines": list(filter(None, lines)),
        "alarms": _alarms(result),
        "columns": layout.columns,
        "rows": rows,
        "tables": [_table(table, numbers) for table in tables if table.rows],
        "cases": [_case(case, result, prompt_numbers) for case in cases],
    }


def _alarms(result: Result) -> list[list[str]]:
    """Return the boxes at the top of the page, each as its title and then its lines."""
    alarms = [[summary.INTERRUPTED]] if result.interrupted else []
    if left := result.not_undone:
        # The list may have to be scrolled, so its length and the cure stand in the title.
        alarms.append([f"{summary.NOT_UNDONE} ({len(left):,}); {undo_advice(left)}", *left])
    if result.notes:
        alarms.append(["Notes on the live service", *result.notes])
    return alarms


def _table(table: summary.Table, numbers: dict[int, int]) -> JsonObject:
    cases = [numbers[id(case)] for case in table.cases]
    return {"title": table.title, "header": table.header, "rows": table.rows, "cases": cases}


def _case(case: CaseResult, result: Result, prompt_numbers: dict[str, int]) -> JsonObject:
    advice, _, command = case.next_step.partition(": ")
    return {
        "suite": case.suite,
        "name": case.name,
        "column": summary.column(case),
        "verdict": case.verdict,
        "outcome": outcome(case),
        "remarks": summary.remarks(case),
        "tally": tally(case),
        "usage": str(usage_of([case])),
        "description": case.description,
        "tags": case.tags,
        "metadata": {key: _text(value) for key, value in case.metadata.items()},
        "cassette": case.cassette,
        "findings": findings(case),
        "notes": notes(case),
        "advice": advice,
        "command": command,
        "baseline": case.baseline,
        "change": change(case, result),
        "statistics": case.statistics,
        "runs": [_run(run) | {"prompt": prompt_numbers[run.system]} for run in case.runs],
    }


def _text(value: Json) -> str:
    """Return a value as JSON text, because a browser would round long numbers."""
    return value if isinstance(value, str) else encoded(value)


def _run(run: RunResult) -> JsonObject:
    state = []
    for address in run.before | run.after:
        state.append(_resource(address, run.before.get(address), run.after.get(address)))
    return {
        "verdict": run.verdict,
        "reply": run.reply,
        "checks": run.checks,
        "messages": list(map(_message, run.messages)),
        "turns": list(map(_answer, run.turns)),
        "conversation": list(map(_user_turn, run.conversation)),
        "ending": run.ending,
        "state": state,
    }


def _answer(answer: Turn) -> JsonObject:
    return {
        "text": answer.text,
        "error": answer.error,
        "user_turn": answer.user_turn,
        "after_drift": answer.after_drift,
        "requests": list(map(_request, answer.requests)),
        "calls": list(map(_call, answer.tool_calls)),
    }


def _call(call: CallResult) -> JsonObject:
    defect = "" if call.malformed is None else "malformed"
    return {
        "name": call.name,
        "args": _text(call.args if call.malformed is None else call.malformed),
        "defect": "cut off" if call.incomplete else defect,
        "result": None if call.result is None else _text(call.result),
        "requests": list(map(_request, call.requests)),
    }


def _user_turn(turn: TurnResult) -> JsonObject:
    changes = turn.changes.items()
    return {
        "number": turn.number,
        "speaker": turn.speaker,
        "user": _message({"content": turn.user})["text"],
        "reply": turn.reply,
        "went_wrong": turn.went_wrong,
        "changes": [_resource(address, sides.before, sides.after) for address, sides in changes],
    }


def _message(message: JsonObject) -> JsonObject:
    content, calls = message.get("content"), message.get("tool_calls")
    if not isinstance(content, list):
        content = [] if content is None else [content]
    lines = [_text(part.get("text", part) if isinstance(part, dict) else part) for part in content]
    for call in calls if isinstance(calls, list) else ():
        function = call.get("function") if isinstance(call, dict) else None
        if isinstance(function, dict):
            lines.append(f"{function.get('name')}({_text(function.get('arguments', ''))})")
    return {"role": str(message.get("role", "")), "text": "\n".join(filter(None, lines))}


def _request(request: RequestResult) -> JsonObject:
    return {
        "service": request.service,
        "request": request.request,
        "status": request.status,
        "source": request.source,
        "applied": request.applied,
        "sent": None if request.sent is None else _text(request.sent),
        "reply": None if request.reply is None else _text(request.reply),
    }


def _resource(address: str, before: Json, after: Json) -> JsonObject:
    """Return a resource. One that changed has a row for each field: name, before, after."""
    if before is after or same(before, after):
        return {"address": address, "fate": "unchanged", "document": encoded(before)}
    old, new = _fields(before), _fields(after)
    rows: list[list[str | None]] = []
    for name in old | new:
        was, now = old.get(name, MISSING), new.get(name, MISSING)
        changes = list(differences(was, now, (name,)))
        for found in changes:
            rows.append([format_path(found.path), _cell(found.old), _cell(found.new)])
        if not changes:
            rows.append([name, _cell(was), _cell(was)])
    fate = "created" if before is None else "deleted" if after is None else "changed"
    return {"address": address, "fate": fate, "fields": rows}


def _cell(value: Json) -> str | None:
    return None if value is MISSING else encoded(value)


def _fields(document: Json) -> JsonObject:
    if isinstance(document, dict):
        return document
    return {} if document is None else {"": document}
