"""The stages that find what a service holds: kinds, fields, references, and what is valid."""

from __future__ import annotations

from dataclasses import replace

from replayeval.core.diff import MISSING
from replayeval.core.jsontext import JsonObject
from replayeval.learning.fields import computed as views
from replayeval.learning.fields.inputs import input_settings
from replayeval.learning.fields.list_defaults import defaults_in_lists
from replayeval.learning.fields.references import Dependence, find_references
from replayeval.learning.fields.server_fields import ServerFields, restless_fields
from replayeval.learning.fields.validation import Validation
from replayeval.learning.hints import spread
from replayeval.learning.histories.route_keys import needed_by_lists
from replayeval.learning.histories.rows import RowFinder
from replayeval.learning.histories.timeline import Timeline
from replayeval.learning.histories.tracking import Reading
from replayeval.learning.kinds import envelopes as layout
from replayeval.learning.kinds import ids, searches
from replayeval.learning.kinds.discovery import find_kinds
from replayeval.learning.kinds.paths import says_something
from replayeval.learning.kinds.revisions import revision_of
from replayeval.learning.knowledge import Knowledge
from replayeval.service.calls import content
from replayeval.service.route import REVISION, RouteKey
from replayeval.service.state import Document
from replayeval.service.store import Ids

_ENOUGH_HISTORIES, _MOST_BUILT_IN = 3, 5


def find_layouts(knowledge: Knowledge) -> None:
    if not knowledge.in_suite:
        knowledge.settings = find_kinds(searches.others(knowledge.exchanges()), knowledge.settings)
    searches.attach(knowledge)
    for name, traffic in knowledge.traffic().items():
        stated = {"envelope": None} if knowledge.in_suite else {}
        found = layout.envelopes(traffic, {**stated, **knowledge.declared(name, "envelope")})
        knowledge.settle(name, found)
    for name, traffic in knowledge.traffic().items():
        knowledge.settle(name, layout.id_settings(knowledge.kind(name), traffic))
        kind = knowledge.kind(name)
        known = {call.ids[-1] for call, each in traffic if call.is_item and each.response.ok}
        lists = [each for call, each in traffic if call.is_read and not call.is_item]
        bodies = [content(each.response) for each in spread([*filter(says_something, lists)])]
        rows = RowFinder.learned(kind, bodies, known)
        knowledge.readings[name] = Reading(
            layout.id_sources(kind, traffic), rows, needed=needed_by_lists(traffic)
        )
    knowledge.track()


def find_what_started_empty(knowledge: Knowledge) -> None:
    """Where no history met an old item, built-in ones aside, what was never made is not there."""
    for name, reading in knowledge.readings.items() if not knowledge.in_suite else ():
        old = [_old_items(name, timeline) for timeline in knowledge.timelines]
        listing = [
            items
            for items, each in zip(old, knowledge.timelines, strict=True)
            if _lists(name, each)
        ]
        everywhere = (
            set.intersection(*map(set, listing)) if len(listing) >= _ENOUGH_HISTORIES else set()
        )
        was_made = any(step.after and step.is_write for step in knowledge.steps(name))
        if (
            was_made
            and len(everywhere) <= _MOST_BUILT_IN
            and all(everywhere >= set(i) for i in old)
        ):
            knowledge.readings[name] = replace(reading, started_empty=True)
            built_in = {ids[0]: listing[0][ids] for ids in sorted(everywhere) if len(ids) == 1}
            knowledge.settle(name, {"built_in": built_in})
    knowledge.track()


def _old_items(name: str, timeline: Timeline) -> dict[Ids, Document]:
    """Return the items that a history saw, and that were there before it."""
    return {
        ids: version.best
        for kind, ids, version in timeline.start
        if kind == name and version and any(v for _, v in timeline.sightings.get((kind, ids), ()))
    }


def _lists(name: str, timeline: Timeline) -> bool:
    lists = (step.call for step in timeline.steps if step.rows is not None)
    return any(call.name == name and not call.query for call in lists)


def find_views(knowledge: Knowledge) -> None:
    references = find_references(knowledge.description().resources, knowledge.timelines)
    for name in knowledge.settings:
        given = views.given_fields(knowledge.steps(name))
        own = {field: each for field, each in references[name].items() if field in given}
        knowledge.settle(name, {"references": own})
    views.find_computed(knowledge)


