"""Finding what a create made when the service chose its id, with or without an answer.

The answer to `POST /configs {"name": "billing"}` usually names the new id. Where it does not, or
was lost, the group is listed and compared with the ids that the journal noted before the write:

    before    17, 18
    now       17, 18, 19 {"name": "search"}, 20 {"name": "billing"}

Both 19 and 20 are new, but only 20 holds what was sent, so it is ours. Undo deletes whatever is
picked here, so when more resources fit than we sent creates, none is picked.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from replayeval.adapters.errors import Refused, Unavailable, Unreachable
from replayeval.adapters.values import Group
from replayeval.core.http import Response
from replayeval.core.jsontext import dumps
from replayeval.live.journal import Entry
from replayeval.live.wire import Reply
from replayeval.service.fields import value_at
from replayeval.service.state import Address, Document

if TYPE_CHECKING:
    from replayeval.live.tracker import WriteTracker

Made = tuple[Address, Document]
"""A resource that a create made, and what it holds."""


def find_created(tracker: WriteTracker, entry: Entry, response: Reply | None) -> Made | None:
    """Return the resource that an entry's create made. It may be one of ours that it overwrote.

    Without a response the create is long past, and others have had time to make its like.
    """
    group = entry.place
    assert isinstance(group, Group)
    answer = response if isinstance(response, Response) and response.ok else None
    if answer:
        made = _named_in_answer(tracker, entry, group, answer)
        if made:
            return made
    if entry.known is None:
        return None  # The group cannot be listed.

    intact, namesakes = _newcomers(tracker, entry, group, bool(answer) or entry.accepted)
    candidates = _not_journalled(tracker, intact)
    doubtful = _not_journalled(tracker, namesakes)
    if not candidates and response:
        candidates = doubtful  # Just after the create, the name alone is proof enough.

    if len(candidates) > _equal_creates(tracker, entry) or (doubtful and not candidates):
        items = " or ".join(str(item) for item, _ in candidates or doubtful)
        raise Refused(f"a create got no answer, and there is no telling if it made {items}")
    if not candidates and entry.accepted:
        # The service said yes and made nothing new, so it wrote over one that is already ours.
        candidates = [*intact, *namesakes]
    return candidates[0] if candidates else None


def _not_journalled(tracker: WriteTracker, resources: list[Made]) -> list[Made]:
    return [(item, document) for item, document in resources if not tracker.entry_for(item)]


def _equal_creates(tracker: WriteTracker, entry: Entry) -> int:
    """Return how many creates of these same fields, this one included, have no id yet."""
    return sum(
        other.place == entry.place and other.pending[-1:] == entry.pending[-1:]
        for other in tracker.entries
    )


def _named_in_answer(
    tracker: WriteTracker, entry: Entry, group: Group, response: Response
) -> Made | None:
    """Return the resource that the answer to a create names, unless it may be someone else's."""
    for rank, item in enumerate(tracker.adapter.created(tracker.wire, group, response)):
        ours = tracker.entry_for(item)
        if ours and ours.holds is not None:
            return item, ours.holds
        # Without a list from before, only the service's word shows that a resource is new.
        is_new = entry.confirmed if entry.known is None else item.path not in entry.known
        if is_new:
            document = _try_to_read(tracker, item)
            if document is not None:
                return item, document
        elif entry.known and rank == 0 and not entry.confirmed:
            tracker.beyond_undo.append(
                f"{tracker.service}: a create in {group} answered with {item}, "
                "which was there before and may be overwritten"
            )
            break
    return None


def _newcomers(
    tracker: WriteTracker, entry: Entry, group: Group, is_answered: bool
) -> tuple[list[Made], list[Made]]:
    """Return the group's new members that hold what was sent, and those with only its name."""
    adapter = tracker.adapter
    sent = entry.pending[-1] or {}
    known = set(entry.known or ())
    name_field = adapter.kind_of(group).named_by
    intact: list[Made] = []
    namesakes: list[Made] = []
    for item in adapter.list(tracker.wire, group) or ():
        document = None if item.path in known else _try_to_read(tracker, item)
        if document is None:
            continue
        if entry.scratch and entry.scratch in dumps([item.keys[-1], document]):
            intact.append((item, document))
        elif adapter.explains(item, document, sent, document):
            # A write that shares no field with a resource "explains" it too, so that needs the
            # service's yes. So does a scratch item in which its random name was not found.
            if is_answered or (sent.keys() & document.keys() and not entry.scratch):
                intact.append((item, document))
        elif name_field in sent and value_at(sent, name_field) == value_at(document, name_field):
            namesakes.append((item, document))
    return intact, namesakes


def _try_to_read(tracker: WriteTracker, item: Address) -> Document | None:
    """Return a resource, or None if the read is turned down.

    What an answer names may be no id at all, so a rejection only means that this is not the one.
    """
    try:
        return tracker.read(item)
    except Unreachable:
        raise
    except (Refused, Unavailable):
        return None
