"""One case's use of one live service: its seeds, the agent's requests, and what came of them.

Start at `LiveCase.answer`, which sends each request one of three ways:

    a read                        is sent, and the view notes the resources that it shows
    a write that is understood    passes the guard, and goes through the journal
    a write under `allow_live`    is sent, and then all that the case has seen is read again

Each answer comes with the changes that it made to the state, from which a replay is built.
"""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import partial
from typing import TYPE_CHECKING

from replayeval.adapters.errors import Refused, Surprise, TooLarge, Unavailable
from replayeval.adapters.values import Group, Meaning
from replayeval.core.diff import MISSING, differences, same
from replayeval.core.http import READ_METHODS, Exchange, NoResponse, Request, Response, Send
from replayeval.core.jsontext import Json
from replayeval.core.sign_ins import asks_for_token, issues_token
from replayeval.live.access import Access
from replayeval.live.census import Count, changed_between
from replayeval.live.errors import SeedFailed
from replayeval.live.guard import Guard, refuse_disguises, refuse_placeholders
from replayeval.live.journal import Entry
from replayeval.live.seeding import Seeder
from replayeval.live.settling import is_busy, pauses_up_to
from replayeval.live.tracker import Intent
from replayeval.live.view import View
from replayeval.live.wire import Reply, pause
from replayeval.live.workbench import FirstWriteChecks
from replayeval.service.state import (
    Address,
    Answer,
    Changes,
    Declared,
    Document,
    State,
    resolved_example,
)

if TYPE_CHECKING:
    from replayeval.live.service import LiveService

_SEED_SECONDS = 2.0
_ACCEPTED_SECONDS = 5.0


