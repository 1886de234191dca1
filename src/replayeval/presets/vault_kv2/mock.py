"""What Vault would answer.

`answer` deals with what concerns no one secret, and `_HANDLERS` picks a method of `_SecretRequest`
for the rest. That turns the stored document into a `Secret`, changes it, and stores it again. Times
and authors are the recording's where it saw the same write, and are otherwise made up.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import Any

from replayeval.adapters import Address, Document, MockState, Response, Unknown
from replayeval.presets.common.paths import folded, readable
from replayeval.presets.vault_kv2.answers import empty, error, invalid_path, with_data
from replayeval.presets.vault_kv2.calls import MERGE_PATCH, VERSION_ENDPOINTS, VaultCall
from replayeval.presets.vault_kv2.secret import DEFAULT_SETTINGS, METADATA, Secret
from replayeval.presets.vault_kv2.values import as_stored, merge_patched, subkeys

_DEFAULT_MAX_VERSIONS = 10
_ENDPOINTS = ("data", "metadata", "subkeys", *VERSION_ENDPOINTS)
_UNMODELLED_ENDPOINTS = ("config", "detailed-metadata")
_AUTHOR = {"actor": "token", "operation": "", "client_id": "A" * 43 + "="}


def answer(call: VaultCall, state: MockState) -> Response:
    if (call.method, call.endpoint, call.path) == ("GET", "config", ""):
        return with_data(call.mount.config)
    if call.method == "PATCH" and call.media_type.partition(";")[0] != MERGE_PATCH:
        if call.media_type != "application/json":
            raise Unknown(f"a PATCH needs the Content-Type {MERGE_PATCH}")
        problem = f"PATCH requires Content-Type of {MERGE_PATCH}, provided application/json"
        return error(415, problem)
    if call.method == "POST" and call.path.endswith("/"):
        return error(400, "cannot write to a path ending in '/'")
    if (call.method, call.endpoint) == ("LIST", "metadata") and not call.parameters:
        paths = [address.path for address in state.within(call.folder)]
        names = [path.removeprefix(call.folder.prefix) for path in paths]
        return with_data({"keys": folded(names, "", "/")}) if names else error(404)
    if call.endpoint not in (*_ENDPOINTS, *_UNMODELLED_ENDPOINTS) and call.method != "PATCH":
        return invalid_path(call.method)
    handler = _HANDLERS.get((call.method, call.endpoint))
    if handler is None or not call.names_a_secret:
        raise Unknown(f"vault-kv2 does not model {call.method} of this path")
    return handler(_SecretRequest(call, state))


def seeded(writes: Sequence[VaultCall], state: MockState) -> Document:
    """Return the document that some writes make of a new secret."""
    address = writes[0].address
    # The recording saw the secret once, after all these writes.
    recorded = state.recorded(address)
    draft = MockState(state.base_url, {address: [recorded] * len(writes)} if recorded else {})
    for write in writes:
        answer(write, draft)
    # A seed may end with its data deleted, and an undelete must still find that.
    state.memory[_seeding_key(address)] = draft.history[address]
    return draft[address]


def _seeding_key(address: Address) -> str:
    return f"the steps that seeded {address}"


class _SecretRequest:
    """One request to one secret."""

    def __init__(self, call: VaultCall, state: MockState) -> None:
        self._call, self._state, self._given = call, state, call.parameters
        document = state.get(call.address)
        self._found = None if document is None else Secret.of(readable(call.address, document))

    def read(self) -> Response:
        number = self._number("version", self._given.get("version") or 0)
        secret = self._found
        if secret is None:
            return error(404)
        if number <= 0:
            number = secret.current
        if number not in secret.versions:
            return error(404)
        data, taken = secret.data.get(number), ["version"]
        if self._call.endpoint == "subkeys":
            depth = self._number("depth", self._given.get("depth") or 0)
            data = None if data is None else subkeys(data, depth) or {}
            taken.append("depth")
        body = as_stored({self._call.endpoint: data, "metadata": _summary(secret, number)})
        if number not in secret.data:
            return with_data(body, 404)  # It is deleted or destroyed, and its metadata says which.
        return self._with_data(body, taken)

    def read_metadata(self) -> Response:
        if self._given:
            raise Unknown("vault-kv2 does not model parameters of a read of metadata")
        if self._found is None:
            return error(404)
        metadata = dict(sorted(self._found.metadata.items()))
        return with_data(metadata | {"versions": dict(sorted(metadata["versions"].items()))})

    def write(self) -> Response:
        if problem := self._problem_with_data() or self._problem_with_cas():
            return error(400, problem)
        operation = "update" if self._found else "create"
        return self._add_version(self._found or self._new(), self._given["data"], operation)

    def patch(self) -> Response:
        if problem := self._problem_with_data():
            return error(400, problem)
        secret = self._found
        if secret is None:
            return empty(404)
        if problem := self._problem_with_cas():
            return error(400, problem)
        if not secret.current:
            return empty(404)
        if secret.current not in secret.data:
            return with_data(_summary(secret, secret.current), 404)
        if secret.data[secret.current] is None or self._given["data"] is None:
            raise Unknown("vault-kv2 does not model a patch of or with null data")
        patched = merge_patched(secret.data[secret.current], self._given["data"])
        return self._add_version(secret, patched, "patch")

    def delete_latest(self) -> Response:
        secret = self._found
        if secret and secret.current in secret.data:
            self._delete_version(secret, secret.current, "delete")
            self._save(secret, "delete")
        return empty()

    def change_versions(self) -> Response:
        """Delete, undelete or destroy the versions that the request lists."""
        endpoint, secret = self._call.endpoint, self._found
        given = self._given.get("versions")
        if not isinstance(given, list):
            given = [] if given is None else [given]
        numbers = [self._number("versions", number) for number in given]
        if not numbers:
            return error(400, f"{'no' if endpoint == 'destroy' else 'No'} version number provided")
        if secret is None:
            return empty()
        for number in secret.versions.keys() & numbers:
            version = secret.versions[number]
            if endpoint == "destroy":
                version["destroyed"] = True
                secret.data.pop(number, None)
            elif endpoint == "delete" and number in secret.data:
                self._delete_version(secret, number, "update")
            elif endpoint == "undelete" and not version["destroyed"]:
                self._undelete_version(secret, number)
        self._save(secret, {"delete": "update", "undelete": "undelete"}.get(endpoint))
        return empty()

    def write_metadata(self) -> Response:
        is_patch = self._call.method == "PATCH"
        if is_patch and self._found is None:
            return empty(404)
        settings = {name: self._given[name] for name in DEFAULT_SETTINGS if name in self._given}
        if not settings:
            return empty()
        _check_settings(settings, is_patch)
        secret = self._found or self._new()
        if "custom_metadata" in settings:
            earlier = secret.metadata["custom_metadata"] if is_patch else None
            custom = merge_patched(earlier, settings["custom_metadata"])
            settings["custom_metadata"] = as_stored(custom) or None
        secret.metadata |= settings
        self._save(secret)
        return empty()

    def delete_metadata(self) -> Response:
        self._state.pop(self._call.address, None)
        return empty()

    def _problem_with_data(self) -> str | None:
        for name in ("data", "options"):
            if not isinstance(self._given.get(name), dict | None):
                raise Unknown(f'vault-kv2 does not model "{name}" that is not an object')
        return None if "data" in self._given else "no data provided"

    def _problem_with_cas(self) -> str | None:
        options, secret = self._given.get("options") or {}, self._found
        if "cas" in options:
            if self._number("cas", options["cas"] or 0) != (secret.current if secret else 0):
                return "check-and-set parameter did not match the current version"
        elif self._call.mount.cas_required or (secret and secret.metadata["cas_required"]):
            return "check-and-set parameter required for this call"
        return None

    def _new(self) -> Secret:
        now = self._time("created_time")
        times = {"created_time": now, "updated_time": now}
        counters = {"current_version": 0, "oldest_version": 0}
        return Secret(
            DEFAULT_SETTINGS | times | counters | {"last_updated_by": None, "versions": {}}
        )

    def _add_version(self, secret: Secret, data: Any, operation: str) -> Response:
        metadata, number = secret.metadata, secret.current + 1
        if {metadata["delete_version_after"], self._call.mount.delete_version_after} != {"0s"}:
            raise Unknown("vault-kv2 does not model versions that expire")
        now = self._time("versions", str(number), "created_time")
        metadata |= {"current_version": number, "updated_time": now}
        metadata["versions"][str(number)] = {
            "created_by": self._author(secret, operation),
            "created_time": now,
            "deleted_by": None,
            "deletion_time": "",
            "destroyed": False,
        }
        secret.data[number] = as_stored(data)
        self._drop_oldest_versions(secret)
        self._save(secret, operation)
        return self._with_data(_summary(secret, number), ["data", "options", "version"])

    def _drop_oldest_versions(self, secret: Secret) -> None:
        metadata = secret.metadata
        kept = max(metadata["max_versions"], self._call.mount.max_versions) or _DEFAULT_MAX_VERSIONS
        if secret.current - metadata["oldest_version"] >= kept:
            metadata["oldest_version"] = secret.current - kept + 1
        for old in [number for number in secret.versions if number < metadata["oldest_version"]]:
            del metadata["versions"][str(old)]
            secret.data.pop(old, None)

    def _delete_version(self, secret: Secret, number: int, operation: str) -> None:
        del secret.data[number]
        secret.versions[number].update(
            deleted_by=self._author(secret, operation),
            deletion_time=self._time("versions", str(number), "deletion_time"),
        )

    def _undelete_version(self, secret: Secret, number: int) -> None:
        secret.data[number] = self._data_once_held(number, secret.versions[number]["created_time"])
        secret.versions[number].update(deleted_by=None, deletion_time="")

    def _data_once_held(self, number: int, created_time: str) -> Any:
        """Return a version's data, which no document shows while the version is deleted."""
        address = self._call.address
        seeding = self._state.memory.get(_seeding_key(address), ())
        for document in reversed([*seeding, *self._state.history[address]]):
            earlier = Secret.of(document) if METADATA in document else None
            if earlier is None or number not in earlier.data:
                continue
            # A secret that was removed and made again counts its versions afresh.
            if earlier.versions[number]["created_time"] == created_time:
                return earlier.data[number]
        raise Unknown(f"the recording never saw the data of version {number}")

    def _save(self, secret: Secret, operation: str | None = None) -> None:
        if operation:
            secret.metadata["last_updated_by"] = self._author(secret, operation)
        self._state[self._call.address] = secret.document()

    def _recorded(self, *path: str) -> Any:
        """Return what the recording saw in the metadata after this write, if it saw one."""
        value = (self._state.recorded(self._call.address) or {}).get(METADATA)
        for name in path:
            value = value and value.get(name)
        return value

    def _time(self, *path: str) -> str:
        return self._recorded(*path) or f"{self._state.now():%Y-%m-%dT%H:%M:%S}.123456789Z"

    def _author(self, secret: Secret, operation: str) -> dict[str, str]:
        known = self._recorded("last_updated_by") or secret.metadata.get("last_updated_by")
        return {**(known or _AUTHOR), "operation": operation}

    def _with_data(self, data: Any, taken: Sequence[str]) -> Response:
        """Return an answer, with Vault's warning if a parameter is not among those `taken`."""
        ignored = " ".join(sorted(self._given.keys() - {*taken, "path"}))
        warning = f"Endpoint ignored these unrecognized parameters: [{ignored}]"
        return with_data(data, warnings=[warning] if ignored else [])

    @staticmethod
    def _number(name: str, value: Any) -> int:
        if not re.fullmatch(r"0|-?[1-9][0-9]{0,8}", str(value)):
            raise Unknown(f'vault-kv2 does not model a "{name}" that is not a whole number')
        return int(value)


