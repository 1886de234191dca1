"""Reading a body as the server does: fields in their fixed order, and nothing that is empty."""

from __future__ import annotations

import re
from typing import Any

from replayeval.adapters import Document, Unknown
from replayeval.presets.common.go import from_base64, to_base64
from replayeval.presets.kubernetes.validation import qualified_name_faults

METADATA_FIELDS = (
    *("name", "generateName", "namespace", "uid", "resourceVersion", "generation"),
    *("creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds"),
    *("labels", "annotations", "ownerReferences", "finalizers", "managedFields"),
)
_TEXT_FIELDS = ("name", "generateName", "namespace", "uid", "resourceVersion")
_OWNER_TEXTS = ("apiVersion", "kind", "name", "uid")
_OWNER_FLAGS = ("controller", "blockOwnerDeletion")


class DecodeError(Exception):
    """A body does not fit its kind's Go type. The message is that of Go's JSON decoder."""


def decoded_metadata(metadata: Any, path: str) -> Document:
    """Return metadata as the server keeps it. `path` is how Go's messages name the metadata."""
    if metadata is None:
        return {}
    if not isinstance(metadata, dict) or not set(metadata) <= set(METADATA_FIELDS):
        raise Unknown("metadata with unknown fields is not modelled")
    decoded = dict(metadata)
    for name, value in metadata.items():
        if name in ("labels", "annotations"):
            decoded[name] = text_map(value, f"{path}.{name}")
        elif name in _TEXT_FIELDS:
            decoded[name] = text(value, f"{path}.{name}")
    _require_plain_finalizers(metadata.get("finalizers") or [])
    _require_plain_owners(metadata.get("ownerReferences") or [])
    return {name: value for name, value in decoded.items() if value not in (None, "", {}, [])}


def text(value: Any, field: str, go_type: str = "string") -> str:
    if value is not None and not isinstance(value, str):
        raise _wrong_type(value, field, go_type)
    return value or ""


def flag(value: Any, field: str) -> bool | None:
    if value is not None and not isinstance(value, bool):
        raise _wrong_type(value, field, "bool")
    return value


def text_map(value: Any, field: str) -> Document:
    if value is not None and not isinstance(value, dict):
        raise _wrong_type(value, field, "map[string]string")
    return dict(sorted((key, text(item, field)) for key, item in (value or {}).items()))


def bytes_map(value: Any, field: str) -> Document:
    """Read a mapping whose values are base64."""
    if value is not None and not isinstance(value, dict):
        raise _wrong_type(value, field, "map[string][]uint8")
    return dict(sorted((key, _base64(item, field)) for key, item in (value or {}).items()))


def _base64(value: Any, field: str) -> str:
    if isinstance(value, list):
        raise Unknown("bytes written as a list of numbers are not modelled")
    encoded = text(value, field, "[]uint8")
    try:
        return to_base64(from_base64(encoded))
    except ValueError as error:
        raise DecodeError(str(error)) from None


def _wrong_type(value: Any, field: str, go_type: str) -> DecodeError:
    names = {bool: "bool", str: "string", list: "array", dict: "object"}
    found = names.get(type(value), "number")
    return DecodeError(
        f"json: cannot unmarshal {found} into Go struct field {field} of type {go_type}"
    )


def _require_plain_finalizers(finalizers: Any) -> None:
    def is_plain(name: Any) -> bool:
        return isinstance(name, str) and "/" in name and not qualified_name_faults(name)

    if not isinstance(finalizers, list) or not all(map(is_plain, finalizers)):
        raise Unknown("only finalizers such as example.com/name are modelled")


def _require_plain_owners(owners: Any) -> None:
    def is_plain(owner: Any) -> bool:
        return (
            isinstance(owner, dict)
            and set(owner) <= {*_OWNER_TEXTS, *_OWNER_FLAGS}
            and all(owner.get(name) and isinstance(owner[name], str) for name in _OWNER_TEXTS)
            and all(isinstance(owner.get(name, False), bool) for name in _OWNER_FLAGS)
            and re.fullmatch(r"([^/]+/)?[^/]+", owner["apiVersion"]) is not None
            and owner["kind"] != "Event"
        )

    if not isinstance(owners, list) or not all(map(is_plain, owners)):
        raise Unknown("the error for these ownerReferences is not modelled")
    controllers = [owner for owner in owners if owner.get("controller")]
    if len(controllers) > 1 or len({owner["uid"] for owner in owners}) < len(owners):
        raise Unknown("repeated owners and several controllers are not modelled")
