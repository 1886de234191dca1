"""What one of a kind's routes showed, carried over to the others where it must hold too."""

from __future__ import annotations

import re

from replayeval.core.jsontext import Json, JsonObject, canonical
from replayeval.learning.answers.outcomes import Routes
from replayeval.learning.answers.policies import family_of
from replayeval.service.kind import Kind
from replayeval.service.route import ITEM, OUTCOMES, PAGES, REVISION, UNKNOWN, RouteKey
from replayeval.service.templates import STAND_IN, VARIES, slots

_IF_MATCH = (("if-match", REVISION),)


def replies_in(routes: Routes) -> dict[tuple[RouteKey, str], JsonObject]:
    return {
        (key, outcome): reply
        for key, route in routes.items()
        for outcome, reply in route.items()
        if outcome in OUTCOMES and reply != UNKNOWN
    }


def essence(reply: JsonObject) -> str:
    """Return text that is the same for replies which differ only in headers and in examples."""
    text = canonical({key: value for key, value in reply.items() if key != "headers"})
    return re.sub(rf'(?<="{re.escape(VARIES)}":)(?:"[^"]*"|[^}}]*)', "", text)


def within_kind(kind: Kind, routes: Routes) -> None:
    """Fill the gaps in a kind's routes from its other routes."""
    for key in list(routes):
        _between_variants(routes, key)
    if any(key.conditions == _IF_MATCH for key in routes):
        for key in [key for key in routes if key.target == ITEM and key.method != "GET"]:
            if not key.conditions:
                _between_variants(routes, RouteKey(key.method, ITEM, _IF_MATCH))
    _between_deletes(routes)
    _between_verbs(kind, routes)
    for key, route in routes.items():
        if kind.lists(key):
            _between_pages(kind, route)


def _between_variants(routes: Routes, key: RouteKey) -> None:
    family = family_of(key)
    route, plain = routes.setdefault(key, {}), routes.get(family, {})
    if key.method == "GET":
        return
    if key.checks_revision:
        if "ok" in plain:
            route.setdefault("ok", plain["ok"])
        if isinstance(plain.get("missing"), dict) and "ok" not in plain and "created" not in plain:
            route.setdefault("missing", plain["missing"])  # Every write needs the revision.
    elif key != family and "duplicate" in route and "created" in route:
        routes.setdefault(family, {}).setdefault("created", route["created"])  # Only if absent.
    elif key != key.plain and key == family and "missing" in routes.get(key.plain, {}):
        route.setdefault("missing", routes[key.plain]["missing"])


def _between_deletes(routes: Routes) -> None:
    """Tell a delete that always needs a precondition from one that met an unknown dependant."""
    deletes = [route for key, route in routes.items() if key.method == "DELETE"]
    for route in deletes:
        if "duplicate" in route and ("ok" in route or not any("ok" in each for each in deletes)):
            route.setdefault("in_use", route.pop("duplicate"))


def _between_verbs(kind: Kind, routes: Routes) -> None:
    replies = replies_in(routes)

    def agreed(outcome: str) -> JsonObject | None:
        found = [reply for (_, name), reply in replies.items() if name == outcome]
        return found[0] if len({essence(reply) for reply in found}) == 1 else None

    missing, stale = agreed("missing"), agreed("stale")
    for key, route in routes.items():
        if stale and key.checks_revision:
            route.setdefault("stale", stale)
        # Unlike PUT, a POST to an id that only the service could have made creates nothing.
        posts_to_own_id = key.plain == RouteKey("POST", ITEM) and kind.id_field in kind.generated
        updates = key.method == "PATCH" or (posts_to_own_id and "created" not in route)
        # A service that does not offer a method may say so before it looks for the item.
        is_offered = replies.get((key, "duplicate"), {}).get("status") not in (405, 501)
        is_plain_patch = updates and is_offered and not key.checks_revision
        is_view = (
            key.method == "GET"
            and key.target == ITEM
            and (key.conditions or (missing or {}).keys() & {"body", "text"})
        )
        if missing and missing["status"] == 404 and (is_plain_patch or is_view):
            route.setdefault("missing", missing)
        for outcome in ("parent_missing", "ancestor_missing"):
            reply = agreed(outcome)
            is_own_answer = reply and missing and essence(reply) != essence(missing)
            is_harmless = key.target == ITEM and key.method in ("GET", "PATCH")
            if (
                reply
                and reply["status"] >= 400
                and (is_own_answer or is_harmless)
                and "{" not in key.target
            ):
                route.setdefault(outcome, reply)
    tombstones = any(
        "gone" in r and r["gone"] != r.get("missing", r["gone"]) for r in routes.values()
    )
    for route in routes.values():
        if not tombstones and "gone" in route:
            route.setdefault("missing", route.pop("gone"))
        elif tombstones and "missing" in route:
            route.setdefault("gone", UNKNOWN)


def _between_pages(kind: Kind, route: JsonObject) -> None:
    pages = [route[name] for name in PAGES if isinstance(route.get(name), dict)]
    with_rows = [page for page in pages if any(root == "items" for root, _, _ in slots(page))]
    if not with_rows or route.get("ok") == UNKNOWN:
        return
    reply = with_rows[0]
    if (linked := _with_next_link(reply)) != reply:
        route.update({name: linked for name in PAGES if route.get(name) == reply})
        reply = linked
    roots = {root for root, _, _ in slots(reply)}
    if route.get("exact"):
        return  # Its links differ from one situation to the next.
    route.setdefault("ok", reply)
    if "+}" not in kind.path:  # A tree of keys may well have no empty branches.
        route.setdefault("empty", reply)
    # A link or flag that was never seen to change cannot be trusted on another page.
    text = canonical(reply.get("body")).lower()
    knows_next = bool(roots & {"next", "more"}) or not re.search(
        r"next|more|cursor|continue|link|last", text
    )
    knows_previous = "previous" in roots or not re.search(r"prev|first|link", text)
    if knows_next and (len(roots) == 1 or "total" in roots):
        route.setdefault("more", reply)
    if knows_previous and knows_next:
        route.setdefault("later", reply)
    if reply.get("body") == "{{items}}":
        route.setdefault("past_end", reply)


def _with_next_link(template: Json) -> Json:
    """Return a list's reply whose `next`, if it was always null, is spelled like its `previous`."""
    if not isinstance(template, dict):
        return template
    links = [v for v in template.values() if isinstance(v, str) and v.startswith("{{previous.")]
    if links and template.get("next", "") is None:
        return {**template, "next": links[0].replace("previous", "next").replace("short", "sorted")}
    return {key: _with_next_link(part) for key, part in template.items()}


def with_doubtful_rows(reply: Json) -> Json:
    """Return a list's reply for use with no rows, which services spell as `[]`, null or nothing."""
    if not isinstance(reply, dict) or not isinstance(body := reply.get("body"), dict):
        return reply
    fields = (name for name in body if "{{items}}" in canonical(body[name]))
    return {**reply, "body": {**body, **{name: {STAND_IN: body[name]} for name in fields}}}
