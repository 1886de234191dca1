"""A request to Consul, parsed into operations.

A transaction is a list of operations, and a request to `/v1/kv` is one of the same operations:
`PUT /v1/kv/a?cas=7` is `Operation("cas", "a", index=7)`. So the guard and the mock each handle
only operations.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import unquote

from replayeval.adapters import Request, Response, Unknown, loads
from replayeval.presets.common.go import from_base64, text_response
from replayeval.presets.common.paths import is_plain

KEYS_PATH = "/v1/kv/"
TRANSACTION_PATH = "/v1/txn"
NAMESPACE_HEADERS = {"ns": "x-consul-namespace", "partition": "x-consul-partition"}
"""Each query parameter that chooses a namespace, with the header that does the same."""

READING_VERBS = ("get", "get-tree", "check-index", "check-not-exists", "check-session")
WRITING_VERBS = ("set", "cas", "lock", "unlock")
DELETING_VERBS = ("delete", "delete-cas", "delete-tree")

_LARGEST_NUMBER = 2**64 - 1
_LARGEST_BODY = 512 * 1024
_MOST_OPERATIONS = 64
_COMMON_PARAMETERS = {"dc", "token", "pretty", "stale", "consistent", *NAMESPACE_HEADERS}
_PARAMETERS = {
    "GET": {"raw", "keys", "recurse", "separator", "index", "wait"},
    "PUT": {"cas", "flags", "acquire", "release"},
    "DELETE": {"cas", "recurse"},
}
_OPERATION_FIELDS = {
    "verb": str,
    "key": str,
    "value": str,
    "flags": int,
    "index": int,
    "session": str,
}


class ConsulError(Exception):
    """Consul turns the request down without looking at any key."""

    def __init__(self, status: int, message: str, **headers: str) -> None:
        self.response: Response = text_response(status, message, **headers)


@dataclass(frozen=True, slots=True)
class Operation:
    verb: str
    key: str
    """The key or, for `get-tree` and `delete-tree`, the prefix."""
    value: bytes = b""
    flags: int = 0
    index: int = 0


@dataclass(frozen=True, slots=True)
class ConsulCall:
    operations: Sequence[Operation]
    query: Mapping[str, str] = field(default_factory=dict)
    is_transaction: bool = False


def parse(request: Request, datacenter: str | None) -> ConsulCall:
    """Return what a request asks for, or raise `ConsulError` or `Unknown`."""
    query = _query_of(request)
    if (query.get("dc") or None) != datacenter:
        raise Unknown("it goes to another datacenter than the service's `dc` setting names")
    if request.path == TRANSACTION_PATH:
        _check_form(request, query, {"PUT": set()})
        return ConsulCall(_transaction(request.body), query, is_transaction=True)
    if request.path.startswith(KEYS_PATH):
        key = _plain(key_of(request))
        _check_form(request, query, _PARAMETERS)
        return ConsulCall([_operation(request, key, query)], query)
    raise Unknown("consul-kv models only /v1/kv and /v1/txn")


def key_of(request: Request) -> str:
    return unquote(request.path.removeprefix(KEYS_PATH), errors="surrogateescape")


def namespace_of(request: Request) -> tuple[str, ...]:
    """Return the namespace and partition that a request names, as Consul Enterprise reads them."""
    query = _query_of(request)
    return tuple(
        query.get(name) or request.headers.get(header) or "default"
        for name, header in NAMESPACE_HEADERS.items()
    )


def _query_of(request: Request) -> dict[str, str]:
    # Consul takes the first of several values.
    return dict(reversed(request.query))


def _check_form(request: Request, query: Mapping[str, str], taken: Mapping[str, set[str]]) -> None:
    """Raise for a method, parameter or size that is not taken. `taken` is by method."""
    if request.method in ("GET", "POST", "PATCH", "DELETE") and request.method not in taken:
        allowed = ",".join(["OPTIONS", *taken])
        raise ConsulError(405, f"method {request.method} not allowed", allow=allowed)
    if request.method not in taken:
        raise Unknown(f"consul-kv does not model {request.method}")
    if others := sorted(query.keys() - taken[request.method] - _COMMON_PARAMETERS):
        raise Unknown(f'consul-kv does not model the parameter "{others[0]}"')
    if len(request.body) > _LARGEST_BODY:
        raise Unknown("whether Consul takes more than 512 KiB depends on its settings")


def _plain(key: str) -> str:
    if not is_plain(key):
        raise Unknown(f"Consul would redirect a request for the key {key!r}")
    return key


def _operation(request: Request, key: str, query: Mapping[str, str]) -> Operation:
    is_tree = "recurse" in query or "keys" in query
    if not key and not is_tree:
        raise ConsulError(400, "Missing key name")
    if request.method == "GET":
        if "stale" in query and "consistent" in query:
            raise ConsulError(400, "Cannot specify ?stale with ?consistent, conflicting semantics.")
        return Operation("get-tree" if is_tree else "get", key)
    conditions = [name for name in ("cas", "acquire", "release", "recurse") if name in query]
    if len(conditions) > 1:
        spelled = "&".join(f"{name}={value}" for name, value in sorted(request.query))
        raise ConsulError(400, f"Conflicting flags: {spelled}")
    flags, index = _number(query.get("flags", "0")), _number(query.get("cas", "0"))
    if request.method == "PUT":
        verbs = {"": "set", "cas": "cas", "acquire": "lock", "release": "unlock"}
    else:
        verbs = {"": "delete", "cas": "delete-cas", "recurse": "delete-tree"}
    condition = conditions[0] if conditions else ""
    return Operation(verbs[condition], key, request.body, flags, index)


def _number(text: str) -> int:
    if not (text.isascii() and text.isdecimal()):
        raise ConsulError(500, f"strconv.ParseUint: parsing {quoted(text)}: invalid syntax")
    digits = text.lstrip("0") or "0"
    if len(digits) > 20 or int(digits) > _LARGEST_NUMBER:
        raise ConsulError(500, f'strconv.ParseUint: parsing "{text}": value out of range')
    return int(digits)


def quoted(text: str) -> str:
    """Return text as Consul's messages quote it."""
    if not text.isprintable():
        raise Unknown("how Consul quotes control characters is not modelled")
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _transaction(body: bytes) -> list[Operation]:
    try:
        items = loads(body)
    except ValueError:
        items = None
    if not isinstance(items, list):
        raise Unknown("the transaction is not a JSON list")
    if len(items) > _MOST_OPERATIONS:
        raise Unknown(f"only some versions of Consul take over {_MOST_OPERATIONS} operations")
    return [_transaction_operation(item) for item in items]


