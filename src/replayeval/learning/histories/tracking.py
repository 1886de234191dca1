"""Following each item through a history, to tell what situation each request met.

A reply can only be learned for a known situation: a 404 for an item that is missing is a rule, and
a 404 for one that should be there is an accident. So the tracker keeps what is known of each item,
which is that it exists, that it does not, or nothing, and gives each step an outcome:

    GET    /configs/a   404    missing    now `a` is known to be absent
    PUT    /configs/a   200    created    since it was absent
    PUT    /configs/a   200    ok         an update, since it was there
    DELETE /configs/a   204    ok
    GET    /configs/a   404    gone       it is absent, and was there once
    PUT    /configs/b   200    None       a create or an update: nothing was known of `b`

No reply is learned from a step whose outcome is None. Lists get theirs later, in answers/lists.py.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from replayeval.core.diff import MISSING, same
from replayeval.core.http import Exchange, Request
from replayeval.core.jsontext import Json
from replayeval.learning.hints import USUAL_SMALLEST_PAGE
from replayeval.learning.histories import write_results
from replayeval.learning.histories.route_keys import key_of
from replayeval.learning.histories.rows import RowFinder
from replayeval.learning.histories.timeline import Effect, Row, Step, Timeline, Version, apply
from replayeval.learning.histories.versions import ShownForm
from replayeval.learning.kinds.envelopes import posted_id
from replayeval.learning.kinds.paths import says_something
from replayeval.service.calls import Call, content
from replayeval.service.checks import pointed_to
from replayeval.service.description import ServiceDescription
from replayeval.service.fields import text_of, value_at
from replayeval.service.route import ITEM, RouteKey
from replayeval.service.store import Ids, Store

Place = tuple[str, Ids]
"""One item: the name of its kind, and its ids from the outermost parent's to its own."""


@dataclass(frozen=True, slots=True)
class Reading:
    """How to read one kind's traffic."""

    id_sources: Sequence[str]
    rows: RowFinder
    carriers: Collection[str] = ("if-match",)
    """The places in a request that hold a revision."""
    needed: Mapping[str, Collection[str]] = field(default_factory=dict)
    """By target, the parameters without which a list was turned down."""
    started_empty: bool = False
    view: ShownForm = field(default_factory=ShownForm)


