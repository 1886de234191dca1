"""Lists in the mock: selectors, order and pages.

As on the server, a page takes objects in the order of their names until `limit` of them have passed
the selectors. Whatever it has not looked at is kept under the `continue` token, selected or not, so
the next page may well be empty.
"""

from __future__ import annotations

import base64
from collections.abc import Mapping, Sequence

from replayeval.adapters import UNREAD, Address, Document, Group, Unknown, dumps
from replayeval.presets.kubernetes.kinds import NAMESPACES
from replayeval.presets.kubernetes.objects import address_of, without
from replayeval.presets.kubernetes.rules import Rules
from replayeval.presets.kubernetes.selectors import selector_of
from replayeval.presets.kubernetes.store import ObjectStore, sorted_by_name


def page_of(
    store: ObjectStore, collection: Group, options: Mapping[str, str]
) -> tuple[list[Document], Document]:
    """Return the objects on the page that a request asks for, and the list's metadata."""
    limit = options.get("limit") or "0"
    if not limit.isdecimal() or options.get("resourceVersion") not in (None, "", "0"):
        raise Unknown("this limit or resourceVersion is not modelled")
    if options.get("resourceVersion") and (int(limit) or options.get("continue")):
        raise Unknown("pages at a resourceVersion are not modelled")
    selects = selector_of(options, collection.kind)
    revision, remaining = _snapshot(store, collection, options.get("continue"))

    items: list[Document] = []
    looked_at = 0
    for document in remaining:
        if int(limit) and len(items) == int(limit):
            break
        looked_at += 1
        if selects(document):
            items.append(document)

    metadata: Document = {"resourceVersion": str(revision)}
    rest = remaining[looked_at:]
    if rest:
        if "metadata.name=" in options.get("fieldSelector", ""):
            raise Unknown("pages of a list that selects one name are not modelled")
        token = _token(revision, address_of(collection.kind, items[-1]), collection)
        # Later pages show the objects as they were when the first one was asked for.
        pages = store.state.memory.get("pages", {})
        store.state.memory["pages"] = {**pages, (collection, token): (revision, rest)}
        metadata["continue"] = token
        if not (options.get("labelSelector") or options.get("fieldSelector")):
            metadata["remainingItemCount"] = len(rest)
    return items, metadata


def as_list(rules: Rules, items: Sequence[Document], metadata: Document) -> Document:
    head = {"kind": rules.list_kind, "apiVersion": rules.kind.api_version}
    if rules.kind.built_in:
        bare = [without(item, *head) for item in items]
        return {**head, "metadata": metadata, "items": bare}
    return sorted_by_name({**head, "metadata": {"continue": "", **metadata}, "items": list(items)})


def _snapshot(
    store: ObjectStore, collection: Group, token: str | None
) -> tuple[int, list[Document]]:
    """Return a resource version, and the objects at it that have not been listed yet."""
    if token:
        pages: dict[object, tuple[int, list[Document]]] = store.state.memory.get("pages", {})
        if (collection, token) not in pages:
            raise Unknown("this continue token was not given out by the mock")
        return pages[collection, token]
    members = store.state.within(collection)
    has_all_namespaces = collection.item("kube-system") in members and not any(
        UNREAD in document for document in members.values()
    )
    if collection.kind == NAMESPACES and not has_all_namespaces:
        raise Unknown("the cluster's own namespaces are not known; record this call")
    in_order = sorted(members, key=lambda address: address.path)
    return store.revision(), [members[address] for address in in_order]


def _token(revision: int, last: Address, collection: Group) -> str:
    start = "/".join(last.keys[len(collection.keys) :]) + "\0"
    text = dumps({"v": "meta.k8s.io/v1", "rv": revision, "start": start})
    return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")
