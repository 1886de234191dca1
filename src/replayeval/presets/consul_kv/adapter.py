"""The adapter for Consul: what requests mean, and how to work on the real store."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from random import Random
from typing import Any
from urllib.parse import quote, urlencode

from replayeval.adapters import (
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
from replayeval.presets.common.key_value import (
    CREATED,
    KIND,
    MODIFIED,
    VALUE_FIELDS,
    KeyValueAdapter,
    address_of,
    next_counter,
    value_bytes,
    value_fields,
)
from replayeval.presets.common.paths import is_plain, named_only, stay_in_one_namespace
from replayeval.presets.consul_kv import calls, mock
from replayeval.presets.consul_kv.entries import GENERATED, document_of
from replayeval.presets.consul_kv.exercise import ConsulExercise


class ConsulKv(KeyValueAdapter):
    """Consul's key-value store. `dc` is the datacenter, if the tools name one in their requests."""

    kinds = {KIND: ResourceKind(keys=("key",), slashes=True, generated=GENERATED)}
    headers = (
        *calls.NAMESPACE_HEADERS.values(),
        *("x-consul-index", "x-consul-knownleader", "x-consul-lastcontact"),
    )
    volatile = ("CreateIndex", "ModifyIndex", "Index", "LastContact", "cas")
    advice = (
        "The preset understands /v1/kv, and KV operations in /v1/txn. "
        "If the tools name a datacenter, give the service the same as `dc`."
    )
    settable = (*VALUE_FIELDS, "flags")

    def __init__(self, dc: str | None = None) -> None:
        self._datacenter = dc

    # What a request means.

    def meaning(self, request: Request) -> Meaning | None:
        try:
            call = calls.parse(request, self._datacenter)
        except calls.ConsulError:
            return _meaning_of_rejected(request)
        except Unknown:
            return None
        reads, lists = [], []
        writes: dict[Address, Document] = {}
        deletes: list[Address | Group] = []
        for operation in call.operations:
            address, tree = address_of(operation.key), Group(KIND, prefix=operation.key)
            if operation.verb == "get-tree":
                lists.append(tree)
            elif operation.verb == "delete-tree":
                deletes.append(tree)
            elif not operation.key:
                continue  # Consul rejects the whole transaction.
            elif operation.verb in calls.READING_VERBS:
                reads.append(address)
            elif operation.verb in calls.DELETING_VERBS:
                deletes.append(address)
            else:
                writes[address] = value_fields(operation.value) | {"flags": operation.flags}
        return Meaning(reads=reads, lists=lists, writes=writes, deletes=deletes)

    def reach(self, client: Client, request: Request) -> Meaning | None:
        if not _shares_namespace(client, request):
            raise Refused(
                "it goes to another namespace or partition than replayeval's own requests. Set "
                "X-Consul-Namespace and X-Consul-Partition to match under the service's `headers`"
            )
        return self.meaning(request)

    def succeeded(self, request: Request, response: Response) -> bool:
        return response.ok and response.body.strip() != b"false"

    def shown(
        self, client: Client, request: Request, response: Response
    ) -> Mapping[Address, Document | None]:
        meaning = self.meaning(request)
        if meaning is None or not _shares_namespace(client, request):
            return {}
        shown: dict[Address, Document | None] = dict.fromkeys(meaning.reads)
        if not meaning.lists or not response.ok:
            return shown
        body, query = loads(response.body), dict(request.query)
        if "keys" in query:
            return named_only(self._named(client, body, query.get("separator", "")))
        if request.path == calls.TRANSACTION_PATH:
            keys = [result["KV"]["Key"] for result in body["Results"] or ()]
            return shown | dict.fromkeys(map(address_of, keys))
        return {address_of(entry["Key"]): document_of(entry) for entry in body}

    def _named(self, client: Client, names: Iterable[str], separator: str) -> Iterator[Address]:
        """Yield the keys in a list of names. For a folder, that is the first key in it."""
        for name in names:
            is_folder = separator and name.endswith(separator) and is_plain(name)
            keys = self._get(client, name, keys="")[:1] if is_folder else [name]
            yield from map(address_of, keys)

    # How to work on the real store.

    def read(self, client: Client, address: Address) -> Document | None:
        entries = self._get(client, _key_of(address))
        return document_of(entries[0]) if entries else None

    def list(self, client: Client, group: Group) -> Mapping[Address, Document]:
        entries = self._get(client, group.prefix, recurse="")
        return {address_of(entry["Key"]): document_of(entry) for entry in entries}

    def put(
        self, client: Client, address: Address, fields: Document, current: Document | None
    ) -> None:
        flags = self._checked_flags(address, fields)
        # With `cas`, Consul refuses the write if someone has changed the key since it was read.
        url = self._url(_key_of(address), flags=flags, cas=current[MODIFIED] if current else 0)
        self._change(client, Request("PUT", url, body=value_bytes(fields)))

    def remove(self, client: Client, address: Address, current: Document) -> None:
        self._change(client, Request("DELETE", self._url(address.path, cas=current[MODIFIED])))

    def put_back(
        self, client: Client, address: Address, saved: Document, current: Document | None
    ) -> None:
        # A write would leave a lock that the agent took in place.
        if current and current.get("locked"):
            self.remove(client, address, current)
            current = None
        self.put(client, address, saved, current)

    def check_loan(
        self, client: Client, address: Address, saved: Document, fields: Document | None
    ) -> None:
        if "_lock_index" in saved:
            raise Refused("it is used as a lock, and a write would reset the count of its holders")

    def _url(self, key: str, **query: object) -> str:
        if self._datacenter:
            query["dc"] = self._datacenter
        return f"{calls.KEYS_PATH}{quote(key)}?{urlencode(query)}".removesuffix("?")

    def _get(self, client: Client, key: str, **query: object) -> Any:
        """Return the list that a read gives, which is empty if nothing is there."""
        response = client.get(self._url(key, **query))
        if response.status in (200, 404) and "x-consul-index" not in response.headers:
            raise Refused(
                f"{client.describe(response)}, which is not from Consul's key-value store. "
                "The service's `url` must be Consul's address, without /v1"
            )
        return [] if response.status == 404 else loads(client.require_ok(response).body)

    def _change(self, client: Client, request: Request) -> None:
        if not self.succeeded(request, client.require_ok(client.send(request))):
            raise Refused("someone else changed the key just now")

    def _checked_flags(self, address: Address, fields: Document) -> int:
        self.check_fields(address, fields)
        flags = fields.get("flags", 0)
        if type(flags) is not int or not 0 <= flags < 2**64:
            raise Refused("`flags` must be a whole number from 0 to 2^64 - 1")
        return flags

    # What Consul would answer.

    def answer(self, request: Request, state: MockState) -> Response:
        try:
            call = calls.parse(request, self._datacenter)
        except calls.ConsulError as rejected:
            return rejected.response
        stay_in_one_namespace(state, calls.namespace_of(request))
        return mock.answer(call, state)

    def complete(self, address: Address, fields: Document, state: MockState) -> Document:
        index = next_counter(state, address_of(_key_of(address)))
        flags = self._checked_flags(address, fields)
        return value_fields(value_bytes(fields)) | {"flags": flags, CREATED: index, MODIFIED: index}

    # How `verify` tests all the above.

    def exercise(self, client: Client, random: Random, scratch: Scratch) -> None:
        ConsulExercise(client, random, scratch, self._datacenter).send_one()

    def comparable(self, request: Request, response: Response, others: Collection[Address]) -> Any:
        body = super().comparable(request, response, others)
        if response.status == 409 and body:
            for error in body["Errors"]:  # The mock's indexes are not the server's.
                error["What"] = re.sub(r"index \d+ != \d+$", "index N != M", error["What"])
        return body


def _key_of(address: Address) -> str:
    if not is_plain(address.path):
        raise Refused('a key in Consul cannot start with a slash, or hold "//", "." or ".."')
    return address.path


def _shares_namespace(client: Client, request: Request) -> bool:
    return calls.namespace_of(request) == calls.namespace_of(Request("GET", "/", client.headers))


def _meaning_of_rejected(request: Request) -> Meaning | None:
    """Guard a request that Consul 1.7 rejects by its key, in case another version takes it."""
    if request.path == calls.TRANSACTION_PATH or "recurse" in dict(request.query):
        return None
    key = calls.key_of(request)
    if request.method == "GET" or not key:
        return Meaning()
    if request.method == "DELETE":
        return Meaning(deletes=[address_of(key)])
    return Meaning(writes={address_of(key): {}})
