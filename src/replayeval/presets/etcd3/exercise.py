"""The requests with which `verify` compares the mock with a real etcd."""

from __future__ import annotations

from typing import Any

from replayeval.presets.common.exercise import KeyValueExercise
from replayeval.presets.common.go import to_base64
from replayeval.presets.common.key_value import CREATED, MODIFIED
from replayeval.presets.etcd3.calls import Span

Body = dict[str, Any]


class EtcdExercise(KeyValueExercise):
    def send_one(self) -> None:
        bodies = [
            ("range", self._range),
            ("put", self._put),
            ("deleterange", self._delete_range),
            ("txn", self._txn),
            ("range", self._malformed_range),
        ]
        method, body = self.random.choices(bodies, weights=[12, 10, 3, 12, 1])[0]
        self.client.request("POST", f"/v3/kv/{method}", json=body())

    def _span(self, share_of_ranges: float) -> Body:
        span = Span(self.key().encode())
        if self.sometimes(share_of_ranges):
            between = Span(span.key, self.key().encode())
            span = between if self.sometimes() else Span.of_prefix(self.prefix().encode())
        end = {self.random.choice(["range_end", "rangeEnd"]): to_base64(span.end)}
        return {"key": to_base64(span.key), **(end if span.end else {})}

    def _some_of(self, **options: Any) -> Body:
        return {name: value for name, value in options.items() if self.sometimes(0.2)}

    def _range(self) -> Body:
        bound = self.random.choice(["min_mod", "max_mod", "min_create", "max_create"])
        return self._span(0.7) | self._some_of(
            limit=self.random.choice([1, "2"]),
            sort_order=self.random.choice(["ASCEND", "DESCEND", 2]),
            sort_target=self.random.choice(["KEY", "VERSION", "CREATE", "MOD", "VALUE"]),
            keys_only=True,
            count_only=self.sometimes(),
            prefix=True,
            **{f"{bound}_revision": self.counter(self.key())},
        )

    def _malformed_range(self) -> Body:
        return {"key": self.random.choice(["", "configs/billing", "not base64", 30])}

    def _put(self) -> Body:
        return (
            self._span(0)
            | ({"value": to_base64(self.value())} if self.sometimes(0.85) else {})
            | self._some_of(prev_kv=True, ignore_value=self.sometimes(), ignore_lease=True)
        )

    def _delete_range(self) -> Body:
        return self._span(0.3) | {"prev_kv": self.sometimes()}

    def _txn(self) -> Body:
        return {
            "compare": [self._compare() for _ in range(self.random.randint(0, 2))],
            "success": [self._operation() for _ in range(self.random.randint(0, 3))],
            "failure": [self._operation() for _ in range(self.random.randint(0, 1))],
        }

    def _operation(self) -> Body:
        bodies = [
            ("request_range", self._range),
            ("request_put", self._put),
            ("request_delete_range", self._delete_range),
            ("request_txn", self._txn),
        ]
        name, body = self.random.choices(bodies, weights=[4, 5, 2, 1])[0]
        return {name: body()}

    def _compare(self) -> Body:
        key = self.key()
        operands: list[Body] = [
            {"target": "VERSION", "version": self.random.randint(0, 2)},
            {"target": "CREATE", "create_revision": self.counter(key, CREATED)},
            {"target": "MOD", "mod_revision": str(self.counter(key, MODIFIED))},
            {"target": "VALUE", "value": to_base64(self.value())},
            {"target": "LEASE", "lease": 0},
        ]
        span = self._span(1) if self.sometimes(0.15) else {"key": to_base64(key.encode())}
        result = self.random.choice(["EQUAL", "EQUAL", "NOT_EQUAL", "GREATER", "LESS"])
        return span | self.random.choice(operands) | {"result": result}
