"""Turning a list's rows into whole documents, with as few reads as is safe."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from replayeval.adapters.bodies import shown_fields
from replayeval.adapters.errors import Refused, TooLarge, Unavailable, Unreachable
from replayeval.adapters.values import UNREAD
from replayeval.core.diff import same
from replayeval.live.tracker import WriteTracker
from replayeval.service.state import Address, Document


def whole_documents(
    tracker: WriteTracker, rows: Mapping[Address, Document]
) -> Iterator[tuple[Address, Document]]:
    """Yield each listed resource with all its fields.

    A list may abridge its rows, so each resource is read alone until one proves equal to its row.
    The remaining rows are then trusted. A row that its adapter marks as unread stays so.
    """
    rows_are_whole = False
    for item, row in rows.items():
        document = row
        if not rows_are_whole and UNREAD not in row:
            try:
                document = shown_fields(tracker.read(item) or row)
            except (Unreachable, TooLarge):
                raise
            except (Refused, Unavailable):
                pass  # A list may show what cannot be read alone.
            else:
                rows_are_whole = bool(row) and same(document, row)
        yield item, document
