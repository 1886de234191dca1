"""What was seen on one route or kind, carried over to another where a service must be consistent."""

from __future__ import annotations

import re

from replayeval.core.jsontext import Json, JsonObject, canonical
from replayeval.learning.clues import singular
from replayeval.learning.outcomes import Routes
from replayeval.learning.paths import name_for
from replayeval.learning.policies import family_of
from replayeval.service.fields import steps
from replayeval.service.kind import Kind, path_shape
from replayeval.service.route import COLLECTION, ITEM, OUTCOMES, REVISION, UNKNOWN, RouteKey
from replayeval.service.templates import VARIES, slots

_PAGES = ("ok", "empty", "more", "later", "past_end")
_IF_MATCH = (("if-match", REVISION),)


def _replies(routes: Routes) -> dict[tuple[RouteKey, str], JsonObject]:
    return {
        (key, outcome): reply
        for key, route in routes.items()
        for outcome, reply in route.items()
        if outcome in OUTCOMES and reply != UNKNOWN
    }


def _essence(reply: JsonObject) -> str:
    return canonical({key: value for key, value in reply.items() if key != "headers"})


def within_kind(kind: Kind, routes: Routes) -> None:
    """Fill the gaps in a kind's routes from its other routes."""
    for key in list(routes):
        _between_variants(routes, key)
    if any(key.conditions == _IF_MATCH for key in routes):
        for key in [key for key in routes if key.target == ITEM and key.method != "GET"]:
            if not key.conditions:
                _between_variants(routes, RouteKey(key.method, ITEM, _IF_MATCH))
    _between_verbs(kind, routes)
    for key, route in routes.items():
        if key.method == "GET" and key.target != ITEM:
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


def _between_verbs(kind: Kind, routes: Routes) -> None:
    replies = _replies(routes)

    def agreed(outcome: str) -> JsonObject | None:
        found = [reply for (_, name), reply in replies.items() if name == outcome]
        return found[0] if len({_essence(reply) for reply in found}) == 1 else None

    missing, stale = agreed("missing"), agreed("stale")
    for key, route in routes.items():
        if stale and key.checks_revision:
            route.setdefault("stale", stale)
        is_plain_patch = key.method == "PATCH" and not key.checks_revision
        is_view = key.method == "GET" and key.target == ITEM
        if missing and missing["status"] == 404 and (is_plain_patch or is_view):
            route.setdefault("missing", missing)
        for outcome in ("parent_missing", "ancestor_missing"):
            reply = agreed(outcome)
            is_own_answer = reply and missing and _essence(reply) != _essence(missing)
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
    pages = [route[name] for name in _PAGES if isinstance(route.get(name), dict)]
    with_rows = [page for page in pages if any(root == "items" for root, _, _ in slots(page))]
    if not with_rows or route.get("ok") == UNKNOWN:
        return
    reply = with_rows[0]
    if (linked := _with_next_link(reply)) != reply:
        route.update({name: linked for name in _PAGES if route.get(name) == reply})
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


def with_links_of(routes: Routes, theirs: Routes) -> None:
    """Fill in the links to other pages, where a kind's lists only ever had null for them."""
    for key, route in routes.items():
        for outcome in _PAGES if key.method == "GET" and key.target != ITEM else ():
            for other in theirs.get(key, {}).values():
                if isinstance(route.get(outcome), dict):
                    route[outcome] = _with_links(route[outcome], other)


def _with_links(own: Json, other: Json) -> Json:
    if isinstance(own, dict) and isinstance(other, dict):
        return {key: _with_links(value, other.get(key)) for key, value in own.items()}
    is_link = isinstance(other, str) and other.startswith(("{{next", "{{previous", "{{more"))
    return other if is_link and own in (None, False) else own


