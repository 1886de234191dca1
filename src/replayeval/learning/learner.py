"""From histories of live exchanges to a service's description.

Each stage adds settings to the kinds, and the histories are read again whenever those change
what a request means. The last stage plays the evidence back, and withdraws the rules that fail.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from replayeval.core.http import Exchange
from replayeval.core.jsontext import JsonObject
from replayeval.learning import ids, layout, listings, sharing
from replayeval.learning.audit import Audit, audit
from replayeval.learning.clues import spread
from replayeval.learning.fixed import fixed_answers
from replayeval.learning.inputs import input_settings
from replayeval.learning.kinds import find_kinds
from replayeval.learning.lists import lists_of
from replayeval.learning.outcomes import Routes, rejection_replies, routes_of
from replayeval.learning.paths import says_something
from replayeval.learning.policies import family_of, policies
from replayeval.learning.references import Dependence, find_references
from replayeval.learning.revisions import revision_of
from replayeval.learning.rows import RowFinder
from replayeval.learning.server_fields import ServerFields
from replayeval.learning.study import Settings, Step, Timeline, steps_of
from replayeval.learning.tidying import tidied
from replayeval.learning.tracking import Reading, Tracker
from replayeval.learning.validation import Validation
from replayeval.learning.versions import fill_in, versions_of
from replayeval.service.calls import Call, content
from replayeval.service.description import ServiceDescription, written
from replayeval.service.kind import Kind
from replayeval.service.route import UNKNOWN, RouteKey

Histories = Mapping[str, Sequence[Exchange]]

# These say something about the moment or the client, and nothing about the service's rules.
_PASSING_STATUSES = (304, 401, 407, 408, 429, 502, 503, 504)
_METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")


@dataclass(frozen=True, slots=True)
class Lesson:
    settings: JsonObject
    """A service description as plain values."""
    timelines: Sequence[Timeline]
    audit: Audit


def learn(histories: Histories, declared: ServiceDescription, *, in_suite: bool = False) -> Lesson:
    """`in_suite`: the service was not empty, and its kinds and envelopes are all declared."""
    usable = {
        label: [each for each in histories[label] if is_evidence(each)]
        for label in sorted(histories)
    }
    return _Learner(usable, declared, in_suite).lesson()


def is_evidence(exchange: Exchange) -> bool:
    response = exchange.response
    return (
        exchange.request.method in _METHODS
        and response.status not in _PASSING_STATUSES
        and not response.cut
    )


class _Learner:
    def __init__(self, histories: Histories, declared: ServiceDescription, in_suite: bool) -> None:
        self._histories, self._in_suite = histories, in_suite
        self._declared = {name: written(kind) for name, kind in declared.resources.items()}
        self._shared = {key: value for key, value in written(declared).items() if key == "envelope"}
        self._settings: Settings = {
            name: identity_of(kind) for name, kind in self._declared.items()
        }
        self._readings: dict[str, Reading] = {}
        self._timelines: list[Timeline] = []
        self._routes: dict[str, Routes] = {}

    def lesson(self) -> Lesson:
        self._find_layouts()
        self._find_out_what_started_empty()
        self._find_fields()
        self._find_dependence()
        self._find_validation()
        self._find_routes()
        result = self._withdraw_what_fails()
        kinds = {name: self._finished(name) for name in self._settings}
        return Lesson(tidied(kinds, fixed_answers(self._timelines)), self._timelines, result)

    def _description(self) -> ServiceDescription:
        """Return what is known so far. Without keys, its addresses hold ids."""
        kinds = {name: {**settings, "key": None} for name, settings in self._settings.items()}
        return ServiceDescription.model_validate({"assume": "nothing", "resources": kinds})

    def _kind(self, name: str) -> Kind:
        return Kind.model_validate({**self._settings[name], "assume": "nothing"})

    def _steps(self, name: str) -> list[Step]:
        return steps_of(self._timelines, name)

    def _traffic(self) -> dict[str, list[tuple[Call, Exchange]]]:
        router = self._description().router
        traffic: dict[str, list[tuple[Call, Exchange]]] = {name: [] for name in self._settings}
        for exchange in (each for history in self._histories.values() for each in history):
            if call := next(router.calls(exchange.request), None):
                traffic[call.name].append((call, exchange))
        return traffic

    def _track(self) -> None:
        description = self._description()
        self._timelines = [
            Tracker(description, self._readings).follow(label, history)
            for label, history in self._histories.items()
        ]
        for name, kind in description.resources.items():
            fill_in(kind, list(versions_of(self._timelines, name)))

    def _find_layouts(self) -> None:
        if not self._in_suite:
            everything = [each for history in self._histories.values() for each in history]
            self._settings = find_kinds(everything, self._settings)
        for name, traffic in self._traffic().items():
            stated = {**self._shared, **self._declared.get(name, {})}
            stated = {"envelope": None, **stated} if self._in_suite else stated
            self._settings[name] = {**layout.envelopes(traffic, stated), **self._settings[name]}
        for name, traffic in self._traffic().items():
            self._settings[name] = {
                **layout.id_settings(self._kind(name), traffic),
                **self._settings[name],
            }
            kind = self._kind(name)
            known = {call.ids[-1] for call, each in traffic if call.is_item and each.response.ok}
            lists = [each for call, each in traffic if call.is_read and not call.is_item]
            bodies = [content(each.response) for each in spread([*filter(says_something, lists)])]
            rows = RowFinder.learned(kind, bodies, known)
            self._readings[name] = Reading(layout.id_sources(kind, traffic), rows)

    def _find_out_what_started_empty(self) -> None:
        self._track()
        if self._in_suite:
            return
        met = {
            effect.kind
            for timeline in self._timelines
            for effect in timeline.start
            if timeline.sightings.get((effect.kind, effect.ids))
        }
        for name, reading in self._readings.items():
            was_made = any(step.after and step.is_write for step in self._steps(name))
            self._readings[name] = replace(reading, started_empty=was_made and name not in met)
        self._track()

    def _find_fields(self) -> None:
        for name, settings in self._settings.items():
            settings.update(input_settings(self._kind(name), self._steps(name)))
        self._track()
        references = find_references(self._description().resources, self._timelines)
        for name, settings in self._settings.items():
            steps = self._steps(name)
            settings.update(ServerFields(self._kind(name), steps).settings())
            if rule := ids.id_rule(kind := self._kind(name), steps):
                settings["generated"] = {kind.id_field: rule, **settings["generated"]}
            revision, carriers = revision_of(self._kind(name), steps)
            settings["revision"] = self._declared.get(name, {}).get("revision", revision)
            self._readings[name] = replace(self._readings[name], carriers=carriers)
            settings["references"] = {
                **references[name],
                **self._declared.get(name, {}).get("references", {}),
            }
            sent = {field for step in steps if step.after for field in step.after.best}
            settings["accepts"] = {field: {} for field in sent}
            if name in self._description().parents and self._takes_orphans(steps):
                settings["needs_parent"] = False
        carriers = {place for reading in self._readings.values() for place in reading.carriers}
        self._readings = {n: replace(r, carriers=carriers) for n, r in self._readings.items()}
        self._track()

    def _takes_orphans(self, steps: Sequence[Step]) -> bool:
        description, made = self._description(), {id(s) for s in steps if s.outcome == "created"}
        return any(
            id(step) in made
            and not store.find(
                parent, step.call.ids[: len(description.resources[parent].parameters)]
            )
            for timeline in self._timelines
            for step, store in timeline.replay()
            if (parent := description.parents.get(step.call.name))
        )

    def _find_dependence(self) -> None:
        dependence = Dependence(self._description(), self._timelines)
        for name, settings in self._settings.items():
            settings.update(dependence.settings(name))
        self._track()

    def _find_validation(self) -> None:
        kinds = {name: self._kind(name).model_copy(update={"key": None}) for name in self._settings}
        self._validations = {}
        for name, settings in self._settings.items():
            validation = Validation(name, {**kinds, name: self._kind(name)}, self._timelines)
            settings.update(validation.settings(is_declared=self._in_suite))
            for field in settings.pop("dangling"):
                settings["references"][field]["dangling"] = ["reject"]
            settings["id_pattern"] = ids.id_pattern(name, self._timelines)
            self._validations[name] = validation
        for name, settings in self._settings.items():
            id_field = kinds[name].id_field
            if rule := settings["generated"].get(id_field):
                settings["client_ids"] = ids.client_ids(self._steps(name))
                if rule["style"] == "number" and self._readings[name].started_empty:
                    settings["generated"][id_field] = ids.counter_rule(name, rule, self._timelines)

    def _find_routes(self) -> None:
        kinds = {name: self._kind(name) for name in self._settings}
        self._routes = {name: routes_of(kind, self._steps(name)) for name, kind in kinds.items()}
        peers = {
            name: [
                other
                for other in kinds
                if other != name
                and sharing.are_alike(kind, kinds[other], self._routes[name], self._routes[other])
            ]
            for name, kind in kinds.items()
        }
        lists = {name: lists_of(name, self._timelines) for name in kinds}
        for name, listing in listings.listings(kinds, lists, peers).items():
            self._settings[name]["listing"] = listing
            kinds[name] = self._kind(name)
            listings.classify(kinds[name], lists[name])
            self._routes[name] = routes_of(kinds[name], self._steps(name))
            self._settings[name]["replies"] = rejection_replies(kinds[name], self._steps(name))
        for name, kind in kinds.items():
            for peer in peers[name]:
                sharing.with_links_of(self._routes[name], self._routes[peer])
            sharing.within_kind(kind, self._routes[name])
        own = {
            name: {key: dict(r) for key, r in routes.items()}
            for name, routes in self._routes.items()
        }
        writes = {name: policies(kind, self._steps(name)) for name, kind in kinds.items()}
        for name, kind in kinds.items():
            for peer in peers[name]:
                sharing.from_peer(kind, self._routes[name], kinds[peer], own[peer])
                self._share_settings(name, peer)
            sharing.within_kind(kind, self._routes[name])
            self._settings[name]["nulls"] = sharing.narrowed(
                writes[name][1], [writes[p][1] for p in peers[name]]
            )
            self._settings[name].setdefault("extra_fields", self._extra_fields(name))
            for key, route in self._routes[name].items():
                if key.method not in ("GET", "DELETE") and "ok" in route:
                    found = [
                        writes[each][0].get(family_of(key), {}) for each in (name, *peers[name])
                    ]
                    route.update(self._write_settings(name, key, [each for each in found if each]))

    def _share_settings(self, name: str, peer: str) -> None:
        ours, theirs = self._settings[name], self._settings[peer]
        if (
            "extra_fields" in theirs
            and len(theirs["extra_fields"]) == 1
            and theirs["extra_fields"] != ["keep"]
        ):
            ours.setdefault("extra_fields", theirs["extra_fields"])
        if "client_ids" in ours and "client_ids" in theirs:
            ours["client_ids"] = sharing.narrowed(ours["client_ids"], [theirs["client_ids"]])
        for field, rule in ours["generated"].items():
            if "after" in rule and (other := theirs["generated"].get(field, {}).get("after")):
                rule["after"] = sharing.narrowed(rule["after"], [other])
        for reply in ("required", "extra_field"):
            if reply in theirs["replies"]:
                renamed = sharing.renamed(
                    theirs["replies"][reply], self._kind(peer), self._kind(name)
                )
                ours["replies"].setdefault(reply, renamed)

    def _extra_fields(self, name: str) -> list[str]:
        has_schema = self._settings[name]["defaults"] and not self._in_suite
        return ["keep", "drop", "reject"] if has_schema else ["keep"]

    def _write_settings(self, name: str, key: RouteKey, found: Sequence[JsonObject]) -> JsonObject:
        if not found:
            return {"write": []}
        write = sharing.narrowed(found[0]["write"], [each["write"] for each in found[1:]])
        is_partial = self._validations[name].is_partial(key.method)
        if key.method == "PATCH" and (self._in_suite or is_partial):
            write = [policy for policy in write if policy != "replace"] or write
        elif self._in_suite and "replace" in write and not self._settings[name]["defaults"]:
            write = ["replace"]
        settings: JsonObject = {"write": write}
        if key.method != "PATCH" and is_partial:
            settings["partial"] = True
        unchanged = next((each["unchanged"] for each in found if "unchanged" in each), None)
        if unchanged and any(
            r.get("when", "create") != "create" for r in self._settings[name]["generated"].values()
        ):
            settings["unchanged"] = unchanged
        return settings

    def _withdraw_what_fails(self) -> Audit:
        while True:
            for name, routes in self._routes.items():
                paths = [
                    key
                    for key in self._settings[name].get("routes", {})
                    if key.split()[1][0] == "/"
                ]
                learned = {str(key): routes[key] for key in sorted(routes)}
                self._settings[name]["routes"] = {**{key: {} for key in paths}, **learned}
            result = audit(self._description(), self._timelines)
            unsound = [
                rule
                for rule in result.unsound()
                if isinstance(self._routes[rule[0]][rule[1]].get(rule[2]), dict)
            ]
            for name, key, outcome in unsound:
                self._routes[name][key][outcome] = UNKNOWN
            if not unsound:
                return result

    def _finished(self, name: str) -> JsonObject:
        settings = dict(self._settings[name])
        names = [fields[-1] for fields in (*settings["unique"], *settings["maybe_unique"])]
        names += self._validations[name].names
        if (
            name not in self._declared
            and self._kind(name).id_field in settings["generated"]
            and names
        ):
            settings["key"] = names[0]
        return settings


def identity_of(declared: JsonObject) -> JsonObject:
    """Return the declarations that say how to read a kind's traffic."""
    names = ("path", "collection", "key", "id", "create", "example", "envelope", "request_envelope")
    identity = {name: declared[name] for name in names if name in declared}
    targets = [key for key in declared.get("routes", {}) if RouteKey.parse(key).target[0] == "/"]
    return {**identity, "routes": {key: {} for key in targets}}
