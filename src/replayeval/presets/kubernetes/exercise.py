"""What `verify` sends to the mock and the real server, and what it compares of their answers.

Both sides must get the same operations. So a choice may depend on the seed and on which scratch
objects exist, but never on a value that the server has generated.
"""

from __future__ import annotations

import base64
import re
from collections.abc import Collection
from random import Random
from typing import Any
from urllib.parse import urlencode

from replayeval.adapters import Address, Client, Document, Response, Scratch, dumps, loads
from replayeval.presets.kubernetes.kinds import NAMESPACES, ApiKind
from replayeval.presets.kubernetes.objects import (
    address_of,
    mapping_at,
    metadata_of,
    with_metadata,
    without,
)
from replayeval.presets.kubernetes.patches import JSON_PATCH, MERGE_PATCH, STRATEGIC_PATCH, merged
from replayeval.presets.kubernetes.target import Target

_MARK = "replayeval.invalid/scratch"
_FINALIZER = "replayeval.invalid/hold"
_KEYS = ("timeout", "retries", "app.yaml", "MODE")
_VALUES = ("30", "60", "", "a <b> & c", "zwölf\n")
_SELECTORS = ("tier", "!tier", "tier=web", "tier != web", "tier in (web, db)", "tier notin (db)")
_OTHER_UID = "00000000-0000-4000-8000-000000000000"
_GENERATED_IN_MESSAGE = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\(\d+\)")


