"""Giving up as little as possible where the rules contradict their own evidence.

A wrong field becomes a stand-in, and the rest of the answer stays. If `{"url": "http://A.com"}` was
stored as `http://a.com/`, the mock goes on taking such writes, and marks `url` as made up. Only a
rule that gets the status or the rows wrong is withdrawn, which makes the mock refuse.

One repair can bring another mistake to light, so the evidence is played back until none is left.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

from replayeval.core.diff import MISSING, FieldPath, same
from replayeval.core.jsontext import Json, JsonObject, canonical
from replayeval.learning.answers.outcomes import Routes
from replayeval.learning.fields.computed import given_fields
from replayeval.learning.histories.timeline import Step
from replayeval.learning.knowledge import Knowledge, paths_of
from replayeval.learning.testing.playback import Playback, PlaybackResult, Rule, play_back
from replayeval.service.fields import below, is_within, value_at
from replayeval.service.route import UNKNOWN
from replayeval.service.templates import SLOT, SPREAD, STAND_IN, VARIES

_TOLERATED = 0.2
"""The share of a rule's uses that may fail as a whole, since real traffic has its accidents."""
_MOST_ROUNDS = 8
_MOST_CONVERSIONS, _LONGEST_CONVERSION = 12, 80


def mended(knowledge: Knowledge, routes: Mapping[str, Routes]) -> Playback:
    """Put the routes into the kinds' settings, mend both, and return how they then do."""
    for round_ in range(_MOST_ROUNDS):
        playback = _played_back(knowledge, routes)
        has_changed = False
        if round_ < _MOST_ROUNDS - 2:  # The last rounds only withdraw what mending did not cure.
            for result in playback.results:
                if result.verdict == "wrong":
                    has_changed |= _mend(knowledge, routes, result)
        if not has_changed and not _withdraw(knowledge, routes, playback):
            return playback
    return _played_back(knowledge, routes)


def _played_back(knowledge: Knowledge, routes: Mapping[str, Routes]) -> Playback:
    for name, settings in knowledge.settings.items():
        learned = {str(key): route for key, route in sorted(routes[name].items())}
        settings["routes"] = {**paths_of(settings), **learned}
    return play_back(knowledge.description(), knowledge.timelines)


def _mend(knowledge: Knowledge, routes: Mapping[str, Routes], result: PlaybackResult) -> bool:
    """Make stand-ins of what one answer had wrong. Return whether anything changed."""
    assert result.rule is not None
    route, outcome = _holder(knowledge, routes, result.rule), result.rule.outcome
    changes = [_mend_field(knowledge, route, result.step, field) for field in result.item_fields]
    reply = route.get(outcome)
    if isinstance(reply, dict) and "body" in reply:
        for place in result.reply_places:
            body = _with_stand_in(route[outcome]["body"], place, result.step.reply)
            changes.append(body != route[outcome]["body"])
            route[outcome] = {**reply, "body": body}
    for place in result.row_places:
        each = route.get("each", "{{item}}")
        if (mended_row := _with_stand_in(each, place, MISSING)) != each:
            route["each"] = mended_row
            changes.append(True)
    return any(changes)


def _mend_field(knowledge: Knowledge, route: JsonObject, step: Step, field: str) -> bool:
    """Make a stand-in of a field that a write got wrong. Return whether anything changed."""
    name, settings = step.call.name, knowledge.settings[step.call.name]
    if field == step.call.kind.id_field or knowledge.declares_field(name, field):
        return False
    if rule := settings["generated"].get(field):
        if rule["style"] == "version":
            rule["style"] = "sequence"  # It rises, but not by one with each write.
            return True
        if field == settings.get("revision"):
            return False
        del settings["generated"][field]
        when = "write"
    elif value_at(step.call.sent, field) is not MISSING:
        when = "sent"  # The service converts what it is given.
    elif _is_services_own(knowledge.steps(name), step, field):
        # Unless a create gets it wrong too, it starts out the same each time.
        when = "update" if step.before else "write"
    elif step.outcome == "created":
        when = "absent"  # The service fills it in if the client does not.
    else:
        # An update changed a field that it was not sent, so only this route is in doubt.
        if field in route.setdefault("stand_ins", []):
            return False
        route["stand_ins"].append(field)
        return True

    stand_in = settings["stand_ins"].setdefault(field, {"when": []})
    if when in stand_in["when"]:
        return False
    stand_in["when"].append(when)
    if when == "sent" and (pairs := _conversions(knowledge.steps(name), field)):
        stand_in["seen"] = pairs
    if when != "sent" and (real := value_at(step.new, field)) is not MISSING:
        stand_in.setdefault("like", real)
    return True


