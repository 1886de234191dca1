"""Creating, updating and deleting one object in the mock.

A request that is wrong in two ways must get the error that the server would give, so the order of
the checks in each method is the server's, and matters.
"""

from __future__ import annotations

import re
from typing import Any

from replayeval.adapters import UNREAD, Address, Document, Group, Unknown
from replayeval.presets.kubernetes import decoding, statuses, validation
from replayeval.presets.kubernetes.kinds import BUILT_IN, NAMESPACES
from replayeval.presets.kubernetes.objects import (
    is_terminating,
    metadata_of,
    named,
    with_metadata,
    without,
)
from replayeval.presets.kubernetes.rules import Rules
from replayeval.presets.kubernetes.statuses import Cause, StatusError
from replayeval.presets.kubernetes.store import (
    INVENTED,
    PERMANENT_NAMESPACES,
    ObjectStore,
    content_of,
    in_order,
)

_MODIFIED = (
    "the object has been modified; please apply your changes to the latest version and try again"
)
_SERVERS_OWN = (
    "creationTimestamp",
    "generation",
    "deletionTimestamp",
    "deletionGracePeriodSeconds",
)


class ObjectWriter:
    """Writes objects of one kind. In a dry run it gives the same answers, and stores nothing."""

    def __init__(self, store: ObjectStore, rules: Rules, *, dry_run: bool = False) -> None:
        self._store, self._state, self._dry_run = store, store.state, dry_run
        self._rules, self._kind = rules, rules.kind

    def decoded(self, body: Any) -> Document:
        """Return a body as an object of the kind. Raises `DecodeError` if it does not fit."""
        head = {"kind": self._kind.kind, "apiVersion": self._kind.api_version}
        if not isinstance(body, dict):
            raise Unknown("a body that is not a JSON object is not modelled")
        for name, expected in head.items():
            implied = self._kind.built_in and body.get(name) in (None, "")
            if body.get(name) != expected and not implied:
                raise Unknown(
                    f"the error for a body whose {name} is not {expected} is not modelled"
                )
        path = "ObjectMeta.metadata" if self._kind.built_in else "ObjectMeta"
        metadata = decoding.decoded_metadata(body.get("metadata"), path)
        fields = self._rules.decode(without(body, "metadata", *head))
        return {**head, "metadata": metadata, **fields}

    def seeded(self, address: Address, fields: Document) -> Document:
        """Return the object that creating these fields would store."""
        head = {"kind": self._kind.kind, "apiVersion": self._kind.api_version}
        new = self.decoded(named({**fields, **head}, address))
        if self._rules.dropped:
            raise Unknown(f'a {self._kind.kind} has no field "{self._rules.dropped[0]}"')
        if self._rules.knows_defaults:
            new = self._admitted(new)
        else:
            sections = dict.fromkeys(["spec", "status", *without(new, "metadata", *head)])
            new[INVENTED] = ["/metadata/generation", *(f"/{name}" for name in sections)]
        new = self._store.managed(address, self._store.identified(address, new))
        return self._store.versioned(address, new)

    def create(self, collection: Group, new: Document) -> Document:
        new = _in_namespace(new, collection.keys)
        metadata = metadata_of(new)
        if "name" not in metadata and "generateName" in metadata:
            new = with_metadata(new, name=self._store.generated_name(metadata["generateName"]))
        name = metadata_of(new).get("name", "")
        if collection.keys:
            self._require_open_namespace(collection.keys[0], metadata.get("name", ""))
        new = self._admitted(new)
        if "resourceVersion" in metadata:
            if self._dry_run:
                raise Unknown("a dry run that creates with a resourceVersion is not modelled")
            raise StatusError(500, "", "resourceVersion should not be set on objects to be created")
        address = collection.item(name)
        is_namespace = address.kind == NAMESPACES
        if address in self._state or (is_namespace and self._store.has_namespace(name)):
            terminating = is_terminating(self._state.get(address, {}))
            raise statuses.already_exists(self._kind, name, terminating=terminating)
        new = self._store.managed(address, self._store.identified(address, new))
        return self._saved(address, new)

    def replace(self, address: Address, new: Document) -> Document:
        """Carry out a PUT, which checks the uid before it goes on as any other update does."""
        new = self._at(address, new)
        if address not in self._state and not self._rules.knows_defaults:
            raise Unknown(f"whether a PUT creates a {self._kind.kind} is not modelled")
        old = self.existing(address)
        given, stored = metadata_of(new).get("uid"), metadata_of(old)["uid"]
        if given not in (None, stored):
            folder = "" if self._kind.built_in else f"{self._kind.group}/"
            root = "/" if self._dry_run else "/registry/"
            key = f"{root}{folder}{self._kind.plural}/{address.path}"
            why = (
                f"StorageError: invalid object, Code: 4, Key: {key}, "
                "ResourceVersion: 0, AdditionalErrorMsg: Precondition failed: "
                f"UID in precondition: {given}, UID in object meta: {stored}"
            )
            raise statuses.conflict(self._kind.plural, self._kind.group, address.keys[-1], why)
        return self.update(address, new)

    def update(self, address: Address, new: Document) -> Document:
        """Store what a PUT or a patch has made of an object, and return the result."""
        stored = self.existing(address)
        old = without(stored, INVENTED)
        new = self._at(address, new)
        self._require_current(new, old)
        new = self._rules.prepare(_with_servers_metadata(new, old), old)
        # The server checks the metadata itself, and then each kind's rules do so again.
        causes = validation.label_and_annotation_causes(new) + validation.update_causes(new, old)
        self._require_valid(new, causes + self._rules.causes(new, old))
        if content_of(new) == content_of(old):
            return stored  # The server skips a write that changes nothing.
        new = self._store.managed(address, new)
        if INVENTED in stored:
            # A change inside a stand-in would escape the comparison with the recording.
            if without(new, "metadata") != without(old, "metadata"):
                raise Unknown(f"the defaults of {address} are not known; record this case again")
            new[INVENTED] = stored[INVENTED]
        if is_terminating(old) and not metadata_of(new).get("finalizers"):
            self._remove(address)  # Its last finalizer was all that held the delete back.
            return in_order(address, new)
        return self._saved(address, new)

    def delete(self, address: Address, preconditions: Document) -> Document:
        """Return the server's answer, which is the object or a `Status`."""
        name, is_namespace = address.keys[-1], address.kind == NAMESPACES
        if is_namespace and name in PERMANENT_NAMESPACES:
            raise statuses.not_allowed(self._kind, name, "this namespace may not be deleted")
        old = self.existing(address)
        metadata = metadata_of(old)
        if is_namespace:
            return self._terminated_namespace(address, old, preconditions)
        self._require_preconditions(old, preconditions)
        answer = self._rules.delete_answer
        if is_terminating(old):
            return old
        if metadata.get("finalizers"):
            generation = metadata["generation"] + 1 if "generation" in metadata else None
            marks = {"deletionTimestamp": self._store.now(), "deletionGracePeriodSeconds": 0}
            return self._saved(address, with_metadata(old, generation=generation, **marks))
        self._remove(address)
        if answer == "object":
            return old
        details = statuses.details_of(
            name, self._kind.group, self._kind.plural, uid=metadata["uid"]
        )
        return statuses.status("Success", details=details)

    def existing(self, address: Address) -> Document:
        name = address.keys[-1]
        document = self._state.get(address)
        if document is not None and UNREAD not in document:
            return document
        if address.kind == NAMESPACES and self._store.has_namespace(name):
            raise Unknown(f"{address} exists, but neither `given` nor the recording shows it")
        raise statuses.not_found(self._kind, name)

    def _admitted(self, new: Document) -> Document:
        """Return a new object with its defaults, or raise what the server would for it."""
        metadata = metadata_of(new)
        if "generation" in metadata and self._kind.built_in:
            raise Unknown("creating an object with a generation is not modelled")
        new = self._rules.prepare(with_metadata(new, **dict.fromkeys(_SERVERS_OWN)), None)
        causes = self._rules.causes(new, None)
        if "generateName" in metadata:
            prefix = re.sub("-$", "a", metadata["generateName"])
            if causes or validation.subdomain_faults(prefix):
                raise Unknown("the error for an object with a generateName is not modelled")
        self._require_valid(new, causes)
        return new

    def _at(self, address: Address, new: Document) -> Document:
        """Return an object in the URL's namespace, or raise if it names another place than that."""
        new = _in_namespace(new, address.keys[:-1])
        given, name = metadata_of(new).get("name"), address.keys[-1]
        if given is None:
            problem = f"({name} based on URL) was undeterminable: name must be provided"
            raise statuses.bad_request(f"the name of the object {problem}")
        if given != name:
            problem = f"({given}) does not match the name on the URL ({name})"
            raise statuses.bad_request(f"the name of the object {problem}")
        return new

    def _require_open_namespace(self, namespace: str, name: str) -> None:
        address = Address(NAMESPACES, (namespace,))
        if not self._store.has_namespace(namespace):
            if validation.dns_label_faults(namespace):
                raise statuses.not_found(BUILT_IN[NAMESPACES], namespace)
            advice = f"add `{address}: exists` to `given`"
            raise Unknown(f"nothing shows whether the namespace exists; {advice}")
        if is_terminating(self._state.get(address, {})):
            if not name:
                raise Unknown("the namespace is being deleted")
            why = f"unable to create new content in namespace {namespace}"
            why += " because it is being terminated"
            message = f"namespace {namespace} is being terminated"
            causes = statuses.listed([Cause("metadata.namespace", message, "NamespaceTerminating")])
            raise statuses.not_allowed(self._kind, name, why, causes=causes)

    def _require_current(self, new: Document, old: Document) -> None:
        """Raise unless a write is based on the latest version. A built-in kind may give none."""
        kind, name = self._kind, metadata_of(old)["name"]
        version = metadata_of(new).get("resourceVersion", "0")
        if not re.fullmatch(r"0|[1-9][0-9]{0,17}", version):
            raise Unknown("the error for a resourceVersion that is no number is not modelled")
        if version == "0" and not kind.built_in:
            why = "must be specified for an update"
            cause = statuses.invalid_value("metadata.resourceVersion", 0, why)
            raise statuses.invalid(kind.plural, kind.group, name, [cause])
        if version not in ("0", metadata_of(old)["resourceVersion"]):
            raise statuses.conflict(kind.plural, kind.group, name, _MODIFIED)

    def _require_valid(self, new: Document, causes: list[Cause]) -> None:
        if causes:
            name = metadata_of(new).get("name", "")
            raise statuses.invalid(self._kind.kind, self._kind.group, name, causes)

    def _require_preconditions(self, old: Document, preconditions: Document) -> None:
        metadata = metadata_of(old)
        for field, label, guess in [
            ("uid", "UID", "deleted and then recreated"),
            ("resourceVersion", "ResourceVersion", "modified"),
        ]:
            if preconditions.get(field) not in (None, metadata[field]):
                why = (
                    f"the {label} in the precondition ({preconditions[field]}) does not match the "
                    f"{label} in record ({metadata[field]}). The object might have been {guess}"
                )
                raise statuses.conflict(self._kind.kind, self._kind.group, metadata["name"], why)

    def _terminated_namespace(
        self, address: Address, old: Document, preconditions: Document
    ) -> Document:
        metadata = metadata_of(old)
        if any(value not in (None, metadata.get(name)) for name, value in preconditions.items()):
            raise Unknown("the error for a namespace's failed precondition is not modelled")
        if is_terminating(old):
            return old
        marked = with_metadata(old, deletionTimestamp=self._store.now())
        return self._saved(address, {**marked, "status": {"phase": "Terminating"}})

    def _saved(self, address: Address, new: Document) -> Document:
        if self._dry_run:
            return in_order(address, new)
        self._state[address] = self._store.versioned(address, new)
        return self._state[address]

    def _remove(self, address: Address) -> None:
        uid = metadata_of(self._state[address])["uid"]
        for other, document in self._state.items():
            owners = metadata_of(document).get("ownerReferences", ())
            if any(owner.get("uid") == uid for owner in owners):
                raise Unknown(f"{address} owns {other}, and garbage collection is not modelled")
        if not self._dry_run:
            self._store.delete(address)


def _in_namespace(new: Document, keys: tuple[str, ...]) -> Document:
    namespace = keys[0] if keys else None
    if namespace and metadata_of(new).get("namespace", namespace) != namespace:
        problem = "does not match the namespace sent on the request"
        raise statuses.bad_request(f"the namespace of the provided object {problem}")
    return with_metadata(new, namespace=namespace)


def _with_servers_metadata(new: Document, old: Document) -> Document:
    """Return an updated object with the metadata that a client cannot change."""
    after, before = metadata_of(new), metadata_of(old)
    if is_terminating(new) and not is_terminating(old):
        raise Unknown("setting a deletionTimestamp is not modelled")
    if _managers(after) not in ([], _managers(before)):
        raise Unknown("editing managedFields is not modelled")
    kept = {name: before.get(name) for name in (*_SERVERS_OWN, "resourceVersion")}
    return with_metadata(new, uid=after.get("uid", before["uid"]), **kept)


def _managers(metadata: Document) -> list[Any]:
    # Clients spell the times in their own way, so those are left out.
    entries = metadata.get("managedFields", [])
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise Unknown("editing managedFields is not modelled")
    return [(entry.get("manager"), entry.get("fieldsV1")) for entry in entries]