_HANDLERS: dict[tuple[str, str], Callable[[_SecretRequest], Response]] = {
    ("GET", "data"): _SecretRequest.read,
    ("POST", "data"): _SecretRequest.write,
    ("PATCH", "data"): _SecretRequest.patch,
    ("DELETE", "data"): _SecretRequest.delete_latest,
    ("GET", "subkeys"): _SecretRequest.read,
    ("GET", "metadata"): _SecretRequest.read_metadata,
    ("POST", "metadata"): _SecretRequest.write_metadata,
    ("PATCH", "metadata"): _SecretRequest.write_metadata,
    ("DELETE", "metadata"): _SecretRequest.delete_metadata,
    **{("POST", endpoint): _SecretRequest.change_versions for endpoint in VERSION_ENDPOINTS},
}


def _summary(secret: Secret, number: int) -> dict[str, Any]:
    version = secret.versions[number]
    return {
        "created_time": version["created_time"],
        "custom_metadata": secret.metadata["custom_metadata"],
        "deletion_time": version["deletion_time"],
        "destroyed": version["destroyed"],
        "version": number,
    }


def _check_settings(settings: Document, is_patch: bool) -> None:
    """Raise `Unknown` for a setting that Vault would convert or reject."""
    for name, value in settings.items():
        if name == "custom_metadata":
            is_modelled = _is_plain_metadata(value, is_patch)
        elif name == "max_versions":
            is_modelled = type(value) is int and 0 <= value < 2**31
        elif name == "cas_required":
            is_modelled = isinstance(value, bool)
        else:
            is_modelled = value == "0s"
        if not is_modelled:
            raise Unknown(f'vault-kv2 does not model this value of "{name}"')


def _is_plain_metadata(custom: Any, is_patch: bool) -> bool:
    if not isinstance(custom, dict):
        return custom is None and not is_patch
    return len(custom) <= 64 and all(
        _is_short_text(key, 128) and (_is_short_text(value, 512) or (is_patch and value is None))
        for key, value in custom.items()
    )


def _is_short_text(value: Any, most_bytes: int) -> bool:
    return isinstance(value, str) and value.isprintable() and 0 < len(value.encode()) <= most_bytes
