"""The stages that find what a service holds: kinds, fields, references, and what is valid.

`learner.learn` calls the `find_` functions in the order in which they stand here. Each adds
settings to the `Knowledge`, and calls `track` if they change how the histories are to be read.
"""

from __future__ import annotations

from dataclasses import replace

from replayeval.core.diff import MISSING
from replayeval.core.jsontext import JsonObject
from replayeval.learning.fields import computed
from replayeval.learning.fields.inputs import input_settings
from replayeval.learning.fields.list_defaults import defaults_in_lists
from replayeval.learning.fields.references import Dependence, find_references, where_held
from replayeval.learning.fields.server_fields import ServerFields, self_changing_fields
from replayeval.learning.fields.validation import Validation
from replayeval.learning.hints import spread
from replayeval.learning.histories.route_keys import needed_by_lists
from replayeval.learning.histories.rows import RowFinder
from replayeval.learning.histories.timeline import Timeline, replay_all, steps_of
from replayeval.learning.histories.tracking import Reading
from replayeval.learning.kinds import envelopes, ids, searches
from replayeval.learning.kinds.discovery import find_kinds
from replayeval.learning.kinds.paths import says_something
from replayeval.learning.kinds.revisions import revision_of
from replayeval.learning.knowledge import Knowledge
from replayeval.service.calls import content
from replayeval.service.route import REVISION, RouteKey
from replayeval.service.state import Document
from replayeval.service.store import Ids

_ENOUGH_HISTORIES = 3
"""An item is built in only if at least so many histories list it."""
_MOST_BUILT_IN = 5


def find_layouts(knowledge: Knowledge) -> None:
    """Find the kinds, with their paths, envelopes and ids, and read the histories a first time."""
    if not knowledge.in_suite:
        knowledge.settings = find_kinds(
            searches.without_searches(knowledge.exchanges()), knowledge.settings
        )
    searches.attach(knowledge)
    for name, traffic in knowledge.traffic().items():
        stated = {"envelope": None} if knowledge.in_suite else {}
        found = envelopes.envelopes(traffic, {**stated, **knowledge.declared(name, "envelope")})
        knowledge.settle(name, found)
    # The traffic is routed anew, since a call's fields depend on the envelope just found.
    for name, traffic in knowledge.traffic().items():
        knowledge.settle(name, envelopes.id_settings(knowledge.kind(name), traffic))
        kind = knowledge.kind(name)
        known = {call.ids[-1] for call, each in traffic if call.is_item and each.response.ok}
        lists = [each for call, each in traffic if call.is_read and not call.is_item]
        bodies = [content(each.response) for each in spread([*filter(says_something, lists)])]
        rows = RowFinder.learned(kind, bodies, known)
        knowledge.readings[name] = Reading(
            envelopes.id_sources(kind, traffic), rows, needed=needed_by_lists(traffic)
        )
    knowledge.track()


def find_what_started_empty(knowledge: Knowledge) -> None:
    """Find the kinds of which the service held no items at first, apart from built-in ones.

    For those, an item that a history never made is known to be missing.
    """
    if not knowledge.in_suite:
        for name, reading in knowledge.readings.items():
            built_in = _built_in_if_empty(knowledge, name)
            if built_in is not None:
                knowledge.readings[name] = replace(reading, started_empty=True)
                knowledge.settle(name, {"built_in": built_in})
    knowledge.track()


def _built_in_if_empty(knowledge: Knowledge, name: str) -> dict[str, Document] | None:
    """Return the few items that every history starts with. None if some history had others."""
    met: set[Ids] = set()
    listed = []  # The old items of each history that lists the whole collection.
    for timeline in knowledge.timelines:
        old = _old_items(name, timeline)
        met.update(old)
        if _has_plain_list(name, timeline):
            listed.append(old)
    in_all = set.intersection(*map(set, listed)) if len(listed) >= _ENOUGH_HISTORIES else set()
    was_made = any(step.after and step.is_write for step in knowledge.steps(name))
    if not was_made or len(in_all) > _MOST_BUILT_IN or not met <= in_all:
        return None
    return {ids[0]: listed[0][ids] for ids in sorted(in_all) if len(ids) == 1}


