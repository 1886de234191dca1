"""Reads, lists, writes and removes objects on a real cluster."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from urllib.parse import urlencode

from replayeval.adapters import UNREAD, Address, Client, Document, Group, Refused, Response, loads
from replayeval.presets.kubernetes.discovery import Discovery
from replayeval.presets.kubernetes.kinds import NAMESPACES, ApiKind
from replayeval.presets.kubernetes.objects import (
    address_of,
    mapping_at,
    metadata_of,
    named,
    with_metadata,
)
from replayeval.presets.kubernetes.patches import MERGE_PATCH

_PAGE_SIZE = 500
_PAUSES = (0.1, 0.4, 1.5, 3, 5, 10, 20, 20)
"""The seconds between looks at an object that a controller has yet to finalize."""
_IN_EVERY_NAMESPACE = {("configmaps", "kube-root-ca.crt"), ("serviceaccounts", "default")}
# The server sorts an object's managers by the second in which each wrote, and then by name. The
# bracket sorts first, so the order does not depend on how soon after seeding a tool writes.
_MANAGER = "(replayeval)"
_WRITER = f"?fieldManager={_MANAGER}"


class Cluster:
    def __init__(self, full_names: Collection[str]) -> None:
        self.discovery = Discovery(full_names)
        self.own_finalizers: set[str] = set()
        """The finalizers that this command's agents have written."""

    def read(self, client: Client, address: Address) -> Document | None:
        answer = client.get(self._url(client, address))
        if _says_missing(answer):
            return None
        if answer.status == 403 and address.kind == NAMESPACES:
            # A role for one namespace often may not read the namespace itself.
            return {UNREAD: True}
        document: Document = loads(client.require_ok(answer).body)
        return document

    def list(
        self, client: Client, group: Group, selectors: Mapping[str, str] | None = None
    ) -> dict[Address, Document]:
        kind = self.discovery.kind(client, group.kind)
        url = kind.url(group.keys, collection=True)
        query = {**(selectors or {}), "limit": _PAGE_SIZE}
        members: dict[Address, Document] = {}
        while True:
            page = loads(client.require_ok(client.get(f"{url}?{urlencode(query)}")).body)
            members |= items_of(group.kind, page)
            query["continue"] = page["metadata"].get("continue")
            if not query["continue"]:
                return {address: each for address, each in members.items() if group.holds(address)}

    def put(
        self, client: Client, address: Address, fields: Document, current: Document | None
    ) -> Document:
        """Create or replace an object, and return what the server has stored."""
        kind = self._kind_at(client, address)
        if fields.get("apiVersion", kind.api_version) != kind.api_version:
            raise Refused(f"{address} must be given as {kind.api_version}, in which it is read")
        body = named({**fields, "apiVersion": kind.api_version, "kind": kind.kind}, address)
        if current is None:
            url = kind.url(address.keys[:-1], collection=True)
            answer = client.request("POST", url + _WRITER, json=body)
        else:
            # With the version that was read, the server refuses to overwrite a later edit.
            body = with_metadata(body, resourceVersion=current["metadata"]["resourceVersion"])
            answer = client.request("PUT", kind.url(address.keys) + _WRITER, json=body)
        stored: Document = loads(client.require_ok(answer).body)
        return stored

    def put_managers_back(
        self, client: Client, address: Address, saved: Document, current: Document
    ) -> None:
        """Give each field back to its manager, whose next server-side apply would else conflict."""
        managers = metadata_of(saved).get("managedFields")
        if metadata_of(current).get("managedFields") != managers:
            # A list of one empty entry is how the server is told to keep none.
            patch = {"metadata": {"managedFields": managers or [{}]}}
            client.require_ok(self._patch(client, address, patch))

    def remove(self, client: Client, address: Address, current: Document) -> None:
        """Delete an object, and wait until it is gone. The uid keeps a namesake from being hit."""
        uid = current["metadata"]["uid"]
        options = {"preconditions": {"uid": uid}, "propagationPolicy": "Background"}
        answer = client.request("DELETE", self._url(client, address), json=options)
        if _says_missing(answer) or loads(client.require_ok(answer).body)["kind"] == "Status":
            return
        # The server answered with the object, which may be held back by finalizers.
        for pause in _PAUSES:
            left = self.read(client, address)
            if left is None or left["metadata"]["uid"] != uid:
                return
            if not self._finalize(client, address, left):
                client.pause(pause)
        waiting = ", ".join(metadata_of(left).get("finalizers", ())) or "a controller"
        raise Refused(f"it is being deleted, and still waits for {waiting}")

    def contents(self, client: Client, namespace: str) -> dict[Address, Document]:
        """Return all the objects that deleting a namespace would delete."""
        found: dict[Address, Document] = {}
        for name, kind, verbs in self.discovery.served(client):
            if kind.namespaced and {"list", "delete"} <= set(verbs) and kind.plural != "events":
                answer = client.get(kind.url((namespace,), collection=True))
                found |= items_of(name, loads(client.require_ok(answer).body))
        return found

    def _finalize(self, client: Client, address: Address, left: Document) -> bool:
        """Do what nobody else will do for a deleted object. Return whether there was anything.

        A controller's finalizer stays, since it may stand for a disk or a load balancer.
        """
        finalizers = metadata_of(left).get("finalizers", [])
        own = self.own_finalizers | _seeded_finalizers(left)
        others = [name for name in finalizers if name not in own]
        if others != finalizers:
            version = left["metadata"]["resourceVersion"]
            patch = {"metadata": {"resourceVersion": version, "finalizers": others}}
            return self._patch(client, address, patch).ok
        # The namespace controller does this too, but a bare API server has none.
        only_waits_to_be_empty = mapping_at(left, "spec").get("finalizers") == ["kubernetes"]
        if address.kind != NAMESPACES or not only_waits_to_be_empty:
            return False
        if self.contents(client, address.keys[0]):
            return False
        url = f"{self._url(client, address)}/finalize"
        return client.request("PUT", url, json={**left, "spec": {"finalizers": []}}).ok

    def _patch(self, client: Client, address: Address, patch: Document) -> Response:
        url, headers = self._url(client, address) + _WRITER, {"content-type": MERGE_PATCH}
        return client.request("PATCH", url, json=patch, headers=headers)

    def _url(self, client: Client, address: Address) -> str:
        return self._kind_at(client, address).url(address.keys)

    def _kind_at(self, client: Client, address: Address) -> ApiKind:
        kind = self.discovery.kind(client, address.kind)
        if len(address.keys) != 1 + kind.namespaced or {".", ".."} & set(address.keys):
            form = f"{address.kind}/NAMESPACE/NAME" if kind.namespaced else f"{address.kind}/NAME"
            raise Refused(f"{address} is not of the form {form}")
        return kind


