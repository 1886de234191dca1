"""What etcd would answer.

As in etcd, a request is gone through twice. `plan` evaluates every comparison, those of nested
transactions too, against the keys as they were, and `run` then carries out the chosen branches.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable
from typing import Any

from replayeval.adapters import Document, MockState, Response, Unknown
from replayeval.presets.common.go import json_response
from replayeval.presets.common.key_value import (
    CREATED,
    MODIFIED,
    counter,
    next_counter,
    set_counter,
    value_bytes,
    value_fields,
)
from replayeval.presets.common.paths import readable
from replayeval.presets.etcd3.calls import (
    COUNTERS,
    Compare,
    DeleteRange,
    EtcdError,
    EtcdOperation,
    Put,
    RangeRequest,
    Span,
    Txn,
)
from replayeval.presets.etcd3.pairs import VERSION, key_address, key_bytes, message, pair_of

Message = dict[str, Any]

_CLUSTER = {"cluster_id": "14841639068965178418", "member_id": "10276657743932975437"}
_RESPONSE_NAMES = {
    RangeRequest: "response_range",
    Put: "response_put",
    DeleteRange: "response_delete_range",
    Txn: "response_txn",
}
_COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "EQUAL": operator.eq,
    "NOT_EQUAL": operator.ne,
    "GREATER": operator.gt,
    "LESS": operator.lt,
}
_MOST_SORTED_STABLY = 6
"""Go's sort keeps equal items in their order only in a list as short as this."""


def answer(operation: EtcdOperation, state: MockState) -> Response:
    """Answer a valid request, or raise `EtcdError` before anything is changed."""
    store = _Keyspace(state)
    store.plan(operation)
    body = store.run(operation)
    body["header"] = {**_CLUSTER, "revision": str(store.revision), "raft_term": "2"}
    return json_response(200, body)


class _Keyspace:
    """The keys during one request, all of whose writes share a revision."""

    def __init__(self, state: MockState) -> None:
        self._state = state
        self.revision = self._first_revision = counter(state)
        self._succeeds: dict[int, bool] = {}
        """Whether each transaction's comparisons hold, by the `id` of its object."""

    def plan(self, operation: EtcdOperation) -> None:
        """Choose each transaction's branch and check its puts, which etcd does before any write."""
        if isinstance(operation, Txn):
            succeeds = all(self._holds(compare) for compare in operation.compare)
            self._succeeds[id(operation)] = succeeds
            for inner in operation.success if succeeds else operation.failure:
                self.plan(inner)
        elif isinstance(operation, Put):
            keeps_something = operation.ignore_value or operation.ignore_lease
            if keeps_something and not self._keys(operation.span):
                raise EtcdError("etcdserver: key not found")
            if operation.lease:
                raise Unknown("etcd3 does not model leases")

    def run(self, operation: EtcdOperation) -> Message:
        if isinstance(operation, Txn):
            return self._txn(operation)
        if isinstance(operation, RangeRequest):
            fields = self._range(operation)
        elif isinstance(operation, Put):
            fields = self._put(operation)
        else:
            fields = self._delete_range(operation)
        return {"header": message(revision=self.revision), **fields}

    def _txn(self, txn: Txn) -> Message:
        succeeds = self._succeeds[id(txn)]
        branch = txn.success if succeeds else txn.failure
        responses = [{_RESPONSE_NAMES[type(inner)]: self.run(inner)} for inner in branch]
        return {"header": {}, **message(succeeded=succeeds, responses=responses)}

    def _range(self, request: RangeRequest) -> Message:
        if request.revision > 0 and request.revision != self.revision:
            raise Unknown("etcd3 models reads at the latest revision only")
        keys = self._keys(request.span)
        if request.count_only:
            return message(count=len(keys))
        found = self._selected(request, keys)
        page = found[: request.limit] if request.limit > 0 else found
        pairs = [self._pair(key, request.keys_only) for key in page]
        return message(kvs=pairs, more=len(page) < len(found), count=len(keys))

    def _selected(self, request: RangeRequest, keys: list[bytes]) -> list[bytes]:
        """Return the keys that pass a range's bounds on revisions, in its order."""
        bounds = {field: bound for field, bound in request.bounds.items() if any(bound)}
        if request.sort_order == "NONE" and not bounds and request.limit > 0:
            # etcd then fetches one key more than the limit, and sorts only those.
            keys = keys[: request.limit + 1]
        for field, (least, greatest) in bounds.items():
            highest = greatest or math.inf
            keys = [key for key in keys if least <= self._document(key)[field] <= highest]
        descending = request.sort_order == "DESCEND"
        if request.sort_target == "KEY":
            return sorted(keys, reverse=descending)
        ranks = {key: _target_of(self._document(key), request.sort_target) for key in keys}
        if len(keys) > _MOST_SORTED_STABLY and len(set(ranks.values())) < len(keys):
            raise Unknown("some keys sort equal, and etcd gives them in no fixed order")
        return sorted(keys, key=ranks.__getitem__, reverse=descending)

    def _put(self, put: Put) -> Message:
        key, address = put.span.key, key_address(put.span.key)
        old = self._document(key) if address in self._state else {}
        self._move_on(next_counter(self._state, address))
        new = value_fields(value_bytes(old) if put.ignore_value else put.value)
        if put.ignore_lease and "_lease" in old:
            new |= {"leased": True, "_lease": old["_lease"]}
        self._state[address] = new | {
            CREATED: old.get(CREATED, self.revision),
            MODIFIED: self.revision,
            VERSION: old.get(VERSION, 0) + 1,
        }
        return message(prev_kv=pair_of(key, old) if put.prev_kv and old else None)

    def _delete_range(self, request: DeleteRange) -> Message:
        keys = self._keys(request.span)
        earlier = [self._pair(key) for key in keys] if request.prev_kv else []
        for key in keys:
            self._move_on(self.revision + 1)
            del self._state[key_address(key)]
        return message(deleted=len(keys), prev_kvs=earlier)

    def _move_on(self, revision: int) -> None:
        """Go to a new revision, unless an earlier write of this request has."""
        if self.revision == self._first_revision:
            self.revision = revision
            set_counter(self._state, revision)

    def _holds(self, compare: Compare) -> bool:
        documents = [self._document(key) for key in self._keys(compare.span)]
        if not documents and compare.target == "VALUE":
            return False
        # A key that is missing counts as one whose numbers are all zero.
        values = [_target_of(document, compare.target) for document in documents or [{}]]
        return all(_COMPARISONS[compare.result](value, compare.operand) for value in values)

    def _keys(self, span: Span) -> list[bytes]:
        if not span.end:
            return [span.key] if key_address(span.key) in self._state else []
        keys = (key_bytes(address.path) for address in self._state)
        return sorted(filter(span.holds, keys))

    def _document(self, key: bytes) -> Document:
        address = key_address(key)
        return readable(address, self._state[address])

    def _pair(self, key: bytes, keys_only: bool = False) -> Message:
        if not keys_only:
            return pair_of(key, self._document(key))
        document = self._state[key_address(key)]
        return {name: value for name, value in pair_of(key, document).items() if name != "value"}


def _target_of(document: Document, target: str) -> int | bytes:
    return value_bytes(document) if target == "VALUE" else int(document.get(COUNTERS[target], 0))
