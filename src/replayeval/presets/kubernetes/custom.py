"""The rules of a custom kind, which come from the schema in its CustomResourceDefinition.

The server drops the fields that the schema does not name, fills in its defaults, and validates the
result. With `size: {type: integer, default: 1}`, `{colour: red}` is stored as `{size: 1}`. Where a
value falls under a keyword that is not modelled, such as a CEL rule, the answer is unknown.
"""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from replayeval.adapters import Document, Unknown
from replayeval.presets.kubernetes import validation
from replayeval.presets.kubernetes.kinds import ApiKind
from replayeval.presets.kubernetes.objects import (
    TIME_FORMAT,
    mapping_at,
    metadata_of,
    with_metadata,
    without,
)
from replayeval.presets.kubernetes.rules import Rules
from replayeval.presets.kubernetes.statuses import Cause, invalid_value, quoted, required

_KEEPS_UNKNOWN = "x-kubernetes-preserve-unknown-fields"
_INT_OR_STRING = "x-kubernetes-int-or-string"
_SIZE_LIMITS: dict[type, tuple[str, str]] = {
    str: ("minLength", "maxLength"),
    list: ("minItems", "maxItems"),
    dict: ("minProperties", "maxProperties"),
}
_MODELLED_KEYWORDS = {
    *("type", "properties", "additionalProperties", "items", "required", "default", "nullable"),
    *("enum", "minimum", "maximum", "pattern", "format", _KEEPS_UNKNOWN, _INT_OR_STRING),
    *("description", "title", "example", "externalDocs", "x-kubernetes-map-type"),
    *("x-kubernetes-list-type", "x-kubernetes-list-map-keys"),
    *(keyword for pair in _SIZE_LIMITS.values() for keyword in pair),
}
_TYPE_NAMES = {bool: "boolean", int: "integer", str: "string", list: "array", dict: "object"}
_LARGEST_EXACT = 2**53


class CustomRules(Rules):
    knows_defaults = True

    def __init__(self, definition: Document, version: str) -> None:
        spec = mapping_at(definition, "spec")
        served = [each for each in spec.get("versions", ()) if each.get("served")]
        self._version: Document = next((each for each in served if each.get("name") == version), {})
        self._names = mapping_at(spec, "names")
        if not self._version or self._version.get("deprecated") or "kind" not in self._names:
            raise Unknown(f"the CustomResourceDefinition has no current version {version}")
        api_version, namespaced = f"{spec['group']}/{version}", spec.get("scope") != "Cluster"
        super().__init__(
            ApiKind(api_version, self._names["plural"], self._names["kind"], namespaced)
        )
        self._schema = mapping_at(mapping_at(self._version, "schema"), "openAPIV3Schema")
        self._subresources = mapping_at(self._version, "subresources")

    @property
    def list_kind(self) -> str:
        return str(self._names.get("listKind") or super().list_kind)

    def decode(self, fields: Document) -> Document:
        decoded: Document = self._coerced(fields, self._schema, "")
        self.dropped.sort()
        return decoded

    def prepare(self, new: Document, old: Document | None) -> Document:
        if "status" in self._subresources:
            # Only the subresource writes the status. Its default comes back when it is read.
            source = old or self._coerced({}, self._schema, "")
            new = without(new, "status")
            if "status" in source:
                new["status"] = source["status"]
        generation = metadata_of(old).get("generation", 0)
        if old is None or without(new, "metadata") != without(old, "metadata"):
            generation += 1
        return with_metadata(new, generation=generation)

    def causes(self, new: Document, old: Document | None) -> list[Cause]:
        in_metadata = validation.update_causes(new, old) if old else self.metadata_causes(new)
        in_fields = list(_causes(new, self._schema, ""))
        # The server forgives what was invalid before, and reports several causes in any order.
        if len(in_fields) > 1 or (in_fields and old and any(_causes(old, self._schema, ""))):
            raise Unknown("the error for an object with several invalid fields is not modelled")
        if in_fields and _has_cel_rules(self._schema):
            raise Unknown("the error for a kind with validation rules is not modelled")
        if "scale" in self._subresources:
            self._require_replicas(new)
        return in_metadata + in_fields

    def _require_replicas(self, document: Any) -> None:
        for step in self._subresources["scale"]["specReplicasPath"].split(".")[1:]:
            document = document.get(step) if isinstance(document, dict) else None
        if document is not None and (type(document) is not int or not 0 <= document < 2**31):
            raise Unknown("the error for this number of replicas is not modelled")

    def _coerced(self, value: Any, schema: Document, path: str) -> Any:
        """Return a value without its unknown fields and with its defaults."""
        if isinstance(value, float) and value.is_integer() and abs(value) < _LARGEST_EXACT:
            return int(value)
        if isinstance(value, list):
            items = schema.get("items", {_KEEPS_UNKNOWN: True})
            return [
                self._coerced(item, items, f"{path}[{index}]") for index, item in enumerate(value)
            ]
        if not isinstance(value, dict):
            return value
        result = {}
        for name, item in value.items():
            inner = _schema_of_field(schema, name)
            if inner is None:
                self.dropped.append(_below(path, name))
            elif item is not None or inner.get("nullable"):
                result[name] = self._coerced(item, inner, _below(path, name))
        for name, inner in mapping_at(schema, "properties").items():
            if name not in result and "default" in inner:
                result[name] = self._coerced(inner["default"], inner, _below(path, name))
        return result


