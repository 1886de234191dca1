"""Fields that point to other items, and what a delete does to the items that depend on it.

`team_id` is a reference if it is named after the kind `teams` and most values written to it were
the id of a team that existed then. Once a team is deleted, the next sight of each of its members
tells the effect: the member is gone (`cascade`), has null there (`clear`), or is as before
(`keep`). If the delete itself was turned down, the effect is `restrict`.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from replayeval.core.diff import MISSING, same
from replayeval.core.jsontext import Json, JsonObject
from replayeval.learning.hints import id_rank, singular, sounds_like_name, style_of
from replayeval.learning.histories.timeline import Settings, Step, Timeline, Version, replay_all
from replayeval.service.checks import first_dangling, pointed_to
from replayeval.service.description import ServiceDescription
from replayeval.service.fields import leaves, list_of, value_at, values_at
from replayeval.service.kind import Kind
from replayeval.service.rules import Reference
from replayeval.service.store import Item, Store, pointed_id

Target = tuple[str, str | None]
"""The kind that is pointed to, and the field by which, if that is not its id."""

_ALL_EFFECTS = ("cascade", "restrict", "keep", "clear")
_LEAST_SHARE = 0.6
"""Of a field's values, the share that must point to items for it to be a reference."""
_ENOUGH = 200
"""How many examples of one field are looked at, which bounds the cost on a long history."""
_FIRST_ROWS = 3
_IDENTITY = {"kind", "by", "given_as"}


def find_references(kinds: Mapping[str, Kind], timelines: Sequence[Timeline]) -> Settings:
    """Return, by kind, its fields that point to items, each with the kind and field pointed to."""
    # Values are counted once each, since one history may lack an item that another one shows.
    sent: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    hits: defaultdict[tuple[str, str, Target], set[str]] = defaultdict(set)
    linked: set[tuple[str, str, Target]] = set()
    for step, store in replay_all(timelines):
        if not (step.wrote and isinstance(fields := step.call.sent, dict)):
            continue
        name, kind = step.call.name, kinds[step.call.name]
        for field, value in _places({**step.call.scope, **fields}):
            may_point = type(value) in (str, int) and field != kind.id_field
            if not may_point or len(sent[name, field]) >= _ENOUGH:
                continue
            targets = list(_targets(name, field, pointed_id(value), kinds, store))
            # The kind's example may name a real item, which no history shows.
            if targets or value not in values_at(kind.as_held(kind.example), field):
                sent[name, field].add(pointed_id(value))
            for target in targets:
                hits[name, field, target].add(pointed_id(value))
                if _is_link_to(kinds[target[0]], value):
                    linked.add((name, field, target))
    found: Settings = {name: _embedded(kind) for name, kind in kinds.items()}
    for place in sorted(hits, key=lambda place: -len(hits[place])):
        name, field, (other, by) = place
        # One link is proof. The other values may point to items that the histories do not show.
        if len(hits[place]) >= _LEAST_SHARE * len(sent[name, field]) or place in linked:
            found[name].setdefault(field, {"kind": other, "by": by} if by else {"kind": other})
    return found


def _embedded(kind: Kind) -> JsonObject:
    """Return the references that `where_held` has found, which a new search must not lose."""
    return {
        field: reference.model_dump(include=_IDENTITY, exclude_none=True)
        for field, reference in kind.references.items()
        if reference.given_as
    }


def where_held(references: JsonObject, steps: Sequence[Step]) -> JsonObject:
    """Return references with those moved that items show only inside an embedded item.

    `{"team_id": 7}` may be read back as `{"team": {"id": 7, "name": "Ops"}}`. A suite's state holds
    items as they were read, so there the reference is `team.id`, and `team_id` only gives it.
    """
    held = {}
    for field, reference in references.items():
        outers = (re.sub(r"(?:[_-]id|Id|ID)$", "", field), singular(reference["kind"]))
        places = (_place_inside(outer, field, steps) for outer in outers)
        if place := next(filter(None, places), None):
            held[place] = {**reference, "given_as": field}
        else:
            held[field] = reference
    return held


