"""The checks that etcd makes of a request before it looks at any key."""

from __future__ import annotations

from collections.abc import Sequence

from replayeval.adapters import Unknown
from replayeval.presets.etcd3.calls import (
    DeleteRange,
    EtcdError,
    EtcdOperation,
    Put,
    Span,
    Txn,
    steps_of,
)

_MOST_OPERATIONS = 128


def validate(operation: EtcdOperation) -> None:
    """Raise `EtcdError` with the first fault that etcd would find."""
    if isinstance(operation, Txn) and _size(operation) > _MOST_OPERATIONS:
        raise Unknown(f"whether etcd takes over {_MOST_OPERATIONS} operations is a setting")
    for step in steps_of(operation):
        if not step.span.key:
            raise EtcdError("etcdserver: key is not provided")
        if isinstance(step, Put) and step.ignore_value and step.value:
            raise EtcdError("etcdserver: value is provided")
        if isinstance(step, Put) and step.ignore_lease and step.lease:
            raise EtcdError("etcdserver: lease is provided")
    _writes_of([operation])  # This raises if a key is written twice.


def _size(txn: Txn) -> int:
    inner = [_size(each) for each in (*txn.success, *txn.failure) if isinstance(each, Txn)]
    return max(len(txn.compare), len(txn.success), len(txn.failure)) + max(inner, default=0)


def _writes_of(branch: Sequence[EtcdOperation]) -> tuple[set[bytes], list[Span]]:
    """Return the keys that a branch may put and delete. No key may be written twice."""
    puts: set[bytes] = set()
    deletes = [each.span for each in branch if isinstance(each, DeleteRange)]

    def add(key: bytes) -> None:
        # etcd does not notice a put into a deleted range that has no end.
        if key in puts or any(span.holds(key) and span.end != b"\0" for span in deletes):
            raise EtcdError("etcdserver: duplicate key given in txn request")
        puts.add(key)

    for txn in (each for each in branch if isinstance(each, Txn)):
        success_puts, success_deletes = _writes_of(txn.success)
        failure_puts, failure_deletes = _writes_of(txn.failure)
        for key in success_puts | failure_puts:
            add(key)
        deletes += success_deletes + failure_deletes
    for put in (each for each in branch if isinstance(each, Put)):
        add(put.span.key)
    return puts, deletes
