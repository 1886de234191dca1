"""The settings that an OpenAPI document gives each kind: routes, replies, fields and schemas."""

from __future__ import annotations

import re
from collections.abc import Mapping

from replayeval.core.diff import MISSING
from replayeval.core.jsontext import Json, JsonObject
from replayeval.learning.answers.parameters import guess
from replayeval.learning.hints import sounds_like_revision, sounds_renewed
from replayeval.learning.openapi.document import OpenApiDocument
from replayeval.learning.openapi.resources import (
    DocumentedResource,
    is_writable,
    matching,
    named,
    resources_in,
)
from replayeval.learning.openapi.shapes import RequestSchemas, Shape
from replayeval.service.description import written
from replayeval.service.fields import below, with_value
from replayeval.service.kind import Kind
from replayeval.service.route import COLLECTION, ITEM, RouteKey
from replayeval.service.templates import STAND_IN, literal

_MERGES = ["merge", "merge_inner", "deep_merge"]
_STAMP = re.compile(r"(?i)^(?:created|updated|modified)(?:_?(?:at|on|time))?$")
_TOTAL = re.compile(r"(?i)total(?:_?count|_?items)?|count")


def kinds_of(document: OpenApiDocument, base_path: str = "") -> dict[str, JsonObject]:
    """Return the document's kinds as a person would declare them, less a base path."""
    resources = named(list(resources_in(document)), set())
    return {name: each.identity(_path_of(each, base_path)) for name, each in resources.items()}


def documented(
    document: OpenApiDocument, kinds: Mapping[str, Kind], *, others_under: str | None = None
) -> JsonObject:
    """Return what a document says of some kinds, as a service description.

    With `others_under`, a base path to leave out, its other kinds are there too.
    """
    resources, described = list(resources_in(document)), {}
    matched = {name: matching(resources, kind.path) for name, kind in kinds.items()}
    for name, resource in matched.items():
        if resource:
            described[name] = {"path": kinds[name].path, **_Rules(resource, kinds[name]).settings()}
    if others_under is None:
        return {"resources": described}
    others = [each for each in resources if each not in matched.values()]
    for name, resource in named(others, set(kinds)).items():
        identity = resource.identity(_path_of(resource, others_under))
        described[name] = {**identity, **_Rules(resource, Kind.model_validate(identity)).settings()}
    return {"resources": described}


def _path_of(resource: DocumentedResource, base_path: str) -> str:
    path = resource.document.base_path + resource.path
    return path.removeprefix(base_path) if path.startswith(f"{base_path}/") else path