def _is_services_own(steps: Sequence[Step], changing: Step, field: str) -> bool:
    """Return whether no client gives a field, and it is not just one method that changes it."""
    if any(is_within(given, field) for given in given_fields(steps)):
        return False
    is_changed_by: dict[str, bool] = {}
    for step in steps:
        if step.wrote and step.old and step.new:
            is_changed = not same(value_at(step.old, field), value_at(step.new, field))
            is_changed_by[step.key.method] = is_changed_by.get(step.key.method, False) or is_changed
    return not changing.before or all(is_changed_by.values())


def _conversions(steps: Sequence[Step], field: str) -> list[list[Json]]:
    """Return some short values that were given to a field, each with its one result."""
    results: dict[str, list[list[Json]]] = {}
    for step in steps:
        sent, shown = value_at(step.call.sent, field), value_at(step.new, field)
        if step.wrote and sent is not MISSING and step.new is not None:
            results.setdefault(canonical(sent), []).append([sent, shown])
    pairs = []
    for text, (first, *others) in results.items():
        is_steady = first[1] is not MISSING and all(same(first, other) for other in others)
        is_scratch_name = "replayeval-" in text  # It will never be sent again.
        if is_steady and len(text) <= _LONGEST_CONVERSION and not is_scratch_name:
            pairs.append(first)
    return pairs[:_MOST_CONVERSIONS]


def _with_stand_in(template: Json, place: FieldPath, real: Json) -> Json:
    """Return a template in which the nearest field around a place is a stand-in, if it has one.

    A slot for a whole item is opened up for that. At the place `size`, `"{{item}}"` becomes
    `{...: "{{item}}", size: {$stand_in: "{{item.size}}"}}`.
    """
    if not place or not isinstance(place[0], str):
        return template
    name = place[0]
    if isinstance(template, str) and (slot := SLOT.fullmatch(template)) and slot[1] != "items":
        template = {SPREAD: template}
    if not isinstance(template, dict) or template.keys() & {STAND_IN, VARIES}:
        return template
    part, shown = template.get(name, MISSING), value_at(real, below("", name))
    if part is MISSING and SPREAD in template:
        part = "{{" + below(template[SPREAD][2:-2], name) + "}}"
    if isinstance(part, dict) and STAND_IN in part:
        return template
    inner = part if part is MISSING else _with_stand_in(part, place[1:], shown)
    if inner is not part:
        return {**template, name: inner}
    return {**template, name: {STAND_IN: "{{omit}}" if part is MISSING else part}}


def _holder(knowledge: Knowledge, routes: Mapping[str, Routes], rule: Rule) -> JsonObject:
    """Return the settings that have a rule's reply under its outcome."""
    if rule.key is None:
        replies: JsonObject = knowledge.settings[rule.kind]["replies"]
        return replies
    return routes[rule.kind].get(rule.key, {})


def _withdraw(knowledge: Knowledge, routes: Mapping[str, Routes], playback: Playback) -> bool:
    """Take back each rule that is wrong too often. Return whether there was one."""
    uses: Counter[Rule] = Counter()
    failures: Counter[Rule] = Counter()
    for result in playback.results:
        if result.rule:
            uses[result.rule] += 1
            if result.verdict == "wrong":
                failures[result.rule] += 1
    has_changed = False
    for rule, count in failures.items():
        holder = _holder(knowledge, routes, rule)
        if count > _TOLERATED * uses[rule] and isinstance(holder.get(rule.outcome), dict):
            if rule.key is None:
                del holder[rule.outcome]
            else:
                holder[rule.outcome] = UNKNOWN
            has_changed = True
    return has_changed