def _transaction_operation(item: Any) -> Operation:
    parts = _given_fields(item)
    if parts.keys() != {"kv"}:
        raise Unknown("consul-kv models only the KV operations of a transaction")
    fields = _given_fields(parts["kv"])
    for name, value in fields.items():
        is_in_range = not isinstance(value, int) or 0 <= value <= _LARGEST_NUMBER
        if type(value) is not _OPERATION_FIELDS.get(name) or not is_in_range:
            raise Unknown(f'consul-kv does not model an operation with this "{name}"')
    verb = fields.get("verb")
    if verb not in (*READING_VERBS, *WRITING_VERBS, *DELETING_VERBS):
        raise Unknown(f'consul-kv does not model the verb "{verb}"')
    try:
        value = from_base64(fields.get("value", ""))
    except ValueError as error:
        raise ConsulError(400, f"Failed to parse body: {error}") from None
    key = _plain(fields.get("key", ""))
    return Operation(verb, key, value, fields.get("flags", 0), fields.get("index", 0))


def _given_fields(value: Any) -> dict[str, Any]:
    """Return an object's fields by lower-case name, less those that Go's client sends empty."""
    if not isinstance(value, dict):
        raise Unknown("an operation of the transaction is not a JSON object")
    fields = {name.lower(): item for name, item in value.items()}
    if len(fields) < len(value):
        raise Unknown("an operation of the transaction has a field twice")
    return {name: item for name, item in fields.items() if item not in (None, "")}
