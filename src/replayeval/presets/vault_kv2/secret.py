"""A secret with its versions, and the document in which cases see it.

The document is the latest version's data. Beside it stand markers for whatever else an agent can
change, each only where it is not the default, and then all that Vault generates:

    timeout: 60
    _deleted_versions: [2]
    _custom_metadata: {owner: payments}
    _metadata: {current_version: 3, versions: {"1": {created_time: ..., data: {timeout: 30}}, ...}}

A key of the data that looks like a marker gets one more underscore.
"""

from __future__ import annotations

import copy
import re
from dataclasses import dataclass, field
from typing import Any

from replayeval.adapters import Document

METADATA = "_metadata"
DEFAULT_SETTINGS: Document = {
    "cas_required": False,
    "custom_metadata": None,
    "delete_version_after": "0s",
    "max_versions": 0,
}
"""What a write to a secret's metadata can set. The marker of each has an underscore in front."""

_MARKERS = (
    *("metadata", "unread", "empty", *DEFAULT_SETTINGS),
    *("deleted", "deleted_versions", "destroyed", "destroyed_versions"),
)
_LIKE_A_MARKER = re.compile(f"_+(?:{'|'.join(_MARKERS)})")


@dataclass
class Secret:
    metadata: dict[str, Any]
    """As `GET metadata/PATH` gives it."""
    data: dict[int, Any] = field(default_factory=dict)
    """The data of each version that can be read."""

    @staticmethod
    def of(document: Document) -> Secret:
        secret = Secret({**settings_of(document), **copy.deepcopy(document[METADATA])})
        for number, version in secret.versions.items():
            if "data" in version:
                secret.data[number] = version.pop("data")
            elif number == secret.current and not document.keys() & {"_deleted", "_destroyed"}:
                secret.data[number] = data_of(document)
        return secret

    @property
    def current(self) -> int:
        return int(self.metadata["current_version"])

    @property
    def versions(self) -> dict[int, dict[str, Any]]:
        return {int(number): version for number, version in self.metadata["versions"].items()}

    def document(self) -> Document:
        generated = {
            name: copy.deepcopy(value)
            for name, value in self.metadata.items()
            if name not in DEFAULT_SETTINGS
        }
        fields: Document = {}
        for number, data in self.data.items():
            if number == self.current and data is not None:
                fields = fields_of(data)
            else:
                generated["versions"][str(number)]["data"] = data
        return {**fields, **self._markers(), METADATA: generated}

    def _markers(self) -> Document:
        markers: Document = {} if self.current else {"_empty": True}
        for number, version in sorted(self.versions.items()):
            if number not in self.data:
                marker = "_destroyed" if version["destroyed"] else "_deleted"
                if number == self.current:
                    markers[marker] = True
                else:
                    markers.setdefault(f"{marker}_versions", []).append(number)
        for name, default in DEFAULT_SETTINGS.items():
            if self.metadata.get(name, default) != default:
                markers[f"_{name}"] = self.metadata[name]
        return markers


def fields_of(data: dict[str, Any]) -> Document:
    """Return a secret's data as a document's fields, with keys that look like markers escaped."""
    return {
        f"_{key}" if _LIKE_A_MARKER.fullmatch(key) else key: value for key, value in data.items()
    }


def data_of(document: Document) -> dict[str, Any]:
    """Return the data in a document: its markers left out, and its escaped keys as they were."""
    return {
        name[1:] if _LIKE_A_MARKER.fullmatch(name) else name: value
        for name, value in document.items()
        if not (name.startswith("_") and name[1:] in _MARKERS)
    }


def settings_of(document: Document) -> Document:
    return {name: document.get(f"_{name}", default) for name, default in DEFAULT_SETTINGS.items()}
