"""The requests with which `verify` compares the mock with a real Vault."""

from __future__ import annotations

from random import Random
from typing import Any

from replayeval.adapters import Address, Client, Scratch, loads
from replayeval.presets.vault_kv2.calls import MERGE_PATCH, VERSION_ENDPOINTS, Mount
from replayeval.presets.vault_kv2.secret import METADATA, data_of

_NAMES = ("a", "a", "a/b", "a/c/d", "Bad Name! é&")
_DATA = loads("""[
    {}, {"timeout": 30}, {"timeout": null, "_deleted": "<é>"},
    {"rate": 1.10, "whole": 1e3, "tiny": 0.0000001, "huge": 12345678901234567890123},
    {"limits": {"low": 1, "none": null, "more": {}}, "tags": [null, {"a": null}]},
    {"limits": {"high": {"soft": true}}, "tags": "x"}
]""")


class VaultExercise:
    """One random request on a scratch folder."""

    def __init__(self, client: Client, random: Random, scratch: Scratch, mount: Mount) -> None:
        self._client, self._random, self._scratch, self._mount = client, random, scratch, mount
        self._path = scratch.group.prefix + random.choice(_NAMES)

    def send_one(self) -> None:
        weights = {
            self._read: 8,
            self._list: 2,
            self._write: 10,
            self._delete: 2,
            self._change_versions: 3,
            self._write_metadata: 2,
            self._mistake: 1,
        }
        self._random.choices([*weights], [*weights.values()])[0]()

    def _read(self) -> None:
        version = f"?version={self._version()}"
        reads = [
            *(("data", ""), ("data", ""), ("data", version), ("metadata", "")),
            *(("subkeys", version), ("subkeys", "?depth=1"), ("subkeys", "?depth=2")),
        ]
        endpoint, query = self._random.choice(reads)
        self._client.get(self._url(endpoint) + query)

    def _list(self) -> None:
        folder = self._scratch.group.prefix + self._random.choice(["", "a", "a/", "none/"])
        method, query = self._random.choice([("LIST", ""), ("GET", "?list=true")])
        self._client.request(method, self._mount.url("metadata", folder) + query)

    def _write(self) -> None:
        samples = [data_of(sample) for sample in self._scratch.samples.get(self._mount.kind, ())]
        body = {"data": self._random.choice([*_DATA, *samples])}
        if self._random.random() < 0.5:
            body["options"] = {"cas": self._version()}
        self._send(self._random.choice(["POST", "PUT", "PATCH"]), "data", body)

    def _delete(self) -> None:
        self._client.request("DELETE", self._url(self._random.choice(["data", "metadata"])))

    def _change_versions(self) -> None:
        versions = [self._version() for _ in range(self._random.choice([0, 1, 1, 1, 2]))]
        self._send("POST", self._random.choice(VERSION_ENDPOINTS), {"versions": versions})

    def _write_metadata(self) -> None:
        method = self._random.choice(["POST", "PATCH"])
        owner = self._random.choice(["ops", None if method == "PATCH" else "payments"])
        settings = {
            "max_versions": self._random.choice([0, 1, 3]),
            "cas_required": self._random.random() < 0.3,
            "delete_version_after": "0s",
            "custom_metadata": self._random.choice([{"owner": owner}, {"tier": "1"}]),
        }
        body = {name: value for name, value in settings.items() if self._random.random() < 0.5}
        self._send(method, "metadata", body)

    def _mistake(self) -> None:
        if self._random.random() < 0.2:
            self._client.get(f"/v1/{self._mount.path}/replayeval/not-under-data")
            return
        mistakes = [("POST", {"timeout": 30}), ("POST", {"data": {}, "cas": 0}), ("PATCH", {})]
        method, body = self._random.choice(mistakes)
        self._client.request(method, self._url("data"), json=body)

    def _version(self) -> int:
        """Return the secret's latest version, or one near it."""
        document = self._scratch.state().get(Address.of_path(self._mount.kind, self._path))
        latest = int(document[METADATA]["current_version"]) if document else 0
        return self._random.choice([latest, latest, latest, max(latest - 1, 0), latest + 1, 1])

    def _url(self, endpoint: str) -> str:
        return self._mount.url(endpoint, self._path)

    def _send(self, method: str, endpoint: str, body: dict[str, Any]) -> None:
        headers = {"content-type": MERGE_PATCH} if method == "PATCH" else {}
        self._client.request(method, self._url(endpoint), json=body, headers=headers)
