"""Recorded answers, repeated only for the same request in the same situation.

The situation is what the resources hold, and which writes that the adapter does not understand have
come before. Such a write may have changed anything, so with `POST /rpc/put` among them:

    GET /a          3f2a91c0              recorded before the write, and never given after it
    POST /rpc/put   3f2a91c0+00000000
    GET /a          3f2a91c0+77be01d4     given only after that very write
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from replayeval.adapters.adapter import Adapter
from replayeval.core.http import READ_METHODS, Request, Response
from replayeval.core.http_format import parse_body, request_key
from replayeval.core.jsontext import digest
from replayeval.core.sign_ins import issues_token
from replayeval.service.state import Address, Answer, Document

ANY_SITUATION = "+"
"""A sign-in's fingerprint. Its answer depends on nothing, and nothing depends on it."""


class _RequestSort(NamedTuple):
    is_read: bool
    is_unknown_write: bool


class Fingerprint:
    """A service's situation in a few hex digits, kept up at a constant cost per change.

    It is made of sums of digests, so the order of changes does not matter, and one resource's
    digest can be taken out again. Before the `+` stand the resources, and for a read also the
    writes that showed in none. After it stand the writes that were not understood.

    Stored in cassettes: never change the recipe. Without `follows_writes` it is the recipe of
    cassettes that have no `+` in any fingerprint.
    """

    def __init__(
        self, adapter: Adapter, state: Mapping[Address, Document], *, follows_writes: bool = True
    ) -> None:
        self._adapter, self._follows_writes = adapter, follows_writes
        self._digests: dict[Address, int] = {}
        self._resources = self._invisible_writes = self._unknown_writes = 0
        self._last_sort: tuple[Request, _RequestSort] | None = None
        self._update(state)

    @property
    def is_after_unknown_write(self) -> bool:
        return self._unknown_writes != 0

    def is_unknown_write(self, request: Request) -> bool:
        return self._sort_of(request).is_unknown_write

    def before(self, request: Request) -> str:
        """Return the fingerprint of everything that this request's answer may depend on."""
        is_read, is_unknown_write = self._sort_of(request)
        total = self._resources + (self._invisible_writes if is_read else 0)
        if is_unknown_write or self._unknown_writes:
            return f"{total & 0xFFFFFFFF:08x}+{self._unknown_writes & 0xFFFFFFFF:08x}"
        return f"{total & 0xFFFFFFFF:08x}"

    def record(self, request: Request, answer: Answer) -> str:
        """Return the fingerprint to store with an answer, and move past it."""
        is_sign_in = self.is_unknown_write(request) and _is_sign_in(request, answer)
        fingerprint = ANY_SITUATION if is_sign_in else self.before(request)
        self.advance(request, answer)
        return fingerprint

    def advance(self, request: Request, answer: Answer) -> None:
        """Move on to the situation after a request has been answered."""
        self._update(answer.changes)
        is_read, is_unknown_write = self._sort_of(request)
        response = answer.response
        if is_unknown_write:
            is_rejected = isinstance(response, Response) and 400 <= response.status < 500
            if not (is_rejected or answer.source == "unknown" or _is_sign_in(request, answer)):
                sent = [request.method, request.url, parse_body(request.body, request.headers)]
                self._unknown_writes += int(digest(sent), 16)
        elif isinstance(response, Response) and response.ok and not (is_read or answer.changes):
            # It may have changed something that no resource shows, such as a published flag.
            # Reads recorded after it must not be served to a tool that leaves it out.
            self._invisible_writes += int(digest([request.method, request.path]), 16)

    def _sort_of(self, request: Request) -> _RequestSort:
        if request.method in READ_METHODS:
            return _RequestSort(is_read=True, is_unknown_write=False)
        # A request is looked at before it is answered and again after, and one reading will do.
        if self._last_sort is None or self._last_sort[0] != request:
            meaning = self._adapter.meaning(request)
            is_read = meaning is not None and meaning.is_read
            is_unknown = not is_read and (meaning is None or meaning.action)
            self._last_sort = request, _RequestSort(is_read, self._follows_writes and is_unknown)
        return self._last_sort[1]

    def _update(self, changes: Mapping[Address, Document | None]) -> None:
        for address, document in changes.items():
            self._resources -= self._digests.pop(address, 0)
            # Reference data comes from all of a suite's cassettes, so it grows with the suite.
            if document is not None and not self._adapter.kind_of(address).read_only:
                self._digests[address] = int(digest([address, document]), 16)
                self._resources += self._digests[address]


def _is_sign_in(request: Request, answer: Answer) -> bool:
    return not answer.changes and issues_token(request, answer.response)


class TapeEntry(NamedTuple):
    fingerprint: str
    request: Request
    answer: Answer


class Tape:
    def __init__(self, entries: Iterable[TapeEntry]) -> None:
        self._entries: dict[tuple[str, str], list[TapeEntry]] = {}
        """By fingerprint and request, with the next one to play last."""
        for entry in reversed(list(entries)):
            key = entry.fingerprint, request_key(entry.request)
            self._entries.setdefault(key, []).append(entry)
        self.follows_writes = any("+" in fingerprint for fingerprint, _ in self._entries)

    def play(self, fingerprint: str, request: Request) -> TapeEntry | None:
        """Return the next entry recorded for this; the last one goes on being the answer."""
        key = request_key(request)
        entries = self._entries.get((fingerprint, key)) or self._entries.get((ANY_SITUATION, key))
        if not entries:
            return None
        return entries.pop() if len(entries) > 1 else entries[0]


class _FingerprintOfEffect(Fingerprint):
    """It leaves out generated fields, so it is the same however the resources got their values."""

    def _update(self, changes: Mapping[Address, Document | None]) -> None:
        bare = dict(changes)
        for address, document in changes.items():
            if document:
                bare[address] = self._adapter.without_generated(address, document)
        super()._update(bare)


class ActionTape:
    """The recorded writes that are not understood and changed no resource, such as a reload.

    A tool that reaches the same values in two writes leaves another revision behind, so `Tape`
    has no answer for the reload that follows. This one has.
    """

    def __init__(
        self,
        adapter: Adapter,
        entries: Iterable[TapeEntry],
        recorded_start: Mapping[Address, Document],
        start: Mapping[Address, Document],
    ) -> None:
        then = _FingerprintOfEffect(adapter, recorded_start)
        actions = []
        for _, request, answer in entries:
            fingerprint = then.record(request, answer)
            if then.is_unknown_write(request) and not answer.changes:
                actions.append(TapeEntry(fingerprint, request, answer))
        self._tape, self._now = Tape(actions), _FingerprintOfEffect(adapter, start)

    def play(self, request: Request) -> TapeEntry | None:
        return self._tape.play(self._now.before(request), request)

    def advance(self, request: Request, answer: Answer) -> None:
        self._now.advance(request, answer)