def _old_items(name: str, timeline: Timeline) -> dict[Ids, Document]:
    """Return the items that a history saw, and that were there before it."""
    old, steps = {}, steps_of([timeline], name)
    # A bare 204 shows nothing, since some services give it for an item that is not there.
    shown = {step.ids for step in steps if step.after and step.reply is not MISSING}
    shown.update(row.ids for step in steps for row in step.rows or ())
    for kind, item_ids, version in timeline.start:
        sightings = timeline.sightings.get((kind, item_ids), ())
        if kind == name and version and item_ids in shown and any(seen for _, seen in sightings):
            old[item_ids] = version.best
    return old


def _has_plain_list(name: str, timeline: Timeline) -> bool:
    lists = (step.call for step in timeline.steps if step.rows is not None)
    return any(call.name == name and not call.query for call in lists)


def find_computed_fields(knowledge: Knowledge) -> None:
    """Find the fields that follow from other items, through references that clients gave."""
    references = find_references(knowledge.description().resources, knowledge.timelines)
    for name in knowledge.settings:
        given = computed.given_fields(knowledge.steps(name))
        own = {field: each for field, each in references[name].items() if field in given}
        if knowledge.in_suite:
            stated = knowledge.declared(name, "references").get("references", {})
            own = where_held(own | stated, knowledge.steps(name))
        knowledge.settle(name, {"references": own})
        if any(each.given_as for each in knowledge.kind(name).references.values()):
            knowledge.track()
    computed.find_computed(knowledge)


def find_inputs(knowledge: Knowledge) -> None:
    for name in knowledge.settings:
        knowledge.settle(name, input_settings(knowledge.kind(name), knowledge.steps(name)))
    knowledge.track()


def find_server_fields(knowledge: Knowledge) -> None:
    """Find the fields that the service adds, which is the revision, and where that is sent."""
    # One service takes revisions in the same places for all its kinds.
    carriers: set[str] = set()
    for name in knowledge.settings:
        found = _server_fields(knowledge, name)
        stand_ins = found["stand_ins"]
        if _track_with_stand_ins(knowledge, name, stand_ins):
            found = _server_fields(knowledge, name)
            found["stand_ins"] |= stand_ins
        knowledge.settle(name, found)

        steps = knowledge.steps(name)
        revision, places = revision_of(knowledge.kind(name), steps)
        knowledge.settle(name, {"revision": revision})
        carriers |= places | _declared_carriers(knowledge, name)

        fields: set[str] = set()
        for step in steps:
            if step.after:
                fields.update(step.after.best)
        knowledge.settings[name]["accepts"] = {field: {} for field in sorted(fields)}
    for name, reading in knowledge.readings.items():
        knowledge.readings[name] = replace(reading, carriers=carriers)


def _declared_carriers(knowledge: Knowledge, name: str) -> set[str]:
    carriers: set[str] = set()
    for route in knowledge.declared(name, "routes").get("routes", {}):
        conditions = RouteKey.parse(route).conditions
        carriers.update(place for place, value in conditions if value == REVISION)
    return carriers


def _server_fields(knowledge: Knowledge, name: str) -> JsonObject:
    kind, steps = knowledge.kind(name), knowledge.steps(name)
    found = ServerFields(kind, steps).settings()
    generated, stand_ins = found["generated"], found["stand_ins"]
    for field, ways in _numbered(knowledge, name, generated).items():
        if ways:
            generated[field] |= {"style": "counter", "after": ways}
        elif ways is None:
            stand_ins[field] = {"like": generated.pop(field)["like"], "when": ["write"]}
    for field in self_changing_fields(name, knowledge.timelines):
        if field not in generated:
            stand_ins.setdefault(field, {}).pop("parts", None)
            stand_ins[field]["when"] = ["always"]
    for field in [field for field in stand_ins if knowledge.declares_field(name, field)]:
        del stand_ins[field]
    found["defaults_within"] |= defaults_in_lists(steps)
    if rule := ids.id_rule(kind, steps):
        found["generated"] = {kind.id_field: rule, **generated}
    return found


