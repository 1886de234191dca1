"""The one way that a write reaches a service: journal it, send it, read it back."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TypeAlias

from replayeval.core.diff import same
from replayeval.core.http import NoResponse, Request, Response
from replayeval.core.jsontext import Json
from replayeval.live.bodies import json_in, possible_ids
from replayeval.live.creation import named_in_answer, newcomers
from replayeval.live.errors import Refusal, Unavailable
from replayeval.live.journal import Entry, Journal
from replayeval.live.layout import Ref
from replayeval.live.ownership import foreign_change, written_fields
from replayeval.live.remote import Remote, is_scratch
from replayeval.live.signals import signals_delayed
from replayeval.live.wire import PAUSES, is_transient, pause
from replayeval.service.state import Document

Intents: TypeAlias = Mapping[Entry, Document | None]
"""What a request may do: the fields that it gives each resource, or None to delete it."""

Reply: TypeAlias = Response | NoResponse

_MOST_WATCHED = 25


class Ledger:
    """What we have changed on one service."""

    def __init__(self, remote: Remote, journal: Journal) -> None:
        self.remote, self.routes, self.journal = remote, remote.routes, journal
        self.service = remote.wire.connection.name
        self.on_read_back: Callable[[Ref, Json], None] = lambda ref, body: None
        self.beyond_undo: list[str] = []
        """Changes that a request turned out to make, of which nothing had been saved."""

    @property
    def entries(self) -> list[Entry]:
        return [entry for entry in self.journal.entries.values() if entry.service == self.service]

    def entry_for(self, item: Ref) -> Entry | None:
        return next((entry for entry in self.entries if entry.ref == item), None)

    def new_entry(self, ref: Ref, label: str, before: Json = None) -> Entry:
        """Return an entry, which joins the journal with its first write."""
        name = label.rpartition("/")[2]
        scratch = name if before is None and is_scratch(name) else ""
        return Entry(self.service, ref, label, before=before, holds=before, scratch=scratch)

    def new_creation(self, collection: Ref, label: str, listed: list[Document] | None) -> Entry:
        entry = self.new_entry(collection, label)
        if listed is not None:
            layout = self.routes[collection.kind]
            entry.known = [id for item in listed for id in possible_ids(layout, item)[:1]]
        return entry

    def create(
        self, collection: Ref, name: str | int, fields: Document, label: str
    ) -> tuple[Entry | None, str]:
        """Create an item that is known to be missing. Returns it, and the exchange as a line."""
        layout = self.routes[collection.kind]
        request = layout.creation(collection, name, fields)
        entries = []
        if not layout.key:
            item = collection.item(str(name))
            entries.append(self.entry_for(item) or self.new_entry(item, label))
        if request.method == "POST":  # The server may not use the id that it is given.
            entries.append(self.new_creation(collection, label, self.remote.documents(collection)))
        sent = layout.sent_document(json_in(request))
        response = self.write_own(request, dict.fromkeys(entries, sent))
        made = next((entry for entry in entries if entry.holds is not None), None)
        if made is None and is_transient(response):
            raise Unavailable(self.remote.wire.describe(request, response))
        return made, self.remote.wire.describe(request, response)

    def write(self, request: Request, intents: Intents, send: Callable[[Request], Reply]) -> Reply:
        """Send a request once. Raises `Unavailable` if it was sent and cannot be read back."""
        with signals_delayed():
            self._write_ahead(intents)
            response = send(request)
            for entry in intents:
                entry.confirmed = isinstance(response, Response) and response.status in (201, 202)
                if _is_rejection(response):
                    entry.unanswered.pop()
                    self.journal.update(entry)
            for entry, sent in intents.items():
                if not self.routes.is_item(entry.ref):
                    self._identify(entry, response, [each.ref for each in intents])
                elif not _is_rejection(response):
                    self._read_back(entry, sent, final=_is_final(response))
                elif self.refresh(entry) and entry.is_untouched:
                    self.journal.close(entry)  # Someone else got there first.
            return response

    def write_own(self, request: Request, intents: Intents) -> Reply:
        """Send a request of our own, trying again for as long as it has had no effect."""
        response: Reply = NoResponse("dropped")
        earlier = [(entry.ref, entry.holds) for entry in intents]
        for seconds in PAUSES:
            pause(seconds, response)
            response = self.write(request, intents, self.remote.wire.send)
            if response == NoResponse("timeout") and request.method == "POST":
                break  # It may still be applied, and a second one would make a duplicate.
            if not is_transient(response) or earlier != [(e.ref, e.holds) for e in intents]:
                break
        return response

    def refresh(self, entry: Entry) -> str | None:
        """Catch up with a resource. Returns how someone else has changed it, if they have."""
        if not self.routes.is_item(entry.ref):
            self._identify(entry, None, [])
            return None
        layout, body = self.routes[entry.ref.kind], self.remote.read(entry.ref)
        change = foreign_change(layout, entry, body)
        if change is None:
            entry.written = written_fields(layout, entry, entry.unanswered, body)
            if not same(body, entry.holds):
                del entry.unanswered[:1]
            self._accept(entry, body)
        return change

    def settle_unanswered(self) -> None:
        """Look again for the effects of writes that got no answer: they may have come late."""
        for entry in self.entries:
            if entry.unanswered:
                with self.remote.off_the_record():
                    self.refresh(entry)

    def watched(self, written: Intents, *, nearby: bool = False) -> list[Entry]:
        """Return our other resources that are intact, so that a write can answer for changes."""
        others = [e for e in self.entries if e not in written and self.routes.is_item(e.ref)]
        if nearby or len(others) > _MOST_WATCHED:
            others = [entry for entry in others if self._is_related(entry, written)]
        with self.remote.off_the_record():
            return [entry for entry in others if entry.scratch or self.refresh(entry) is None]

    def take_side_effects(self, watched: list[Entry], written: Intents | None = None) -> None:
        """Read resources again, and count whatever has changed in them as our doing."""
        history = self.remote.wire.history
        for entry in watched:
            length, body = len(history), self.remote.read(entry.ref)
            if written and same(body, entry.holds) and not self._is_related(entry, written):
                del history[length:]  # That nothing happened to a bystander teaches nothing.
            self._accept(entry, body)

    def _is_related(self, entry: Entry, written: Intents) -> bool:
        """Whether a resource is nested with one that is written, or one holds the other's id."""
        own = self.routes[entry.ref.kind].document(entry.holds).values()
        return any(
            other.ref in self.routes.ancestors(entry.ref)
            or entry.ref in self.routes.ancestors(other.ref)
            or any(str(value) in other.ref.ids[-1:] for value in own)
            or any(str(value) in entry.ref.ids[-1:] for value in (sent or {}).values())
            for other, sent in written.items()
        )

    def _write_ahead(self, intents: Intents) -> None:
        for entry, sent in intents.items():
            entry.unanswered.append(sent)
        try:
            self.journal.write_ahead(list(intents), self.remote.wire.connection.base, self.routes)
        except Exception:
            for entry in intents:
                entry.unanswered.pop()
            raise

    def _read_back(self, entry: Entry, sent: Document | None, *, final: bool) -> None:
        body = self.remote.read(entry.ref)
        if entry.confirmed and entry.holds is None and sent is not None:
            for seconds in PAUSES[1:3]:  # Reads may lag behind writes.
                if body is None:
                    pause(seconds)
                    body = self.remote.read(entry.ref)
            final = final and body is not None
        if final or not same(body, entry.holds):
            entry.unanswered.pop()
        self._accept(entry, body, sent)

    def _accept(self, entry: Entry, body: Json, sent: Document | None = None) -> None:
        layout = self.routes[entry.ref.kind]
        appeared = entry.holds is None and body is not None
        unchanged = same(body, entry.holds)
        entry.holds = body
        entry.written = written_fields(layout, entry, [sent], body)
        if entry.before is None and body is None and not entry.unanswered:
            self.journal.close(entry)
        elif sent is not None or not unchanged:
            self.journal.update(entry)
        self.on_read_back(entry.ref, body)
        if appeared and sent is not None and self.routes.collections_under(entry.ref):
            self._note_children(entry)

    def _note_children(self, entry: Entry) -> None:
        with self.remote.off_the_record():
            children = self.remote.children(entry.ref, all_or_fail=False)
        entry.came_with = list(map(self.routes.url, children))
        if entry.came_with:
            self.journal.update(entry)

    def _identify(self, entry: Entry, response: Reply | None, named: list[Ref]) -> None:
        """Turn a create's entry into its item's, or close it if it turns out to need none."""
        made = None
        if entry.unanswered and isinstance(response, Response) and response.ok:
            made = self._from_answer(entry, response, named)
        if entry.unanswered and not made:
            made = self._from_list(entry, response)
        if made and not self.entry_for(made[0]):
            entry.ref, entry.known = made[0], None
            sent = entry.unanswered[-1]
            entry.unanswered.clear()
            self._accept(entry, made[1], sent)
            return
        if made:
            entry.unanswered.clear()
        elif entry.unanswered and response and not entry.confirmed and _is_final(response):
            entry.unanswered.pop()
        (self.journal.update if entry.unanswered else self.journal.close)(entry)

    def _from_answer(
        self, entry: Entry, response: Response, named: list[Ref]
    ) -> tuple[Ref, Json] | None:
        for place, item in enumerate(named_in_answer(self.remote, entry.ref, response)):
            if (own := self.entry_for(item)) and own.holds is not None:
                if item not in named:
                    self.take_side_effects([own])
                return item, own.holds
            is_new = entry.confirmed if entry.known is None else item.ids[-1] not in entry.known
            if is_new and (body := self.remote.try_to_read(item)) is not None:
                return item, body
            if entry.known and not (is_new or place or entry.confirmed):
                self.beyond_undo.append(
                    f"{self.service}: POST {self.routes.url(entry.ref)} answered with "
                    f"{self.routes.url(item)}, which was there before and may be overwritten"
                )
                break
        return None

    def _from_list(self, entry: Entry, response: Reply | None) -> tuple[Ref, Json] | None:
        """Without a response the POST is long past, and others have had time to make its like."""
        answered = isinstance(response, Response) and response.ok
        found = newcomers(self.remote, entry, answered=answered)
        free = [each for each in found if not self.entry_for(each.item)]
        fitting = [each for each in free if each.intact] or (free if response else [])
        same_post = (entry.ref, entry.unanswered[-1:])
        twins = [each for each in self.entries if (each.ref, each.unanswered[-1:]) == same_post]
        if len(fitting) > len(twins) or (free and not fitting):
            urls = " or ".join(self.routes.url(each.item) for each in fitting or free)
            raise Refusal(f"a create got no answer, and there is no telling if it made {urls}")
        made = fitting or (found if entry.confirmed else [])
        return (made[0].item, made[0].body) if made else None


def _is_rejection(response: Reply) -> bool:
    return (
        isinstance(response, Response)
        and 304 <= response.status < 500
        and not is_transient(response)
    )


def _is_final(response: Reply) -> bool:
    """Whether the service is done with a request, so that no effect can come later."""
    return isinstance(response, Response) and response.status not in (202, 408, 502, 504)
