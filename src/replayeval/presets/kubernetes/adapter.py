"""The preset's adapter. Each method hands its job to the module that does it."""

from __future__ import annotations

import base64
import contextlib
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from random import Random
from typing import Any

import yaml

from replayeval.adapters import (
    MISSING,
    Adapter,
    Address,
    Client,
    Difference,
    Document,
    Group,
    Meaning,
    MockState,
    Refused,
    Request,
    ResourceKind,
    Response,
    Scratch,
    Unknown,
    loads,
)
from replayeval.presets.kubernetes import api_server, exercise, loans, patches
from replayeval.presets.kubernetes.cluster import Cluster, is_controllers_own, items_of
from replayeval.presets.kubernetes.decoding import DecodeError
from replayeval.presets.kubernetes.kinds import BUILT_IN, DEFINITIONS, NAMESPACES, definition_of
from replayeval.presets.kubernetes.meaning import json_body, meaning_of
from replayeval.presets.kubernetes.objects import (
    address_of,
    mapping_at,
    metadata_of,
    with_string_data_encoded,
)
from replayeval.presets.kubernetes.statuses import StatusError
from replayeval.presets.kubernetes.store import INVENTED, stand_ins
from replayeval.presets.kubernetes.target import media_type, options_of, target_of

_PLURAL = re.compile(r"[a-z][a-z0-9.-]*")
_NAMING = ("apiVersion", "kind", "metadata.name", "metadata.namespace")
_GENERATED = (
    *_NAMING,
    *("metadata.uid", "metadata.resourceVersion", "metadata.generation"),
    *("metadata.creationTimestamp", "metadata.deletionTimestamp", "metadata.managedFields"),
    INVENTED,
)
_NAMESPACED = ResourceKind(
    keys=("namespace", "name"), parent=NAMESPACES, generated=_GENERATED, naming_fields=_NAMING
)
_CUSTOM = replace(_NAMESPACED, may_lack_parent=True)
_CLUSTER_WIDE = ResourceKind(generated=_GENERATED, naming_fields=_NAMING)
_CONTROLLERS_FIELDS = (
    ("status",),
    ("metadata", "finalizers"),
    ("metadata", "deletionGracePeriodSeconds"),
    ("metadata", "annotations", "deployment.kubernetes.io/revision"),
)


