"""The write guard: whether an agent's request may be sent, from everything that it could write.

A request is sent only if all that it could change can be undone, or if the suite lists it under
`allow_live`. The adapter says which resources it reaches, access.py judges each of them, and one
refusal stops the whole request. For `DELETE /projects/p1`, where the project has two configs:

    projects/p1              ours     an intent to delete it
    configs/p1/billing       ours     an intent to delete it
    configs/p1/search        there, and not lent, so the request is refused

The guard itself only reads. The intents that it returns are what the tracker journals.
"""

from __future__ import annotations

import base64
import contextlib
import re
from collections.abc import Iterator
from urllib.parse import unquote

from replayeval.adapters.bodies import is_ambiguous, sent_value
from replayeval.adapters.errors import Refused
from replayeval.adapters.values import Group, Meaning
from replayeval.core.http import READ_METHODS, Request
from replayeval.core.jsontext import Json, dumps
from replayeval.core.secrets.replacing import PLACEHOLDER
from replayeval.live.access import Access
from replayeval.live.journal import Entry
from replayeval.live.tracker import Intent, WriteTracker
from replayeval.live.view import View
from replayeval.service.fields import text_of, value_at
from replayeval.service.state import Address, Document

_METHOD_OVERRIDE = re.compile(r"(?i)(?:x-)?(?:http-)?method(?:-override)?")
_METHOD_FIELD = re.compile(r"(?i)[_$]+(?:http_?)?method|x-http-method(?:-override)?")
_LOOKS_GENERATED = re.compile(r"\d+|[0-9a-fA-F-]{16,}")
_TARGET_OVERRIDES = ("x-original-url", "x-rewrite-url", "destination")


def refuse_placeholders(text: str) -> None:
    """Raise `Refused` if text holds a placeholder, which would overwrite a real secret."""
    if found := PLACEHOLDER.search(unquote(text)):
        raise Refused(
            f"{found[0]} stands in for a secret, and is never sent live; supply the real value"
        )


def refuse_disguises(request: Request) -> None:
    """Raise `Refused` if the service might take a request for another than the adapter does.

    Reads are checked too, since `GET /configs/billing?_method=DELETE` only looks like one.
    """
    refuse_placeholders(_all_text(request))
    for name, method in _method_overrides(request):
        if str(method).upper() != request.method:
            raise Refused(f"{name} overrides its method; send it as a plain {method}")
    if request.method in READ_METHODS:
        return
    if is_ambiguous(request.path):
        raise Refused("servers differ on where its path leads; send it with a plain path")
    for name in _TARGET_OVERRIDES:
        if name in request.headers:
            raise Refused(f"the {name} header could send it elsewhere")


def _all_text(request: Request) -> str:
    """Return a request's URL, body and header values, with any Basic credentials decoded."""
    texts = [request.url, request.body.decode("utf-8", "replace"), *request.headers.values()]
    with contextlib.suppress(ValueError):
        credentials = request.headers.get("authorization", "").partition(" ")[2]
        texts.append(base64.b64decode(credentials, validate=True).decode())
    return "\n".join(texts)


def _method_overrides(request: Request) -> Iterator[tuple[str, Json]]:
    """Yield each header, query parameter and body field that names a method, with its value."""
    for name, value in request.headers.items():
        if _METHOD_OVERRIDE.fullmatch(name):
            yield name, value
    fields = list(request.query)
    body = sent_value(request)
    if isinstance(body, dict):
        fields += body.items()
    for name, value in fields:
        if _METHOD_FIELD.fullmatch(name):
            yield name, value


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
            return intents or None  # An action that names no resource may change anything.
        return intents

    def _intents(self, meaning: Meaning) -> list[Intent]:
        missing_parents: list[Address] = []
        for place in meaning.places:
            missing_parents += self._view.meet_ancestors(place)
        for item in meaning.reads:  # What a write depends on must be there on replay too.
            if self._tracker.entry_for(item) is None:
                self._view.meet(item, self._tracker.read(item))
        intents: list[Intent] = []
        for item, fields in meaning.writes.items():
            intents += self._access.to_write(item, fields)
        for place in meaning.deletes:
            deleted = [place] if isinstance(place, Address) else self._members(place)
            for item in deleted:
                intents += self._access.to_delete(item)
        for group, fields in meaning.creates:
            intents.append(self._intent_to_create(group, fields))
        if meaning.writes or meaning.creates:  # Some services make a missing parent on the way.
            for parent in dict.fromkeys(missing_parents):
                if not self._adapter.kind_of(parent).read_only:
                    intents += self._access.to_write(parent, {})
        return _one_entry_each(intents)

    def _members(self, group: Group) -> list[Address]:
        members = self._adapter.list(self._wire, group)
        if members is None:
            raise Refused(f"{group} cannot be listed, so there is no telling whose it is")
        return list(members)

    def _intent_to_create(self, group: Group, fields: Document) -> Intent:
        """Return the intent to make a new member of a group, whose id the service will choose."""
        kind = self._adapter.kind_of(group)
        name = ""
        for name_field in (kind.named_by or kind.keys[-1], "id"):
            value = value_at(fields, name_field)
            if isinstance(value, str | int):
                name = text_of(value)
                break
        address = self._view.address(group.item(name or "?"))
        # Without a name there is nothing to claim, but `claim` also refuses a `read_only` kind.
        if name or kind.read_only:
            self._access.claim(address)
        return Intent(self._tracker.new_creation(group, str(address)), fields)

    def _is_under_our_own(self, meaning: Meaning) -> bool:
        """Return whether a request deletes whole groups, each under a parent that we created.

        Whatever else it does to such a group is undone when the parent is removed.
        """
        groups = [place for place in meaning.deletes if isinstance(place, Group)]
        for group in groups:
            ancestors = self._adapter.ancestors(group)
            if not ancestors or not self._tracker.is_created(ancestors[-1]):
                return False
        return bool(groups)

    def _require_allowed(self, request: Request, cause: str) -> None:
        """Raise `Refused`, with the line that would allow it, unless `allow_live` has a request."""
        if self._wire.connection.allows(request):
            return
        route = f"{request.method} {self._with_ids_as_stars(request.path)}"
        raise Refused(
            f"{cause}, so it could not be undone.\n"
            f"  {self._adapter.advice}\n"
            f"  To send it anyway, add under services.{self._wire.service}:\n"
            f"    allow_live: [{dumps(route)}]"
        )

    def _with_ids_as_stars(self, path: str) -> str:
        """Return a path with `*` for the ids that will be different next time."""
        chosen = self._view.chosen_ids()
        segments = [
            "*" if unquote(part) in chosen or _LOOKS_GENERATED.fullmatch(part) else part
            for part in path.split("/")
        ]
        return "/".join(segments)


def _one_entry_each(intents: list[Intent]) -> list[Intent]:
    """Return the intents without repeats, and with one entry for each resource.

    A resource that is not journalled yet gets a new entry each time that it is asked about, and two
    entries would each try to undo it.
    """
    first_entries: dict[Address | Group, Entry] = {}
    unique: list[Intent] = []
    for entry, fields in intents:
        if entry.has_id:
            entry = first_entries.setdefault(entry.place, entry)
        if Intent(entry, fields) not in unique:
            unique.append(Intent(entry, fields))
    return unique
