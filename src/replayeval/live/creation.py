"""Finding what a create made when the service chose its id, with or without an answer."""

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


def find_created(tracker: WriteTracker, entry: Entry, response: Reply | None) -> Made | None:
    """Return the resource that an entry's create made. It may be one of ours that it overwrote.

    Without a response the create is long past, and others have had time to make its like.
    """
    assert isinstance(entry.place, Group)
    answer = response if isinstance(response, Response) and response.ok else None
    if answer and (made := _named_in_answer(tracker, entry, entry.place, answer)):
        return made
    if entry.known is None:
        return None
    intact, namesakes = _newcomers(tracker, entry, entry.place, bool(answer) or entry.accepted)
    free_intact = [each for each in intact if not tracker.entry_for(each[0])]
    free_namesakes = [each for each in namesakes if not tracker.entry_for(each[0])]
    fitting = free_intact or (free_namesakes if response else [])
    twins = [
        e for e in tracker.entries if (e.place, e.pending[-1:]) == (entry.place, entry.pending[-1:])
    ]
    if len(fitting) > len(twins) or (free_namesakes and not fitting):
        items = " or ".join(str(item) for item, _ in fitting or free_namesakes)
        raise Refused(f"a create got no answer, and there is no telling if it made {items}")
    return next(iter(fitting or ([*intact, *namesakes] if entry.accepted else [])), None)


def _named_in_answer(
    tracker: WriteTracker, entry: Entry, group: Group, response: Response
) -> Made | None:
    for rank, item in enumerate(tracker.adapter.created(tracker.wire, group, response)):
        if (own := tracker.entry_for(item)) and own.holds is not None:
            return item, own.holds
        is_new = entry.confirmed if entry.known is None else item.path not in entry.known
        if is_new and (document := _try_to_read(tracker, item)) is not None:
            return item, document
        if entry.known and not (is_new or rank or entry.confirmed):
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
    adapter, sent, known = tracker.adapter, entry.pending[-1] or {}, set(entry.known or ())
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
            if is_answered or (sent.keys() & document.keys() and not entry.scratch):
                intact.append((item, document))
        elif name_field in sent and value_at(sent, name_field) == value_at(document, name_field):
            namesakes.append((item, document))
    return intact, namesakes


def _try_to_read(tracker: WriteTracker, item: Address) -> Document | None:
    """What an answer names may be no id at all, so a rejection only means no."""
    try:
        return tracker.read(item)
    except Unreachable:
        raise
    except (Refused, Unavailable):
        return None
