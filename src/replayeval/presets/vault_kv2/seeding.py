"""The writes that make a new secret hold a case's fields, on the mock and on Vault alike."""

from __future__ import annotations

from typing import Any

from replayeval.adapters import Document, Refused
from replayeval.presets.common.paths import is_plain
from replayeval.presets.vault_kv2.calls import Mount, VaultCall
from replayeval.presets.vault_kv2.secret import DEFAULT_SETTINGS, data_of, settings_of

_MOST_VERSIONS = 10
_ENDPOINT_OF_MARKER = {"_deleted": "delete", "_destroyed": "destroy"}


def writes_for(mount: Mount, path: str, fields: Document) -> list[VaultCall]:
    """Return the writes, in order. Where old versions are named, each gets the same data."""
    if not is_plain(path) or path.endswith("/"):
        raise Refused('the path of a secret cannot end in a slash, or hold "//", "." or ".."')

    def post(endpoint: str, **parameters: Any) -> VaultCall:
        return VaultCall("POST", mount, endpoint, path, parameters)

    old = {marker: _old_versions(fields, marker) for marker in _ENDPOINT_OF_MARKER}
    latest = 0 if fields.get("_empty") else max([0, *old["_deleted"], *old["_destroyed"]]) + 1
    writes = [post("data", data=data_of(fields), options={"cas": cas}) for cas in range(latest)]
    if settings_of(fields) != DEFAULT_SETTINGS or not latest:
        writes.append(post("metadata", **settings_of(fields)))
    for marker, endpoint in _ENDPOINT_OF_MARKER.items():
        if versions := old[marker] + ([latest] if fields.get(marker) else []):
            writes.append(post(endpoint, versions=versions))
    return writes


def _old_versions(fields: Document, marker: str) -> list[int]:
    numbers = fields.get(f"{marker}_versions", [])
    if not isinstance(numbers, list) or any(n not in range(1, _MOST_VERSIONS) for n in numbers):
        raise Refused(f"`{marker}_versions` must be a list of numbers below {_MOST_VERSIONS}")
    return [int(number) for number in numbers]
