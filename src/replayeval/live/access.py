"""Who may write a resource: we may if it is missing, ours, or lent and can be put back.

A resource is ours if this command created it. One that was already there is lent if the suite lists
it under `borrow`. With `borrow: [configs/billing]`:

    PUT /configs/new        missing   allowed, and undo deletes it
    PUT /configs/new        ours      allowed, unless someone else has changed it since
    PUT /configs/billing    lent      allowed, and undo writes back the copy that is saved now
    PUT /configs/search     there     refused

A loan is checked before each write and not only the first, since whether it can be put back depends
on the fields that are sent.
"""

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
    """Decides on one resource at a time, and sends nothing but reads.

    `on_foreign` is told of each resource that turns out to have been there already.
    """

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
        """Return the intent to give a resource these fields, or raise `Refused`."""
        entry = self._entry(item)
        self._check_loan(entry, fields)
        return [Intent(entry, fields)]

    def to_delete(self, item: Address) -> list[Intent]:
        """Return the intents to delete a resource and all that goes with it, or raise `Refused`.

        The resource itself comes first.
        """
        entry = self._entry(item)
        intents = [Intent(entry, None)]
        if entry.holds is None:
            return intents
        self._check_loan(entry, None)
        dependents = self._adapter.dependents(self._wire, entry.item, lent=entry.is_lent)
        for other in dict.fromkeys(dependents):
            if str(other) in entry.came_with:
                continue  # The service made it along with the resource, so it is nobody else's.
            try:
                dependent = self._entry(other)
                self._check_loan(dependent, None)
            except Refused as refusal:
                cause = f"deleting {entry.label} could take more with it: {refusal}"
                raise Refused(cause) from None
            intents.append(Intent(dependent, None))
        return intents

    def claim(self, address: Address) -> None:
        """Keep other commands on this machine off an address, or raise `Refused`."""
        if self._adapter.kind_of(address).read_only:
            raise Refused(f"{address} is of a kind that is `read_only`, so nothing may write it")
        # A scratch item's name is random, so no other command can want it.
        if not is_scratch(address.path):
            self._claims.take(address)

    def _entry(self, item: Address) -> Entry:
        """Return the journal's entry for a resource that we may write, or raise `Refused`."""
        entry = self._tracker.entry_for(item)
        if entry is not None:
            foreign_change = None if entry.scratch else self._tracker.refresh(entry)
            if foreign_change:
                raise Refused(
                    f"{entry.label} no longer holds what replayeval wrote: {foreign_change}"
                )
            return entry

        document = self._tracker.read(item)
        if document is not None:
            # One resource may answer to several spellings, and must still have only one entry.
            own_address = self._adapter.own_address(self._wire, item, document)
            if own_address != item:
                return self._entry(own_address)
            self._on_foreign(item, document)

        address = self._view.address(item)
        self.claim(address)
        if document is not None and not self._wire.connection.lends(address):
            self._require_missing_items_to_show(item)
            raise Refused(
                f"{address} was already on the live service, so it is not ours to change.\n"
                f"  To lend it, add under services.{self._wire.service}:\n"
                f"    borrow: [{_as_yaml(str(address))}]"
            )
        return self._tracker.new_entry(item, str(address), document)

    def _check_loan(self, entry: Entry, fields: Document | None) -> None:
        """Raise `Refused` if a lent resource could not be put back after this write."""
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
        """Raise `Refused` if even a name that cannot exist reads as being there.

        Every resource then looks taken, and the advice to borrow it would be wrong.
        """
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


def _as_yaml(text: str) -> str:
    """Spell text for a YAML list on one line."""
    return text if re.fullmatch(r"[\w./-]+", text) else dumps(text)
