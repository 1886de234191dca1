"""What one kind showed, carried over to another that the same service treats alike.

Kinds are alike if they mostly answered alike where both were seen. Say that `teams` and `users`
gave a 404 to a read, with "no such team" and "no such user", and only `teams` gave it to a delete
too. Then a delete of a missing user gets the reply that `users` has for the read. A reply that has
no such counterpart is copied, with the one kind's name in place of the other's.
"""

from __future__ import annotations

import re

from replayeval.core.jsontext import Json, JsonObject
from replayeval.learning.answers.outcomes import Routes
from replayeval.learning.answers.sharing import Replies, essence, has_body, replies_in
from replayeval.learning.answers.slots import roots_of
from replayeval.learning.hints import singular
from replayeval.learning.kinds.paths import name_for
from replayeval.service.fields import steps
from replayeval.service.kind import Kind, path_shape
from replayeval.service.route import COLLECTION, ITEM, PAGES, RouteKey
from replayeval.service.templates import SPREAD, STAND_IN, VARIES, count_stand_ins, slots


def fill_in_links(kind: Kind, routes: Routes, theirs: Routes) -> None:
    """Fill in the links to other pages, where a kind's lists only ever had null for them."""
    for key, route in routes.items():
        for outcome in PAGES if kind.lists(key) else ():
            for other in theirs.get(key, {}).values():
                if isinstance(route.get(outcome), dict):
                    route[outcome] = _with_links(route[outcome], other)


def _with_links(own: Json, other: Json) -> Json:
    if isinstance(own, dict) and isinstance(other, dict):
        return {key: _with_links(value, other.get(key)) for key, value in own.items()}
    is_link = isinstance(other, str) and other.startswith(("{{next", "{{previous", "{{more"))
    return other if is_link and own in (None, False) else own


def are_alike(first: Kind, ours: Routes, second: Kind, theirs: Routes) -> bool:
    """Whether two kinds answered alike in the situations that both were seen in."""
    mine, others = replies_in(ours), replies_in(theirs)
    common = mine.keys() & others.keys()
    wrapping = [second.envelope, second.body_envelope]
    own_wrapping = [first.envelope, first.body_envelope]
    same_wrapping = own_wrapping in (wrapping, renamed(wrapping, second, first))
    same_statuses = all(mine[each]["status"] == others[each]["status"] for each in common)
    same_outlines = sum(_look_alike(mine[each], first, others[each], second) for each in common)
    return same_wrapping and same_statuses and same_outlines * 2 > len(common)


def _look_alike(reply: JsonObject, kind: Kind, other: JsonObject, peer: Kind) -> bool:
    return _outline(reply) in (_outline(other), _outline(renamed(other, peer, kind)))


def _outline(template: Json) -> object:
    """Return a template's structure, without its words and slots."""
    if isinstance(template, dict) and not _is_one_value(template):
        return {key: _outline(part) for key, part in template.items() if key != "headers"}
    return [_outline(part) for part in template] if isinstance(template, list) else None


def _is_one_value(template: JsonObject) -> bool:
    """Whether a mapping stands for one value, or for an item with a few fields more."""
    if VARIES in template or STAND_IN in template:
        return True
    roots = roots_of(template)
    return SPREAD in template and bool(roots & {"computed", "omit"} or count_stand_ins(template))


def fill_in_routes(kind: Kind, routes: Routes, peer: Kind, theirs: Routes) -> None:
    """Fill the gaps in a kind's routes from those of a kind that is like it."""
    mine, others = replies_in(routes), replies_in(theirs)
    common = [situation for situation in mine if situation in others]
    counterparts = {essence(others[each]): mine[each] for each in common}
    errors = [each for each in common if mine[each]["status"] >= 400]
    errors_agree = all(
        essence(renamed(others[each], peer, kind)) == essence(mine[each]) for each in errors
    )
    writes_agree = _writes_agree(kind, mine, peer, others)

    for (key, outcome), reply in others.items():
        if not _carries_over(kind, routes, peer, key, outcome):
            continue
        in_own_words = renamed(reply, peer, kind)
        if reply["status"] >= 400:
            # Words about one kind suit another only if the two were seen to word some error alike.
            may_copy = errors_agree and (bool(errors) or in_own_words == reply)
        elif outcome in ("missing", "gone") and not has_body(reply):
            continue  # To shrug at a missing item is one handler's habit, and not the service's.
        elif writes_agree:
            may_copy = True
        else:
            continue
        own = counterparts.get(essence(reply))
        if own is None and may_copy and _can_fill(kind, reply):
            own = in_own_words
        if own is not None:
            routes.setdefault(key, {}).setdefault(outcome, own)


