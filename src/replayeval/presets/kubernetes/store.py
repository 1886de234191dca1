"""The mock's objects, with the uids, times and resource versions that the server gives them.

A recorded answer changes the state without passing through here, so whatever matters is read from
the documents. `state.memory` only holds the revision that the latest delete has used up.
"""

from __future__ import annotations

import uuid

from replayeval.adapters import Address, Document, MockState
from replayeval.presets.kubernetes.decoding import METADATA_FIELDS
from replayeval.presets.kubernetes.kinds import BUILT_IN, NAMESPACES
from replayeval.presets.kubernetes.objects import TIME_FORMAT, metadata_of, with_metadata, without

PERMANENT_NAMESPACES = ("default", "kube-system", "kube-public")
INVENTED = "$invented"
"""A field of the mock's own documents. It lists the JSON Pointers of their stand-ins."""
_STAND_IN_MANAGER = "replayeval-stand-in"
_NAME_LETTERS = "bcdfghjklmnpqrstvwxz2456789"


class ObjectStore:
    def __init__(self, state: MockState) -> None:
        self.state = state

    def revision(self) -> int:
        """Return the cluster's resource version, which no object's has ever exceeded."""
        return max(
            [self.state.memory.get("revision", 1), *map(self._revision_at, self.state.history)]
        )

    def has_namespace(self, name: str) -> bool:
        return (
            name in (*PERMANENT_NAMESPACES, "kube-node-lease")
            or Address(NAMESPACES, (name,)) in self.state
        )

    def now(self) -> str:
        return self.state.now().strftime(TIME_FORMAT)

    def generated_name(self, prefix: str) -> str:
        """Return the name for a `generateName`: five more letters, and 63 characters at most."""
        numbers = self._identifier(prefix).bytes[:5]
        suffix = "".join(_NAME_LETTERS[number % len(_NAME_LETTERS)] for number in numbers)
        return prefix[:58] + suffix

    def identified(self, address: Address, new: Document) -> Document:
        """Return a new object with its uid and its time of creation."""
        recorded = metadata_of(self.state.recorded(address))
        uid = recorded.get("uid") or str(self._identifier(str(address)))
        created = recorded.get("creationTimestamp") or self.now()
        return with_metadata(new, uid=uid, creationTimestamp=created)

    def managed(self, address: Address, new: Document) -> Document:
        """Return an object with `managedFields`, which are the recording's or else a stand-in."""
        recorded = self.state.recorded(address)
        if recorded is not None and content_of(recorded) == content_of(new):
            return with_metadata(new, managedFields=metadata_of(recorded).get("managedFields"))
        entry = {
            "manager": _STAND_IN_MANAGER,
            "operation": "Update",
            "apiVersion": new["apiVersion"],
            "time": self.now(),
            "fieldsType": "FieldsV1",
            "fieldsV1": {},
        }
        return with_metadata(new, managedFields=[entry])

    def versioned(self, address: Address, new: Document) -> Document:
        """Return an object with the resource version that storing it gives it."""
        revision = _revision_of(self.state.recorded(address) or {})
        if revision <= self._revision_at(address):  # The recording has none, or one that is spent.
            revision = self.revision() + 1
        return in_order(address, with_metadata(new, resourceVersion=str(revision)))

    def delete(self, address: Address) -> None:
        self.state.memory["revision"] = self.revision() + 1
        del self.state[address]

    def _revision_at(self, address: Address) -> int:
        return max(map(_revision_of, self.state.history.get(address, ())), default=0)

    def _identifier(self, text: str) -> uuid.UUID:
        # Identifiers may reach the model, so they must be the same on every replay.
        name_based = uuid.uuid5(uuid.NAMESPACE_URL, f"{text} {self.revision()}")
        return uuid.UUID(bytes=name_based.bytes, version=4)


def content_of(document: Document) -> Document:
    """Return an object without the fields that every write changes."""
    return with_metadata(without(document, INVENTED), resourceVersion=None, managedFields=None)


def stand_ins(document: Document) -> list[str]:
    """Return the JSON Pointers of the fields of an object that the mock has made up."""
    managers = [entry.get("manager") for entry in metadata_of(document).get("managedFields", ())]
    managed = ["/metadata/managedFields"] if _STAND_IN_MANAGER in managers else []
    return [*managed, *document.get(INVENTED, ())]


def in_order(address: Address, document: Document) -> Document:
    """Order fields as the server does: by their Go type, or by name for a custom kind."""
    if address.kind not in BUILT_IN:
        return sorted_by_name(document)
    metadata = metadata_of(document)
    ordered = {name: metadata[name] for name in METADATA_FIELDS if name in metadata}
    head = {"kind": document["kind"], "apiVersion": document["apiVersion"], "metadata": ordered}
    return {**head, **without(document, *head)}


def sorted_by_name(document: Document) -> Document:
    def ordered(value: object) -> object:
        if isinstance(value, list):
            return [ordered(item) for item in value]
        return sorted_by_name(value) if isinstance(value, dict) else value

    return {name: ordered(document[name]) for name in sorted(document)}


def _revision_of(document: Document) -> int:
    version = str(metadata_of(document).get("resourceVersion", ""))
    return int(version) if version.isdecimal() else 0
