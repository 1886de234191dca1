"""A request to etcd's gateway, parsed into one of its four operations.

The gateway's JSON is protobuf's: bytes are base64, a number may be text, a field may be in camel
case, and a field that it does not know is ignored.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from replayeval.adapters import Group, Request, Response, Unknown, loads
from replayeval.presets.common.go import from_base64, json_response
from replayeval.presets.common.key_value import CREATED, KIND, MODIFIED
from replayeval.presets.etcd3.pairs import VERSION

_ROUTE = re.compile(r"/v3(?:beta)?/kv/(range|put|deleterange|txn)")
_LARGEST_BODY = 1536 * 1024
_NO_END = b"\0"
_SORT_ORDERS = ("NONE", "ASCEND", "DESCEND")
_SORT_TARGETS = ("KEY", "VERSION", "CREATE", "MOD", "VALUE")
_RESULTS = ("EQUAL", "GREATER", "LESS", "NOT_EQUAL")
_COMPARED_FIELDS = {
    "VERSION": "version",
    "CREATE": "create_revision",
    "MOD": "mod_revision",
    "VALUE": "value",
    "LEASE": "lease",
}
COUNTERS = {"VERSION": VERSION, "CREATE": CREATED, "MOD": MODIFIED, "LEASE": "_lease"}
"""For each target of a sort or a comparison that is a number, the field of a document."""


class EtcdError(Exception):
    """etcd turns the request down as an invalid argument. The message is etcd's."""

    @property
    def response(self) -> Response:
        return json_response(400, {"error": str(self), "message": str(self), "code": 3})


@dataclass(frozen=True, slots=True)
class Span:
    """One key, or the keys from `key` up to and excluding `end`."""

    key: bytes
    end: bytes = b""

    @staticmethod
    def of_prefix(prefix: bytes) -> Span:
        """Return the keys that start with a prefix. Those with `a/` run from `a/` up to `a0`."""
        start = prefix or b"\0"
        stem = prefix.rstrip(b"\xff")  # These bytes have no successor.
        if not stem:
            return Span(start, _NO_END)
        return Span(start, stem[:-1] + bytes([stem[-1] + 1]))

    def holds(self, key: bytes) -> bool:
        if not self.end:
            return key == self.key
        return self.key <= key and (self.end == _NO_END or key < self.end)

    @property
    def group(self) -> Group:
        """The smallest group that holds all these keys."""
        if self.end == _NO_END:
            return Group(KIND)
        prefix = _common_start(self.key, self.end)
        # The keys from `a/x` to `a0` all start with `a/`, although `a0` does not.
        longer = self.key[: len(prefix) + 1]
        if Span.of_prefix(longer).end == self.end:
            prefix = longer
        # The prefix may end in the middle of a character, which is then left out.
        text = prefix.decode("utf-8", "replace").partition("\ufffd")[0]
        return Group(KIND, prefix=text)


def _common_start(first: bytes, second: bytes) -> bytes:
    length = 0
    while length < min(len(first), len(second)) and first[length] == second[length]:
        length += 1
    return first[:length]


@dataclass(frozen=True, slots=True)
class RangeRequest:
    span: Span
    limit: int
    revision: int
    sort_order: str
    sort_target: str
    keys_only: bool
    count_only: bool
    bounds: dict[str, tuple[int, int]]
    """By field of a document, the least and the greatest revision. Zero means any."""


@dataclass(frozen=True, slots=True)
class Put:
    span: Span
    value: bytes
    lease: int
    prev_kv: bool
    ignore_value: bool
    ignore_lease: bool


@dataclass(frozen=True, slots=True)
class DeleteRange:
    span: Span
    prev_kv: bool


@dataclass(frozen=True, slots=True)
class Compare:
    span: Span
    target: str
    result: str
    operand: int | bytes


@dataclass(frozen=True, slots=True)
class Txn:
    compare: Sequence[Compare]
    success: Sequence[EtcdOperation]
    failure: Sequence[EtcdOperation]


EtcdOperation = RangeRequest | Put | DeleteRange | Txn


def parse(request: Request) -> EtcdOperation:
    """Return what a request asks for, or raise `EtcdError` or `Unknown`."""
    route = _ROUTE.fullmatch(request.url)
    if not route or request.method != "POST":
        raise Unknown("etcd3 models only POST to /v3/kv/range, put, deleterange and txn")
    if len(request.body) > _LARGEST_BODY:
        raise Unknown("whether etcd takes more than 1.5 MiB depends on its settings")
    try:
        body = loads(request.body or b"{}")
    except ValueError:
        raise Unknown("the body is not JSON") from None
    return _PARSERS[_OPERATION_OF_ROUTE[route[1]]](_Fields(body))


