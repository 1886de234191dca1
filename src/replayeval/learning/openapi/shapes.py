"""What OpenAPI schemas say: their fields, a value of their shape, and the same as JSON Schema."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass

from replayeval.core.diff import MISSING
from replayeval.core.jsontext import Json, JsonObject
from replayeval.learning.openapi.document import OpenApiDocument
from replayeval.service.fields import steps

_TYPES = ("string", "integer", "number", "boolean", "object", "array", "null")
_SAMPLES: JsonObject = {
    "string": "example",
    "integer": 1,
    "number": 1,
    "boolean": False,
    "array": [],
    "date-time": "2025-01-01T00:00:00Z",
    "date": "2025-01-01",
    "email": "name@example.com",
    "uuid": "00000000-0000-4000-a000-000000000000",
    "uri": "https://example.com/",
}
_LIMITS = (
    *("enum", "const", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    *("minLength", "maxLength", "pattern", "format", "minItems", "maxItems", "uniqueItems"),
    *("minProperties", "maxProperties", "dependentRequired"),
)
_BOUNDS = {
    "min": ("minimum", "exclusiveMinimum", "minLength"),
    "max": ("maximum", "exclusiveMaximum", "maxLength"),
}
_DEEPEST = 4


@dataclass(frozen=True, slots=True)
class Shape:
    """One schema, with references followed, `allOf` merged, and "or null" taken apart."""

    document: OpenApiDocument
    schema: JsonObject
    is_nullable: bool = False

    @classmethod
    def of(cls, document: OpenApiDocument, node: Json, depth: int = 0) -> Shape:
        schema = dict(document.follow(node))
        is_nullable = schema.get("nullable") is True or "null" in _as_list(schema.get("type"))
        parts = _as_list(schema.pop("allOf", None))
        for key in ("anyOf", "oneOf"):
            choices = _as_list(schema.get(key))
            others = [each for each in choices if document.follow(each).get("type") != "null"]
            is_nullable |= len(others) < len(choices)
            if len(others) == 1:
                parts += others
        if depth >= _DEEPEST:  # Schemas may refer to themselves.
            return cls(document, schema, is_nullable)
        for part in parts:
            inner = cls.of(document, part, depth + 1).schema
            properties = {**_as_dict(inner.get("properties")), **_as_dict(schema.get("properties"))}
            required = [*_as_list(inner.get("required")), *_as_list(schema.get("required"))]
            schema = {**inner, **schema, "properties": properties, "required": required}
        return cls(document, schema, is_nullable)

    @property
    def type(self) -> str | None:
        """The one type, other than null, that values have."""
        types = [name for name in _as_list(self.schema.get("type")) if name in _TYPES[:-1]]
        if not types and self.schema.get("properties"):
            return "object"
        return types[0] if len(types) == 1 else None

    @property
    def fields(self) -> dict[str, Shape]:
        properties = _as_dict(self.schema.get("properties"))
        return {name: Shape.of(self.document, node) for name, node in properties.items()}

    @property
    def required(self) -> list[str]:
        return [name for name in _as_list(self.schema.get("required")) if isinstance(name, str)]

    @property
    def row(self) -> Shape:
        return Shape.of(self.document, self.schema.get("items"))

    def at(self, path: str) -> Shape | None:
        shape: Shape | None = self
        for step in steps(path):
            shape = shape and shape.fields.get(step)
        return shape

    def sample(self, depth: int = 0) -> Json:
        """Return a value of this shape, the document's own example if it has one."""
        schema = self.schema
        given = [schema.get(key, MISSING) for key in ("example", "default", "const")]
        given += [*_as_list(schema.get("examples")), *_as_list(schema.get("enum"))]
        if stated := [value for value in given if value not in (MISSING, None)]:
            return stated[0]
        if self.type == "object":
            fields = self.fields if depth < _DEEPEST else {}
            names = self.required or fields
            return {name: fields[name].sample(depth + 1) for name in names if name in fields}
        if self.type in ("integer", "number") and type(schema.get("minimum")) in (int, float):
            return max(1, math.ceil(schema["minimum"]))
        is_text = self.type == "string" and str(schema.get("format")) in _SAMPLES
        return _SAMPLES.get(schema["format"] if is_text else self.type or "")

    def vouched_for(self) -> JsonObject:
        """Return a field's `familiar`: its type, and null for each bound that the document sets.

        A null lifts the bound that traffic alone would suggest, since the schema checks that side.
        """
        schema = self.schema
        bounds: JsonObject = {}
        if self.type is None:
            return {}
        if "enum" in schema or _is_pattern(schema.get("pattern")):
            bounds = {"min": None, "max": None, "pattern": None}
        for side, keys in _BOUNDS.items():
            if any(type(schema.get(key)) in (int, float) for key in keys):
                bounds[side] = None
        return {"type": [self.type, "null"] if self.is_nullable else [self.type], **bounds}


