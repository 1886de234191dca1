"""The JSON result, from which every other report can be drawn again."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import fields, is_dataclass
from typing import Any

from replayeval.core import jsontext
from replayeval.core.diff import MISSING, format_path
from replayeval.core.errors import InvalidValue
from replayeval.core.jsontext import Json, JsonObject
from replayeval.report.summary import VERDICTS
from replayeval.runner.result import RESULT_FORMAT, Result


def json_text(result: Result) -> str:
    """Return the result with one case to a line, which diffs and greps well."""
    verdicts = Counter(case.verdict for case in result.cases)
    head = {
        "format": RESULT_FORMAT,
        "exit_code": result.exit_code,
        "totals": dict.fromkeys(VERDICTS, 0) | verdicts,
        **{f.name: getattr(result, f.name) for f in fields(Result) if f.name != "cases"},
    }
    cases = ",\n".join(map(encoded, result.cases))
    return f'{encoded(head)[:-1]},"cases":[\n{cases}\n]}}\n'


def encoded(value: Any) -> str:
    """Return result values as strict JSON, with numbers spelled as they were read."""
    return jsontext.dumps(_plain(value))


def _plain(value: Any) -> Json:
    """Return dataclasses as mappings. What JSON cannot hold, as in `metadata`, becomes text."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, float) and math.isfinite(value):
        return value
    return None if value is MISSING else str(value)


def result_from(data: Json) -> Result:
    """Return a parsed JSON result as values, or raise `InvalidValue`."""
    from pydantic import TypeAdapter, ValidationError

    _check_format(data)
    try:
        return TypeAdapter(Result).validate_python(data)
    except ValidationError as failure:
        error = failure.errors()[0]
        raise InvalidValue(f"{format_path(error['loc'])}: {error['msg']}") from None


def _check_format(data: JsonObject) -> None:
    version = data.get("format") if isinstance(data, dict) else None
    if type(version) is int and version > RESULT_FORMAT:
        raise InvalidValue(f"written in format {version}; upgrade replayeval")
    if version != RESULT_FORMAT or "cases" not in data:
        raise InvalidValue('not a result, which has "format" and "cases"; --json writes one')
