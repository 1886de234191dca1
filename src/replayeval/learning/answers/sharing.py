"""What one of a kind's routes showed, carried over to the others where it must hold too.

If `GET` and `DELETE` gave the same 404 for a missing item, `PATCH` is taken to give it too. `PUT`
is not, since it might create the item. A reply that was seen is never replaced by a borrowed one.
"""

from __future__ import annotations

import re
from typing import TypeAlias

from replayeval.core.jsontext import Json, JsonObject, canonical
from replayeval.learning.answers.outcomes import Routes
from replayeval.learning.answers.policies import family_of
from replayeval.learning.answers.slots import roots_of
from replayeval.service.kind import Kind
from replayeval.service.route import ITEM, OUTCOMES, PAGES, REVISION, UNKNOWN, RouteKey
from replayeval.service.templates import STAND_IN, VARIES

Replies: TypeAlias = dict[tuple[RouteKey, str], JsonObject]
"""A kind's known replies, by route and outcome."""

_IF_MATCH = (("if-match", REVISION),)


def replies_in(routes: Routes) -> Replies:
    replies = {}
    for key, route in routes.items():
        for outcome, reply in route.items():
            if outcome in OUTCOMES and reply != UNKNOWN:
                replies[key, outcome] = reply
    return replies


def essence(reply: JsonObject) -> str:
    """Return text that is the same for replies which differ only in headers and in examples."""
    text = canonical({key: value for key, value in reply.items() if key != "headers"})
    return re.sub(rf'(?<="{re.escape(VARIES)}":)(?:"[^"]*"|[^}}]*)', "", text)


def words_each_404_anew(routes: Routes) -> bool:
    """Return whether two routes that work were seen to report a missing item in other words."""
    replies = [route.get("missing") for route in routes.values() if "ok" in route]
    reports = [each for each in replies if isinstance(each, dict) and each["status"] == 404]
    return len({essence(each) for each in reports if has_body(each)}) > 1


def within_kind(kind: Kind, routes: Routes, *, shares_404: bool) -> None:
    """Fill the gaps in a kind's routes from its other routes."""
    for key in list(routes):
        _between_variants(routes, key)
    if any(key.conditions == _IF_MATCH for key in routes):
        # A kind that heeds If-Match on one write is taken to heed it on all.
        for key in list(routes):
            if key.target == ITEM and key.method != "GET" and not key.conditions:
                _between_variants(routes, RouteKey(key.method, ITEM, _IF_MATCH))
    _between_deletes(routes)
    _between_verbs(kind, routes, shares_404)
    _between_gone_and_missing(routes)
    for key, route in routes.items():
        if kind.lists(key):
            _between_pages(kind, route)


def _between_variants(routes: Routes, key: RouteKey) -> None:
    """Share replies between a write with a condition and the same write without it."""
    family = family_of(key)
    route, plain = routes.setdefault(key, {}), routes.get(family, {})
    if key.method == "GET":
        return
    if key.checks_revision:
        if "ok" in plain:
            route.setdefault("ok", plain["ok"])
        needs_revision = "ok" not in plain and "created" not in plain
        if needs_revision and isinstance(plain.get("missing"), dict):
            route.setdefault("missing", plain["missing"])
    elif key != family and "duplicate" in route and "created" in route:
        # The condition means "only if absent", so without it the write creates as well.
        routes.setdefault(family, {}).setdefault("created", route["created"])
    elif key != key.plain and key == family and "missing" in routes.get(key.plain, {}):
        # The routes differ only in their content type, which cannot matter to a missing item.
        route.setdefault("missing", routes[key.plain]["missing"])


def _between_deletes(routes: Routes) -> None:
    """Tell a delete that always needs a precondition from one that met an unknown dependant."""
    deletes = [route for key, route in routes.items() if key.method == "DELETE"]
    for route in deletes:
        if "duplicate" in route and ("ok" in route or not any("ok" in each for each in deletes)):
            route.setdefault("in_use", route.pop("duplicate"))


