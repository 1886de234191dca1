"""One case's use of one live service: its seeds, the agent's requests, and what came of them."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from replayeval.core.diff import same
from replayeval.core.http import READ_METHODS, Exchange, NoResponse, Request, Response
from replayeval.core.jsontext import Json
from replayeval.live.access import Access
from replayeval.live.bodies import json_in
from replayeval.live.errors import Refusal, SeedFailed, Surprise, TooLarge, Unavailable
from replayeval.live.first_write import FirstWriteCheck
from replayeval.live.guard import Guard, refuse_disguises, refuse_placeholders
from replayeval.live.layout import Ref
from replayeval.live.ledger import Intents, Reply
from replayeval.live.seeding import Seeder
from replayeval.live.view import View
from replayeval.service.state import Address, Answer, Changes, Declared, Document, State, with_ids

if TYPE_CHECKING:
    from replayeval.live.service import LiveService


class LiveCase:
    """Takes and returns real values. Safe to call from any thread: calls run one at a time."""

    def __init__(self, service: LiveService) -> None:
        self._service, self._ledger = service, service.ledger
        self._remote, self.routes = service.ledger.remote, service.ledger.routes
        self._view = view = View(self._remote)
        access = Access(self._ledger, view, service.claims, view.meet)
        self._guard = Guard(self._ledger, view, access)
        # What a seed replaces was never met by the agent, so it is named but not `found`.
        access = Access(self._ledger, view, service.claims, view.name)
        self._seeder = Seeder(self._ledger, view, access, self._check, self._example)
        self._ledger.on_read_back = view.hold
        self._ended = False
        self.history: list[Exchange] = []
        """Every exchange that is evidence of how the service behaves, undo included."""
        self._remote.wire.history = self.history
        self.surprise: Surprise | None = None
        """Set if a request of the agent's met something that must stop the command."""

    @property
    def found(self) -> State:
        """What was met that was already there, as it was then."""
        with self._service.lock:
            return dict(self._view.found)

    def snapshot(self) -> State:
        """Return what was found and what is ours, as it is now, or was just before undo."""
        with self._service.lock:
            return self._view.snapshot()

    def end(self) -> None:
        """Refuse everything from now on. A request in flight still finishes."""
        self._ended = True

    def id_of(self, address: Address) -> Json:
        """Raises KeyError if nothing is there."""
        with self._service.lock:
            if (id := self._view.known_id(address)) is not None or self._ended:
                return _required(id, address)
            with _as_seed_failure(address):
                for item in self._view.locate(address)[:1]:
                    self._view.meet(item, self._remote.read(item))
            return _required(self._view.known_id(address), address)

    def inspect(self, address: Address, declared: Declared) -> None:
        """Raise `Refusal` if a seed would not be allowed. Only reads."""
        with self._service.lock:
            self._seeder.in_the_way(address, declared)

    def seed(self, address: Address, declared: Declared, *, implied: bool = False) -> None:
        """Parents come first. An `implied` one, which nobody declared, is used if it is there."""
        with self._service.lock, _as_seed_failure(address):
            self._require_running()
            if implied and (there := self._view.locate(address)):
                self._view.meet(there[0], self._remote.read(there[0]))
            else:
                self._seeder.seed(address, declared)

    def answer(self, request: Request, *, own: bool = False) -> Answer:
        """Send a request, unless it is a write that must be refused.

        It keeps its headers. Only replayeval's `own` requests get the connection's credentials.
        """
        send = self._remote.wire.send if own else self._remote.wire.forward
        with self._service.lock:
            try:
                self._require_running()
                refuse_disguises(request)
                if request.method in READ_METHODS:
                    return self._read(request, send(request))
                return self._write(request, send)
            except TooLarge as error:
                return Answer(NoResponse("dropped"), "refused", reason=str(error))
            except (Refusal, Unavailable, Surprise) as error:
                if isinstance(error, Surprise):
                    self.surprise = self.surprise or error
                return not_sent(error)

    def _require_running(self) -> None:
        if self.surprise:
            raise self.surprise
        if self._ended:
            raise Refusal("its case has ended")

    def _read(self, request: Request, response: Reply) -> Answer:
        target = self.routes.match(request.url)
        if target and isinstance(response, Response):
            try:
                self._meet(target, request, response)
            except (Refusal, Unavailable) as error:
                return _not_read_back(response, error)
        return Answer(response, "live")

    def _meet(self, target: Ref, request: Request, response: Response) -> None:
        self._ledger.settle_unanswered()
        plain = request.method == "GET" and response.status == 200 and not response.cut
        if not self.routes.is_item(target):
            if plain:
                self._view.meet_listed(target, json_in(response))
        elif response.status in (404, 410):
            self._view.meet_ancestors(target)
        elif response.ok or response.status == 304:
            whole = plain and not request.query
            self._view.meet_read(target, json_in(response) if whole else None)

    def _write(self, request: Request, send: Callable[[Request], Reply]) -> Answer:
        self._ledger.settle_unanswered()
        intents = self._guard.intents(request)
        if self._check_all(intents):
            intents = self._guard.intents(request)
        watched = self._ledger.watched(intents)
        before = self._view.snapshot()
        sent: list[Reply] = []

        def forward(request: Request) -> Reply:
            sent.append(send(request))
            return sent[0]

        try:
            self._ledger.write(request, intents, forward)
            self._ledger.take_side_effects(watched, intents)
        except (Refusal, Unavailable) as error:
            if not sent:
                raise
            return _not_read_back(sent[0], error)
        return Answer(sent[0], "live", _changes(before, self._view.snapshot()))

    def _check_all(self, intents: Intents) -> bool:
        due = {
            entry.ref.collection if self.routes.is_item(entry.ref) else entry.ref: {
                **self.routes[entry.ref.kind].document(entry.holds or {}),
                **(fields or {}),
            }
            for entry, fields in intents.items()
            # Deleting what is missing writes nothing, and gives the check no fields to try.
            if entry.holds is not None or fields is not None
        }
        return sum(self._check(collection, sample) for collection, sample in due.items()) > 0

    def _check(self, collection: Ref, sample: Document) -> bool:
        """Run a kind's first-write check if it is due and can be run. Returns whether it ran."""
        if self.routes[collection.kind].checked or self._view.meet_ancestors(collection):
            return False
        wire, example = self._remote.wire, self._example(collection.kind)
        history: list[Exchange] = []
        wire.history = history
        try:
            FirstWriteCheck(self._ledger, collection).run(example, sample)
        finally:
            wire.history = self.history
        self._service.checks[f"check {collection.kind}"] = history
        return True

    def _example(self, kind: str) -> Document:
        example = self.routes[kind].example
        refuse_placeholders(str(example))
        resolved = {}
        for name, value in example.items():
            with contextlib.suppress(KeyError):  # A case may give the field itself.
                resolved[name] = with_ids(value, self.id_of)
        return resolved


@contextlib.contextmanager
def _as_seed_failure(address: Address) -> Iterator[None]:
    try:
        yield
    except (Refusal, Unavailable) as error:
        raise SeedFailed(f"{address} could not be seeded: {error}") from None


def _required(id: Json, address: Address) -> Json:
    if id is None:
        raise KeyError(address)
    return id


def not_sent(cause: Exception) -> Answer:
    response = Response.of_json(403, {"error": "replayeval did not send this request"})
    return Answer(response, "refused", reason=f"not sent live: {cause}")


def _not_read_back(response: Reply, error: Exception) -> Answer:
    return Answer(response, "unknown", reason=f"sent live, but its outcome is not known: {error}")


def _changes(before: State, after: State) -> Changes:
    gone = dict.fromkeys(address for address in before if address not in after)
    return {**gone, **{a: now for a, now in after.items() if not same(before.get(a), now)}}