def _schema_of_field(schema: Document, name: str) -> Document | None:
    """Return the schema of an object's field, or None if the server drops the field."""
    for inner in (mapping_at(schema, "properties").get(name), schema.get("additionalProperties")):
        if isinstance(inner, dict):
            return inner
    if schema.get("additionalProperties") is not None:
        raise Unknown("additionalProperties that is true or false is not modelled")
    return {_KEEPS_UNKNOWN: True, "nullable": True} if schema.get(_KEEPS_UNKNOWN) else None


def _causes(value: Any, schema: Document, path: str) -> Iterator[Cause]:
    """Yield what the server finds wrong with a value and all that is in it."""
    if value is None and schema.get("nullable"):
        return
    if schema.get(_INT_OR_STRING) and type(value) in (int, str):
        schema = without(schema, "anyOf")
    _require_modelled(value, schema, path)
    found, wanted = _TYPE_NAMES.get(type(value), "number"), schema.get("type")
    if wanted not in (None, found) and (wanted, found) != ("number", "integer"):
        if {"format", "enum", "minimum", "maximum"} & set(schema) and found != "string":
            raise Unknown(f"the error for the type of {path} is not modelled")
        why = f'{path} in body must be of type {wanted}: "{found}"'
        yield invalid_value(path, found, why)._replace(reason="FieldValueTypeInvalid")
    elif isinstance(value, dict):
        missing = [name for name in schema.get("required", ()) if name not in value]
        yield from (required(_below(path, name)) for name in missing)
        for name, item in value.items():
            inner = _schema_of_field(schema, name) or {_KEEPS_UNKNOWN: True}
            yield from _causes(item, inner, _below(path, name))
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _causes(item, schema.get("items", {"nullable": True}), f"{path}[{index}]")
    yield from _limit_causes(value, schema, path)


def _limit_causes(value: Any, schema: Document, path: str) -> Iterator[Cause]:
    if "enum" in schema and value not in schema["enum"]:
        if not all(isinstance(each, str) for each in (value, *schema["enum"])):
            raise Unknown(f"the error for the value of {path} is not modelled")
        supported = ", ".join(map(quoted, schema["enum"]))
        message = f"Unsupported value: {quoted(value)}: supported values: {supported}"
        yield Cause(path, message, "FieldValueNotSupported")
    if isinstance(value, str) and not _matches(schema.get("pattern", ""), value):
        yield invalid_value(path, value, f"{path} in body should match '{schema['pattern']}'")
    if isinstance(value, int | float) and not isinstance(value, bool):
        low, high = schema.get("minimum", value), schema.get("maximum", value)
        if not low <= value <= high:
            side, limit = ("greater", low) if value < low else ("less", high)
            if not all(type(number) is int and abs(number) < 10**6 for number in (value, limit)):
                raise Unknown(f"how the server spells the limit of {path} is not modelled")
            why = f"{path} in body should be {side} than or equal to {limit}"
            yield invalid_value(path, value, why)


def _require_modelled(value: Any, schema: Document, path: str) -> None:
    """Raise `Unknown` unless all that the server may hold against a value is modelled."""
    others = sorted(set(schema) - _MODELLED_KEYWORDS)
    if others:
        raise Unknown(f"{others[0]}, in the schema of {path or 'the object'}, is not modelled")

    if (
        (value is None and "type" in schema)
        or not _has_allowed_size(value, schema)
        or (schema.get(_INT_OR_STRING) and type(value) not in (int, str))
        or not _surely_has_format(value, schema.get("format"))
        or (isinstance(value, list) and _repeats_an_item(value, schema))
    ):
        raise Unknown(f"how the server judges the value of {path} is not modelled")


def _has_allowed_size(value: Any, schema: Document) -> bool:
    if type(value) not in _SIZE_LIMITS:
        return True
    lowest, highest = _SIZE_LIMITS[type(value)]
    return bool(schema.get(lowest, 0) <= len(value) <= schema.get(highest, len(value)))


def _surely_has_format(value: Any, name: str | None) -> bool:
    if name in ("int32", "int64"):
        return type(value) is int and abs(value) < (2**31 if name == "int32" else _LARGEST_EXACT)
    if name == "date-time":
        with contextlib.suppress(ValueError):
            return datetime.fromisoformat(str(value)).strftime(TIME_FORMAT) == str(value)
    return name is None


def _repeats_an_item(items: list[Any], schema: Document) -> bool:
    if schema.get("x-kubernetes-list-type", "atomic") == "atomic":
        return False
    if keys := schema.get("x-kubernetes-list-map-keys"):
        # In a list that acts as a map, two items are the same if these fields are.
        items = [list(map(item.get, keys)) if isinstance(item, dict) else None for item in items]
    return any(item in items[:index] for index, item in enumerate(items))


def _matches(pattern: str, text: str) -> bool:
    # Go and Python differ on classes such as [[:alpha:]], and on `$` before a last line break.
    if "[:" not in pattern and not (pattern and text.endswith("\n")):
        try:
            return re.search(pattern, text, re.ASCII) is not None
        except re.error:
            pass
    raise Unknown(f"the pattern {pattern} is not modelled")


def _has_cel_rules(schema: Any) -> bool:
    if not isinstance(schema, dict):
        return False
    return "x-kubernetes-validations" in schema or any(map(_has_cel_rules, schema.values()))


def _below(path: str, name: str) -> str:
    return f"{path}.{name}" if path else name