class KubernetesExercise:
    """One random operation on a scratch object, or on the list of them."""

    def __init__(self, client: Client, random: Random, scratch: Scratch, kind: ApiKind) -> None:
        self._client, self._random, self._scratch, self._kind = client, random, scratch, kind
        self._address = random.choice(scratch.addresses)
        self._objects = scratch.state()
        self._current = self._objects.get(self._address)
        self._url = kind.url(self._address.keys)
        self._collection = kind.url(self._address.keys[:-1], collection=True)
        # This label keeps other people's objects out of pages and collection deletes.
        self._mark = scratch.addresses[0].keys[-1]

    def send_one(self) -> None:
        weights = {
            self._get: 2,
            self._create: 2 if self._current else 20,
            self._replace: 4,
            self._merge: 6,
            self._json_patch: 4,
        }
        # A deleted namespace lingers until a controller has emptied it.
        if self._address.kind != NAMESPACES:
            weights |= {self._list: 2, self._pages: 2, self._delete: 3, self._delete_collection: 1}
        self._random.choices(list(weights), list(weights.values()))[0]()

    def _get(self) -> None:
        self._client.get(self._url)

    def _list(self) -> None:
        query = self._random.choice(
            [
                {"labelSelector": self._selector()},
                {
                    "labelSelector": self._selector(),
                    "fieldSelector": f"metadata.name!={self._mark}",
                },
                {"fieldSelector": f"metadata.name={self._address.keys[-1]}"},
            ]
        )
        self._client.get(f"{self._collection}?{urlencode(query)}")

    def _pages(self) -> None:
        labels = [mapping_at(metadata_of(each), "labels") for each in self._objects.values()]
        marked = sum(each.get(_MARK) == self._mark for each in labels)
        query = {"labelSelector": f"{_MARK}={self._mark}", "limit": "1"}
        for _ in range(max(marked, 1)):
            answer = self._client.get(f"{self._collection}?{urlencode(query)}")
            query["continue"] = metadata_of(loads(answer.body)).get("continue", "")

    def _create(self) -> None:
        body = self._object()
        if self._chance(0.03):
            body = with_metadata(body, resourceVersion="1")
        self._client.request("POST", self._collection + self._options(), json=body)

    def _replace(self) -> None:
        known = metadata_of(self._current)
        changes: Document = self._random.choice(
            [
                *[{"resourceVersion": known.get("resourceVersion")}] * 4,
                {},
                {"resourceVersion": "1"},
                {"uid": _OTHER_UID},
                {"name": self._mark},
            ]
        )
        body = self._current if self._chance(0.2) and self._current else self._object()
        self._client.request(
            "PUT", self._url + self._options(), json=with_metadata(body, **changes)
        )

    def _merge(self) -> None:
        patch_type = self._random.choice([MERGE_PATCH] * 9 + [STRATEGIC_PATCH] * 9 + ["text/plain"])
        patch = self._random.choice(
            [
                *[self._content()] * 3,
                {"metadata": {"labels": {"tier": self._random.choice(["web", "db", "a b", None])}}},
                {"metadata": {"annotations": self._random.choice([{"note": "é <x>"}, None])}},
                {"metadata": {"finalizers": None}},
                {"metadata": {"resourceVersion": "1"}},
                {"data": {self._random.choice(_KEYS): None}} if self._has_data else {},
            ]
        )
        if self._address.kind == "configmaps" and self._chance(0.05):
            patch, patch_type = {"data": {"timeout": 30}}, STRATEGIC_PATCH
        self._patch(patch, patch_type)

    def _json_patch(self) -> None:
        paths = ["/metadata/labels/tier", "/metadata/annotations/note"]
        if self._has_data:
            paths += [f"/data/{key}" for key in _KEYS[:2]]
        operations = [
            {
                "op": self._random.choice(["add", "add", "replace", "remove", "test"]),
                "path": self._random.choice(paths),
                "value": self._random.choice(["MzAw", "NjAw"]),
            }
            for _ in range(self._random.randint(1, 2))
        ]
        self._patch(operations, JSON_PATCH)

    def _delete(self) -> None:
        known = metadata_of(self._current)
        options = self._random.choice(
            [
                {},
                {"propagationPolicy": "Background"},
                {"dryRun": ["All"]},
                {"preconditions": {"uid": known.get("uid")}},
                {"preconditions": {"uid": _OTHER_UID}},
                {"preconditions": {"resourceVersion": "1"}},
            ]
        )
        self._client.request("DELETE", self._url, body=dumps(options).encode() if options else b"")

    def _delete_collection(self) -> None:
        query = urlencode({"labelSelector": self._selector()})
        self._client.request("DELETE", f"{self._collection}?{query}")

    def _patch(self, patch: Any, patch_type: str) -> None:
        url = self._url + self._options()
        self._client.request("PATCH", url, json=patch, headers={"content-type": patch_type})

    def _object(self) -> Document:
        labels = {_MARK: self._mark, "tier": self._random.choice(["web", "db", None])}
        metadata: Document = {"name": self._address.keys[-1], "labels": labels}
        if self._chance(0.1) and self._address.kind != NAMESPACES:
            metadata["finalizers"] = [_FINALIZER]
        body = {"apiVersion": self._kind.api_version, "kind": self._kind.kind, **self._content()}
        body = merged(body, {"metadata": metadata})
        return merged(body, self._mistake()) if self._chance(0.15) else body

    def _content(self) -> Document:
        """Return the fields besides the metadata."""
        if not self._has_data:
            samples = self._scratch.samples.get(self._address.kind) or [{}]
            return without(self._random.choice(samples), "metadata")
        texts = {key: self._random.choice(_VALUES) for key in self._random.sample(_KEYS, 2)}
        encoded = {key: base64.b64encode(text.encode()).decode() for key, text in texts.items()}
        if self._address.kind == "secrets":
            choices = [{"stringData": texts}, {"data": encoded}]
        else:
            choices = [{"data": texts}, {"data": texts, "binaryData": {"logo": "AAEC"}}]
        content: Document = self._random.choice(choices)
        return {**content, "immutable": True} if self._chance(0.04) else content

    def _mistake(self) -> Document:
        mistakes: list[Document] = [
            {"metadata": {"labels": {"tier": "not a label"}}},
            {"metadata": {"labels": {"tier": 3}}},
            {"metadata": {"labels": {"Example.com/tier": "web"}}},
            {"metadata": {"annotations": {"not a key": "x"}}},
            {"metadata": {"namespace": "kube-public"}},
            {"colour": "red"},
        ]
        if self._has_data:
            mistakes += [{"data": {"not a key": "MzAw"}}, {"data": {"timeout": 30}}]
        if self._address.kind == "secrets":
            mistakes += [{"data": {"timeout": "not base64"}}, {"type": "kubernetes.io/basic-auth"}]
        return self._random.choice(mistakes)

    def _selector(self) -> str:
        return f"{_MARK}={self._mark},{self._random.choice(_SELECTORS)}"

    def _options(self) -> str:
        return self._random.choice(["", "", "", "", "?fieldManager=verify", "?dryRun=All"])

    def _chance(self, share: float) -> bool:
        return self._random.random() < share

    @property
    def _has_data(self) -> bool:
        return self._address.kind in ("configmaps", "secrets")


def comparable(target: Target, response: Response, others: Collection[Address]) -> Any:
    """Return a body without stand-ins, and without what other people's objects put into it."""
    try:
        body = loads(response.body)
    except ValueError:
        return response.body.decode(errors="replace")
    if not isinstance(body, dict):
        return body
    if body.get("kind") == "Status":
        return {**body, "message": _GENERATED_IN_MESSAGE.sub("...", body.get("message", ""))}
    if target.address is not None or "items" not in body:
        return with_metadata(body, managedFields=None)
    own = [item for item in body["items"] if address_of(target.kind, item) not in others]
    # Whether a page has a successor depends on other people's objects, even with a selector.
    metadata = without(body["metadata"], "continue", "remainingItemCount")
    items = [with_metadata(item, managedFields=None) for item in own]
    return {**body, "metadata": metadata, "items": items}
