"""What an item holds after a write: the fields sent, the write's policy, and the kind's rules."""

from __future__ import annotations

import contextlib

from replayeval.core.diff import MISSING, same
from replayeval.core.jsontext import Json, JsonObject
from replayeval.service.calls import Call
from replayeval.service.fields import leaves, steps, value_at, with_value
from replayeval.service.kind import Kind
from replayeval.service.refusal import Refusal
from replayeval.service.state import Document
from replayeval.service.templates import Context, Unfilled, render, slots

_DEPTHS = {"replace": 0, "merge": 1, "merge_inner": 2, "deep_merge": 1000}
_LARGEST_EXACT_FLOAT = 2**53


def request_context(call: Call) -> JsonObject:
    """Return the slots that a request alone fills."""
    return {
        **place_context(call.kind, call.ids),
        "url": call.request.url,
        "path": call.request.path,
        "search": call.request.url.removeprefix(call.request.path),
        "method": call.request.method,
        "body": call.sent,
        "text": call.request.body.decode("utf-8", "surrogateescape"),
        "query": dict(call.query),
    }


def place_context(kind: Kind, ids: tuple[str, ...]) -> JsonObject:
    """Return the slots that an item's or a collection's place fills."""
    depth = len(kind.parameters)
    context: JsonObject = {"keys": list(ids)}
    if len(ids) == depth:
        context["id"] = ids[-1]
    if len(ids) >= depth - 1 > 0:
        context["parent"] = ids[depth - 2]
    return context


def sent_fields(call: Call) -> Json:
    """Return the fields that a request writes, or whatever else its body holds."""
    kind, fields = call.kind, call.sent
    if fields is MISSING or kind.takes_text:
        fields = {}
    if not isinstance(fields, dict):
        return fields
    context = request_context(call) if kind.inputs else {}
    for name, template in kind.inputs.items():
        if (value := render(template, context)) is not MISSING:
            fields = with_value(fields, name, value)
    return fields


def written(kind: Kind, old: Document, fields: Json, policy: str, nulls: str = "keep") -> Document:
    """Return an item's fields after a write, before the service adds its own."""
    if policy == "json_patch":
        return _patched(kind, old, fields)
    return _merged(old, fields, _DEPTHS[policy], nulls)


def _merged(old: Json, new: JsonObject, depth: int, nulls: str) -> Document:
    """Merge new fields into old ones, down to `depth` levels. Below that, new values replace.

    With `{a: {x: 1}, b: 2}` as the old fields and `{a: {y: 3}}` as the new ones:

        depth 0    {a: {y: 3}}
        depth 1    {a: {y: 3}, b: 2}
        depth 2    {a: {x: 1, y: 3}, b: 2}
    """
    merged = dict(old) if depth and isinstance(old, dict) else {}
    for name, value in new.items():
        if value is None and nulls == "remove":
            merged.pop(name, None)
        elif isinstance(value, dict) and depth > 1:
            merged[name] = _merged(merged.get(name), value, depth - 1, nulls)
        elif value is not None or nulls == "keep":
            merged[name] = value
    return merged


def _patched(kind: Kind, old: Document, operations: Json) -> Document:
    import jsonpatch
    import jsonpointer

    failures = (jsonpatch.JsonPatchException, jsonpointer.JsonPointerException)
    wrapped = kind.wrap(old)
    try:
        patched = jsonpatch.apply_patch(wrapped, operations)
    except (*failures, TypeError, KeyError, AttributeError, ValueError) as error:
        raise Refusal(f"the answer to a patch that does not apply is not known ({error})") from None
    document = value_at(patched, kind.body_envelope)
    if not isinstance(document, dict) or kind.wrap(document) != patched:
        raise Refusal("the patch reaches outside the item")
    return document


def completed(kind: Kind, fields: Document, context: Context) -> Document:
    """Return an item with its defaults and derived fields, and without what is never shown."""
    for name in kind.dropped:
        fields = with_value(fields, name, MISSING)
    for name in kind.floats:
        if type(value := value_at(fields, name)) is int and abs(value) < _LARGEST_EXACT_FLOAT:
            fields = with_value(fields, name, float(value))
    if kind.omit_empty:
        for name, value in list(leaves(fields)):
            if not value:
                fields = with_value(fields, name, MISSING)
    if kind.defaults:
        fields = _with_defaults(fields, render(kind.defaults, {**context, "item": fields}))
    for place, defaults in kind.defaults_within.items():
        fields = _with_defaults_within(fields, steps(place), render(defaults, context))
    for name, template in kind.derived.items():
        fields = with_value(fields, name, render(template, {**context, "item": fields}))
    return fields


def followers(kind: Kind, document: Document) -> frozenset[str]:
    """Return the derived fields that hold just what their rules make of the item's other fields."""
    found = set()
    for name, template in kind.derived.items():
        with contextlib.suppress(Unfilled):
            value = render(template, {"item": document})
            if value is not MISSING and same(value, value_at(document, name)):
                found.add(name)
    return frozenset(found)


def computed_fields(kind: Kind, context: Context) -> Document:
    """Return the computed fields, leaving out those that need a related item that is missing."""
    fields: Document = {}
    for name, template in kind.computed.items():
        with contextlib.suppress(Unfilled):
            if all(
                value_at(context.get(root), path) is not MISSING
                for root, path, _ in slots(template)
                if root == "linked"
            ):
                fields = with_value(fields, name, render(template, context))
    return fields


def _with_defaults(fields: JsonObject, defaults: JsonObject) -> JsonObject:
    filled = dict(fields)
    for name, default in defaults.items():
        if name not in fields:
            filled[name] = default
        elif isinstance(default, dict) and isinstance(fields[name], dict):
            filled[name] = _with_defaults(fields[name], default)
    return filled


def _with_defaults_within(value: Json, place: tuple[str, ...], defaults: JsonObject) -> Json:
    """Fill in defaults at a place inside a value, where `*` is every row of a list."""
    if isinstance(value, list) and place[:1] == ("*",):
        return [_with_defaults_within(row, place[1:], defaults) for row in value]
    if not isinstance(value, dict):
        return value
    if not place:
        return _with_defaults(value, defaults)
    if place[0] not in value:
        return value
    return {**value, place[0]: _with_defaults_within(value[place[0]], place[1:], defaults)}