class _Rules:
    """Reads one kind's settings off the operations at its paths."""

    def __init__(self, resource: DocumentedResource, kind: Kind) -> None:
        self._resource, self._id = resource, kind.id or resource.identity(kind.path).get("id")
        self._kind = Kind.model_validate({**written(kind), "id": self._id})
        self._operations = resource.operations()
        nothing = Shape(resource.document, {})
        self._item = resource.shown().at(kind.envelope or "") or nothing
        self._sent = resource.sent().at(kind.body_envelope) or nothing
        self._bodies: dict[str, Json] = {}
        """The schema of each method's request."""
        for key, operation in self._operations.items():
            body = resource.body_of(operation.get("requestBody"))
            if body and key.method != "DELETE":
                self._bodies[key.method] = body

    def settings(self) -> JsonObject:
        settings = {
            "id": self._id,
            **self._added_fields(),
            **self._given_fields(),
            "listing": self._listing(),
            "routes": {str(key): self._route(key) for key in self._operations},
            "replies": self._rejections(),
            "schemas": RequestSchemas(self._resource.document).bundle(self._bodies),
        }
        return {name: value for name, value in settings.items() if value}

    def _added_fields(self) -> JsonObject:
        """Return where each field of an item comes from when a create leaves it out."""
        settings: JsonObject = {"generated": {}, "defaults": {}, "stand_ins": {}}
        if not self._sent.fields:
            return settings  # With no word on what a create takes, any field may be the client's.
        for name, shape in self._item.fields.items():
            field, given = below("", name), self._sent.fields.get(name)
            is_given = is_writable(self._sent, field)
            schemas = [each.schema for each in (given, shape) if each]
            default = next((each["default"] for each in schemas if "default" in each), MISSING)
            if not is_given and (rule := self._generated(field, shape, default)):
                settings["generated"][field] = rule
            elif field == self._kind.id_field or name in self._sent.required:
                continue
            elif default is not MISSING:
                settings["defaults"][name] = literal(default)
            elif not is_given:
                settings["stand_ins"][field] = {"like": shape.sample(), "when": "write"}
            elif shape.is_nullable or name in self._item.required:
                # The service may show nothing for it, or null, or a value of its own.
                like = None if shape.is_nullable else shape.sample()
                settings["stand_ins"][field] = {"like": like, "when": "absent"}
        return settings

    def _generated(self, field: str, shape: Shape, default: Json) -> Json:
        """Return the rule for an id, a time or a version that the client does not give."""
        if field == self._kind.id_field:
            is_posted = RouteKey("POST", COLLECTION) in self._operations
            return ("counter" if shape.type == "integer" else "uuid") if is_posted else None
        is_time = shape.schema.get("format") == "date-time" or _STAMP.search(field)
        if is_time and shape.type == "string" and not shape.is_nullable:
            return {"style": "time", "when": "write" if sounds_renewed(field) else "create"}
        if sounds_like_revision(field) and type(default) is int:
            return {"style": "version", "when": "write", "like": default}
        return None

    def _given_fields(self) -> JsonObject:
        shapes: dict[str, Shape] = {}
        for body in self._bodies.values():
            sent = Shape.of(self._resource.document, body).at(self._kind.body_envelope)
            shapes = {**(sent.fields if sent else {}), **shapes}
        shown = self._item.fields
        accepts: JsonObject = {}
        familiar, dropped = {}, []
        for name, shape in shapes.items():
            field = below("", name)
            accepts[field] = {}
            if bounds := shape.vouched_for():
                familiar[field] = bounds
            if shape.schema.get("writeOnly") is True or (shown and name not in shown):
                dropped.append(field)
        return {
            "accepts": accepts,
            "familiar": familiar,
            "maybe_required": [below("", name) for name in self._sent.required],
            "dropped": dropped,
        }

    def _listing(self) -> JsonObject:
        listing: JsonObject = {}
        fields = [below("", name) for name in self._item.fields]
        operation = self._operations.get(RouteKey("GET", COLLECTION), {})
        for parameter in operation.get("parameters", ()):
            name = str(parameter.get("name"))
            if parameter.get("in") != "query" or not re.fullmatch(r"[\w.\[\]-]+", name):
                continue
            # A document names a parameter, and leaves open whether a filter must match in full.
            is_field = name in fields
            roles = [f"filter {name}", f"contains {name}"] if is_field else guess(name, "1", ())[1]
            if roles != ["ignore"]:
                listing = with_value(listing, below("query", f"{name}={{value}}"), roles)
            size = Shape.of(self._resource.document, parameter.get("schema")).schema.get("default")
            if roles == ["limit"] and type(size) is int and size > 0:
                listing["page_size"] = size
        return listing

    def _route(self, key: RouteKey) -> JsonObject:
        answers = self._resource.answers(self._operations[key])
        successes = {status: shape for status, shape in answers.items() if status < 300}
        route: JsonObject = {}
        if key.target == ITEM and 404 in answers:
            route["missing"] = _described(404, answers[404])
        if key == RouteKey("POST", COLLECTION) and 409 in answers:
            route["duplicate"] = _described(409, answers[409])
        if not successes:
            return route
        status = min(successes)
        if key == RouteKey("GET", COLLECTION):
            page = self._page(successes[status])
            outcomes = ("ok", "empty", "more", "later") if page else ()
            return {outcome: {"status": status, "body": page} for outcome in outcomes}
        if key.method not in ("GET", "DELETE") and (201 in successes or key.target != ITEM):
            created = 201 if 201 in successes else status
            route["created"] = self._reply(created, successes[created])
        if key.target == ITEM and key.method != "POST" and status != 201:
            route["ok"] = self._reply(status, successes[status])
        if key.method in ("PUT", "PATCH") and "ok" in route:
            route["write"] = _MERGES if key.method == "PATCH" else ["replace"]
            # A document does not say what an update does to the fields that the service sets.
            added = self._added_fields()
            own = (below("", name) for name in added["defaults"])
            route["stand_ins"] = [field for field in own if not is_writable(self._sent, field)]
            route["stand_ins"] += [f for f, r in added["generated"].items() if "version" in str(r)]
        return {name: value for name, value in route.items() if value}

    def _reply(self, status: int, shape: Shape | None) -> JsonObject | None:
        """Return the reply to a success, or None if the document does not say what it holds."""
        envelope = self._kind.envelope or ""
        shown = shape and shape.at(envelope)
        if shown and self._is_item(shown):
            body = with_value({}, envelope, "{{item}}") if envelope else "{{item}}"
            return {"status": status, "body": body}
        if shape is None or shape.fields:
            return _described(status, shape, self._kind.id_field)
        return None

    def _page(self, shape: Shape | None) -> Json:
        """Return the template of a list's body, or nothing if it is unclear where the items are."""
        if shape is None or shape.type == "array":
            return "{{items}}" if shape and self._is_item(shape.row) else None
        rows = [name for name, each in shape.fields.items() if self._is_item(each.row)]
        if len(rows) != 1:
            return None
        page: JsonObject = {}
        for name, each in shape.fields.items():
            if name in rows:
                page[literal(name)] = "{{items}}"
            elif _TOTAL.fullmatch(name) and each.type == "integer":
                page[name] = "{{total}}"
            else:
                sample = None if each.is_nullable else each.sample()
                page[literal(name)] = {STAND_IN: literal(sample)}
        return page

    def _is_item(self, shape: Shape) -> bool:
        return bool(shape.fields) and shape.fields.keys() == self._item.fields.keys()

    def _rejections(self) -> JsonObject:
        for key, operation in self._operations.items():
            answers = self._resource.answers(operation) if key.method in self._bodies else {}
            if status := next((each for each in (422, 400) if each in answers), None):
                reply = _described(status, answers[status])
                return dict.fromkeys(("required", "invalid", "extra_field"), reply) if reply else {}
        return {}


def _described(status: int, shape: Shape | None, id_field: str = "") -> JsonObject | None:
    """Return a reply of the documented shape, in which all but an item's id are stand-ins."""
    if shape is None:
        # Documents often leave out the body of an error, and seldom that of a success.
        return {"status": status} if status < 300 else None
    fields: JsonObject = {}
    for name, each in shape.fields.items():
        if name == id_field and name.isidentifier():
            fields[name] = "{{item." + name + "}}"
        else:
            fields[literal(name)] = {STAND_IN: literal(each.sample())}
    return {"status": status, "body": fields} if fields else None