def are_alike(first: Kind, second: Kind, ours: Routes, theirs: Routes) -> bool:
    """Whether two kinds answered alike in the situations that both were seen in."""
    mine, others = _replies(ours), _replies(theirs)
    common = mine.keys() & others.keys()
    same_wrapping = (first.envelope, first.body_envelope) == (second.envelope, second.body_envelope)
    same_statuses = all(mine[each]["status"] == others[each]["status"] for each in common)
    same_outlines = sum(_outline(mine[each]) == _outline(others[each]) for each in common)
    return same_wrapping and same_statuses and same_outlines * 2 > len(common)


def _outline(template: Json) -> object:
    """Return a template's structure, without its words and slots."""
    if isinstance(template, dict) and VARIES not in template:
        return {key: _outline(part) for key, part in template.items() if key != "headers"}
    return [_outline(part) for part in template] if isinstance(template, list) else None


def from_peer(kind: Kind, routes: Routes, peer: Kind, theirs: Routes) -> None:
    """Fill the gaps in a kind's routes from those of a kind that is like it."""
    mine, others = _replies(routes), _replies(theirs)
    analogies = {_essence(others[each]): mine[each] for each in mine if each in others}
    renaming_works = all(
        _essence(renamed(others[each], peer, kind)) == _essence(mine[each])
        for each in mine
        if each in others and mine[each]["status"] >= 400
    )
    for (key, outcome), reply in others.items():
        if not _carries_over(kind, routes, peer, key, outcome):
            continue
        own = analogies.get(_essence(reply))
        if own is None and (renaming_works or reply["status"] < 400) and _can_fill(kind, reply):
            own = renamed(reply, peer, kind)
        if own is not None:
            routes.setdefault(key, {}).setdefault(outcome, own)


def _carries_over(kind: Kind, routes: Routes, peer: Kind, key: RouteKey, outcome: str) -> bool:
    route = routes.get(key, {})
    if key.target not in (ITEM, COLLECTION) or outcome in (
        "parent_missing",
        "ancestor_missing",
        "in_use",
    ):
        return False
    if key.target == COLLECTION:
        is_conflict = outcome == "duplicate" and "ok" not in route
        return key in routes and (is_conflict or (outcome == "past_end" and "exact" not in route))
    if key.checks_revision and (kind.revision, kind.revision in kind.generated) != (
        peer.revision,
        peer.revision in peer.generated,
    ):
        return False
    rivals = {"created": "missing", "missing": "created", "ok": "duplicate", "duplicate": "ok"}
    if rivals.get(outcome) in route:
        return False
    if key.method in ("PUT", "POST") and outcome in ("created", "missing"):
        return (kind.id_field in kind.generated) == (peer.id_field in peer.generated)
    return True


def _can_fill(kind: Kind, reply: JsonObject) -> bool:
    fields = [path for root, path, _ in slots(reply) if root in ("item", "old", "fresh") and path]
    return all(steps(path)[0] in kind.known_fields for path in fields)


def renamed(template: Json, source: Kind, target: Kind) -> Json:
    """Return one kind's template with the other's name wherever it has its own."""
    old, new = (name_for(tuple(path_shape(k.path).split("/")[1:])) for k in (source, target))
    swaps = {
        spell(before): spell(after)
        for before, after in ((old, new), (singular(old), singular(new)))
        for spell in (str.lower, str.capitalize, str.upper)
    }
    pattern = re.compile(
        r"\{\{[^{}]*\}\}|" + "|".join(rf"(?<![A-Za-z]){re.escape(w)}(?![a-z])" for w in swaps)
    )

    def swap(value: Json) -> Json:
        if isinstance(value, dict):
            return {swap(key): swap(item) for key, item in value.items()}
        if isinstance(value, list):
            return [swap(item) for item in value]
        return (
            pattern.sub(lambda m: swaps.get(m[0], m[0]), value) if isinstance(value, str) else value
        )

    return swap(template)


def narrowed(own: list[str], others: list[list[str]]) -> list[str]:
    """Return the hypotheses that like kinds allow too, unless that leaves none."""
    return [each for each in own if all(each in other for other in others)] or own