def steps_of(operation: EtcdOperation) -> Iterator[RangeRequest | Put | DeleteRange | Compare]:
    """Yield all that an operation may do, on both branches of each transaction."""
    if isinstance(operation, Txn):
        yield from operation.compare
        for inner in (*operation.success, *operation.failure):
            yield from steps_of(inner)
    else:
        yield operation


class _Fields:
    """One JSON object of a request, read as the gateway reads it."""

    def __init__(self, value: Any) -> None:
        if not isinstance(value, dict):
            raise Unknown("etcd3 does not model a request with something else for an object")
        self._value = value

    def get(self, name: str, *types: type) -> Any:
        camel_case = re.sub(r"_(.)", lambda found: found[1].upper(), name)
        if camel_case != name and {name, camel_case} <= self._value.keys():
            raise Unknown(f'the request has "{name}" twice')
        value = self._value.get(name, self._value.get(camel_case))
        if value is not None and types and type(value) not in types:
            raise _malformed(name)
        return value

    def data(self, name: str) -> bytes:
        if type(self.get(name)) is int:
            raise EtcdError("json: cannot unmarshal number into Go value of type []uint8")
        try:
            return from_base64(self.get(name, str) or "")
        except ValueError as error:
            raise EtcdError(str(error)) from None

    def number(self, name: str) -> int:
        value = self.get(name, int, str)
        text = "0" if value is None else str(value)
        if not re.fullmatch(r"0|-?[1-9][0-9]{0,18}", text) or abs(int(text)) >= 2**63:
            raise _malformed(name)
        return int(text)

    def flag(self, name: str) -> bool:
        return bool(self.get(name, bool))

    def choice(self, name: str, choices: Sequence[str]) -> str:
        """Return an enum's value, which is given by name or number. The default is the first."""
        value = self.get(name, int, str)
        for number, choice in enumerate(choices):
            if value in (None, number, choice):
                return choice
        raise _malformed(name)

    def objects(self, name: str) -> list[_Fields]:
        return [_Fields(item) for item in self.get(name, list) or ()]

    def span(self) -> Span:
        return Span(self.data("key"), self.data("range_end"))


def _malformed(name: str) -> Unknown:
    return Unknown(f'"{name}" is malformed, and the message of etcd for that is not modelled')


def _range(fields: _Fields) -> RangeRequest:
    fields.flag("serializable")  # It makes no difference to the mock, but must be well formed.
    return RangeRequest(
        fields.span(),
        limit=fields.number("limit"),
        revision=fields.number("revision"),
        sort_order=fields.choice("sort_order", _SORT_ORDERS),
        sort_target=fields.choice("sort_target", _SORT_TARGETS),
        keys_only=fields.flag("keys_only"),
        count_only=fields.flag("count_only"),
        bounds={
            MODIFIED: (fields.number("min_mod_revision"), fields.number("max_mod_revision")),
            CREATED: (fields.number("min_create_revision"), fields.number("max_create_revision")),
        },
    )


def _put(fields: _Fields) -> Put:
    return Put(
        Span(fields.data("key")),
        value=fields.data("value"),
        lease=fields.number("lease"),
        prev_kv=fields.flag("prev_kv"),
        ignore_value=fields.flag("ignore_value"),
        ignore_lease=fields.flag("ignore_lease"),
    )


def _delete_range(fields: _Fields) -> DeleteRange:
    return DeleteRange(fields.span(), fields.flag("prev_kv"))


def _txn(fields: _Fields) -> Txn:
    return Txn(
        [_compare(item) for item in fields.objects("compare")],
        [_inner_operation(item) for item in fields.objects("success")],
        [_inner_operation(item) for item in fields.objects("failure")],
    )


def _compare(fields: _Fields) -> Compare:
    operands = {
        target: fields.data(name) if target == "VALUE" else fields.number(name)
        for target, name in _COMPARED_FIELDS.items()
    }
    if sum(fields.get(name) is not None for name in _COMPARED_FIELDS.values()) > 1:
        raise Unknown("a comparison has several operands, of which etcd takes any one")
    target = fields.choice("target", list(_COMPARED_FIELDS))
    return Compare(fields.span(), target, fields.choice("result", _RESULTS), operands[target])


def _inner_operation(fields: _Fields) -> EtcdOperation:
    given = [name for name in _PARSERS if fields.get(name) is not None]
    if len(given) != 1:
        raise Unknown(f"an operation of a transaction must have one of {', '.join(_PARSERS)}")
    return _PARSERS[given[0]](_Fields(fields.get(given[0])))


_PARSERS: dict[str, Callable[[_Fields], EtcdOperation]] = {
    "request_range": _range,
    "request_put": _put,
    "request_delete_range": _delete_range,
    "request_txn": _txn,
}
_OPERATION_OF_ROUTE = dict(zip(("range", "put", "deleterange", "txn"), _PARSERS, strict=True))
