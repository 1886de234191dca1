"""The requests with which `verify` compares the mock with a real Consul."""

from __future__ import annotations

from random import Random
from typing import Any
from urllib.parse import quote, urlencode

from replayeval.adapters import Client, Scratch
from replayeval.presets.common.exercise import KeyValueExercise
from replayeval.presets.common.go import to_base64
from replayeval.presets.consul_kv.calls import KEYS_PATH, TRANSACTION_PATH

_VERBS = (
    *("set", "set", "cas", "delete", "delete-cas", "delete-tree"),
    *("get", "get-tree", "check-index", "check-not-exists"),
)


class ConsulExercise(KeyValueExercise):
    def __init__(
        self, client: Client, random: Random, scratch: Scratch, datacenter: str | None
    ) -> None:
        super().__init__(client, random, scratch)
        self._datacenter = {"dc": datacenter} if datacenter else {}

    def send_one(self) -> None:
        steps = [self._get, self._list, self._put, self._delete, self._transaction, self._mistake]
        self.random.choices(steps, weights=[4, 4, 6, 2, 5, 1])[0]()

    def _get(self) -> None:
        option = self.random.choice(["raw", "raw", "consistent", "pretty", "wait"])
        self._send("GET", self.key(), {option: ""} if self.sometimes(0.6) else {})

    def _list(self) -> None:
        separator = self.random.choice(["/", "/", "b"])
        query = self.random.choice(
            [{"recurse": ""}, {"keys": ""}, {"keys": "", "separator": separator}]
        )
        self._send("GET", self.prefix(), query)

    def _put(self) -> None:
        key, query = self.key(), {}
        if self.sometimes():
            query["flags"] = self.random.choice([0, 7, 2**64 - 1])
        if self.sometimes(0.5):
            query["cas"] = self.counter(key)
        self._send("PUT", key, query, self.value())

    def _delete(self) -> None:
        key = self.key()
        if self.sometimes(0.2):
            self._send("DELETE", self.prefix(), {"recurse": ""})
        else:
            self._send("DELETE", key, {"cas": self.counter(key)} if self.sometimes(0.6) else {})

    def _transaction(self) -> None:
        operations = [{"KV": self._operation()} for _ in range(self.random.randint(1, 3))]
        self.client.request("PUT", self._url(TRANSACTION_PATH, {}), json=operations)

    def _operation(self) -> dict[str, Any]:
        verb = self.random.choice(_VERBS)
        key = self.prefix() if verb.endswith("-tree") else self.key()
        operation: dict[str, Any] = {"Verb": verb, "Key": key}
        if verb in ("set", "cas"):
            operation |= {"Value": to_base64(self.value()), "Flags": self.random.choice([0, 7])}
        if verb.endswith(("cas", "index")):
            operation["Index"] = self.counter(key)
        return operation

    def _mistake(self) -> None:
        mistakes: list[tuple[str, dict[str, Any]]] = [
            ("PUT", {"flags": "-1"}),
            ("PUT", {"flags": 2**64}),
            ("PUT", {"cas": "x"}),
            ("DELETE", {"cas": ""}),
            ("POST", {}),
            ("GET", {"stale": "", "consistent": ""}),
        ]
        method, query = self.random.choice(mistakes)
        self._send(method, self.key(), query)

    def _send(self, method: str, key: str, query: dict[str, Any], body: bytes = b"") -> None:
        self.client.request(method, self._url(KEYS_PATH + quote(key), query), body=body)

    def _url(self, path: str, query: dict[str, Any]) -> str:
        return f"{path}?{urlencode(query | self._datacenter)}".removesuffix("?")
