"""The adapter for etcd: what requests mean, and how to work on the real store."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from random import Random
from typing import Any

from replayeval.adapters import (
    UNREAD,
    Address,
    Client,
    Document,
    Group,
    Meaning,
    MockState,
    Refused,
    Request,
    ResourceKind,
    Response,
    Scratch,
    Unknown,
    loads,
)
from replayeval.presets.common.go import to_base64
from replayeval.presets.common.key_value import (
    CREATED,
    KIND,
    MODIFIED,
    KeyValueAdapter,
    next_counter,
    value_bytes,
    value_fields,
)
from replayeval.presets.etcd3 import calls, mock
from replayeval.presets.etcd3.calls import DeleteRange, Put, RangeRequest, Span
from replayeval.presets.etcd3.exercise import EtcdExercise
from replayeval.presets.etcd3.pairs import (
    GENERATED,
    VERSION,
    document_of,
    key_address,
    key_bytes,
    pair_address,
)
from replayeval.presets.etcd3.validation import validate

_PAGE_SIZE = 500


class Etcd3(KeyValueAdapter):
    """The keys of an etcd cluster, through its v3 JSON gateway."""

    kinds = {KIND: ResourceKind(keys=("key",), slashes=True, generated=GENERATED)}
    volatile = (
        *("cluster_id", "member_id", "raft_term", "revision", "create_revision", "mod_revision"),
        *("min_mod_revision", "max_mod_revision", "min_create_revision", "max_create_revision"),
    )
    advice = "The preset understands put, deleterange and txn, with keys and values in base64."

    # What a request means.

    def meaning(self, request: Request) -> Meaning | None:
        return _meaning(request, lambda span: [span.group])

    def reach(self, client: Client, request: Request) -> Meaning | None:
        # A range's group may hold more than the range, so ask etcd which keys would go.
        def keys_in(span: Span) -> Sequence[Address]:
            return [pair_address(pair) for pair in _pairs(client, span, keys_only=True)]

        return _meaning(request, keys_in)

    def shown(
        self, client: Client, request: Request, response: Response
    ) -> Mapping[Address, Document | None]:
        meaning = self.meaning(request)
        if meaning is None or not response.ok:
            return {}
        shown: dict[Address, Document | None] = dict.fromkeys(meaning.reads)
        for asked, pairs in _ranges_answered(calls.parse(request), loads(response.body)):
            # A pair from an old revision, or from amid writes, need not be what the key holds now.
            is_latest = asked.revision <= 0 and meaning.is_read
            for pair in pairs:
                address, document = pair_address(pair), document_of(pair)
                if asked.keys_only:
                    counters = {name: document[name] for name in (CREATED, MODIFIED, VERSION)}
                    shown.setdefault(address, {UNREAD: True, **counters})
                else:
                    shown[address] = document if is_latest else None
        return shown

    # How to work on the real store.

    def read(self, client: Client, address: Address) -> Document | None:
        return next(map(document_of, _pairs(client, Span(key_bytes(address.path)))), None)

    def list(self, client: Client, group: Group) -> Mapping[Address, Document]:
        pairs = _pairs(client, Span.of_prefix(key_bytes(group.prefix)))
        return {pair_address(pair): document_of(pair) for pair in pairs}

    def put(
        self, client: Client, address: Address, fields: Document, current: Document | None
    ) -> None:
        self.check_fields(address, fields)
        _change(client, address, current, "request_put", value=to_base64(value_bytes(fields)))

    def remove(self, client: Client, address: Address, current: Document) -> None:
        _change(client, address, current, "request_delete_range")

    def put_back(
        self, client: Client, address: Address, saved: Document, current: Document | None
    ) -> None:
        self.put(client, address, saved, current)

    def check_loan(
        self, client: Client, address: Address, saved: Document, fields: Document | None
    ) -> None:
        if saved.get("leased"):
            raise Refused("it has a lease, which may run out before the key is put back")

    # What etcd would answer.

    def answer(self, request: Request, state: MockState) -> Response:
        try:
            operation = calls.parse(request)
            validate(operation)
            return mock.answer(operation, state)
        except calls.EtcdError as rejected:
            return rejected.response

    def complete(self, address: Address, fields: Document, state: MockState) -> Document:
        self.check_fields(address, fields)
        revision = next_counter(state, address)
        counters = {CREATED: revision, MODIFIED: revision, VERSION: 1}
        return value_fields(value_bytes(fields)) | counters

    # How `verify` tests all the above.

    def exercise(self, client: Client, random: Random, scratch: Scratch) -> None:
        EtcdExercise(client, random, scratch).send_one()


def _meaning(
    request: Request, deleted_by: Callable[[Span], Sequence[Address | Group]]
) -> Meaning | None:
    """Return all that a request may do. `deleted_by` says what the delete of a range stands for."""
    try:
        operation = calls.parse(request)
    except (calls.EtcdError, Unknown):
        # Another version of etcd may read a malformed write, so only a range is safe to send.
        return Meaning() if request.path in ("/v3/kv/range", "/v3beta/kv/range") else None
    reads, lists = [], []
    writes: dict[Address, Document] = {}
    deletes: list[Address | Group] = []
    for step in calls.steps_of(operation):
        span, address = step.span, key_address(step.span.key)
        if not span.key:
            continue  # etcd rejects the whole request.
        if isinstance(step, Put):
            # Where both branches put a key, there is no telling which value it will get.
            is_value_known = not step.ignore_value and address not in writes
            writes[address] = value_fields(step.value) if is_value_known else {}
        elif isinstance(step, DeleteRange):
            deletes += deleted_by(span) if span.end else [address]
        elif span.end:
            lists.append(span.group)
        else:
            reads.append(address)
    return Meaning(reads=reads, lists=lists, writes=writes, deletes=deletes)


def _ranges_answered(
    operation: calls.EtcdOperation, body: Any
) -> Iterator[tuple[RangeRequest, Any]]:
    """Yield each range that etcd carried out, with the pairs that it gave for it."""
    if isinstance(operation, RangeRequest):
        yield operation, body.get("kvs", [])
    elif isinstance(operation, calls.Txn):
        branch = operation.success if body.get("succeeded") else operation.failure
        for inner, response in zip(branch, body.get("responses", []), strict=True):
            yield from _ranges_answered(inner, *response.values())


def _pairs(client: Client, span: Span, **options: object) -> Iterator[dict[str, Any]]:
    """Yield the pairs in a span from the real store, over all pages."""
    start = span.key
    while True:
        asked = {"key": to_base64(start), "range_end": to_base64(span.end), "limit": _PAGE_SIZE}
        page = _call(client, "range", asked | options)
        yield from page.get("kvs", [])
        if not page.get("more"):
            return
        start = key_bytes(pair_address(page["kvs"][-1]).path) + b"\0"  # The next possible key.


def _change(
    client: Client, address: Address, current: Document | None, operation: str, **fields: str
) -> None:
    """Write or delete a key, unless someone else has since it held `current`."""
    key = to_base64(key_bytes(address.path))
    unchanged = {"key": key, "target": "MOD", "mod_revision": current[MODIFIED] if current else 0}
    txn = {"compare": [unchanged], "success": [{operation: {"key": key, **fields}}]}
    if not _call(client, "txn", txn).get("succeeded"):
        raise Refused("someone else changed the key just now")


def _call(client: Client, method: str, body: object) -> Any:
    response = client.request("POST", f"/v3/kv/{method}", json=body)
    if response.status == 404 or (response.ok and b'"header"' not in response.body):
        raise Refused(
            f"{client.describe(response)}, which is not from etcd's JSON gateway. "
            "The service's `url` must be etcd's client URL, without /v3"
        )
    return loads(client.require_ok(response).body)
