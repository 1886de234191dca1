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
    """Return the writes, in order. Where old versions are named, each gets the same data.

    So `{timeout: 30, _deleted_versions: [2]}` takes three writes of the data, which make the
    versions 1 to 3, and then a delete of version 2.
    """
    if not is_plain(path) or path.endswith("/"):
        raise Refused('the path of a secret cannot end in a slash, or hold "//", "." or ".."')

    def post(endpoint: str, **parameters: Any) -> VaultCall:
        return VaultCall("POST", mount, endpoint, path, parameters)

    old = {marker: _old_versions(fields, marker) for marker in _ENDPOINT_OF_MARKER}
    last_old = max([*old["_deleted"], *old["_destroyed"]], default=0)
    latest = 0 if fields.get("_empty") else last_old + 1
    writes = [post("data", data=data_of(fields), options={"cas": cas}) for cas in range(latest)]
    if settings_of(fields) != DEFAULT_SETTINGS or not latest:
        writes.append(post("metadata", **settings_of(fields)))
    for marker, endpoint in _ENDPOINT_OF_MARKER.items():
        versions = [*old[marker], latest] if fields.get(marker) else old[marker]
        if versions:
            writes.append(post(endpoint, versions=versions))
    return writes


def _old_versions(fields: Document, marker: str) -> list[int]:
    numbers = fields.get(f"{marker}_versions", [])
    if not isinstance(numbers, list) or any(n not in range(1, _MOST_VERSIONS) for n in numbers):
        raise Refused(f"`{marker}_versions` must be a list of numbers below {_MOST_VERSIONS}")
    return [int(number) for number in numbers]