def _between_verbs(kind: Kind, routes: Routes, shares_404: bool) -> None:
    """Give each route the errors on which all the routes that showed them agree."""
    replies = replies_in(routes)
    missing, stale = _agreed(replies, "missing"), _agreed(replies, "stale")
    for key, route in routes.items():
        if stale and key.checks_revision:
            route.setdefault("stale", stale)
        if missing and missing["status"] == 404 and shares_404:
            is_read = key.method == "GET" and key.target == ITEM
            suits_read = is_read and (key.conditions or has_body(missing))
            if suits_read or _only_updates(kind, key, route, replies):
                route.setdefault("missing", missing)

        for outcome in ("parent_missing", "ancestor_missing"):
            reply = _agreed(replies, outcome)
            if not reply or reply["status"] < 400 or "{" in key.target:
                continue
            # A reply that is merely the one for a missing item does not show that the service looks
            # for the parent. It then suits only the routes which would miss the item anyway.
            is_about_parent = missing and essence(reply) != essence(missing)
            needs_item = key.target == ITEM and key.method in ("GET", "PATCH")
            if is_about_parent or needs_item:
                route.setdefault(outcome, reply)


def has_body(reply: JsonObject) -> bool:
    return "body" in reply or "text" in reply


def _agreed(replies: Replies, outcome: str) -> JsonObject | None:
    """Return the reply for an outcome, if all the routes that have one have the same."""
    found = [reply for (_, name), reply in replies.items() if name == outcome]
    return found[0] if len(set(map(essence, found))) == 1 else None


def _only_updates(kind: Kind, key: RouteKey, route: JsonObject, replies: Replies) -> bool:
    """Return whether a write with no revision looks for its item, and never creates it."""
    # Unlike PUT, a POST to an id that only the service could have made creates nothing.
    posts_to_own_id = key.plain == RouteKey("POST", ITEM) and kind.id_field in kind.generated
    updates = key.method == "PATCH" or (posts_to_own_id and "created" not in route)
    # A service that does not offer a method may say so before it looks for the item.
    is_offered = replies.get((key, "duplicate"), {}).get("status") not in (405, 501)
    return updates and is_offered and not key.checks_revision


def _between_gone_and_missing(routes: Routes) -> None:
    """Treat a deleted item as a missing one, unless some route was seen to tell them apart."""
    with_both = [route for route in routes.values() if "gone" in route and "missing" in route]
    keeps_tombstones = any(route["gone"] != route["missing"] for route in with_both)
    for route in routes.values():
        if not keeps_tombstones and "gone" in route:
            route.setdefault("missing", route.pop("gone"))
        elif keeps_tombstones and "missing" in route:
            route.setdefault("gone", UNKNOWN)


def _between_pages(kind: Kind, route: JsonObject) -> None:
    """Use the reply to one page of a list for the pages that were never seen, where it is safe."""
    pages = [route[name] for name in PAGES if isinstance(route.get(name), dict)]
    with_rows = [page for page in pages if "items" in roots_of(page)]
    if not with_rows or route.get("ok") == UNKNOWN:
        return
    reply = with_rows[0]
    if (linked := _with_next_link(reply)) != reply:
        route.update({name: linked for name in PAGES if route.get(name) == reply})
        reply = linked
    roots = roots_of(reply)
    if route.get("exact"):
        return  # Its links differ from one situation to the next.
    route.setdefault("ok", reply)
    if "+}" not in kind.path:  # A tree of keys may well have no empty branches.
        route.setdefault("empty", reply)
    # A link or flag that was never seen to change cannot be trusted on another page.
    text = canonical(reply.get("body")).lower()
    speaks_of_next = re.search(r"next|more|cursor|continue|link|last", text)
    knows_next = bool(roots & {"next", "more"}) or not speaks_of_next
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
    doubtful = dict(body)
    for name, part in body.items():
        if "{{items}}" in canonical(part):
            doubtful[name] = {STAND_IN: part}
    return {**reply, "body": doubtful}