class Kubernetes(Adapter):
    """Objects of any kind on a Kubernetes API server.

    `full_names` lists custom kinds that addresses call by plural and group, such as
    `gateways.networking.istio.io`. That is needed only where two share a plural.
    """

    kinds = {
        **{
            name: _NAMESPACED if kind.namespaced else _CLUSTER_WIDE
            for name, kind in BUILT_IN.items()
        },
        # The mock reads a custom kind's schema here. Deleting one would delete all its objects.
        DEFINITIONS: replace(_CLUSTER_WIDE, read_only=True),
    }
    reads_may_lag = False
    advice = "The preset understands writes to objects, with bodies in JSON and not in protobuf."
    headers = ("accept", "impersonate-user", "warning")
    volatile = ("uid", "resourceVersion", "creationTimestamp", "deletionTimestamp", "continue")

    def __init__(self, full_names: Collection[str] = ()) -> None:
        if isinstance(full_names, str):
            raise ValueError(f"full_names must be a list, such as [{full_names}]")
        self._full_names = frozenset(full_names)
        self._cluster = Cluster(self._full_names)

    # What resources there are.

    def kind(self, name: str) -> ResourceKind | None:
        return self.kinds.get(name, _CUSTOM) if _PLURAL.fullmatch(name) else None

    def id_of(self, address: Address, document: Document) -> Any:
        return document["metadata"]["uid"]

    def secrets(self, address: Address, document: Document) -> Iterable[str]:
        if address.kind == "secrets":
            for encoded in mapping_at(with_string_data_encoded(document), "data").values():
                try:
                    yield base64.b64decode(encoded, validate=True).decode()
                except (TypeError, ValueError):
                    yield str(encoded)  # Bytes that are no text can leak only in this form.

    def secrets_in_answer(self, request: Request, response: Response) -> Iterable[str]:
        """Yield the values of Secrets that may be gone by now, as in the events of a watch."""
        target = target_of(request, self._full_names)
        if target is None or target.kind != "secrets":
            return
        for line in response.body.splitlines():
            with contextlib.suppress(AttributeError, TypeError, ValueError):
                body = loads(line)
                for secret in [body.get("object", body), *(body.get("items") or ())]:
                    yield from self.secrets(Address(target.kind, ()), secret)

    # What a request means.

    def meaning(self, request: Request) -> Meaning | None:
        return meaning_of(request, self._full_names)

    def reach(self, client: Client, request: Request) -> Meaning | None:
        """Ask the cluster what the request alone cannot tell, such as what a selector picks."""
        meaning, target = self.meaning(request), target_of(request, self._full_names)
        if meaning is None or target is None or meaning.is_read or meaning.action:
            return meaning
        if self._cluster.discovery.kind(client, target.kind).group != target.api_group:
            return None  # It has the plural of a kind in another group, which undo would work on.
        if request.method == "DELETE" and target.address is None:
            options = options_of(request)
            selectors = {
                name: value for name, value in options.items() if name.endswith("Selector")
            }
            if ";" in request.url:  # The server would drop that selector, and delete more.
                return None
            return Meaning(deletes=list(self._cluster.list(client, target.collection, selectors)))
        if request.method == "PATCH" and target.address and not target.subresource:
            fields = self._patched(client, request, target.address)
            meaning = meaning if fields is None else Meaning(writes={target.address: fields})
        for address, fields in meaning.writes.items():
            self._claim_finalizers(client, address, fields)
        for _, fields in meaning.creates:
            self._claim_finalizers(client, None, fields)
        return meaning

    def shown(
        self, client: Client, request: Request, response: Response
    ) -> Mapping[Address, Document | None]:
        target = target_of(request, self._full_names)
        if target is None:
            return {}
        try:
            kind = self._cluster.discovery.kind(client, target.kind)
        except Refused:
            return {}
        if kind.group != target.api_group:
            return {}
        if target.address is None and response.ok:
            # A table, a watch or a list in another version does not hold plain objects.
            with contextlib.suppress(KeyError, TypeError, ValueError):
                page = loads(response.body)
                if page["apiVersion"] == kind.api_version:
                    return items_of(target.kind, page)
        return super().shown(client, request, response)

    def created(self, client: Client, group: Group, response: Response) -> Sequence[Address]:
        try:
            return [address_of(group.kind, loads(response.body))]
        except (KeyError, TypeError, ValueError):
            return ()

    # How to work on the real service.

    def read(self, client: Client, address: Address) -> Document | None:
        return self._cluster.read(client, address)

    def definitions(self, client: Client, kind: str) -> Mapping[Address, Document]:
        # Without leave to read the schema, the mock still answers reads and recorded writes.
        with contextlib.suppress(Refused):
            served = self._cluster.discovery.kind(client, kind)
            address = definition_of(served.plural, served.group)
            if not served.built_in and (definition := self.read(client, address)):
                return {address: definition}
        return {}

    def list(self, client: Client, group: Group) -> Mapping[Address, Document]:
        return self._cluster.list(client, group)

    def put(
        self, client: Client, address: Address, fields: Document, current: Document | None
    ) -> None:
        self._cluster.put(client, address, fields, current)

    def put_back(
        self, client: Client, address: Address, saved: Document, current: Document | None
    ) -> None:
        stored = self._cluster.put(client, address, self.without_generated(address, saved), current)
        self._cluster.put_managers_back(client, address, saved, stored)

    def remove(self, client: Client, address: Address, current: Document) -> None:
        self._cluster.remove(client, address, current)

    def check_loan(
        self, client: Client, address: Address, saved: Document, fields: Document | None
    ) -> None:
        if reason := loans.obstacle(address, saved, fields):
            raise Refused(reason)

    def groups_under(self, address: Address) -> Sequence[Group]:
        # A census that lists the namespaces must not go on to list every kind in each of them.
        return ()

    def children(self, client: Client, address: Address) -> Sequence[Address]:
        if address.kind != NAMESPACES:
            return ()
        contents = self._cluster.contents(client, address.keys[0])
        return [
            each for each, document in contents.items() if not is_controllers_own(each, document)
        ]

    def explains(
        self, address: Address, old: Document | None, fields: Document, new: Document
    ) -> bool:
        stored = with_string_data_encoded(fields) if address.kind == "secrets" else fields
        changed = self.differences(address, stored, new)
        return all(each.old is MISSING or _is_dropped(each) for each in changed)

    def moves_by_itself(self, address: Address, difference: Difference) -> bool:
        # A controller's first annotation arrives as a whole new mapping, so its keys are judged.
        is_new_mapping = difference.old is MISSING and isinstance(difference.new, dict)
        if is_new_mapping and difference.new:
            return all(_is_controllers_field((*difference.path, name)) for name in difference.new)
        return _is_controllers_field(difference.path)

    def notes(self) -> Document:
        return {"finalizers": sorted(self._cluster.own_finalizers)}

    def resume(self, notes: Document) -> None:
        self._cluster.own_finalizers.update(notes.get("finalizers", ()))

    # What the service would answer.

    def answer(self, request: Request, state: MockState) -> Response:
        target = target_of(request, self._full_names)
        if target is None:
            raise Unknown("only objects and their lists are modelled; record this call")
        return api_server.ApiCall(request, target, state).answer()

    def complete(self, address: Address, fields: Document, state: MockState) -> Document:
        try:
            return api_server.seeded(address, fields, state)
        except (DecodeError, StatusError) as error:
            advice = "; quote the value" if str(error).endswith("of type string") else ""
            raise Refused(f"{error}{advice}") from None

    def stand_ins(self, address: Address, document: Document) -> Sequence[str]:
        pointers = stand_ins(document)
        return [*pointers, f"/{INVENTED}"] if INVENTED in document else pointers

    # How `verify` tests all the above.

    def exercise(self, client: Client, random: Random, scratch: Scratch) -> None:
        kind = self._cluster.discovery.kind(client, scratch.group.kind)
        exercise.KubernetesExercise(client, random, scratch, kind).send_one()

    def comparable(self, request: Request, response: Response, others: Collection[Address]) -> Any:
        target = target_of(request, self._full_names)
        if target is None:
            return super().comparable(request, response, others)
        return exercise.comparable(target, response, others)

    def _patched(self, client: Client, request: Request, address: Address) -> Document | None:
        """Return the fields that a patch sets, where that takes more than reading its JSON."""
        if media_type(request) == patches.APPLY_PATCH:
            try:
                fields = yaml.safe_load(request.body)
            except yaml.YAMLError:
                raise Refused("the body of this apply cannot be read as YAML") from None
            return fields if isinstance(fields, dict) else None
        if media_type(request) != patches.JSON_PATCH:
            return None
        try:
            current = self.read(client, address) or {}
            result = patches.patched(current, json_body(request), patches.JSON_PATCH)
        except StatusError:
            return None
        except Unknown as unknown:
            raise Refused(f"what this patch would do cannot be told: {unknown}") from None
        return self.without_generated(address, with_string_data_encoded(result))

    def _claim_finalizers(self, client: Client, address: Address | None, fields: Document) -> None:
        """Note the finalizers that a write adds. No controller will take those off for undo."""
        finalizers = metadata_of(fields).get("finalizers")
        if finalizers and isinstance(finalizers, list):
            current = self.read(client, address) if address else None
            earlier = metadata_of(current).get("finalizers", ())
            added = [str(name) for name in finalizers if name not in earlier]
            self._cluster.own_finalizers.update(added)


def _is_controllers_field(path: tuple[str | int, ...]) -> bool:
    return any(path[: len(field)] == field for field in _CONTROLLERS_FIELDS)


def _is_dropped(difference: Difference) -> bool:
    """Return whether a field that was sent is missing only because it was empty."""
    return difference.new is MISSING and not difference.old
