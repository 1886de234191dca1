"""What Consul would answer.

Every request runs as a transaction would: its operations are applied to a draft of the keys, which
is committed only if they all succeed. Start at `answer`, and then `_apply`.
"""

from __future__ import annotations

import json
from dataclasses import replace
from typing import Any

from replayeval.adapters import Document, MockState, Response, Unknown, loads
from replayeval.presets.common.go import json_response
from replayeval.presets.common.key_value import (
    CREATED,
    MODIFIED,
    address_of,
    counter,
    next_counter,
    set_counter,
    value_bytes,
    value_fields,
)
from replayeval.presets.common.paths import folded, readable
from replayeval.presets.consul_kv.calls import READING_VERBS, ConsulCall, Operation, quoted
from replayeval.presets.consul_kv.entries import entry_of

Entry = dict[str, Any]


class _Failed(Exception):
    """An operation's condition does not hold. The message is Consul's."""


class _DraftKeys:
    """The keys as a request leaves them. The state changes only if all its operations succeed."""

    def __init__(self, state: MockState) -> None:
        self._state = state
        self._changes: dict[str, Document | None] = {}
        self._index = 0
        """The index that all the request's writes share, once there has been one."""

    def get(self, key: str) -> Document | None:
        if key in self._changes:
            return self._changes[key]
        address = address_of(key)
        return readable(address, self._state[address]) if address in self._state else None

    def keys(self, prefix: str) -> list[str]:
        keys = {address.path for address in self._state} | self._changes.keys()
        removed = {key for key, document in self._changes.items() if document is None}
        return sorted(key for key in keys - removed if key.startswith(prefix))

    def entries(self, prefix: str) -> list[Entry]:
        return [entry_of(key, self.get(key) or {}) for key in self.keys(prefix)]

    def set(self, operation: Operation) -> Entry:
        old = self.get(operation.key)
        if old and "_lock_index" in old:
            raise Unknown("consul-kv does not model a write to a key that has been locked")
        self._index = self._index or next_counter(self._state, address_of(operation.key))
        new = value_fields(operation.value) | {"flags": operation.flags}
        new |= {CREATED: old[CREATED] if old else self._index, MODIFIED: self._index}
        # Consul skips a write that changes nothing, though a transaction reports the new index.
        if not old or (value_bytes(old), old["flags"]) != (operation.value, operation.flags):
            self._changes[operation.key] = new
        return entry_of(operation.key, new) | {"Value": None}

    def delete(self, *keys: str) -> None:
        self._changes |= dict.fromkeys(keys)

    def commit(self) -> None:
        index = self._index or counter(self._state) + 1
        for key, document in self._changes.items():
            if document is None:
                self._state.pop(address_of(key), None)
            else:
                self._state[address_of(key)] = document
        if self._changes:
            set_counter(self._state, index)


def answer(call: ConsulCall, state: MockState) -> Response:
    if call.is_transaction:
        response = _transaction(call, state)
    elif call.operations[0].verb in READING_VERBS:
        response = _read(call, state)
    else:
        response = _write(call.operations[0], state)
    if "pretty" in call.query and response.headers.get("content-type") == "application/json":
        indented = json.dumps(loads(response.body), indent=4, ensure_ascii=False)
        return replace(response, body=f"{indented}\n".encode())
    return response


def _read(call: ConsulCall, state: MockState) -> Response:
    if call.query.get("index", "") not in ("", "0"):
        raise Unknown("consul-kv does not model blocking queries")
    draft, key, query = _DraftKeys(state), call.operations[0].key, call.query
    headers = {
        "x-consul-index": str(counter(state)),
        "x-consul-knownleader": "true",
        "x-consul-lastcontact": "0",
    }
    if "keys" in query:
        keys = folded(draft.keys(key), key, query.get("separator", ""))
        if keys or not key:
            return json_response(200, keys, **headers)
    elif "recurse" in query:
        if entries := draft.entries(key):
            return json_response(200, entries, **headers)
    elif document := draft.get(key):
        headers["x-consul-index"] = str(document[MODIFIED])
        if "raw" in query:
            return _raw(document, headers)
        return json_response(200, [entry_of(key, document)], **headers)
    return Response(404, headers)


def _raw(document: Document, headers: dict[str, str]) -> Response:
    media_type = "text/plain; charset=utf-8" if "value" in document else "application/octet-stream"
    return Response(200, {**headers, "content-type": media_type}, value_bytes(document))


def _write(operation: Operation, state: MockState) -> Response:
    draft = _DraftKeys(state)
    try:
        _apply(operation, draft)
    except _Failed:
        return json_response(200, False)
    draft.commit()
    return json_response(200, True)


def _transaction(call: ConsulCall, state: MockState) -> Response:
    draft = _DraftKeys(state)
    results: list[Entry] = []
    errors = [
        {"OpIndex": number, "What": "Must provide key"}
        for number, operation in enumerate(call.operations)
        if not operation.key and operation.verb != "delete-tree"
    ]
    if not errors:
        # Consul goes on after an operation fails, so that it can report them all.
        for number, operation in enumerate(call.operations):
            try:
                results += [{"KV": entry} for entry in _apply(operation, draft)]
            except _Failed as failure:
                errors.append({"OpIndex": number, "What": str(failure)})
    body: Entry = {"Results": None if errors else results, "Errors": errors or None}
    if all(operation.verb in READING_VERBS for operation in call.operations):
        body |= {"Index": 0, "LastContact": 0, "KnownLeader": True, "ConsistencyLevel": ""}
    if errors:
        return json_response(409, body)
    draft.commit()
    return json_response(200, body)


def _apply(operation: Operation, draft: _DraftKeys) -> list[Entry]:
    """Carry an operation out, and return the entries that a transaction reports for it."""
    verb, key = operation.verb, operation.key
    if verb in ("lock", "unlock", "check-session"):
        raise Unknown("consul-kv does not model sessions and locks")
    if verb == "get-tree":
        return draft.entries(key)
    if verb == "delete-tree":
        draft.delete(*draft.keys(key))
        return []
    document = draft.get(key)
    if problem := _unmet_condition(operation, document):
        raise _Failed(problem)
    if verb in ("set", "cas"):
        return [draft.set(operation)]
    if document is None:
        return []
    if verb in ("delete", "delete-cas"):
        draft.delete(key)
        return []
    entry = entry_of(key, document)
    return [entry if verb == "get" else entry | {"Value": None}]


def _unmet_condition(operation: Operation, document: Document | None) -> str | None:
    """Return Consul's message if an operation's condition does not hold for a key."""
    verb, key = operation.verb, quoted(operation.key)
    index = document[MODIFIED] if document else 0
    is_stale = index != operation.index
    if verb == "cas" and is_stale:
        return f"failed to set key {key}, index is stale"
    if document is None:
        missing = f"key {key} doesn't exist"
        return {"get": missing, "check-index": f"failed to check index, {missing}"}.get(verb)
    if verb == "delete-cas" and is_stale:
        return f"failed to delete key {key}, index is stale"
    if verb == "check-index" and is_stale:
        return (
            f"failed index check for key {key}, current modify index {index} != {operation.index}"
        )
    return f"key {key} exists" if verb == "check-not-exists" else None
