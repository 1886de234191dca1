"""Telling which echoes and list rows show a whole item, and filling versions in from those."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from replayeval.core.diff import MISSING
from replayeval.core.jsontext import Json, JsonObject
from replayeval.learning.hints import spread
from replayeval.learning.histories.timeline import Timeline, Version
from replayeval.service.fields import differing_fields, is_within, nodes, value_at, with_value
from replayeval.service.kind import Kind


@dataclass(frozen=True, slots=True)
class ShownForm:
    """How an item as answers show it differs from the item that is held."""

    hidden: Sequence[str] = ()
    folds: Mapping[str, str] = field(default_factory=dict)
    """References, each with the place in an embedded item where its value shows."""
    fillers: Mapping[str, Json] = field(default_factory=dict)
    """Stand-ins, each with a value. An echo or a row that lacks only these shows a whole item."""

    def same_item(self, shown: Json, document: Json) -> bool:
        differing = differing_fields(self.held(shown), document)
        return all(any(is_within(name, filler) for filler in self.fillers) for name in differing)

    def filled(self, shown: JsonObject) -> JsonObject:
        item: JsonObject = self.held(shown)
        for name, value in self.fillers.items():
            if value_at(item, name) is MISSING:
                item = with_value(item, name, value)
        return item

    def held(self, shown: Json) -> Json:
        if not isinstance(item := shown, dict):
            return shown
        for name in self.hidden:
            item = with_value(item, name, MISSING)
        for name, place in self.folds.items():
            if (value := value_at(shown, place)) is not MISSING:
                item = with_value(item, name, value)
        return item


def versions_of(timelines: Sequence[Timeline], name: str) -> Iterator[Version]:
    for timeline in timelines:
        later = (effect for step in timeline.steps for effect in step.effects)
        for kind, _, version in (*timeline.start, *later):
            if kind == name and version is not None:
                yield version


def fill_in(kind: Kind, view: ShownForm, versions: Sequence[Version]) -> None:
    by_source: defaultdict[str, list[tuple[Version, Json]]] = defaultdict(list)
    for version in versions:
        for source, body in version.shown:
            by_source[source].append((version, body))
    # A source that a read confirms can in turn confirm another.
    for source in sorted(by_source, key=lambda s: not any(v.document for v, _ in by_source[s])):
        if (place := _place_of_item(kind, view, by_source[source], versions)) is not None:
            for version, body in by_source[source]:
                if version.document is None and isinstance(item := value_at(body, place), dict):
                    version.document = view.filled(item)


def _place_of_item(
    kind: Kind, view: ShownForm, shown: Sequence[tuple[Version, Json]], versions: Sequence[Version]
) -> str | None:
    pairs = spread([(version.document, body) for version, body in shown if version.document])
    usual = [kind.envelope or "", ""]
    if pairs:
        for place in (*usual, *(path for path, _ in nodes(pairs[0][1]))):
            agreeing = sum(view.same_item(value_at(body, place), held) for held, body in pairs)
            if agreeing > 0.8 * len(pairs):
                return place
        return None
    extras = [
        v.document.keys() - v.guess.keys() for v in spread(versions) if v.document and v.guess
    ]
    added = set.intersection(*extras) - view.fillers.keys() if extras else set()
    for place in (*usual, *(path for path, _ in nodes(shown[0][1]) if "." not in path)):
        items = [(version, view.held(value_at(body, place))) for version, body in spread(shown)]
        if all(_looks_whole(kind, version, item, added) for version, item in items):
            return place
    return None


def _looks_whole(kind: Kind, version: Version, item: Json, added: set[str]) -> bool:
    """`added` are the fields that the service gives every item."""
    if not isinstance(item, dict) or (kind.holds_id and kind.id_in(item) is None):
        return False
    return item.keys() >= added and len(version.guess.keys() & item.keys()) * 2 >= len(
        version.guess
    )
