"""The JSON result, from which every other report can be drawn again."""

from __future__ import annotations

import math
from collections import Counter
from dataclasses import fields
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
        "totals": {verdict: verdicts[verdict] for verdict in VERDICTS},
        **{f.name: getattr(result, f.name) for f in fields(Result) if f.name != "cases"},
    }
    cases = ",\n".join(jsontext.dumps(plain(case)) for case in result.cases)
    return f'{jsontext.dumps(head)[:-1]},"cases":[\n{cases}\n]}}\n'


def plain(value: Any) -> Json:
    """Return result values as strict JSON. What JSON cannot hold, as in `metadata`, is text."""
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    if isinstance(value, dict):
        return {str(name): plain(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if names := getattr(type(value), "__dataclass_fields__", None):
        return {name: plain(getattr(value, name)) for name in names}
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