class LiveCase:
    """Takes and returns real values. Safe to call from any thread: calls run one at a time."""

    def __init__(self, service: LiveService) -> None:
        self._service, self._tracker = service, service.tracker
        self.adapter, self._wire = service.tracker.adapter, service.tracker.wire
        self._view = view = View(self._tracker)
        self._guard = Guard(
            self._tracker, view, Access(self._tracker, view, service.claims, view.meet)
        )
        self._first_writes = FirstWriteChecks(self._tracker, view, service.checks, self._example)
        # What a seed replaces was never met by the agent, so it is named but not `found`.
        access = Access(self._tracker, view, service.claims, view.name)
        self._seeder = Seeder(self._tracker, view, access, self._first_writes, self._example)
        self._tracker.on_read_back = view.hold
        self._asked_about: set[Address] = set()
        """The addresses that the case seeds or refers to, even those where nothing is."""
        self._ended = False
        self.set_aside: State = {}
        """What lent resources held before seeds replaced it. The agent never meets this."""
        self.history: list[Exchange] = []
        """Every exchange that is evidence of how the service behaves, undo included."""
        self._wire.history = self.history
        self.surprise: Surprise | None = None
        """Set if a request of the agent's met something that must stop the command."""

    @property
    def found(self) -> State:
        """What was met that was already there, as it was then."""
        with self._service.lock:
            return dict(self._view.found)

    def found_items(self, addresses: Collection[Address]) -> list[Address]:
        """Return resources that were met, by the service's own ids."""
        with self._service.lock:
            return self._view.items_at(addresses)

    def snapshot(self) -> State:
        """Return what was found and what is ours, as it is now, or was just before undo."""
        with self._service.lock:
            return self._view.snapshot()

    def others(self) -> dict[str, int]:
        """Return how many items of each kind other people have, as far as the census goes."""
        with self._service.lock:
            return self._service.census.others()

    def end(self) -> None:
        """Refuse everything from now on. A request in flight still finishes."""
        self._ended = True

    def id_of(self, address: Address) -> Json:
        """Return the service's id for an address. Raises KeyError if nothing is there."""
        with self._service.lock:
            self._asked_about.add(address)
            if self._view.known_id(address) is None and not self._ended:
                with _as_seed_failure(address):
                    self._meet_if_there(address)
            known_id = self._view.known_id(address)
            if known_id is None:
                raise KeyError(address)
            return known_id

    def inspect(self, address: Address, declared: Declared) -> None:
        """Raise `Refused` if a seed would not be allowed. Only reads."""
        with self._service.lock:
            self._seeder.in_the_way(address, declared)

    def seed(self, address: Address, declared: Declared, *, implied: bool = False) -> None:
        """Make an address hold what is declared, or raise `SeedFailed`. Seed parents first.

        An `implied` parent, which the case does not declare, is used as it is if it is there.
        """
        with self._service.lock, _as_seed_failure(address):
            self._require_running()
            self._asked_about.add(address)
            if implied and self._meet_if_there(address):
                return
            self._seeder.seed(address, declared)
            for entry in self._tracker.entries:
                if entry.before is not None:
                    self.set_aside[self._view.address(entry.item)] = entry.before
            self._let_seed_settle(address)

    def _meet_if_there(self, address: Address) -> bool:
        """Note the resource at an address as found, and return whether there is one."""
        there = self._view.locate(address)
        if there:
            self._view.meet(there[0], self._tracker.read(there[0]))
        return bool(there)

    def _let_seed_settle(self, address: Address) -> None:
        """Wait while the service works on a seed, or that work would count as the agent's doing."""
        for entry in self._tracker.entries:
            is_worth_waiting = (
                is_busy(entry.holds) and address.kind not in self._service.never_settle
            )
            if is_worth_waiting and self._view.address(entry.item) == address:
                self._tracker.wait_while_busy(entry, _SEED_SECONDS)
                if is_busy(entry.holds):
                    self._service.never_settle.add(address.kind)

    def await_accepted_writes(self) -> Changes:
        """Give writes that the service has promised time to show, and return what they changed."""
        with self._service.lock:
            changes: Changes = {}
            with contextlib.suppress(Refused, Unavailable):  # Undo will meet the same trouble.
                for seconds in pauses_up_to(_ACCEPTED_SECONDS):
                    if not any(
                        entry.pending and entry.confirmed for entry in self._tracker.entries
                    ):
                        break
                    pause(seconds)
                    changes |= self._late_changes()
            return changes

    def meet_definitions(self, kind: str) -> None:
        """Read what a mock needs in order to answer about a kind."""
        with self._service.lock, _as_seed_failure(Address(kind, ())):
            self._view.meet_definitions(kind)

    def try_kind(self, address: Address, like: str, fields: Document) -> None:
        """Run the first-write check where an address would be, for names such as `like`."""
        with self._service.lock, _as_seed_failure(address):
            if group := self._view.group_for(address):
                entry = self._tracker.new_entry(group, str(Address(address.kind, (like,))))
                self._first_writes.check([Intent(entry, fields)])

    def answer(self, request: Request, send: Send | None = None, *, own: bool = False) -> Answer:
        """Send a request, unless it is a write that must be refused.

        It keeps its headers. Only replayeval's `own` requests get the connection's credentials.
        """
        forward = self._wire.send_once if own else partial(self._wire.forward, send=send)
        with self._service.lock:
            try:
                self._require_running()
                refuse_disguises(request)
                meaning = self.adapter.meaning(request)
                if meaning is None and (request.method in READ_METHODS or asks_for_token(request)):
                    meaning = Meaning()  # It is harmless, though we do not know what it reads.
                if meaning is not None and meaning.is_read:
                    return self._read(request, meaning, forward(request))
                # The guard must see the headers that will be sent, as they may pick the target.
                judged = self._with_own_headers(request) if own else request
                return self._write(judged, lambda _: forward(request))
            except TooLarge as error:
                return Answer(NoResponse("dropped"), "refused", reason=str(error))
            except (Refused, Unavailable, Surprise) as error:
                if isinstance(error, Surprise):
                    self.surprise = self.surprise or error
                return not_sent(error)

    def _with_own_headers(self, request: Request) -> Request:
        headers = {**self._wire.headers, **request.headers}
        return Request(request.method, request.url, headers, request.body)

    def _require_running(self) -> None:
        if self.surprise:
            raise self.surprise
        if self._ended:
            raise Refused("its case has ended")

    def _read(self, request: Request, meaning: Meaning, response: Reply) -> Answer:
        """Note what a read showed: resources that were already there, and writes' late effects."""
        if isinstance(response, NoResponse):
            return Answer(response, "live")
        try:
            changes = self._late_changes()
            missing_parents: list[Address] = []
            for place in meaning.places:
                missing_parents += self._view.meet_ancestors(place)
            shown: Mapping[Address, Document | None] = {}
            if meaning.places and not missing_parents:
                shown = self.adapter.shown(self._wire, request, response)
                self._view.meet_shown(shown, listed=bool(meaning.lists))
            changes |= self._progress(shown if meaning.places else None)
        except (Refused, Unavailable) as error:
            return _not_read_back(response, error)
        return Answer(response, "live", changes)

    def _progress(self, shown: Mapping[Address, Document | None] | None) -> Changes:
        """Read again those of our resources that the agent may have seen move on by themselves.

        `shown` is None for a read that is not understood, which may be the polling of a job.
        """
        moved = [entry for entry in self._tracker.entries if self._may_have_moved(entry, shown)]
        if not moved:
            return {}
        before = self._view.snapshot()
        with self._wire.off_the_record():
            for entry in moved:
                self._tracker.refresh(entry)
        return _changes(before, self._view.snapshot())

    def _may_have_moved(
        self, entry: Entry, shown: Mapping[Address, Document | None] | None
    ) -> bool:
        """Return whether a read may have shown the service's own progress on a resource of ours."""
        if not entry.has_id or entry.holds is None or entry.pending:
            return False
        if shown is None:
            return is_busy(entry.holds)
        if entry.item not in shown:
            return False
        document = shown[entry.item]
        if document is None:
            return is_busy(entry.holds)
        # A list's row may leave fields out.
        moves = [each for each in differences(entry.holds, document) if each.new is not MISSING]
        if is_busy(entry.holds) or is_busy(document):
            return bool(moves)
        return any(self.adapter.moves_by_itself(entry.item, move) for move in moves)

    def _late_changes(self) -> Changes:
        """Return what earlier writes have changed since they were last looked for."""
        if not any(entry.pending for entry in self._tracker.entries):
            return {}
        before = self._view.snapshot()
        self._tracker.look_for_pending()
        return _changes(before, self._view.snapshot())

    def _write(self, request: Request, forward: Callable[[Request], Reply]) -> Answer:
        """Send a write if the guard allows it. An error means that it was not sent."""
        late = self._late_changes()
        intents = self._guard.intents(request)
        if self._first_writes.check(intents or []):
            # The check may have taught the adapter something, so the guard is asked again.
            intents = self._guard.intents(request)
        sent: list[Reply] = []

        def send(request: Request) -> Reply:
            sent.append(forward(request))
            return sent[0]

        try:
            if intents is None:
                changes = self._allowed_write(request, send)
            else:
                changes = self._journalled_write(request, intents, send)
        except (Refused, Unavailable) as error:
            if not sent:
                raise
            return _not_read_back(sent[0], error)
        return Answer(sent[0], "live", late | changes)

    def _journalled_write(
        self, request: Request, intents: list[Intent], send: Callable[[Request], Reply]
    ) -> Changes:
        watched = self._tracker.watched(intents)
        before = self._view.snapshot()
        if intents:
            self._tracker.send(request, intents, send)
        else:
            send(request)  # It deletes a group that has no members.
        self._tracker.take_side_effects(watched, intents)
        return _changes(before, self._view.snapshot())

    def _allowed_write(self, request: Request, send: Callable[[Request], Reply]) -> Changes:
        """Send a write under `allow_live`. It may change anything, so the state is read again."""
        census, view = self._service.census, self._view
        census.before_write([])
        watched = self._tracker.watched([])
        before = view.snapshot()
        found_before = set(view.found)
        # Where others write too, what differs between two counts need not be this write's doing.
        count_before = None if self._wire.connection.others_write else census.recount()

        response = send(request)
        if isinstance(response, Response) and issues_token(request, response):
            return {}
        was_rejected = isinstance(response, Response) and 400 <= response.status < 500
        if not was_rejected:
            census.allowed_write = f"{request.method} {request.path}"
        self._tracker.take_side_effects(watched)
        self._read_others_again(count_before)

        # What the write was the first to touch is compared with what the census had of it.
        newly_found = {
            address: document
            for address, document in view.found.items()
            if address not in found_before
        }
        return _changes(newly_found | before, view.snapshot())

    def _read_others_again(self, count_before: Count | None) -> None:
        """Bring the view up to date with the resources that are not in the journal."""
        census, view = self._service.census, self._view
        with self._wire.off_the_record():
            changed = changed_between(count_before, census.recount()) if count_before else {}
            for item, earlier in changed.items():
                view.meet(item, earlier)
            asked_about: list[Address] = []
            for address in sorted(self._asked_about):
                asked_about += view.locate(address)
            for item in dict.fromkeys([*changed, *view.items, *asked_about]):
                if self._tracker.entry_for(item) is None:
                    view.hold(item, self._tracker.read(item))

    def _example(self, place: Address | Group) -> Document:
        example = self.adapter.kind_of(place).example
        refuse_placeholders(str(example))
        return resolved_example(example, self.id_of)


@contextlib.contextmanager
def _as_seed_failure(address: Address) -> Iterator[None]:
    try:
        yield
    except (Refused, Unavailable) as error:
        raise SeedFailed(f"{address} could not be seeded: {error}") from None


def not_sent(cause: Exception) -> Answer:
    """Return the answer that a tool gets in place of a request that was refused."""
    response = Response.of_json(403, {"error": "replayeval did not send this request"})
    return Answer(response, "refused", reason=f"not sent live: {cause}")


def _not_read_back(response: Reply, error: Exception) -> Answer:
    return Answer(response, "unknown", reason=f"sent live, but its outcome is not known: {error}")


def _changes(before: State, after: State) -> Changes:
    """Return the new document at each address that differs, or None where it is gone."""
    changes: Changes = {address: None for address in before if address not in after}
    for address, document in after.items():
        if not same(before.get(address), document):
            changes[address] = document
    return changes
