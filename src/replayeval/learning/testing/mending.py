"""Giving up as little as possible where the rules contradict their own evidence.

A wrong field becomes a stand-in, and the rest of the answer stays. Only a rule that gets the status
or the rows wrong is withdrawn.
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
from replayeval.learning.testing.playback import Audit, PlaybackResult, Rule, audit
from replayeval.service.fields import below, is_within, value_at
from replayeval.service.route import UNKNOWN
from replayeval.service.templates import SLOT, SPREAD, STAND_IN, VARIES

_TOLERATED = 0.2
"""The share of a rule's uses that may fail as a whole, since real traffic has its accidents."""
_MOST_ROUNDS = 8
_MOST_CONVERSIONS, _LONGEST_CONVERSION = 12, 80


def mended(knowledge: Knowledge, routes: Mapping[str, Routes]) -> Audit:
    """Put the routes into the study's settings, mend both, and return how they then do."""
    for round_ in range(_MOST_ROUNDS):
        result = _audited(knowledge, routes)
        wrong = [finding for finding in result.findings if finding.verdict == "wrong"]
        may_mend = round_ < _MOST_ROUNDS - 2
        changes = [may_mend and _mend(knowledge, routes, finding) for finding in wrong]
        if not any(changes) and not _withdraw(knowledge, routes, result):
            return result
    return _audited(knowledge, routes)


def _audited(knowledge: Knowledge, routes: Mapping[str, Routes]) -> Audit:
    for name, settings in knowledge.settings.items():
        learned = {str(key): route for key, route in sorted(routes[name].items())}
        settings["routes"] = {**paths_of(settings), **learned}
    return audit(knowledge.description(), knowledge.timelines)


def _mend(knowledge: Knowledge, routes: Mapping[str, Routes], finding: PlaybackResult) -> bool:
    """Make stand-ins of what one answer had wrong. Return whether anything changed."""
    assert finding.rule is not None
    route, outcome = _holder(knowledge, routes, finding.rule), finding.rule.outcome
    changes = [_mend_field(knowledge, route, finding, field) for field in finding.item_fields]
    reply = route.get(outcome)
    if isinstance(reply, dict) and "body" in reply:
        for place in finding.reply_places:
            body = _with_stand_in(route[outcome]["body"], place, finding.step.reply)
            changes.append(body != route[outcome]["body"])
            route[outcome] = {**reply, "body": body}
    for place in finding.row_places:
        each = route.get("each", "{{item}}")
        if (mended_row := _with_stand_in(each, place, MISSING)) != each:
            route["each"] = mended_row
            changes.append(True)
    return any(changes)


def _mend_field(
    knowledge: Knowledge, route: JsonObject, finding: PlaybackResult, field: str
) -> bool:
    step = finding.step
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
    if value_at(step.call.sent, field) is not MISSING and not rule:
        when = "sent"
    elif not any(is_within(given, field) for given in given_fields(knowledge.steps(name))) or rule:
        when = "write"
    elif step.outcome == "created":
        when = "absent"
    else:
        is_new = field not in route.setdefault("stand_ins", [])
        route["stand_ins"] += [field] * is_new
        return is_new
    stand_in = settings["stand_ins"].setdefault(field, {"when": []})
    if when in stand_in["when"]:
        return False
    stand_in["when"].append(when)
    if when == "sent" and (pairs := _conversions(knowledge.steps(name), field)):
        stand_in["seen"] = pairs
    if when != "sent" and (real := value_at(step.new, field)) is not MISSING:
        stand_in.setdefault("like", real)
    return True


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
        if is_steady and len(text) <= _LONGEST_CONVERSION and "replayeval-" not in text:
            pairs.append(first)
    return pairs[:_MOST_CONVERSIONS]


def _with_stand_in(template: Json, place: FieldPath, real: Json) -> Json:
    """Return a template in which the nearest field around a place is a stand-in, if it has one."""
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


def _withdraw(knowledge: Knowledge, routes: Mapping[str, Routes], result: Audit) -> bool:
    uses: Counter[Rule] = Counter(each.rule for each in result.findings if each.rule)
    failures = Counter(e.rule for e in result.findings if e.rule and e.verdict == "wrong")
    has_changed = False
    for rule, count in failures.items():
        route = _holder(knowledge, routes, rule)
        if count > _TOLERATED * uses[rule] and isinstance(route.get(rule.outcome), dict):
            route[rule.outcome], has_changed = UNKNOWN, True
            if rule.key is None:
                del route[rule.outcome]
    return has_changed
