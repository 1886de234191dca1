"""Bringing a resource to chosen fields, on a service whose write semantics are not known."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from replayeval.core.http import Request, Response
from replayeval.core.jsontext import JsonObject
from replayeval.live.errors import Refusal, Unavailable, Unreachable
from replayeval.live.journal import Entry
from replayeval.live.layout import Layout
from replayeval.live.ledger import Intents, Ledger, Reply
from replayeval.live.ownership import is_stamp
from replayeval.live.wire import PAUSES, is_transient, pause
from replayeval.service.state import Document


class Overwriter:
    """Each method tries until the entry holds what it should. `trouble` says why it does not."""

    def __init__(self, ledger: Ledger, entry: Entry) -> None:
        self._ledger, self._entry = ledger, entry
        self._layout = ledger.routes[entry.ref.kind]
        self.trouble = ""
        self.accepted = False
        """The service took at least one of the writes."""

    def delete(self, nested: Intents | None = None) -> None:
        """Raises `Refusal` if the resource stays."""
        request = Request("DELETE", self._layout.url(self._entry.ref))
        response = self._send(request, {self._entry: None, **(nested or {})})
        for seconds in PAUSES[1:] if isinstance(response, Response) and response.ok else ():
            if self._entry.holds is not None:  # Some services delete in the background.
                pause(seconds)
                self._ledger.take_side_effects([self._entry])
        if self._entry.holds is not None:
            raise Refusal(self.trouble or f"{request.url} can still be read after DELETE")

    def create(self, fields: Document, outside: JsonObject) -> bool:
        layout, ref = self._layout, self._entry.ref
        for sent, beside in _variants(layout, fields, {}, outside):
            request = layout.creation(ref.collection, ref.ids[-1], sent, beside)
            self._send(request, {self._entry: sent})
            if self._entry.holds is not None:
                return True
        return False

    def update(self, fields: Document, outside: JsonObject, done: Callable[[], bool]) -> bool:
        """Try PUT, then PATCH with null for the fields that should go."""
        layout, entry = self._layout, self._entry
        for method, media in (("PUT", "json"), ("PATCH", "json"), ("PATCH", "merge-patch+json")):
            current = layout.document(entry.holds)
            extra = [name for name in current if name not in fields and method == "PATCH"]
            nulls = dict.fromkeys(name for name in extra if not _is_services_own(layout, name))
            for sent, beside in _variants(layout, {**fields, **nulls}, current, outside):
                request = layout.request(method, entry.ref, sent, beside)
                request = replace(request, headers={"content-type": f"application/{media}"})
                response = self._send(request, {entry: sent})
                if done():
                    return True
                if isinstance(response, Response) and response.status not in (400, 409, 412, 422):
                    break
        return False

    def _send(self, request: Request, intents: Intents) -> Reply:
        wire = self._ledger.remote.wire
        earlier = self._entry.holds
        response = self._ledger.write_own(request, intents)
        if isinstance(response, Response) and response.status in (412, 428):
            revision = wire.get(self._layout.url(self._entry.ref)).headers.get("etag", "*")
            request = replace(request, headers={**request.headers, "if-match": revision})
            response = self._ledger.write_own(request, intents)
        line = wire.describe(request, response)
        if is_transient(response) and self._entry.holds == earlier:
            raise (Unavailable if isinstance(response, Response) else Unreachable)(line)
        if isinstance(response, Response) and response.ok:
            self.accepted = True
        else:
            self.trouble = self.trouble or line
        return response


def _is_services_own(layout: Layout, name: str) -> bool:
    return is_stamp(layout, (name,)) or name in (*layout.id_fields, *layout.parameters)


def _variants(
    layout: Layout, fields: Document, current: Document, outside: JsonObject
) -> Iterator[tuple[Document, JsonObject]]:
    """Yield a whole body first, then ones with less for a strict service to object to."""
    revision = {name: value for name, value in current.items() if is_stamp(layout, (name,))}
    unstamped = {name: value for name, value in fields.items() if not is_stamp(layout, (name,))}
    bare = {name: value for name, value in fields.items() if not _is_services_own(layout, name)}
    tried: list[tuple[Document, JsonObject]] = []
    for beside in (outside, {}):
        for sent in (fields, {**fields, **revision}, unstamped, bare):
            if (sent, beside) not in tried:
                tried.append((sent, beside))
                yield sent, beside
