"""An HTTP step's answer in a file, with all that a tool could read in it.

`reply_headers` and `reply` hold what carries meaning, and are compared. `other_headers` and
`reply_layout` hold the rest, and only serve to give the answer back exactly.
"""

from __future__ import annotations

from dataclasses import replace

from replayeval.core import http_format
from replayeval.core.errors import InvalidValue
from replayeval.core.http import NoResponse, Response
from replayeval.core.json_layout import laid_out, layout_of
from replayeval.core.jsontext import JsonObject
from replayeval.core.yaml.writer import OneLine

EXACT_KEYS = frozenset({"other_headers", "reply_layout"})


def exact_answer_data(response: Response | NoResponse) -> JsonObject:
    if isinstance(response, NoResponse):
        return http_format.response_data(response)
    meaningful = http_format.meaningful_headers(response.headers)
    data = http_format.response_data(replace(response, headers=meaningful))
    if "reply" in data:
        layout = layout_of(response.body, data["reply"])
        if layout is None:
            del data["reply"]
            data |= {"reply_headers": meaningful, "reply_text": response.body.decode()}
        elif layout:
            data["reply_layout"] = layout
    if others := {name: v for name, v in response.headers.items() if name not in meaningful}:
        data["other_headers"] = OneLine(others)
    return data


def read_exact_answer(data: JsonObject) -> Response | NoResponse:
    """Return a step's answer, byte for byte as it was given. Raises `InvalidValue`."""
    response = http_format.read_response(data)
    if isinstance(response, NoResponse) or EXACT_KEYS.isdisjoint(data):
        return response
    others = data.get("other_headers", {})
    if not isinstance(others, dict):
        raise InvalidValue("other_headers must be a mapping", ("other_headers",))
    headers = {name.lower(): str(value) for name, value in others.items()}
    body = response.body
    if "reply" in data and "reply_layout" in data:
        try:
            body = laid_out(data["reply"], str(data["reply_layout"]))
        except ValueError as error:
            raise InvalidValue(str(error), ("reply_layout",)) from None
    return replace(response, headers={**headers, **response.headers}, body=body)