def items_of(kind: str, page: Document) -> dict[Address, Document]:
    """Return a list's objects as a GET shows them. Built-in items lack their kind and version."""
    head = {"kind": page["kind"].removesuffix("List"), "apiVersion": page["apiVersion"]}
    items = [item if "kind" in item else {**head, **item} for item in page["items"] or ()]
    return {address_of(kind, item): item for item in items}


def is_controllers_own(address: Address, document: Document) -> bool:
    """Return whether the cluster made an object by itself, for a namespace or for an owner."""
    owners = metadata_of(document).get("ownerReferences", ())
    is_controlled = any(owner.get("controller") for owner in owners)
    return is_controlled or (address.kind, address.keys[-1]) in _IN_EVERY_NAMESPACE


def _seeded_finalizers(document: Document) -> set[str]:
    """Return the finalizers that `put` wrote. The server lists each as `v:"example.com/name"`."""
    names: set[str] = set()
    for entry in metadata_of(document).get("managedFields", ()):
        if entry.get("manager") == _MANAGER:
            in_metadata = mapping_at(mapping_at(entry, "fieldsV1"), "f:metadata")
            keys = mapping_at(in_metadata, "f:finalizers")
            names.update(loads(key[2:]) for key in keys if key.startswith("v:"))
    return names


def _says_missing(answer: Response) -> bool:
    """Return whether the object is missing. A 404 of a proxy or for a whole kind has no name."""
    try:
        return answer.status == 404 and "name" in mapping_at(loads(answer.body), "details")
    except ValueError:
        return False
