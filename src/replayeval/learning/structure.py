"""The stages that find what a service holds: kinds, fields, references, and what is valid."""

from __future__ import annotations

from dataclasses import replace

from replayeval.core.diff import MISSING
from replayeval.core.jsontext import JsonObject
from replayeval.learning import ids, layout, searches, views
from replayeval.learning.clues import spread
from replayeval.learning.inputs import input_settings
from replayeval.learning.keys import needed_by_lists
from replayeval.learning.kinds import find_kinds
from replayeval.learning.list_defaults import defaults_in_lists
from replayeval.learning.paths import says_something
from replayeval.learning.references import Dependence, find_references
from replayeval.learning.revisions import revision_of
from replayeval.learning.rows import RowFinder
from replayeval.learning.server_fields import ServerFields, restless_fields
from replayeval.learning.study import Study
from replayeval.learning.timeline import Timeline
from replayeval.learning.tracking import Reading
from replayeval.learning.validation import Validation
from replayeval.service.calls import content
from replayeval.service.route import REVISION, RouteKey
from replayeval.service.state import Document
from replayeval.service.store import Ids

_ENOUGH_HISTORIES, _MOST_BUILT_IN = 3, 5


def find_layouts(study: Study) -> None:
    if not study.in_suite:
        study.settings = find_kinds(searches.others(study.exchanges()), study.settings)
    searches.attach(study)
    for name, traffic in study.traffic().items():
        stated = {"envelope": None} if study.in_suite else {}
        found = layout.envelopes(traffic, {**stated, **study.declared(name, "envelope")})
        study.settle(name, found)
    for name, traffic in study.traffic().items():
        study.settle(name, layout.id_settings(study.kind(name), traffic))
        kind = study.kind(name)
        known = {call.ids[-1] for call, each in traffic if call.is_item and each.response.ok}
        lists = [each for call, each in traffic if call.is_read and not call.is_item]
        bodies = [content(each.response) for each in spread([*filter(says_something, lists)])]
        rows = RowFinder.learned(kind, bodies, known)
        study.readings[name] = Reading(
            layout.id_sources(kind, traffic), rows, needed=needed_by_lists(traffic)
        )
    study.track()


def find_what_started_empty(study: Study) -> None:
    """Where no history met an old item, built-in ones aside, what was never made is not there."""
    for name, reading in study.readings.items() if not study.in_suite else ():
        old = [_old_items(name, timeline) for timeline in study.timelines]
        listing = [
            items for items, each in zip(old, study.timelines, strict=True) if _lists(name, each)
        ]
        everywhere = (
            set.intersection(*map(set, listing)) if len(listing) >= _ENOUGH_HISTORIES else set()
        )
        was_made = any(step.after and step.is_write for step in study.steps(name))
        if (
            was_made
            and len(everywhere) <= _MOST_BUILT_IN
            and all(everywhere >= set(i) for i in old)
        ):
            study.readings[name] = replace(reading, started_empty=True)
            built_in = {ids[0]: listing[0][ids] for ids in sorted(everywhere) if len(ids) == 1}
            study.settle(name, {"built_in": built_in})
    study.track()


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


def find_views(study: Study) -> None:
    references = find_references(study.description().resources, study.timelines)
    for name in study.settings:
        given = views.given_fields(study.steps(name))
        own = {field: each for field, each in references[name].items() if field in given}
        study.settle(name, {"references": own})
    views.find_computed(study)


def find_inputs(study: Study) -> None:
    for name in study.settings:
        study.settle(name, input_settings(study.kind(name), study.steps(name)))
    study.track()


def find_server_fields(study: Study) -> None:
    carriers: set[str] = set()
    for name in study.settings:
        found = _server_fields(study, name)
        if _shows_more_items(study, name, found["stand_ins"]):
            stand_ins = found["stand_ins"]
            found = _server_fields(study, name)
            found["stand_ins"] |= stand_ins
        study.settle(name, found)
        steps = study.steps(name)
        revision, places = revision_of(study.kind(name), steps)
        study.settle(name, {"revision": revision})
        declared = map(RouteKey.parse, study.declared(name, "routes").get("routes", {}))
        carriers |= places | {p for key in declared for p, v in key.conditions if v == REVISION}
        fields = {field for step in steps if step.after for field in step.after.best}
        study.settings[name]["accepts"] = {field: {} for field in sorted(fields)}
    for name, reading in study.readings.items():
        study.readings[name] = replace(reading, carriers=carriers)