def _track_with_stand_ins(knowledge: Knowledge, name: str, stand_ins: JsonObject) -> bool:
    """Read the histories again, so that an echo or a row which lacks only stand-ins is an item.

    Return whether that was done. It is not if the result of every write is known already.
    """
    own = {field: rule for field, rule in stand_ins.items() if "absent" not in rule["when"]}
    if not own or all(step.new is not None for step in knowledge.steps(name) if step.wrote):
        return False
    reading = knowledge.readings[name]
    fillers = {field: rule.get("like", MISSING) for field, rule in own.items()}
    knowledge.readings[name] = replace(reading, view=replace(reading.view, fillers=fillers))
    knowledge.track()
    return True


def _numbered(
    knowledge: Knowledge, name: str, generated: JsonObject
) -> dict[str, list[str] | None]:
    """Return how each small number that new items get is counted."""
    return {
        field: ids.numbering(name, field, knowledge.timelines)
        for field, rule in generated.items()
        if (rule["style"], rule["when"]) == ("sequence", "create") and rule["like"] in (1, "1")
        if knowledge.readings[name].started_empty
    }


def find_dependence(knowledge: Knowledge) -> None:
    """Find the references between kinds, and what a delete does to the items that depend on it."""
    references = find_references(knowledge.description().resources, knowledge.timelines)
    for name in knowledge.settings:
        knowledge.settle(name, {"references": references[name]})
    for name in _kinds_made_without_parent(knowledge):
        knowledge.settle(name, {"needs_parent": False})
    knowledge.track()
    dependence = Dependence(
        knowledge.description(), knowledge.timelines, is_shared=knowledge.in_suite
    )
    for name, settings in knowledge.settings.items():
        settings.update(dependence.settings(name))
    knowledge.track()


def _kinds_made_without_parent(knowledge: Knowledge) -> set[str]:
    description = knowledge.description()
    found: set[str] = set()
    if not description.parents:
        return found
    for step, store in replay_all(knowledge.timelines):
        parent = description.parents.get(step.call.name)
        if step.outcome == "created" and parent:
            depth = len(description.resources[parent].parameters)
            if not store.find(parent, step.call.ids[:depth]):
                found.add(step.call.name)
    return found


def find_validation(knowledge: Knowledge) -> dict[str, Validation]:
    kinds, validations = knowledge.description().resources, {}
    for name, settings in knowledge.settings.items():
        validation = Validation(name, {**kinds, name: knowledge.kind(name)}, knowledge.timelines)
        settings.update(validation.settings())
        for field in validation.fields_rejected_for("dangling"):
            settings["references"][field]["dangling"] = ["reject"]
        validations[name] = validation
    if _validates_nothing(knowledge):
        for settings in knowledge.settings.values():
            settings["maybe_unique"] = []
    return validations


def _validates_nothing(knowledge: Knowledge) -> bool:
    """Return whether the service seems to have no schema, and even takes a dangling reference."""
    takes_dangling = False
    for kind in knowledge.settings.values():
        if kind["defaults"] or kind["required"] or kind["unique"] or kind["rejects"]:
            return False
        references = kind["references"].values()
        takes_dangling |= any("reject" not in reference["dangling"] for reference in references)
    return takes_dangling


def find_ids(knowledge: Knowledge) -> None:
    for name, settings in knowledge.settings.items():
        settings["id_pattern"] = ids.id_pattern(knowledge.steps(name))
        field = knowledge.kind(name).id_field
        _limit_new_ids(knowledge, name, field)
        if rule := settings["generated"].get(field):
            settings["client_ids"] = ids.client_ids(knowledge.steps(name))
            if rule["style"] == "number" and knowledge.readings[name].started_empty:
                settings["generated"][field] = ids.counter_rule(name, rule, knowledge.timelines)


def _limit_new_ids(knowledge: Knowledge, name: str, field: str) -> None:
    """That an odd id was answered with "not found" does not show that an item may have it."""
    settings = knowledge.settings[name]
    is_settled = "pattern" in settings["accepts"].get(field, {})
    if is_settled or field in settings["generated"] or knowledge.declared(name, "id_pattern"):
        return
    pattern = ids.id_pattern([step for step in knowledge.steps(name) if step.after or step.rows])
    if pattern != settings["id_pattern"]:
        settings["familiar"].setdefault(field, {})["pattern"] = pattern
