"""What is known so far, while the stages of learning add to it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import TypeAlias

from replayeval.core.http import Exchange
from replayeval.core.jsontext import JsonObject
from replayeval.learning.histories.timeline import Settings, Step, Timeline, steps_of
from replayeval.learning.histories.tracking import Reading, Tracker
from replayeval.learning.histories.versions import fill_in, versions_of
from replayeval.service.calls import Call
from replayeval.service.description import ServiceDescription, overlaid, written
from replayeval.service.fields import is_within
from replayeval.service.kind import Conventions, Kind
from replayeval.service.route import RouteKey

Histories: TypeAlias = Mapping[str, Sequence[Exchange]]

_IDENTITY = (
    *("path", "collection", "parent", "key", "id"),
    *("list", "read_only", "create", "example", "envelope", "request_envelope"),
)


class Knowledge:
    """The settings found so far for each kind, and the histories as read in their light.

    `settings` is what the service file will hold. `readings` is what tracking needs besides, and
    `timelines` is the result of the last `track`.
    """

    def __init__(self, histories: Histories, declared: ServiceDescription, in_suite: bool) -> None:
        self.histories, self.in_suite = histories, in_suite
        self._declared = {name: written(kind) for name, kind in declared.resources.items()}
        self._declared_for_all = written(declared, Conventions)
        self.settings: Settings = {name: identity_of(kind) for name, kind in self._declared.items()}
        self.readings: dict[str, Reading] = {}
        self.timelines: list[Timeline] = []
        self.guessed: set[tuple[str, ...]] = set()
        """The places of the settings that a guess narrowed, each under its kind's name."""

    def is_declared(self, name: str) -> bool:
        return name in self._declared

    def declared(self, name: str, *settings: str) -> JsonObject:
        """Return those of some settings that a person gave for a kind."""
        given = self._declared.get(name, self._declared_for_all)
        return {setting: given[setting] for setting in settings if setting in given}

    def declares_field(self, name: str, field: str) -> bool:
        """Return whether a person said where a field's value comes from."""
        settings = self.declared(name, "generated", "derived", "computed", "stand_ins", "inputs")
        return any(is_within(field, other) for other in chain(*settings.values()))

    def settle(self, name: str, found: JsonObject) -> None:
        """Add settings to a kind. Later stages build on declarations, where those differ."""
        self.settings[name].update(overlaid(found, self.declared(name, *found)))

    def kind(self, name: str) -> Kind:
        return Kind.model_validate({**self.settings[name], "assume": "nothing"})

    def description(self) -> ServiceDescription:
        """Return all kinds without their keys, so that addresses hold ids."""
        kinds = {name: {**settings, "key": None} for name, settings in self.settings.items()}
        return ServiceDescription.model_validate({"assume": "nothing", "resources": kinds})

    def steps(self, name: str) -> list[Step]:
        return steps_of(self.timelines, name)

    def exchanges(self) -> list[Exchange]:
        return list(chain(*self.histories.values()))

    def traffic(self) -> dict[str, list[tuple[Call, Exchange]]]:
        """Return each kind's exchanges, before there are timelines."""
        router = self.description().router
        traffic: dict[str, list[tuple[Call, Exchange]]] = {name: [] for name in self.settings}
        for exchange in self.exchanges():
            if call := next(router.calls(exchange.request), None):
                traffic[call.name].append((call, exchange))
        return traffic

    def track(self) -> None:
        """Read the histories anew, in the light of the settings so far."""
        description = self.description()
        self.timelines = [
            Tracker(description, self.readings).follow(label, history)
            for label, history in self.histories.items()
        ]
        for name, kind in description.resources.items():
            fill_in(kind, self.readings[name].view, list(versions_of(self.timelines, name)))


def identity_of(declared: JsonObject) -> JsonObject:
    """Return the settings that say how to read a kind's traffic."""
    identity = {name: declared[name] for name in _IDENTITY if name in declared}
    return {**identity, "routes": paths_of(declared)}


def paths_of(settings: JsonObject) -> JsonObject:
    """Return a kind's routes at other paths than its own, without what is known of them."""
    keys = map(RouteKey.parse, settings.get("routes", {}))
    return {str(key.plain): {} for key in keys if key.target.startswith("/")}
