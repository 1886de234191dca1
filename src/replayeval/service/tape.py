"""Recorded answers, repeated only for the same request in the same state."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from replayeval.core.http import READ_METHODS, Request, Response
from replayeval.core.http_format import request_key
from replayeval.core.jsontext import digest
from replayeval.service.state import Address, Answer, Document


class Fingerprint:
    """A service's whole state in eight hex digits, kept up at a constant cost per change.

    Stored in cassettes: never change the recipe.
    """

    def __init__(self, state: Mapping[Address, Document]) -> None:
        self._parts: dict[Address, int] = {}
        self._resources = self._unseen = 0
        self._update(state)

    def before(self, request: Request) -> str:
        """Return the fingerprint of everything that this request's answer may depend on."""
        total = self._resources + (self._unseen if request.method in READ_METHODS else 0)
        return f"{total & 0xFFFFFFFF:08x}"

    def advance(self, request: Request, answer: Answer) -> None:
        self._update(answer.changes)
        accepted = isinstance(answer.response, Response) and answer.response.ok
        if accepted and not answer.changes and request.method not in READ_METHODS:
            # It may have changed something that no resource shows, such as a published flag.
            # Reads recorded after it must not be served to a tool that leaves it out.
            self._unseen += int(digest([request.method, request.path]), 16)

    def _update(self, changes: Mapping[Address, Document | None]) -> None:
        for address, document in changes.items():
            self._resources -= self._parts.pop(address, 0)
            if document is not None:
                self._parts[address] = part = int(digest([address, document]), 16)
                self._resources += part


class Entry(NamedTuple):
    state: str
    request: Request
    answer: Answer


class Tape:
    def __init__(self, entries: Iterable[Entry]) -> None:
        self._answers: dict[tuple[str, str], list[Answer]] = {}
        for state, request, answer in reversed(list(entries)):
            self._answers.setdefault((state, request_key(request)), []).append(answer)

    def answer(self, state: str, request: Request) -> Answer | None:
        """Return the next answer recorded for this; the last one goes on being the answer."""
        answers = self._answers.get((state, request_key(request)))
        if not answers:
            return None
        return answers.pop() if len(answers) > 1 else answers[0]
