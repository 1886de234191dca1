"""Who may write a resource: we may if it is missing, ours, or lent and can be put back."""

from __future__ import annotations

import re
from collections.abc import Callable

from replayeval.adapters.errors import IF_NOTHING_IS_MISSING, Refused, Unavailable, Unreachable
from replayeval.adapters.scratch import is_scratch, scratch_name
from replayeval.core.jsontext import dumps
from replayeval.live.claims import Claims
from replayeval.live.journal import Entry
from replayeval.live.tracker import Intent, WriteTracker
from replayeval.live.view import View
from replayeval.service.state import Address, Document


class Access:
    """Only reads. Each method returns intents for the tracker, or raises `Refused`."""

    def __init__(
        self,
        tracker: WriteTracker,
        view: View,
        claims: Claims,
        on_foreign: Callable[[Address, Document], object],
    ) -> None:
        self._tracker, self._view, self._claims = tracker, view, claims
        self._adapter, self._wire = tracker.adapter, tracker.wire
        self._on_foreign = on_foreign

    def to_write(self, item: Address, fields: Document) -> list[Intent]:
        entry = self._entry(item)
        self._check_loan(entry, fields)
        return [Intent(entry, fields)]

    def to_delete(self, item: Address) -> list[Intent]:
        """Return the resource first, then everything that may go with it."""
        entry = self._entry(item)
        intents = [Intent(entry, None)]
        if entry.holds is None:
            return intents
        self._check_loan(entry, None)
        others = self._adapter.dependents(self._wire, entry.item, lent=entry.before is not None)
        for other in dict.fromkeys(others):
            if str(other) in entry.came_with:
                continue
            try:
                dependent = self._entry(other)
                self._check_loan(dependent, None)
            except Refused as refusal:
                cause = f"deleting {entry.label} could take more with it: {refusal}"
                raise Refused(cause) from None
            intents.append(Intent(dependent, None))
        return intents

    def claim(self, address: Address) -> None:
        if self._adapter.kind_of(address).read_only:
            raise Refused(f"{address} is of a kind that is `read_only`, so nothing may write it")
        if not is_scratch(address.path):
            self._claims.take(address)

    def _entry(self, item: Address) -> Entry:
        if entry := self._tracker.entry_for(item):
            if not entry.scratch and (change := self._tracker.refresh(entry)):
                raise Refused(f"{entry.label} no longer holds what replayeval wrote: {change}")
            return entry
        document = self._tracker.read(item)
        if document is not None:
            if (own := self._adapter.own_address(self._wire, item, document)) != item:
                return self._entry(own)
            self._on_foreign(item, document)
        address = self._view.address(item)
        self.claim(address)
        if document is not None and not self._wire.connection.lends(address):
            self._require_missing_items_to_show(item)
            raise Refused(
                f"{address} was already on the live service, so it is not ours to change.\n"
                f"  To lend it, add under services.{self._wire.service}:\n"
                f"    borrow: [{_scalar(str(address))}]"
            )
        return self._tracker.new_entry(item, str(address), document)

    def _check_loan(self, entry: Entry, fields: Document | None) -> None:
        if entry.before is None:
            return
        secret = {name.lower() for name in self._wire.connection.secret}
        try:
            for name in fields or ():
                if name.lower() in secret and name not in entry.before:
                    raise Refused(f'the service hides the value of "{name}"')
            self._adapter.check_loan(self._wire, entry.item, entry.before, fields)
        except Refused as refusal:
            raise Refused(
                f"{entry.label} is lent, but could not be put back: {refusal}.\n"
                "  Use a name that is not on the live service."
            ) from None

    def _require_missing_items_to_show(self, item: Address) -> None:
        """Borrowing is no cure where everything seems to be there."""
        try:
            with self._wire.off_the_record():
                impossible = self._tracker.read(self._adapter.group_of(item).item(scratch_name()))
        except Unreachable:
            raise
        except (Refused, Unavailable):
            return
        if impossible is not None:
            raise Refused(
                f"reading one of {item.kind} succeeded for an item that cannot exist, "
                "so what is there cannot be told from what is not.\n"
                f"  Check the `path` of {item.kind}, or its adapter's `read`.\n"
                f"  {IF_NOTHING_IS_MISSING}"
            )


def _scalar(text: str) -> str:
    """Spell text for a YAML list on one line."""
    return text if re.fullmatch(r"[\w./-]+", text) else dumps(text)
