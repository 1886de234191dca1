"""An OpenAPI document's rules, put under those that were declared or seen.

The document fills gaps, and settles doubts on which it has something to say. It replaces nothing
that traffic showed: a route that was seen keeps its replies, and an item that was seen its fields.
"""

from __future__ import annotations

from replayeval.core.jsontext import JsonObject
from replayeval.core.validation import validate
from replayeval.service.conventions import conventional_settings
from replayeval.service.description import ServiceDescription, overlaid, written
from replayeval.service.kind import Kind, path_shape
from replayeval.service.route import UNKNOWN, RouteKey
from replayeval.service.templates import STAND_IN


def with_prior(known: ServiceDescription, documented: JsonObject) -> ServiceDescription:
    """Return a description with a document's settings under its own. Kinds are matched by path."""
    if not documented.get("resources"):
        return known
    settings = written(known, ServiceDescription)
    kinds = dict(settings.get("resources", {}))
    names = {path_shape(kind["path"]): name for name, kind in kinds.items()}
    for name, prior in documented["resources"].items():
        name = names.get(path_shape(prior["path"]), name)
        own = kinds.get(name, {"path": prior["path"], "assume": known.assume})
        if path_shape(own["path"]) == path_shape(prior["path"]):
            has_evidence = own.get("assume") == "nothing"
            kinds[name] = _under_evidence(own, prior) if has_evidence else _alone(own, prior)
    return validate(ServiceDescription, {**settings, "resources": kinds})


def _alone(own: JsonObject, prior: JsonObject) -> JsonObject:
    """Return the settings of a kind with no traffic. Its errors get conventional statuses."""
    merged = overlaid({**prior, "maybe_required": [], "familiar": {}, "other_routes": False}, own)
    conventions = conventional_settings(Kind.model_validate(merged))
    routes = dict(merged.get("routes", {}))
    for text in prior.get("routes", {}):
        successes = conventions["routes"].get(text, {}).keys() & {"ok", "empty", "more", "later"}
        routes[text] = {**dict.fromkeys(sorted(successes), UNKNOWN), **routes[text]}
    errors = {
        name: {**reply, "body": {key: {STAND_IN: text} for key, text in reply["body"].items()}}
        for name, reply in conventions["replies"].items()
        if reply["status"] >= 400
    }
    return {**merged, "routes": routes, "replies": {**errors, **merged.get("replies", {})}}


def _under_evidence(own: JsonObject, prior: JsonObject) -> JsonObject:
    """Return the settings of a kind with traffic, with the document filling the gaps."""
    seen_fields = {*own.get("accepts", {}), *own.get("generated", {})}
    if not seen_fields:
        # No item was ever seen, so the document is all there is to go by for its fields.
        fields = {name: value for name, value in prior.items() if name not in ("routes", "replies")}
        own = overlaid({**fields, "maybe_required": [], "familiar": {}}, own)
    merged = {
        **own,
        "schemas": {**prior.get("schemas", {}), **own.get("schemas", {})},
        "listing": overlaid(prior, {"listing": own.get("listing", {})})["listing"],
        "routes": _routes(own, prior),
    }
    return {**merged, **_fields(own, prior), **_limits(own, prior)}


def _routes(own: JsonObject, prior: JsonObject) -> JsonObject:
    """Return the routes, with the document's replies for those never seen to succeed."""
    routes = dict(own.get("routes", {}))
    missing = routes.get("GET item", {}).get("missing")
    known = {*own.get("generated", {}), *own.get("derived", {}), own.get("id", "id")}
    for text, route in prior.get("routes", {}).items():
        key = RouteKey.parse(text)
        variants = [each for name, each in routes.items() if RouteKey.parse(name).plain == key]
        if not route or any(each.keys() & {"ok", "created", "empty"} for each in variants):
            continue
        route = {**route, "stand_ins": [f for f in route.get("stand_ins", ()) if f not in known]}
        if missing and key.method != "PUT" and key.target == "item":
            # A reply that the service really gave is better than one made from a schema.
            route["missing"] = missing
        routes[text] = {**route, **routes.get(text, {})}
    return routes


def _fields(own: JsonObject, prior: JsonObject) -> JsonObject:
    """Return what becomes of the fields that no write was seen to give, or to leave out."""
    documented, seen = prior.get("accepts", {}), own.get("accepts", {})
    optional = [
        field
        for field in own.get("maybe_required", ())
        if field in documented and field not in prior.get("maybe_required", ())
    ]
    defaults = {f: value for f, value in prior.get("defaults", {}).items() if f in optional}
    # With no default stated, what the service shows for a field that is left out is not known.
    stand_ins = {field: {"when": "absent"} for field in optional if field not in defaults}
    unseen = [field for field in prior.get("dropped", ()) if field not in seen]
    return {
        "maybe_required": [f for f in own.get("maybe_required", ()) if f not in optional],
        "defaults": {**defaults, **own.get("defaults", {})},
        "stand_ins": {**stand_ins, **own.get("stand_ins", {})},
        "dropped": list(dict.fromkeys([*own.get("dropped", ()), *unseen])),
    }


def _limits(own: JsonObject, prior: JsonObject) -> JsonObject:
    """Return `accepts` and `familiar`, widened to the limits that the document states."""
    familiar = dict(own.get("familiar", {}))
    accepts = {**prior.get("accepts", {}), **own.get("accepts", {})}
    rejected = {rejection.get("field") for rejection in own.get("rejects", ())}
    overruled = {name.partition(" ")[0] for name in own.get("overruled", ())}
    for field, settled in prior.get("familiar", {}).items():
        if field in familiar and field not in overruled:
            familiar[field] = {**familiar[field], **settled}
        if field in rejected and field not in overruled:
            # A rejection showed that there is a limit, and the document says where it lies.
            lifted = {**settled, "values": None} if "pattern" in settled else settled
            accepts[field] = {**accepts[field], **lifted}
    return {"accepts": accepts, "familiar": familiar}
