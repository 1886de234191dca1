"""What is known of a service: declared in a suite, learned from traffic, or both."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

from pydantic import BaseModel, Field, model_validator

from replayeval.core.jsontext import Json, JsonObject
from replayeval.core.validation import validate
from replayeval.service.calls import KindRouter
from replayeval.service.conventions import conventional_settings
from replayeval.service.kind import PARAMETER, Conventions, Kind, path_shape
from replayeval.service.route import OUTCOMES, Reply
from replayeval.service.state import Address

# How many levels of each setting merge, so that a declaration need only say what differs.
MERGE_DEPTH = {
    **dict.fromkeys(("defaults", "derived", "inputs", "accepts", "generated", "replies"), 1),
    **dict.fromkeys(("defaults_within", "familiar", "stand_ins"), 1),
    **dict.fromkeys(("routes", "references", "listing"), 2),
}
# Declaring a setting on the left empties the list of doubtful fields on the right.
_SETTLES = {"required": "maybe_required", "unique": "maybe_unique"}
# A field that is declared under a setting on the right is dropped from the one on the left.
_SETTLED_BY_FIELD = {"familiar": ("accepts",), "stand_ins": ("generated", "derived", "computed")}


class ServiceDescription(Conventions):
    resources: dict[str, Kind] = Field({}, description="The kinds of resource, by name.")
    fixed: dict[str, Reply] = Field(
        {}, description="Answers that do not depend on state, by request: `GET /health`."
    )

    @model_validator(mode="after")
    def _hand_down_conventions(self) -> ServiceDescription:
        if shared := written(self, Conventions):
            for name, kind in self.resources.items():
                self.resources[name] = Kind.model_validate(overlaid(shared, written(kind)))
        return self

    @cached_property
    def kinds(self) -> Mapping[str, Kind]:
        """The kinds as the mock follows them, with conventions filled in where assumed."""
        kinds = dict(self.resources)
        for name, kind in self.resources.items():
            if kind.assume == "conventions":
                settings = overlaid(conventional_settings(kind), written(kind))
                kinds[name] = Kind.model_validate(settings)
        return kinds

    @cached_property
    def router(self) -> KindRouter:
        return KindRouter(self.kinds)

    @cached_property
    def parents(self) -> Mapping[str, str]:
        """The kind that each nested kind lies directly under, where that is described."""
        shapes = {name: path_shape(kind.path) for name, kind in self.resources.items()}
        found = {}
        for name, shape in shapes.items():
            outer = [other for other in shapes if shape.startswith(shapes[other] + "/")]
            outer = [other for other in outer if shapes[other].count("{}") < shape.count("{}")]
            stated = self.resources[name].parent or ""
            if stated in shapes and shapes[stated].count("{}") < shape.count("{}"):
                found[name] = stated
            elif outer:
                found[name] = max(outer, key=lambda other: len(shapes[other]))
        return found

    def parent_of(self, address: Address) -> Address | None:
        """Return the resource that this one is nested under, if its kind is described."""
        if (name := self.parents.get(address.kind)) is None:
            return None
        return Address(name, address.keys[: len(self.resources[name].parameters)])

    def ancestors(self, name: str, ids: tuple[str, ...]) -> Iterator[tuple[str, tuple[str, ...]]]:
        """Yield the kind and ids of each item that a place lies under, nearest first."""
        while name in self.parents:
            name = self.parents[name]
            if len(ids) >= (depth := len(self.resources[name].parameters)):
                yield name, ids[:depth]

    def generated_fields(self) -> Mapping[str, frozenset[str]]:
        """Return, by kind, the dotted paths of the fields that the service fills in."""
        return {name: kind.server_fields for name, kind in self.resources.items()}


def written(model: BaseModel, within: type[BaseModel] | None = None) -> JsonObject:
    """Return the settings that were given to a model, as plain values."""
    names = (within or type(model)).model_fields
    given = model.model_fields_set
    return {name: _plain(getattr(model, name)) for name in names if name in given}


def _plain(value: Any) -> Json:
    if isinstance(value, BaseModel):
        return written(value)
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list) else value


def overlaid(under: JsonObject, over: JsonObject) -> JsonObject:
    """Return the settings `over` on top of `under`, each merged as deep as `MERGE_DEPTH` says.

    Declaring only `routes: {GET item: {missing: 410}}` keeps the other routes, and the other
    replies of that route. A setting with no depth, such as `required`, is replaced whole.
    """
    merged = {**under, **{doubt: [] for name, doubt in _SETTLES.items() if name in over}}
    for doubt, settings in _SETTLED_BY_FIELD.items():
        settled = {field for name in settings for field in over.get(name) or ()}
        if doubt in under:
            merged[doubt] = {f: rule for f, rule in under[doubt].items() if f not in settled}
    for name, value in over.items():
        if name == "references":
            value = _by_held_place(value, under.get(name) or {})
        merged[name] = _merged(under.get(name), value, MERGE_DEPTH.get(name, 0))
    return merged


def _by_held_place(declared: JsonObject, learned: JsonObject) -> JsonObject:
    """Move a reference that is declared as writes give it to where items were seen to hold it."""
    places = {
        each["given_as"]: place
        for place, each in learned.items()
        if isinstance(each, dict) and "given_as" in each
    }
    return {places.get(field, field): reference for field, reference in declared.items()}


def _merged(under: Json, over: Json, depth: int) -> Json:
    if not (depth and isinstance(under, dict) and isinstance(over, dict)):
        return over
    return {**under, **{key: _merged(under.get(key), over[key], depth - 1) for key in over}}


def combined(
    declared: ServiceDescription, learned: ServiceDescription | None
) -> ServiceDescription:
    """Return both as one. A declaration beats what was learned, and declared names win."""
    over = written(declared, ServiceDescription)
    under = written(learned, ServiceDescription) if learned else {}
    return validate(ServiceDescription, combined_settings(over, under))


def combined_settings(over: JsonObject, under: JsonObject) -> JsonObject:
    """`combined` for plain values. A kind on top is matched by its path, or by name without one."""
    shared = {name: value for name, value in over.items() if name in Conventions.model_fields}
    ours, theirs = over.get("resources", {}), under.get("resources", {})
    by_shape = {path_shape(kind["path"]): name for name, kind in ours.items() if "path" in kind}
    names = {name: by_shape.get(path_shape(kind["path"]), name) for name, kind in theirs.items()}
    kinds = dict(ours)
    for old_name, kind in theirs.items():
        own = ours.get(names[old_name], {})
        # A name that now stands for another path has nothing to do with what was learned.
        if path_shape(own.get("path", kind["path"])) == path_shape(kind["path"]):
            kind = _renamed(kind, names, own.get("path", kind["path"]))
            merged = overlaid(overlaid(kind, shared), own)
            kinds[names[old_name]] = _with_learned_bodies(merged, kind)
    fixed = {**under.get("fixed", {}), **over.get("fixed", {})}
    inherited = {name: value for name, value in under.items() if name in Conventions.model_fields}
    return {**overlaid(inherited, shared), "resources": kinds, "fixed": fixed}


def _with_learned_bodies(merged: JsonObject, learned: JsonObject) -> JsonObject:
    """Keep a learned reply where a declaration such as `ok: 200` only repeats its status."""
    routes = dict(merged.get("routes", {}))
    for key, route in learned.get("routes", {}).items():
        for outcome, reply in route.items():
            stated = routes[key][outcome]
            seen = learned.get("replies", {}).get(reply) if isinstance(reply, str) else reply
            is_bare = isinstance(stated, dict) and stated.keys() == {"status"}
            status = stated["status"] if is_bare else stated
            if outcome in OUTCOMES and isinstance(seen, dict) and seen.get("status") == status:
                routes[key] = {**routes[key], outcome: reply}
    return {**merged, "routes": routes} if routes else merged


def _renamed(kind: JsonObject, kinds: Mapping[str, str], path: str) -> JsonObject:
    """Return a kind's settings with new names for other kinds and for its parameters."""
    old, new = ([name for name, _ in PARAMETER.findall(text)] for text in (kind["path"], path))
    parameters = dict(zip(old, new, strict=True))

    def rename(text: str) -> str:
        return PARAMETER.sub(lambda m: f"{{{parameters.get(m[1], m[1])}{m[2]}}}", text)

    renamed = dict(kind)
    if "parent" in kind:
        renamed["parent"] = kinds.get(kind["parent"], kind["parent"])
    if kind.get("list"):
        renamed["list"] = rename(kind["list"])
    if "routes" in kind:
        renamed["routes"] = {rename(key): route for key, route in kind["routes"].items()}
    if "references" in kind:
        renamed["references"] = {
            field: {**reference, "kind": kinds.get(reference["kind"], reference["kind"])}
            for field, reference in kind["references"].items()
        }
    return renamed
