"""What Consul and etcd have in common: keys that hold bytes, and one counter for all writes.

A document shows the bytes in the form that a case would write them in:

    30                  {value: "30"}
    {"timeout":30}      {value: {timeout: 30}}
    {"timeout": 30}     {value: {timeout: 30}, _text: '{"timeout": 30}'}
    (not UTF-8)         {value_base64: /w==}
"""

from __future__ import annotations

import base64
from collections.abc import Collection
from typing import Any

from replayeval.adapters import Adapter, Address, Document, MockState, Refused, dumps, loads
from replayeval.presets.common.go import to_base64

KIND = "kv"
VALUE_FIELDS = ("value", "value_base64")
EXACT_TEXT = "_text"
MODIFIED = "_modified"
CREATED = "_created"
"""`_created` and `_modified` hold the counter's values at a key's first and latest write."""


def address_of(key: str) -> Address:
    return Address.of_path(KIND, key)


def value_fields(data: bytes) -> Document:
    """Return the fields in which a document shows some bytes."""
    try:
        text = data.decode()
    except UnicodeDecodeError:
        return {"value_base64": to_base64(data)}
    value = _parsed(text)
    if isinstance(value, str) or dumps(value) == text:
        return {"value": value}
    return {"value": value, EXACT_TEXT: text}


def value_bytes(fields: Document) -> bytes:
    """Return the bytes that a document's fields stand for. It undoes `value_fields`."""
    if "value_base64" in fields:
        try:
            return base64.b64decode(str(fields["value_base64"]), validate=True)
        except ValueError:
            raise Refused("`value_base64` is not base64") from None
    value = fields.get("value")
    if value is None:
        return b""
    # The exact text is out of date if someone has edited the value beside it.
    if EXACT_TEXT in fields and _parsed(fields[EXACT_TEXT]) == value:
        value = fields[EXACT_TEXT]
    return (value if isinstance(value, str) else dumps(value)).encode("utf-8", "backslashreplace")


def _parsed(text: str) -> Any:
    """Return the mapping or list that a text spells, or else the text."""
    try:
        value = loads(text)
    except ValueError:
        return text
    return value if isinstance(value, dict | list) else text


def counter(state: MockState) -> int:
    """Return the highest value that the server's counter has reached."""
    # Deleted keys count too, and a delete itself leaves its value only in `memory`.
    latest = (documents[-1].get(MODIFIED, 0) for documents in state.history.values() if documents)
    return int(max([state.memory.get("counter", 1), *latest]))


def next_counter(state: MockState, address: Address) -> int:
    """Return the counter's value for a write, which is the recorded one where that fits."""
    recorded = state.recorded(address) or {}
    return max(counter(state) + 1, int(recorded.get(MODIFIED, 0)))


def set_counter(state: MockState, value: int) -> None:
    state.memory["counter"] = value


class KeyValueAdapter(Adapter):
    """The part of an adapter that follows from the form of the documents."""

    reads_may_lag = False
    settable: Collection[str] = VALUE_FIELDS
    """The fields that a case may give."""

    def explains(
        self, address: Address, old: Document | None, fields: Document, new: Document
    ) -> bool:
        if not any(name in fields for name in VALUE_FIELDS):
            return True
        return value_bytes(fields) == value_bytes(new)

    def check_fields(self, address: Address, fields: Document) -> None:
        """Raise `Refused` for a field that a key cannot be given."""
        for name in self.without_generated(address, fields):
            if name not in self.settable:
                raise Refused(
                    f'a key has no field "{name}" to set, only {", ".join(self.settable)}. '
                    f"To store JSON, write {{value: {{{name}: ...}}}}"
                )
