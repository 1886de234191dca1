"""A model request in the form in which two are compared: equal unless the model could tell.

Three things may vary between runs without mattering, and each is given one fixed form:

- An id that the client made up is renamed by its first use. The id of the first call to the tool
  `get` becomes `<get 1>`, both in the call and in its result.
- The results of parallel calls are put in the order of their calls.
- Text that matches one of the suite's `volatile` patterns becomes `<volatile>`.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence

from replayeval.core import jsontext
from replayeval.core.jsontext import Json, JsonObject
from replayeval.providers.calls import Api
from replayeval.providers.formats import FORMATS
from replayeval.providers.shapes import mapping, string
from replayeval.providers.wire_format import WireFormat

_MASK = "<volatile>"


def comparable(
    api: Api,
    body: JsonObject,
    deployment: str,
    issued_ids: Collection[str],
    volatile: Sequence[re.Pattern[str]],
) -> JsonObject:
    """Return a request's comparable form.

    `issued_ids` came from the provider. They must be sent back as they are, so they are not
    renamed.
    """
    wire = FORMATS[api]
    messages = comparable_messages(api, wire.messages(body), issued_ids)
    form = {**wire.plain_settings(body), wire.messages_key: messages}
    if deployment:
        form["deployment"] = deployment
    return mapping(masked(form, volatile))


def comparable_messages(
    api: Api, messages: list[Json], issued_ids: Collection[str] = ()
) -> list[Json]:
    wire = FORMATS[api]
    return _Ids(wire, issued_ids).in_parts(list(map(wire.plain_message, messages)))


class _Ids:
    """Names the ids that a client made up by their first use, and orders results by their calls."""

    def __init__(self, wire: WireFormat, issued: Collection[str]) -> None:
        self._wire = wire
        self._issued = issued
        self._names: dict[str, str] = {}
        self._places: dict[str, int] = {}
        self._uses: Counter[str] = Counter()

    def in_parts(self, parts: list[Json]) -> list[Json]:
        """Return the parts with their ids renamed, and each run of tool results sorted."""
        renamed: list[Json] = []
        results: list[Json] = []
        # The added None flushes the last results, and is dropped again on return.
        for part in (*parts, None):
            if self._wire.output_in(mapping(part)):
                results.append(part)
                continue
            renamed += map(self._in_part, sorted(results, key=self._place_of_call))
            renamed.append(self._in_part(part))
            results = []
        return renamed[:-1]

    def _place_of_call(self, result: JsonObject) -> tuple[int, str]:
        output = self._wire.output_in(result)
        call_id = output.call_id if output else ""
        # With previous_response_id the calls are not in the request, so their ids give the order.
        return self._places.get(call_id, -1), call_id if call_id in self._issued else ""

    def _in_part(self, part: Json) -> Json:
        if not isinstance(part, dict) or part.get("type") == "item_reference":
            return part  # The id of a stored item is all that says which item it is.
        renamed = dict(part)
        for key, value in part.items():
            if key in self._wire.id_keys and isinstance(value, str):
                renamed[key] = self._name(value, part)
            elif key in self._wire.nesting_keys and key != self._wire.payload_key(part):
                is_list = isinstance(value, list)
                renamed[key] = self.in_parts(value) if is_list else self._in_part(value)
        return renamed

    def _name(self, given: str, part: JsonObject) -> str:
        if given not in self._names:
            label = string(mapping(part.get("function", part)).get("name")) or "id"
            self._uses[label] += 1
            self._places[given] = len(self._places)
            self._names[given] = (
                given if given in self._issued else f"<{label} {self._uses[label]}>"
            )
        return self._names[given]


def masked(value: Json, volatile: Sequence[re.Pattern[str]], key: str = "") -> Json:
    """Return a value without the text that the suite declares volatile."""
    if not volatile:
        return value
    if isinstance(value, dict):
        return {name: masked(item, volatile, name) for name, item in value.items()}
    if isinstance(value, list):
        return [masked(item, volatile) for item in value]
    if isinstance(value, str) and (text := _masked_text(value, volatile)) != value:
        return text
    # A pattern may be written against a tool result's text, as in `"elapsed": \d+`.
    literal = jsontext.dumps(value)
    leads = [f'"{key}": ', f'"{key}":'] if key else [""]
    for lead in leads:
        if any(_reaches_past(pattern, lead, literal) for pattern in volatile):
            return _masked_text(lead + literal, volatile).removeprefix(lead)
    return value


def _masked_text(text: str, volatile: Sequence[re.Pattern[str]]) -> str:
    for pattern in volatile:
        text = pattern.sub(lambda match: match[0] and _MASK, text)
    return text


def _reaches_past(pattern: re.Pattern[str], lead: str, literal: str) -> bool:
    """Return whether a pattern's match covers some of the value, and not only its key."""
    return any(m[0] and m.end() > len(lead) for m in pattern.finditer(lead + literal))
