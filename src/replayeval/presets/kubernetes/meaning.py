"""What a request to the API server does. Whatever is in doubt is not understood."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import Any

from replayeval.adapters import Document, Meaning, Request, loads
from replayeval.presets.kubernetes import patches
from replayeval.presets.kubernetes.kinds import BUILT_IN
from replayeval.presets.kubernetes.objects import metadata_of, with_string_data_encoded
from replayeval.presets.kubernetes.target import Target, media_type, target_of

_ABOUT_THE_SERVER = re.compile(
    r"/(api(/v1)?|apis(/[^/]+){0,2}|version|healthz|livez|readyz|openapi/v[23](/[\w./-]+)?)/?"
)
_REVIEW_GROUPS = ("authentication.k8s.io", "authorization.k8s.io")
# These subresources are views of the object itself.
_PARTS = (None, "status", "scale")


def meaning_of(request: Request, full_names: Collection[str]) -> Meaning | None:
    target = target_of(request, full_names)
    if target is None:
        asks = request.method == "GET" and _ABOUT_THE_SERVER.fullmatch(request.path)
        return Meaning() if asks and ".." not in request.path else None
    if target.api_group in _REVIEW_GROUPS and target.plural.endswith("reviews"):
        return Meaning()  # A review is a question that is sent by POST, and is not stored.
    if target.subresource not in _PARTS and (request.method, target.subresource) != ("GET", "log"):
        return Meaning(action=True)  # Even a GET runs a command when it is sent to `exec`.
    if not _fits_scope(request, target):
        return None
    if request.method == "GET":
        address = target.address
        return Meaning(reads=[address]) if address else Meaning(lists=[target.collection])
    meaning = _meaning_of_write(request, target)
    if meaning is not None and _is_dry_run(request):
        # A dry run changes nothing, and its answer depends on what it would have changed.
        named = [target.address] if target.address else []
        return Meaning(reads=[*meaning.writes, *named])
    return meaning


def json_body(request: Request) -> Any:
    try:
        return loads(request.body)
    except ValueError:
        return None


def _meaning_of_write(request: Request, target: Target) -> Meaning | None:
    address, method = target.address, request.method
    if method == "DELETE" and not target.subresource:
        return Meaning(deletes=[address or target.collection])
    body = json_body(request)
    if method == "PATCH" and address:
        is_merge = media_type(request) != patches.JSON_PATCH and isinstance(body, dict)
        fields = _stored(target, _set_by_merge(body)) if is_merge and not target.subresource else {}
        return Meaning(writes={address: fields})
    if not isinstance(body, dict) or media_type(request) != "application/json":
        return None
    if method == "PUT" and address:
        return Meaning(writes={address: {} if target.subresource else _stored(target, body)})
    if method != "POST" or address:
        return None
    name = metadata_of(body).get("name")
    if name in (None, ""):
        return Meaning(creates=[(target.collection, _stored(target, body))])
    # The server rejects such names, and no URL could read an object that had one.
    if not isinstance(name, str) or name in (".", "..") or "/" in name or "%" in name:
        return Meaning()
    return Meaning(writes={target.collection.item(name): _stored(target, body)})


def _fits_scope(request: Request, target: Target) -> bool:
    """Return whether a path has a namespace if its kind does. Only a list may span them all."""
    kind = BUILT_IN.get(target.kind)
    if kind is None or kind.namespaced == bool(target.namespace):
        return True
    return kind.namespaced and request.method == "GET" and target.name is None


def _is_dry_run(request: Request) -> bool:
    if request.method == "DELETE" and request.body:
        # The server ignores the query of a delete that has a body.
        body = json_body(request)
        return isinstance(body, dict) and body.get("dryRun") == ["All"]
    # Go drops a parameter that has a semicolon, so the whole of it must match.
    return "dryRun=All" in request.url.partition("?")[2].split("&")


def _set_by_merge(patch: Document) -> Document:
    """Return the fields that a merge surely sets. A list may be merged with the one before."""
    return {
        name: _set_by_merge(value) if isinstance(value, dict) else value
        for name, value in patch.items()
        if value is not None and not name.startswith("$") and _is_set_whole(name, value)
    }


def _is_set_whole(name: str, value: Any) -> bool:
    return not isinstance(value, list) or name in ("finalizers", "ownerReferences")


def _stored(target: Target, fields: Document) -> Document:
    return with_string_data_encoded(fields) if target.kind == "secrets" else fields