def _server_fields(study: Study, name: str) -> JsonObject:
    kind, steps = study.kind(name), study.steps(name)
    found = ServerFields(kind, steps).settings()
    generated, stand_ins = found["generated"], found["stand_ins"]
    for field, ways in _numbered(study, name, generated).items():
        if ways:
            generated[field] |= {"style": "counter", "after": ways}
        elif ways is None:
            stand_ins[field] = {"like": generated.pop(field)["like"], "when": ["write"]}
    for field in restless_fields(name, study.timelines):
        if field not in generated:
            stand_ins.setdefault(field, {}).pop("parts", None)
            stand_ins[field]["when"] = ["always"]
    for field in [field for field in stand_ins if study.declares_field(name, field)]:
        del stand_ins[field]
    found["defaults_within"] |= defaults_in_lists(steps)
    if rule := ids.id_rule(kind, steps):
        found["generated"] = {kind.id_field: rule, **generated}
    return found


def _shows_more_items(study: Study, name: str, stand_ins: JsonObject) -> bool:
    """Read the histories again if echoes or rows may differ from reads only in stand-ins."""
    own = {field: rule for field, rule in stand_ins.items() if "absent" not in rule["when"]}
    if not own or all(step.new is not None for step in study.steps(name) if step.wrote):
        return False
    reading = study.readings[name]
    fillers = {field: rule.get("like", MISSING) for field, rule in own.items()}
    study.readings[name] = replace(reading, view=replace(reading.view, fillers=fillers))
    study.track()
    return True


def _numbered(study: Study, name: str, generated: JsonObject) -> dict[str, list[str] | None]:
    """Return how each small number that new items get is counted."""
    return {
        field: ids.numbering(name, field, study.timelines)
        for field, rule in generated.items()
        if (rule["style"], rule["when"]) == ("sequence", "create") and rule["like"] in (1, "1")
        if study.readings[name].started_empty
    }


def find_dependence(study: Study) -> None:
    references = find_references(study.description().resources, study.timelines)
    for name in study.settings:
        study.settle(name, {"references": references[name]})
    for name in _taking_orphans(study):
        study.settle(name, {"needs_parent": False})
    study.track()
    dependence = Dependence(study.description(), study.timelines, is_shared=study.in_suite)
    for name, settings in study.settings.items():
        settings.update(dependence.settings(name))
    study.track()


def _taking_orphans(study: Study) -> set[str]:
    description, found = study.description(), set()
    for timeline in study.timelines if description.parents else ():
        for step, store in timeline.replay():
            if step.outcome == "created" and (parent := description.parents.get(step.call.name)):
                depth = len(description.resources[parent].parameters)
                if not store.find(parent, step.call.ids[:depth]):
                    found.add(step.call.name)
    return found


def find_validation(study: Study) -> dict[str, Validation]:
    kinds, validations = study.description().resources, {}
    for name, settings in study.settings.items():
        validation = Validation(name, {**kinds, name: study.kind(name)}, study.timelines)
        settings.update(validation.settings())
        for field in validation.fields_rejected_for("dangling"):
            settings["references"][field]["dangling"] = ["reject"]
        validations[name] = validation
    if _validates_nothing(study):
        for settings in study.settings.values():
            settings["maybe_unique"] = []
    return validations


def _validates_nothing(study: Study) -> bool:
    """Whether the service shows no sign of a schema, and even takes a dangling reference."""
    kinds, signs = study.settings.values(), ("defaults", "required", "unique", "rejects")
    dangling = [each["dangling"] for kind in kinds for each in kind["references"].values()]
    has_schema = any(kind[sign] for kind in kinds for sign in signs)
    return not has_schema and any("reject" not in each for each in dangling)


def find_ids(study: Study) -> None:
    for name, settings in study.settings.items():
        settings["id_pattern"] = ids.id_pattern(study.steps(name))
        field = study.kind(name).id_field
        if rule := settings["generated"].get(field):
            settings["client_ids"] = ids.client_ids(study.steps(name))
            if rule["style"] == "number" and study.readings[name].started_empty:
                settings["generated"][field] = ids.counter_rule(name, rule, study.timelines)
