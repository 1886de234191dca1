"""Telling which echoes and list rows show a whole item, and filling versions in from those.

A plain read shows what an item holds, but most writes are never followed by one. The answer to the
write, its echo, may show the item too, or only a part. So each route is checked where it can be: if
the echoes of `PUT item` agree with the reads that did follow, they stand for the missing reads too.
"""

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
        """Return an item as it is held: without computed fields, and with plain references."""
        if not isinstance(shown, dict):
            return shown
        item = shown
        for name in self.hidden:
            item = with_value(item, name, MISSING)
        for name, place in self.folds.items():
            if (value := value_at(shown, place)) is not MISSING:
                item = with_value(item, name, value)
        return item


def versions_of(timelines: Sequence[Timeline], name: str) -> Iterator[Version]:
    for timeline in timelines:
        effects = list(timeline.start)
        for step in timeline.steps:
            effects += step.effects
        for kind, _, version in effects:
            if kind == name and version is not None:
                yield version


def fill_in(kind: Kind, view: ShownForm, versions: Sequence[Version]) -> None:
    """Give each version that no read showed its document, if an echo or a row shows it whole."""
    by_source: defaultdict[str, list[tuple[Version, Json]]] = defaultdict(list)
    for version in versions:
        for source, body in version.shown:
            by_source[source].append((version, body))

    def was_never_read(shown: list[tuple[Version, Json]]) -> bool:
        return not any(version.document for version, _ in shown)

    # A source that a read confirms comes first, since it can in turn confirm another.
    for shown in sorted(by_source.values(), key=was_never_read):
        place = _place_of_item(kind, view, shown, versions)
        if place is None:
            continue
        for version, body in shown:
            item = value_at(body, place)
            if version.document is None and isinstance(item, dict):
                version.document = view.filled(item)


def _place_of_item(
    kind: Kind, view: ShownForm, shown: Sequence[tuple[Version, Json]], versions: Sequence[Version]
) -> str | None:
    """Return where the answers of one route show the whole item, or None if they do not."""
    pairs = spread([(version.document, body) for version, body in shown if version.document])
    usual = [kind.envelope or "", ""]
    if pairs:
        for place in (*usual, *(path for path, _ in nodes(pairs[0][1]))):
            agreeing = sum(view.same_item(value_at(body, place), held) for held, body in pairs)
            if agreeing > 0.8 * len(pairs):
                return place
        return None
    # With no read to compare, an answer must at least have what the service adds to every item.
    extras = []
    for version in spread(versions):
        if version.document and version.guess:
            extras.append(version.document.keys() - version.guess.keys())
    added = set.intersection(*extras) - view.fillers.keys() if extras else set()
    for place in (*usual, *(path for path, _ in nodes(shown[0][1]) if "." not in path)):
        items = [(version, view.held(value_at(body, place))) for version, body in spread(shown)]
        if all(_looks_whole(kind, version, item, added) for version, item in items):
            return place
    return None


def _looks_whole(kind: Kind, version: Version, item: Json, added: set[str]) -> bool:
    """Return whether an item has its id, all `added` fields, and half of those written."""
    if not isinstance(item, dict) or (kind.holds_id and kind.id_in(item) is None):
        return False
    echoed = version.guess.keys() & item.keys()
    return item.keys() >= added and len(echoed) * 2 >= len(version.guess)