class RequestSchemas:
    """Turns the schemas of request bodies into JSON Schema that stands alone, with `$defs`."""

    def __init__(self, document: OpenApiDocument) -> None:
        self._document = document
        self._names: dict[str, str] = {}
        self._waiting: list[str] = []

    def bundle(self, bodies: dict[str, Json]) -> JsonObject:
        """Return each body's schema under its method, and what they refer to under `$defs`."""
        bundled = {method: self._converted(node) for method, node in bodies.items()}
        definitions = {}
        while self._waiting:
            reference = self._waiting.pop()
            definitions[self._names[reference]] = self._converted(self._document.target(reference))
        return {**bundled, "$defs": definitions} if definitions else bundled

    def _converted(self, node: Json) -> Json:
        """Return only what constrains a value, in the spelling of JSON Schema 2020-12."""
        if not isinstance(node, dict):
            return node is not False
        schema = {key: node[key] for key in _LIMITS if key in node}
        if not _is_pattern(schema.get("pattern")):
            schema.pop("pattern", None)
        # OpenAPI 3.0 has `{minimum: 0, exclusiveMinimum: true}` for `{exclusiveMinimum: 0}`.
        for bound, exclusive in (("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")):
            if isinstance(schema.get(exclusive), bool):
                is_exclusive = schema.pop(exclusive)
                if is_exclusive and bound in schema:
                    schema[exclusive] = schema.pop(bound)
        if types := [name for name in _as_list(node.get("type")) if name in _TYPES]:
            schema["type"] = types
        if isinstance(reference := node.get("$ref"), str):
            schema["$ref"] = f"#/$defs/{self._name_for(reference)}"
        schema |= self._parts(node)
        return {"anyOf": [schema, {"type": "null"}]} if node.get("nullable") is True else schema

    def _parts(self, node: JsonObject) -> JsonObject:
        parts: JsonObject = {}
        properties = _as_dict(node.get("properties"))
        # A client need not send what only the service sets, and may send back what it read.
        own = {name for name, each in properties.items() if self._is_read_only(each)}
        if properties:
            parts["properties"] = {
                name: True if name in own else self._converted(each)
                for name, each in properties.items()
            }
        listed = _as_list(node.get("required"))
        if required := [name for name in listed if type(name) is str and name not in own]:
            parts["required"] = required
        for key in ("items", "additionalProperties", "not"):
            if key in node:
                parts[key] = self._converted(node[key])
        for key in ("allOf", "anyOf", "oneOf"):
            if choices := [self._converted(each) for each in _as_list(node.get(key))]:
                # A discriminator, which is not followed here, may be all that tells choices apart.
                parts[key.replace("oneOf", "anyOf")] = choices
        return parts

    def _is_read_only(self, node: Json) -> bool:
        return self._document.follow(node).get("readOnly") is True

    def _name_for(self, reference: str) -> str:
        if reference not in self._names:
            word = re.sub(r"[^\w.-]", "_", reference.rpartition("/")[2], flags=re.ASCII)
            is_taken = word in self._names.values()
            self._names[reference] = f"{word}-{len(self._names)}" if is_taken else word
            self._waiting.append(reference)
        return self._names[reference]


def _is_pattern(text: Json) -> bool:
    """Return whether Python reads a pattern, which some of JavaScript's it does not."""
    try:
        re.compile(text)
    except (re.error, TypeError):
        return False
    return True


def _as_list(value: Json) -> list[Json]:
    if value is None or isinstance(value, dict | bool):
        return []
    return list(value) if isinstance(value, list) else [value]


def _as_dict(value: Json) -> JsonObject:
    return value if isinstance(value, dict) else {}