def find_inputs(knowledge: Knowledge) -> None:
    for name in knowledge.settings:
        knowledge.settle(name, input_settings(knowledge.kind(name), knowledge.steps(name)))
    knowledge.track()


def find_server_fields(knowledge: Knowledge) -> None:
    carriers: set[str] = set()
    for name in knowledge.settings:
        found = _server_fields(knowledge, name)
        if _shows_more_items(knowledge, name, found["stand_ins"]):
            stand_ins = found["stand_ins"]
            found = _server_fields(knowledge, name)
            found["stand_ins"] |= stand_ins
        knowledge.settle(name, found)
        steps = knowledge.steps(name)
        revision, places = revision_of(knowledge.kind(name), steps)
        knowledge.settle(name, {"revision": revision})
        declared = map(RouteKey.parse, knowledge.declared(name, "routes").get("routes", {}))
        carriers |= places | {p for key in declared for p, v in key.conditions if v == REVISION}
        fields = {field for step in steps if step.after for field in step.after.best}
        knowledge.settings[name]["accepts"] = {field: {} for field in sorted(fields)}
    for name, reading in knowledge.readings.items():
        knowledge.readings[name] = replace(reading, carriers=carriers)


def _server_fields(knowledge: Knowledge, name: str) -> JsonObject:
    kind, steps = knowledge.kind(name), knowledge.steps(name)
    found = ServerFields(kind, steps).settings()
    generated, stand_ins = found["generated"], found["stand_ins"]
    for field, ways in _numbered(knowledge, name, generated).items():
        if ways:
            generated[field] |= {"style": "counter", "after": ways}
        elif ways is None:
            stand_ins[field] = {"like": generated.pop(field)["like"], "when": ["write"]}
    for field in restless_fields(name, knowledge.timelines):
        if field not in generated:
            stand_ins.setdefault(field, {}).pop("parts", None)
            stand_ins[field]["when"] = ["always"]
    for field in [field for field in stand_ins if knowledge.declares_field(name, field)]:
        del stand_ins[field]
    found["defaults_within"] |= defaults_in_lists(steps)
    if rule := ids.id_rule(kind, steps):
        found["generated"] = {kind.id_field: rule, **generated}
    return found


def _shows_more_items(knowledge: Knowledge, name: str, stand_ins: JsonObject) -> bool:
    """Read the histories again if echoes or rows may differ from reads only in stand-ins."""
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
    references = find_references(knowledge.description().resources, knowledge.timelines)
    for name in knowledge.settings:
        knowledge.settle(name, {"references": references[name]})
    for name in _taking_orphans(knowledge):
        knowledge.settle(name, {"needs_parent": False})
    knowledge.track()
    dependence = Dependence(
        knowledge.description(), knowledge.timelines, is_shared=knowledge.in_suite
    )
    for name, settings in knowledge.settings.items():
        settings.update(dependence.settings(name))
    knowledge.track()


def _taking_orphans(knowledge: Knowledge) -> set[str]:
    description, found = knowledge.description(), set()
    for timeline in knowledge.timelines if description.parents else ():
        for step, store in timeline.replay():
            if step.outcome == "created" and (parent := description.parents.get(step.call.name)):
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
    """Whether the service shows no sign of a schema, and even takes a dangling reference."""
    kinds, signs = knowledge.settings.values(), ("defaults", "required", "unique", "rejects")
    dangling = [each["dangling"] for kind in kinds for each in kind["references"].values()]
    has_schema = any(kind[sign] for kind in kinds for sign in signs)
    return not has_schema and any("reject" not in each for each in dangling)


def find_ids(knowledge: Knowledge) -> None:
    for name, settings in knowledge.settings.items():
        settings["id_pattern"] = ids.id_pattern(knowledge.steps(name))
        field = knowledge.kind(name).id_field
        if rule := settings["generated"].get(field):
            settings["client_ids"] = ids.client_ids(knowledge.steps(name))
            if rule["style"] == "number" and knowledge.readings[name].started_empty:
                settings["generated"][field] = ids.counter_rule(name, rule, knowledge.timelines)
