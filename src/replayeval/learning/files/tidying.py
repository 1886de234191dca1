"""Learned settings as a person would write them: replies named once, and no needless words."""

from __future__ import annotations

from replayeval.core.jsontext import Json, JsonObject, canonical
from replayeval.learning.histories.timeline import Settings
from replayeval.service.kind import Kind
from replayeval.service.route import OUTCOMES, RouteKey

# The order of a kind's settings in the file. Those not named here stand between the two.
_FIRST = (
    *("path", "collection", "list", "read_only", "parent", "key", "id", "holds_id", "id_pattern"),
    *("create", "envelope", "request_envelope", "example", "built_in", "generated", "revision"),
    *("defaults", "defaults_within", "derived", "stand_ins", "inputs"),
)
_LAST = ("listing", "routes", "replies")
# These settings list the possibilities that are still open. A list of one is written without `[]`.
_HYPOTHESES = (
    *("extra_fields", "nulls", "client_ids", "on_parent_delete", "write", "order"),
    *("after", "dangling", "on_delete", "type", "when", "unchanged"),
)


def tidied(kinds: Settings, fixed: JsonObject) -> JsonObject:
    resources = {name: _kind(settings) for name, settings in kinds.items()}
    return {"assume": "nothing", "resources": resources, **({"fixed": fixed} if fixed else {})}


def _kind(settings: JsonObject) -> JsonObject:
    settings = {**settings, **_named_replies(settings["routes"], settings["replies"])}
    is_nested = len(Kind(path=settings["path"]).parameters) > 1
    settings["generated"] = {f: _generated(r, is_nested) for f, r in settings["generated"].items()}
    settings["accepts"] = {
        field: _range(each) for field, each in sorted(settings["accepts"].items())
    }
    settings["familiar"] = {f: _range(each) for f, each in sorted(settings["familiar"].items())}
    settings["stand_ins"] = {f: _short(each) for f, each in settings["stand_ins"].items()}
    settings["references"] = {f: _short(each) for f, each in settings["references"].items()}
    listing = settings["listing"]
    query = {pattern: _only(roles) for pattern, roles in sorted(listing["query"].items())}
    settings["listing"] = {k: v for k, v in _short({**listing, "query": query}).items() if v != {}}
    return _short(_ordered_without_defaults(settings))


def _ordered_without_defaults(settings: JsonObject) -> JsonObject:
    between = [name for name in Kind.model_fields if name not in _FIRST + _LAST]
    kept = {}
    for name in (*_FIRST, *between, *_LAST):
        if name in settings and settings[name] != Kind.model_fields[name].get_default():
            kept[name] = settings[name]
    return kept


def _only(values: list[Json]) -> Json:
    return values[0] if len(values) == 1 else values


def _short(settings: JsonObject) -> JsonObject:
    short = dict(settings)
    for name, value in settings.items():
        if name in _HYPOTHESES and isinstance(value, list):
            short[name] = _only(value)
    return short


def _range(accepted: JsonObject) -> Json:
    return _only(accepted["type"]) if list(accepted) == ["type"] else _short(accepted)


def _generated(rule: JsonObject, is_nested: bool) -> Json:
    if not is_nested and "after" in rule:
        rule = {**rule, "after": [scheme for scheme in rule["after"] if scheme != "per_parent"]}
    rule = {key: value for key, value in rule.items() if value not in ([], "create")}
    return rule["style"] if len(rule) == 1 else _short(rule)


def _named_replies(routes: JsonObject, rejections: JsonObject) -> JsonObject:
    """Return `routes` that only name their replies, and `replies` that spell each one once."""
    replies: JsonObject = {}
    names: dict[str, str] = {}

    def name_of(key: RouteKey, outcome: str, reply: Json) -> Json:
        if isinstance(reply, str):
            return reply
        if list(reply) == ["status"]:
            return reply["status"]
        if canonical(reply) not in names:
            name = word = _word_for(key, outcome, reply)
            number = 1
            while name in replies:
                number += 1
                name = f"{word}_{number}"
            names[canonical(reply)], replies[name] = name, reply
        return names[canonical(reply)]

    named = {}
    for text in sorted(routes, key=_reading_order):
        route, key = routes[text], RouteKey.parse(text)
        named[text] = {
            **_short({name: value for name, value in route.items() if name not in OUTCOMES}),
            **{name: name_of(key, name, route[name]) for name in OUTCOMES if name in route},
        }
    return {"routes": named, "replies": {**replies, **dict(sorted(rejections.items()))}}


def _word_for(key: RouteKey, outcome: str, reply: Json) -> str:
    if "{{items}}" in canonical(reply):
        return "list"
    return "deleted" if (key.method, outcome) == ("DELETE", "ok") else outcome


def _reading_order(text: str) -> tuple[int, bool, str]:
    key = RouteKey.parse(text)
    return ["GET", "POST", "PUT", "PATCH", "DELETE"].index(key.method), key.target != "item", text
