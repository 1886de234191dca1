"""Deciding whether an agent's request may be sent, from everything that it could write."""

from __future__ import annotations

import base64
import contextlib
import re
from urllib.parse import unquote

from replayeval.adapters.bodies import is_ambiguous, sent_value
from replayeval.adapters.errors import Refused
from replayeval.adapters.values import Group, Meaning
from replayeval.core.http import READ_METHODS, Request
from replayeval.core.jsontext import dumps
from replayeval.core.secrets.replacing import PLACEHOLDER
from replayeval.live.access import Access
from replayeval.live.tracker import Intent, WriteTracker
from replayeval.live.view import View
from replayeval.service.fields import text_of, value_at
from replayeval.service.state import Address, Document

_METHOD_OVERRIDE = re.compile(r"(?i)(?:x-)?(?:http-)?method(?:-override)?")
_METHOD_FIELD = re.compile(r"(?i)[_$]+(?:http_?)?method|x-http-method(?:-override)?")
_LOOKS_GENERATED = re.compile(r"\d+|[0-9a-fA-F-]{16,}")
_TARGET_OVERRIDES = ("x-original-url", "x-rewrite-url", "destination")


def refuse_placeholders(text: str) -> None:
    if found := PLACEHOLDER.search(unquote(text)):
        raise Refused(
            f"{found[0]} stands in for a secret, and is never sent live; supply the real value"
        )


def refuse_disguises(request: Request) -> None:
    """Refuse a request, even a read, that is not what it seems to be."""
    texts = [request.url, request.body.decode("utf-8", "replace"), *request.headers.values()]
    with contextlib.suppress(ValueError):
        basic = request.headers.get("authorization", "").partition(" ")[2]
        texts.append(base64.b64decode(basic, validate=True).decode())
    refuse_placeholders("\n".join(texts))
    body = sent_value(request)
    fields = [*request.query, *(body.items() if isinstance(body, dict) else ())]
    overrides = [
        *(pair for pair in request.headers.items() if _METHOD_OVERRIDE.fullmatch(pair[0])),
        *(pair for pair in fields if _METHOD_FIELD.fullmatch(pair[0])),
    ]
    for name, method in overrides:
        if str(method).upper() != request.method:
            raise Refused(f"{name} overrides its method; send it as a plain {method}")
    if request.method in READ_METHODS:
        return
    if is_ambiguous(request.path):
        raise Refused("servers differ on where its path leads; send it with a plain path")
    if name := next((name for name in _TARGET_OVERRIDES if name in request.headers), None):
        raise Refused(f"the {name} header could send it elsewhere")


class Guard:
    def __init__(self, tracker: WriteTracker, view: View, access: Access) -> None:
        self._tracker, self._view, self._access = tracker, view, access
        self._adapter, self._wire = tracker.adapter, tracker.wire

    def intents(self, request: Request) -> list[Intent] | None:
        """Return what a write may change, or raise `Refused`. Only reads are sent.

        None stands for a write under `allow_live`, which may change anything.
        """
        with self._wire.remembering():
            meaning = self._adapter.reach(self._wire, request)
            intents = self._intents(meaning) if meaning else []
        if meaning is None:
            self._require_allowed(request, "replayeval does not know what it changes")
            return None
        if meaning.action and not self._is_under_our_own(meaning):
            self._require_allowed(request, "it does more than change the resources that it names")
            return intents or None
        return intents

    def _intents(self, meaning: Meaning) -> list[Intent]:
        missing = [item for place in meaning.places for item in self._view.meet_ancestors(place)]
        for item in meaning.reads:  # What a write depends on must be there on replay too.
            if self._tracker.entry_for(item) is None:
                self._view.meet(item, self._tracker.read(item))
        intents: list[Intent] = []
        for item, fields in meaning.writes.items():
            intents += self._access.to_write(item, fields)
        for place in meaning.deletes:
            for item in [place] if isinstance(place, Address) else self._members(place):
                intents += self._access.to_delete(item)
        for group, fields in meaning.creates:
            intents.append(self._creating(group, fields))
        if meaning.writes or meaning.creates:  # Some services make a missing parent on the way.
            for parent in dict.fromkeys(missing):
                if not self._adapter.kind_of(parent).read_only:
                    intents += self._access.to_write(parent, {})
        return _one_entry_each(intents)

    def _members(self, group: Group) -> list[Address]:
        members = self._adapter.list(self._wire, group)
        if members is None:
            raise Refused(f"{group} cannot be listed, so there is no telling whose it is")
        return list(members)

    def _creating(self, group: Group, fields: Document) -> Intent:
        kind = self._adapter.kind_of(group)
        names = (value_at(fields, field) for field in (kind.named_by or kind.keys[-1], "id"))
        name = next((text_of(name) for name in names if isinstance(name, str | int)), "")
        address = self._view.address(group.item(name or "?"))
        if name or kind.read_only:
            self._access.claim(address)
        return Intent(self._tracker.new_creation(group, str(address)), fields)

    def _is_under_our_own(self, meaning: Meaning) -> bool:
        """Whatever is done to a whole group under a parent that we made goes with that parent."""
        groups = [place for place in meaning.deletes if isinstance(place, Group)]
        parents = (self._adapter.ancestors(group) for group in groups)
        return bool(groups) and all(each and self._tracker.is_created(each[-1]) for each in parents)

    def _require_allowed(self, request: Request, cause: str) -> None:
        if self._wire.connection.allows(request):
            return
        raise Refused(
            f"{cause}, so it could not be undone.\n"
            f"  {self._adapter.advice}\n"
            f"  To send it anyway, add under services.{self._wire.service}:\n"
            f"    allow_live: [{dumps(f'{request.method} {self._any_id(request.path)}')}]"
        )

    def _any_id(self, path: str) -> str:
        """Return a path with `*` for the ids that will be different next time."""
        chosen = self._view.chosen_ids()
        segments = [
            "*" if unquote(part) in chosen or _LOOKS_GENERATED.fullmatch(part) else part
            for part in path.split("/")
        ]
        return "/".join(segments)


def _one_entry_each(intents: list[Intent]) -> list[Intent]:
    """A resource that is not journalled yet gets a new entry each time that it is asked about."""
    first = {each.entry.place: each.entry for each in reversed(intents) if each.entry.has_id}
    unified = [Intent(first.get(entry.place, entry), fields) for entry, fields in intents]
    return [intent for number, intent in enumerate(unified) if intent not in unified[:number]]
