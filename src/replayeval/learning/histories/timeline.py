"""A history as steps, each with what is known of the state around it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from replayeval.core.diff import same
from replayeval.core.http import Exchange
from replayeval.core.jsontext import Json, JsonObject
from replayeval.service.calls import Call
from replayeval.service.checks import Violation
from replayeval.service.fields import text_of
from replayeval.service.route import REVISION, RouteKey
from replayeval.service.state import Address, Document
from replayeval.service.store import Ids, Item, Store

Settings: TypeAlias = dict[str, JsonObject]
"""Each kind's settings so far, by name, as they will stand in the file."""


@dataclass(eq=False, slots=True)
class Version:
    """What an item held between two writes. A later read fills it in."""

    guess: Document
    """The fields written, for want of better."""
    document: Document | None = None
    shown: list[tuple[str, Json]] = field(default_factory=list)
    """Echoes and list rows, which may or may not be the whole item, each with its source."""
    tokens: set[str] = field(default_factory=set)
    """The revisions that clients were given."""

    @property
    def best(self) -> Document:
        """The item as it was shown or, if it never was, as it was written."""
        return self.guess if self.document is None else self.document


class Effect(NamedTuple):
    """What a step did to one item."""

    kind: str
    ids: Ids
    version: Version | None
    """None if the item is gone."""


class Row(NamedTuple):
    """One entry of a list's answer, with the item that it stands for."""

    ids: Ids
    value: Json
    version: Version
    slots: JsonObject


@dataclass(eq=False, slots=True)
class Step:
    """One exchange, with what is known of the state around it."""

    exchange: Exchange
    call: Call
    key: RouteKey
    reply: Json
    outcome: str | None = None
    """One of a route's outcomes, `rejected` until the cause is found, or None if unknown."""
    ids: Ids | None = None
    before: Version | None = None
    after: Version | None = None
    effects: list[Effect] = field(default_factory=list)
    rows: list[Row] | None = None
    rows_at: str | None = None
    violation: Violation | None = None
    slots: JsonObject = field(default_factory=dict)
    """Slots for its reply that only some step of learning can tell."""

    @property
    def status(self) -> int:
        return self.exchange.response.status

    @property
    def revision_places(self) -> list[str]:
        """Where the request carried a revision, such as `if-match` or `?rev`."""
        return [place for place, value in self.key.conditions if value == REVISION]

    @property
    def other_spelling_of(self) -> str | None:
        """The id of the item that a read showed, if it asked for another, such as in capitals."""
        kind = self.call.kind
        if not (self.call.is_read and self.call.is_item and kind.id and self.status == 200):
            return None
        shown = kind.id_in(kind.unwrap(self.reply) or {})
        return None if shown is None or text_of(shown) == self.call.ids[-1] else text_of(shown)

    @property
    def is_write(self) -> bool:
        """Whether the request tried to create or update an item. `wrote` says if it did."""
        return not self.call.is_read and self.key.method != "DELETE"

    @property
    def wrote(self) -> bool:
        return self.is_write and self.outcome in ("ok", "created")

    @property
    def old(self) -> Document | None:
        return self.before.document if self.before else None

    @property
    def new(self) -> Document | None:
        return self.after.document if self.after else None


@dataclass(slots=True)
class Timeline:
    """One history's steps."""

    label: str
    steps: list[Step] = field(default_factory=list)
    start: list[Effect] = field(default_factory=list)
    """The items that turned out to have been there all along."""
    others: list[tuple[Exchange, int]] = field(default_factory=list)
    """The exchanges about no kind, each with the number of items at the time."""
    sightings: dict[tuple[str, Ids], list[tuple[int, Version | None]]] = field(default_factory=dict)
    """When each item was seen to be there or not, by the number of steps before."""

    def replay(self) -> Iterator[tuple[Step, Store]]:
        """Yield each step with the state before it. Addresses hold ids here, never keys."""
        store = Store()
        apply(store, self.start)
        for step in self.steps:
            yield step, store
            apply(store, step.effects)


def apply(store: Store, effects: Sequence[Effect]) -> None:
    for kind, ids, version in effects:
        item = store.find(kind, ids)
        if version is None and item:
            store.remove(item)
        elif version and not (item and version.document and same(item.document, version.document)):
            store.put(Item(Address(kind, ids), ids, version.best))


def replay_all(timelines: Sequence[Timeline]) -> Iterator[tuple[Step, Store]]:
    """Yield the steps of one history after another, each with the state before it."""
    for timeline in timelines:
        yield from timeline.replay()


def steps_of(timelines: Sequence[Timeline], name: str) -> list[Step]:
    return [step for timeline in timelines for step in timeline.steps if step.call.name == name]
