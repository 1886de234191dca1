"""The three kinds of patch, applied to a copy of an object."""

from __future__ import annotations

from typing import Any

import jsonpatch
import jsonpointer

from replayeval.adapters import Document, Unknown
from replayeval.presets.kubernetes.statuses import StatusError, bad_request

JSON_PATCH = "application/json-patch+json"
MERGE_PATCH = "application/merge-patch+json"
STRATEGIC_PATCH = "application/strategic-merge-patch+json"
APPLY_PATCH = "application/apply-patch+yaml"


def patched(document: Document, patch: Any, media_type: str) -> Document:
    """Return an object after a patch. Raises `StatusError` if the server would reject that."""
    if not isinstance(patch, dict | list):
        raise Unknown("a patch that is neither an object nor a list is not modelled")
    if media_type == JSON_PATCH:
        if isinstance(patch, dict):
            raise _undecodable("object", "[]handlers.jsonPatchOp", media_type)
        for operation in patch:
            document = _after_operation(document, operation)
        return document
    if isinstance(patch, list):
        raise _undecodable("array", "map[string]interface {}", media_type)
    if media_type == STRATEGIC_PATCH:
        _require_plain_merge(document, patch)
    return merged(document, patch)


def merged(document: Document, patch: Document) -> Document:
    """Apply a JSON merge patch (RFC 7386)."""
    result = dict(document)
    for name, value in patch.items():
        if value is None:
            result.pop(name, None)
        elif isinstance(value, dict):
            earlier = result.get(name)
            result[name] = merged(earlier if isinstance(earlier, dict) else {}, value)
        else:
            result[name] = value
    return result


def _require_plain_merge(document: Any, patch: Document) -> None:
    """Raise `Unknown` unless a strategic merge patch does the same as a JSON merge patch."""
    for name, value in patch.items():
        earlier = document.get(name) if isinstance(document, dict) else None
        if name.startswith("$"):
            raise Unknown(f"the patch directive {name} is not modelled")
        if isinstance(value, dict):
            _require_plain_merge(earlier, value)
        # Each list has a merge strategy of its own. That of managedFields is to replace it.
        elif isinstance(value, list) and earlier and value != earlier and name != "managedFields":
            raise Unknown(f"a strategic merge of the list {name} is not modelled")


def _after_operation(document: Document, operation: Any) -> Document:
    if not isinstance(operation, dict) or not str(operation.get("path")).startswith("/"):
        raise Unknown("a JSON patch operation without a path is not modelled")
    name = operation.get("op")
    if name == "test" and operation.get("value") is None:
        raise Unknown("a JSON patch that tests for null is not modelled")
    try:
        parent_path = operation["path"].rpartition("/")[0]
        parent = jsonpointer.resolve_pointer(document, parent_path, None)
        if name == "replace" and isinstance(parent, dict):
            # Unlike RFC 6902, the server lets `replace` add a key that is missing.
            operation = {**operation, "op": "add"}
        result: Document = jsonpatch.apply_patch(document, [operation])
    except (jsonpatch.JsonPatchException, jsonpointer.JsonPointerException, TypeError) as error:
        is_plain = _leads_through_mappings(document, operation["path"])
        is_whole = name == "remove" or "value" in operation
        if name not in ("add", "remove", "replace", "test") or not (is_plain and is_whole):
            raise Unknown("how the server treats this JSON patch is not modelled") from error
        message = "the server rejected our request due to an error in our request"
        raise StatusError(422, "Invalid", message, {}) from None
    return result


def _leads_through_mappings(document: Any, path: str) -> bool:
    """Return whether a path leads through mappings only. The server's lists take odd indexes."""
    for step in path.split("/")[1:-1]:
        document = document.get(jsonpointer.unescape(step), {})
        if not isinstance(document, dict):
            return False
    return True


def _undecodable(found: str, go_type: str, media_type: str) -> StatusError:
    prefix = "" if media_type == STRATEGIC_PATCH else "error decoding patch: "
    return bad_request(f"{prefix}json: cannot unmarshal {found} into Go value of type {go_type}")


def go_spelling(value: Any) -> str:
    """Return a patch as Go prints it in an error: `map[data:map[timeout:30]]`."""
    if isinstance(value, dict):
        entries = " ".join(f"{key}:{go_spelling(value[key])}" for key in sorted(value))
        return f"map[{entries}]"
    if type(value) not in (str, int):
        raise Unknown("the error for a patch with a value of the wrong type is not modelled")
    return str(value)