class Tracker:
    """Turns one history into a timeline. Use a new tracker for each."""

    def __init__(self, description: ServiceDescription, readings: Mapping[str, Reading]) -> None:
        self._description, self._readings = description, readings
        self._kinds = description.resources
        self._store = Store()
        self._versions: dict[Place, Version] = {}
        self._absent: dict[Place, Version | None] = {}
        """What is known not to be there, with its last version if it was deleted."""
        self._unsure: set[Place] = set()
        """What a delete of something else may have taken along."""
        self._made: set[Place] = set()
        """What this history created. Nothing can have been under such an item before."""
        self._listed: set[Place] = set()
        """The collections that were seen whole."""
        self._spellings: dict[Place, Place] = {}
        """The ids by which the service found an item of another id, such as in capitals."""

    def follow(self, label: str, exchanges: Sequence[Exchange]) -> Timeline:
        self._timeline = Timeline(label)
        for name, kind in self._kinds.items():
            for own_id in kind.built_in:
                self._set((name, (own_id,)), Version(kind.built_in[own_id]), self._timeline.start)
        for exchange in exchanges:
            call = next(self._description.router.calls(exchange.request), None)
            if call is None:
                self._timeline.others.append((exchange, len(self._versions)))
                self._note_action(exchange)
                continue
            reading = self._readings[call.name]
            key = key_of(call, reading.carriers, reading.needed.get(call.target, ()))
            self._step = step = Step(exchange, call, key, content(exchange.response))
            self._classify(step)
            self._timeline.steps.append(step)
        for step in write_results.creates_without_effect(self._timeline.steps):
            step.outcome, step.after, step.effects = "missing", None, []
        return self._timeline

    def _note_action(self, exchange: Exchange) -> None:
        """Forget what an item holds after a write below its path, such as to `.../publish`."""
        request = exchange.request
        if request.method == "GET" or not exchange.response.ok or not self._timeline.steps:
            return
        outer = Request("GET", request.path.rstrip("/").rpartition("/")[0])
        call = next(self._description.router.calls(outer), None)
        if call is None:
            return
        place = (call.name, call.ids)
        if version := self._versions.get(place):
            self._set(place, Version(version.best), self._timeline.steps[-1].effects)

    def _classify(self, step: Step) -> None:
        call = step.call
        step.ids = call.ids if call.is_item else None
        if self._lacks_parent(step):
            return
        if call.is_read and call.is_item:
            self._read(step, (call.name, call.ids))
        elif call.is_read:
            self._list(step)
        elif step.key.method != "DELETE":
            self._write(step)
        elif call.is_item:
            self._delete(step, (call.name, call.ids))
        elif step.exchange.response.ok:
            # A delete of a collection may have had a filter, so it is open what is left.
            for item in self._store.under(call.name, call.ids):
                self._unsure.add((call.name, item.ids))

    def _exists(self, place: Place) -> bool | None:
        """Return whether an item is there, or None if the history has not shown that."""
        if place in self._unsure:
            return None
        if place in self._versions:
            return True
        name, ids = place
        all_are_known = self._readings[name].started_empty or (name, ids[:-1]) in self._listed
        if all_are_known or self._has_new_ancestor(place) or place in self._absent:
            return False
        return None

    def _has_new_ancestor(self, place: Place) -> bool:
        return not self._made.isdisjoint(self._description.ancestors(*place))

    def _lacks_parent(self, step: Step) -> bool:
        """Return whether a parent was missing, or may have been, and so explains the answer."""
        call, succeeded = step.call, says_something(step.exchange)
        parents = (
            list(self._description.ancestors(call.name, call.ids)) if call.kind.needs_parent else []
        )
        for name, value in call.scope.items():
            if reference := call.kind.references.get(name):
                parents.append((reference.kind, (value,)))
                step.slots["parent"] = value
        states = [self._exists(parent) for parent in parents]
        if False in states and not (succeeded and (step.is_write or call.is_item)):
            step.outcome = "parent_missing" if states.count(False) == 1 else "ancestor_missing"
            return True
        if None in states and not step.exchange.response.ok:
            return True  # Either the parent or the item is missing.
        for parent, state in reversed(list(zip(parents, states, strict=True))):
            if state is None:
                self._note_present(parent)
        return False

    def _note_present(self, place: Place) -> Version:
        """Take note that an item is there, though nothing known put it there."""
        self._unsure.discard(place)
        if place not in self._versions:
            is_old = place not in self._absent and not self._has_new_ancestor(place)
            effects = self._timeline.start if is_old else self._step.effects
            self._set(place, Version({}), effects)
        return self._versions[place]

    def _set(self, place: Place, version: Version | None, effects: list[Effect]) -> None:
        self._unsure.discard(place)
        if version is None:
            self._absent[place] = self._versions.pop(place, None) or self._absent.get(place)
        else:
            self._versions[place] = version
        effects.append(Effect(*place, version))
        apply(self._store, effects[-1:])

    def _note_sighting(self, place: Place, version: Version | None) -> None:
        sightings = self._timeline.sightings.setdefault(place, [])
        sightings.append((len(self._timeline.steps), version))

    def _found_nothing(self, step: Step, place: Place) -> None:
        """Classify a request that found nothing. If the item should be there, it is no example."""
        expected = place in self._versions and place not in self._unsure
        self._note_sighting(place, None)
        self._set(place, None, step.effects)
        step.before = self._absent[place]
        is_bad_id = step.status in (400, 422) and not re.fullmatch(r"[a-z0-9-]{1,63}", place[1][-1])
        if expected or is_bad_id:
            step.outcome = None
        else:
            step.outcome = "gone" if step.before else "missing"

    def _read(self, step: Step, place: Place) -> None:
        is_plain = step.key == RouteKey("GET", ITEM)
        is_view = not is_plain and place in self._versions
        document = self._readings[place[0]].view.held(step.call.kind.unwrap(step.reply))
        was_deleted = self._exists(place) is False and self._absent.get(place)
        is_shown = says_something(step.exchange) or (is_view and step.exchange.response.ok)
        if not is_shown or (was_deleted and document is None):
            if step.status in (404, 410) or not self._exists(place):
                self._found_nothing(step, place)
            return
        if (actual := step.other_spelling_of) is not None:
            self._spellings[place] = (place[0], (*place[1][:-1], actual))
            return
        step.before = version = self._note_present(place)
        if document is not None and is_plain:
            if version.document is not None and not same(version.document, document):
                version = Version(document)  # It changed by itself.
                self._set(place, version, step.effects)
            version.document = document
        else:
            version.shown.append((str(step.key), step.reply))
        step.outcome, step.after = "ok", version
        self._note_sighting(place, version)
        version.tokens.update(write_results.revision_tokens(step))

    def _list(self, step: Step) -> None:
        call = step.call
        if not step.exchange.response.ok:
            step.rows = []
            return
        found = self._readings[call.name].rows.find(step.reply)
        if found is None:
            return
        step.rows_at, shown = found
        step.rows = []
        known = {item.ids[-1]: item.ids for item in self._items_across_parents(call)}
        for own_id, value in shown:
            ids = known.get(own_id, (*call.ids, own_id))
            if len(ids) == len(call.kind.parameters):
                version = self._note_present((call.name, ids))
                if len(version.shown) < 4:
                    version.shown.append((str(step.key), value))
                self._note_sighting((call.name, ids), version)
                step.rows.append(Row(ids, value, version, {}))

        if call.query or call.scope or call.prefix:
            return  # A filtered list says nothing of the items that it leaves out.
        if step.rows_at == "" and len(shown) < USUAL_SMALLEST_PAGE:
            self._listed.add((call.name, call.ids))
        if not shown:
            for item in list(self._store.under(call.name, call.ids)):
                self._note_sighting((call.name, item.ids), None)

    def _items_across_parents(self, call: Call) -> Collection[Json]:
        """Return the items of a list that spans several parents."""
        spans = len(call.ids) < len(call.kind.parameters) - 1
        return self._store.under(call.name, call.ids) if spans else ()

    def _write(self, step: Step) -> None:
        call, succeeded = step.call, write_results.took_effect(step)
        if succeeded and not call.is_item and self._answers_with_rows(step):
            return  # Some services take a POST to a list for one more way to read it.
        own_id = call.ids[-1] if call.is_item else self._own_id(step, succeeded)
        if own_id is None:
            step.outcome = None if succeeded else "rejected"
            return
        step.ids = (*call.ids[: len(call.kind.parameters) - 1], own_id)
        place = (call.name, step.ids)
        exists = self._existed(step, place, succeeded)
        step.before = self._note_present(place) if exists else None
        if not succeeded:
            self._turned_down(step, place, exists)
        elif exists and write_results.echoes_the_old_item(step):
            step.outcome = "duplicate"
        elif exists is False and step.key.method == "PATCH" and not write_results.echoes(step):
            self._found_nothing(step, place)
        else:
            self._written(step, place, exists)

    def _answers_with_rows(self, step: Step) -> bool:
        places = self._readings[step.call.name].rows.places
        has_rows = any(isinstance(value_at(step.reply, place), list) for place, _ in places)
        return step.status == 200 and has_rows and not write_results.echoes(step)

    def _own_id(self, step: Step, succeeded: bool) -> str | None:
        if succeeded:
            return posted_id(step.call, step.exchange, self._readings[step.call.name].id_sources)
        sent = value_at(step.call.sent, step.call.kind.id_field)
        return text_of(sent) if type(sent) in (str, int) else None

    def _existed(self, step: Step, place: Place, succeeded: bool) -> bool | None:
        """Return whether an item was there before a write, or None if that cannot be told."""
        call, exists = step.call, self._exists(place)
        chose_id = call.is_item or value_at(call.sent, call.kind.id_field) is not MISSING
        if succeeded and not chose_id:
            if place in self._versions:  # The id is given out again, so its owner is gone.
                self._note_sighting(place, None)
                self._set(place, None, step.effects)
            return False
        if exists is not None:
            return exists
        if step.status in (201, 404, 410) or (succeeded and not call.is_item):
            return False
        needs_an_item = step.key.method == "PATCH" or step.key.checks_revision
        return True if succeeded and needs_an_item else None

    def _written(self, step: Step, place: Place, existed: bool | None) -> None:
        sent = step.call.sent if isinstance(step.call.sent, dict) else {}
        kept = step.before.best if step.before and step.key.method == "PATCH" else {}
        step.after = Version(
            {**kept, **step.call.scope, **sent}, tokens={*write_results.revision_tokens(step)}
        )
        step.after.shown.append((str(step.key.plain), step.reply))
        step.outcome = {True: "ok", False: "created", None: None}[existed]
        if step.before:
            self._note_sighting(place, step.before)
        elif existed is False:
            self._note_sighting(place, None)
            self._made.add(place)
        self._set(place, step.after, step.effects)

    def _turned_down(self, step: Step, place: Place, exists: bool | None) -> None:
        if step.call.is_item and step.status in (404, 410) and not exists:
            self._found_nothing(step, place)
        elif exists is not None:
            is_stale = step.before and write_results.is_stale(step, step.before)
            step.outcome = "stale" if is_stale else "rejected"

    def _delete(self, step: Step, place: Place) -> None:
        exists, succeeded = self._exists(place), write_results.took_effect(step)
        if succeeded and place in self._spellings:
            self._remove(self._spellings.pop(place))
        elif exists is False or step.status in (404, 410):
            self._found_nothing(step, place)
        elif succeeded:
            step.before = self._versions.get(place) if exists else None
            step.outcome = "ok" if exists else None
            self._remove(place)
            self._remove_dangling()
        elif exists:
            step.before = self._versions[place]
            if write_results.is_stale(step, step.before):
                step.outcome = "stale"
            else:
                step.outcome = "in_use" if any(self._dependants(place)) else "duplicate"

    def _remove(self, first: Place) -> None:
        """Remove an item and all that is known to go with it. Other dependants become unsure."""
        waiting = [first]
        for place in waiting:
            for other, effects in list(self._dependants(place)):
                if effects == ["cascade"] and other not in waiting:
                    waiting.append(other)
                elif effects != ["keep"]:
                    self._unsure.add(other)
            self._set(place, None, self._step.effects)

    def _dependants(self, place: Place) -> Iterator[tuple[Place, Sequence[str]]]:
        """Yield an item's children and referrers, each with what its delete may do to them."""
        version = self._versions.get(place, Version({}))
        for name, kind in self._kinds.items():
            if self._description.parents.get(name) == place[0]:
                for item in self._store.under(name, place[1]):
                    yield (name, item.ids), kind.on_parent_delete
            for path, reference in kind.references.items():
                value = value_at(version.best, reference.by) if reference.by else place[1][-1]
                if reference.kind == place[0] and value is not MISSING:
                    for item in self._store.having(name, path, value):
                        yield (name, item.ids), reference.on_delete

    def _remove_dangling(self) -> None:
        """Remove the items that point to nothing, for a service that does so after each delete."""
        for name, kind in self._kinds.items():
            for path, reference in kind.references.items():
                if reference.dangling != ["sweep"]:
                    continue
                for value in list(self._store.values_of(name, path)):
                    if not pointed_to(reference, value, self._kinds, self._store):
                        for item in list(self._store.having(name, path, value)):
                            self._set((name, item.ids), None, self._step.effects)
