"""Addresses and what they hold, as they stand under `state`, `found`, `given` and `seeded`."""

from __future__ import annotations

from collections.abc import Mapping

from replayeval.cassette.fields import within
from replayeval.core.diff import show
from replayeval.core.errors import InvalidValue
from replayeval.core.jsontext import Json, JsonObject
from replayeval.service.state import ABSENT, EXISTS, Address, Given


def state_data(state: Mapping[Address, Json]) -> JsonObject:
    return {str(address): value for address, value in state.items()}


def read_given(data: JsonObject | None) -> Given:
    given: Given = {}
    for text, value in (data or {}).items():
        address = within((text,), Address.parse, text)
        if address in given:
            raise InvalidValue(f"{address} is listed twice", (text,))
        if not isinstance(value, dict) and value not in (ABSENT, EXISTS):
            found = "has no value" if value is None else f"is {show(value, 60)}"
            raise InvalidValue(f"{text} {found}; write absent, exists, or its fields", (text,))
        given[address] = value
    return given