def _place_inside(outer: str, field: str, steps: Sequence[Step]) -> str | None:
    """Return the place within `outer` at which items show a field that they do not show as such."""
    pairs = [(value_at(step.call.sent, field), step.new) for step in steps if step.wrote]
    pairs = [(value, item) for value, item in pairs if type(value) in (str, int)]
    # One that points to nothing may be shown as null.
    pairs = [(value, item) for value, item in pairs if isinstance(value_at(item, outer), dict)]
    if not pairs or any(same(value_at(item, field), value) for value, item in pairs):
        return None
    places = [
        place
        for place, _ in leaves(value_at(pairs[0][1], outer), outer)
        if all(same(value_at(item, place), value) for value, item in pairs)
    ]
    return min(places, key=id_rank, default=None)


def _places(document: JsonObject) -> Iterator[tuple[str, Json]]:
    """Yield each innermost field, and what the first few rows of each list hold: `roles.*.id`."""
    for field, value in leaves(document):
        yield field, value
        for row in value[:_FIRST_ROWS] if isinstance(value, list) else ():
            yield from leaves(row, f"{field}.*")


def _is_link_to(kind: Kind, value: Json) -> bool:
    is_flat = len(kind.parameters) == 1
    return is_flat and str(value).endswith(kind.item_path([pointed_id(value)]))


def _targets(
    name: str, field: str, text: str, kinds: Mapping[str, Kind], store: Store
) -> Iterator[Target]:
    """Yield each kind that has an item to which one value of a field could point."""
    for other in kinds:
        word = "parent" if other == name else singular(other).lower()
        is_named = word in field.lower() or (other != name and other.lower() in field.lower())
        # A plain value such as 1 matches by chance, so it counts only under the kind's name.
        if not is_named and not (style_of(text) and other != name):
            continue
        example = next(iter(store.under(other)), None)
        names = [path for path in (example.document if example else ()) if sounds_like_name(path)]
        for by in (None, *(names if is_named else ())):
            if pointed_to(Reference(kind=other, by=by), text, kinds, store):
                yield other, by
                break


