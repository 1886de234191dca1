"""Conventional REST, which fills the gaps of a kind that has no evidence."""

from __future__ import annotations

from replayeval.core.jsontext import Json, JsonObject
from replayeval.service.fields import with_value
from replayeval.service.kind import Kind
from replayeval.service.route import PAGES, RouteKey

_ERRORS = {
    "missing": (404, "{{id}} was not found"),
    "parent_missing": (404, "{{parent}} was not found"),
    "duplicate": (409, "{{id}} already exists"),
    "in_use": (409, "{{id}} is in use"),
    "stale": (412, "{{id}} has changed"),
    "required": (400, "{{field}} is required"),
    "invalid": (400, "{{field}} is not valid"),
    "malformed": (400, "the body must be a JSON object"),
    "extra_field": (400, "{{field}} is not a known field"),
    "dangling": (400, "{{field}} points to nothing"),
    "not_unique": (409, "{{field}} is taken"),
}


def conventional_settings(kind: Kind) -> JsonObject:
    """Return the settings that go under those declared for a kind."""
    return {
        "generated": {kind.id_field: "uuid"} if kind.server_chooses_id else {},
        "listing": {"query": {"{field}={value}": "filter"}},
        "routes": _routes(kind),
        "replies": _replies(kind),
    }


def _routes(kind: Kind) -> JsonObject:
    nested = {"parent_missing": "parent_missing", "ancestor_missing": "parent_missing"}
    item = {"ok": "ok", "missing": "missing", **nested}
    upsert = {} if kind.server_chooses_id and kind.create != "PUT" else {"created": "created"}
    delete = {**item, "ok": "deleted", "in_use": "in_use"}
    pages = dict.fromkeys(PAGES, "list")
    routes: JsonObject = {
        "GET item": item,
        "GET collection": {**pages, **nested},
        "POST collection": {"created": "created", "duplicate": "duplicate", **nested},
        "PUT item if-none-match=*": {"created": "created", "duplicate": "stale", **nested},
        "PATCH item content-type=application/json-patch+json": {"write": "json_patch", **item},
        "PATCH item content-type=application/merge-patch+json": {"write": "deep_merge", **item},
    }
    if kind.list_key:
        routes[str(kind.list_key)] = {**pages, **nested}
    checked = {"stale": "stale", "missing": "stale"}
    writes = {"PUT": {"write": "replace", **item}, "PATCH": {"write": "merge", **item}}
    for method, route in {**writes, "DELETE": delete}.items():
        routes[f"{method} item"] = {**route, **(upsert if method == "PUT" else {})}
        routes[f"{method} item if-match={{revision}}"] = {**route, **checked}
    if kind.other_routes:
        return routes
    listed = {key.plain for key in kind.route_keys} | {kind.list_key}
    return {text: route for text, route in routes.items() if RouteKey.parse(text).plain in listed}


def _replies(kind: Kind) -> JsonObject:
    item = {"headers": {"etag": "{{etag}}"}, "body": _wrapped(kind, "{{item}}")}
    return {
        "ok": {"status": 200, **item},
        "created": {"status": 201, **item},
        "deleted": {"status": 204},
        "list": {"status": 200, "body": _wrapped(kind, "{{items}}")},
        **{name: {"status": s, "body": {"error": text}} for name, (s, text) in _ERRORS.items()},
    }


def _wrapped(kind: Kind, slot: str) -> Json:
    return with_value({}, kind.envelope, slot) if kind.envelope else slot