def _writes_agree(kind: Kind, mine: Replies, peer: Kind, others: Replies) -> bool:
    """Return whether the two kinds answered alike each sort of write that both took."""
    for (key, outcome), reply in mine.items():
        if outcome not in ("ok", "created") or key.method in ("GET", "DELETE"):
            continue
        for (their_key, their_outcome), other in others.items():
            if (their_key.plain, their_outcome) != (key.plain, outcome):
                continue
            if reply["status"] != other["status"] or not _look_alike(reply, kind, other, peer):
                return False
    return True


def _carries_over(kind: Kind, routes: Routes, peer: Kind, key: RouteKey, outcome: str) -> bool:
    """Return whether a peer's having an outcome on a route suggests that this kind has it too."""
    route = routes.get(key, {})
    is_about_relatives = outcome in ("parent_missing", "ancestor_missing", "in_use")
    if key.target not in (ITEM, COLLECTION) or is_about_relatives:
        return False
    if key.target == COLLECTION:
        if key.method == "PUT" and outcome == "ok":  # An update that has its id in the body.
            return key not in routes and kind.id_field in kind.generated
        is_conflict = outcome == "duplicate" and "ok" not in route
        return key in routes and (is_conflict or (outcome == "past_end" and "exact" not in route))
    same_revision = kind.revision == peer.revision and (
        (kind.revision in kind.generated) == (peer.revision in peer.generated)
    )
    if key.checks_revision and not same_revision:
        return False
    # A route either creates a missing item or reports it, and either updates or reports a conflict.
    rivals = {"created": "missing", "missing": "created", "ok": "duplicate", "duplicate": "ok"}
    if rivals.get(outcome) in route:
        return False
    if key.method in ("PUT", "POST") and outcome in ("created", "missing"):
        return (kind.id_field in kind.generated) == (peer.id_field in peer.generated)
    return True


def _can_fill(kind: Kind, reply: JsonObject) -> bool:
    """Return whether a kind's items have all that a peer's reply draws on."""
    roots = roots_of(reply)
    if "computed" in roots or count_stand_ins(reply) or (roots & {"item", "old"} and kind.computed):
        return False
    fields = [path for root, path, _ in slots(reply) if root in ("item", "old", "fresh") and path]
    return all(steps(path)[0] in kind.known_fields for path in fields)


def renamed(template: Json, source: Kind, target: Kind) -> Json:
    """Return one kind's template with the other's name wherever it has its own."""
    old, new = _name_in_path(source), _name_in_path(target)
    swaps = {}
    for before, after in ((old, new), (singular(old), singular(new))):
        for spell in (str.lower, str.capitalize, str.upper):
            swaps[spell(before)] = spell(after)
    words = "|".join(rf"(?<![A-Za-z]){re.escape(word)}(?![a-z])" for word in swaps)
    # A slot is matched as a whole and put back as it is, so that no word inside it is swapped.
    pattern = re.compile(r"\{\{[^{}]*\}\}|" + words)

    def swap(value: Json) -> Json:
        if isinstance(value, dict):
            return {swap(key): swap(item) for key, item in value.items()}
        if isinstance(value, list):
            return [swap(item) for item in value]
        if isinstance(value, str):
            return pattern.sub(lambda match: swaps.get(match[0], match[0]), value)
        return value

    return swap(template)


def _name_in_path(kind: Kind) -> str:
    return name_for(tuple(path_shape(kind.path).split("/")[1:]))


def narrowed(own: list[str], others: list[list[str]]) -> list[str]:
    """Return the hypotheses that like kinds allow too, unless that leaves none."""
    return [each for each in own if all(each in other for other in others)] or own