class Dependence:
    """What the histories show of dangling references and of deletes."""

    def __init__(
        self, description: ServiceDescription, timelines: Sequence[Timeline], *, is_shared: bool
    ) -> None:
        """`is_shared`: the service held other items too, which the histories need not show."""
        self._is_shared = is_shared
        self._description, self._kinds = description, description.resources
        self._effects: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        self._dangling: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        self._noted: Counter[tuple[str, str]] = Counter()
        for timeline in timelines:
            self._follow(timeline)

    def _follow(self, timeline: Timeline) -> None:
        self._timeline, self._had_old = timeline, {effect.kind for effect in timeline.start}
        self._written_dangling: list[tuple[str, str, tuple[str, ...]]] = []
        for number, (step, store) in enumerate(timeline.replay()):
            self._number = number
            if step.wrote and step.after and step.ids:
                self._note_write(step, step.after, step.ids, store)
            elif step.key.method == "DELETE" and step.ids and step.before:
                self._note_delete(step, step.ids, store)

    def settings(self, name: str) -> JsonObject:
        kind = self._kinds[name]
        references = {
            field: {
                **reference.model_dump(include=_IDENTITY, exclude_none=True),
                "dangling": self._dangling_rule(name, field),
                "on_delete": self._on_delete(name, field, _ALL_EFFECTS),
            }
            for field, reference in kind.references.items()
        }
        if name not in self._description.parents:
            return {"references": references}
        on_parent_delete = self._on_delete(name, "", ("cascade", "restrict"))
        return {"references": references, "on_parent_delete": on_parent_delete}

    def _dangling_rule(self, name: str, field: str) -> list[str]:
        seen = self._dangling[name, field]
        if "taken" not in seen:
            return ["reject", "accept"]
        return ["sweep"] if "sweep" in seen else ["accept"]

    def _on_delete(self, name: str, field: str, possible: Sequence[str]) -> list[str]:
        """Return the effects that were seen or, if none was, those that are still possible.

        An empty `field` stands for the tie between a child and its parent.
        """
        seen = self._effects[name, field]
        sure = [effect for effect in _ALL_EFFECTS if effect in seen]
        return sure or [each for each in possible if each != "restrict" or "allowed" not in seen]

    def _note_write(self, step: Step, version: Version, ids: tuple[str, ...], store: Store) -> None:
        for field, reference in step.call.kind.references.items():
            value = first_dangling(version.guess, field, reference, self._kinds, store)
            if value is MISSING:
                continue
            # Unless the service started empty, an item that was never met may well be there.
            is_stored = any(same(held, value) for held in values_at(version.best, field))
            is_closed = not self._is_shared and reference.kind not in self._had_old
            if is_stored and (is_closed or self._is_known_absent(reference, value, store)):
                self._dangling[step.call.name, field].add("taken")
                self._written_dangling.append((step.call.name, field, ids))

    def _is_known_absent(self, reference: Reference, value: Json, store: Store) -> bool:
        """Whether the item that a value would point to was deleted, or was read as missing."""
        if reference.by:
            gone = (item for (kind, _), item in store.deleted.items() if kind == reference.kind)
            return any(same(value_at(item, reference.by), value) for item in gone)
        place = (reference.kind, (pointed_id(value),))
        sightings = self._timeline.sightings.get(place, ())
        return place in store.deleted or any(version is None for _, version in sightings)

    def _note_delete(self, step: Step, ids: tuple[str, ...], store: Store) -> None:
        for name, field, item in self._dependants(step, ids, store):
            if step.outcome == "in_use":
                self._effects[name, field].add("restrict")
            elif step.outcome == "ok" and self._noted[name, field] < _ENOUGH:
                self._noted[name, field] += 1
                self._effects[name, field].update(("allowed", self._fate(item, field)))
        if step.outcome == "ok":
            # Some services clear out whatever dangles on any delete, even an unrelated one.
            for name, field, dangling_ids in self._written_dangling:
                if (name, dangling_ids) == (step.call.name, ids):
                    continue
                dangling = store.find(name, dangling_ids)
                if dangling and self._fate(dangling, field) == "cascade":
                    self._dangling[name, field].add("sweep")
            self._written_dangling.clear()

    def _dependants(
        self, step: Step, ids: tuple[str, ...], store: Store
    ) -> Iterator[tuple[str, str, Item]]:
        for name, kind in self._kinds.items():
            if self._description.parents.get(name) == step.call.name:
                yield from ((name, "", item) for item in store.under(name, ids))
            for field, reference in kind.references.items():
                best = step.before.best if step.before else {}
                value = value_at(best, reference.by) if reference.by else ids[-1]
                if reference.kind == step.call.name and value is not MISSING:
                    yield from ((name, field, item) for item in store.having(name, field, value))

    def _fate(self, item: Item, field: str) -> str:
        """Return what the next sight of an item shows that the delete did to it."""
        name, ids = item.address.kind, item.ids
        sightings = self._timeline.sightings.get((name, ids), ())
        later = [(number, version) for number, version in sightings if number > self._number]
        if not later:
            return "unseen"
        number, version = later[0]
        if version is None:
            between = self._timeline.steps[self._number + 1 : min(number, self._number + _ENOUGH)]
            deletes = [
                (step.call.name, step.ids) for step in between if step.key.method == "DELETE"
            ]
            return "unseen" if (name, ids) in deletes else "cascade"
        if list_of(field):
            left, before = (values_at(each, field) for each in (version.best, item.document))
            return "clear" if len(left) < len(before) else "keep"
        return "clear" if field and value_at(version.best, field) is None else "keep"
