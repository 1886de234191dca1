"""Who may write a resource: we may if it is missing, ours, or lent and can be put back."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from replayeval.core.diff import FieldPath, format_path
from replayeval.core.jsontext import Json, dumps
from replayeval.core.secret_finding import is_credential_name
from replayeval.live.claims import Claims
from replayeval.live.dependents import referrers, undeclared_children
from replayeval.live.errors import Refusal
from replayeval.live.journal import Entry
from replayeval.live.layout import Ref
from replayeval.live.ledger import Intents, Ledger
from replayeval.live.remote import is_scratch, scratch_name
from replayeval.live.view import View
from replayeval.service.state import Address, Document

_MASKED = re.compile(
    r"(?i)^[\w-]{0,12}[*•●]{3,}[\w-]{0,8}$|^x{6,}\w{0,4}$|^\W*(?:redacted|masked)\W*$"
    r"|^[<\[($]+(?:hidden|filtered|sensitive|secret|encrypted)[>\])$]+$"
)


class Access:
    """Only reads. Each method returns entries for the ledger, or raises `Refusal`."""

    def __init__(
        self, ledger: Ledger, view: View, claims: Claims, on_foreign: Callable[[Ref, Json], object]
    ) -> None:
        self._ledger, self._view, self._claims = ledger, view, claims
        self._remote, self._routes = ledger.remote, ledger.routes
        self._connection = ledger.remote.wire.connection
        self._on_foreign = on_foreign

    def to_write(self, item: Ref, fields: Document) -> Entry:
        entry = self._entry(item)
        self.require_readable(entry, fields)
        return entry

    def require_readable(self, entry: Entry, fields: Document) -> None:
        """A borrowed value that the service does not show cannot be saved."""
        if entry.before is None:
            return
        layout = self._routes[entry.ref.kind]
        saved = layout.document(entry.before)
        secret = {name.lower() for name in self._connection.secret}
        new = [name for name in fields if name not in saved]
        unseen = [
            *map(format_path, _masked(saved, ())),
            *layout.hidden,
            *(name for name in new if is_credential_name(name) or name.lower() in secret),
        ]
        if unseen:
            raise _cannot_borrow(entry, f'the service hides the value of "{unseen[0]}"')

    def to_delete(self, item: Ref) -> Intents:
        """Return the item first, then everything that may go with it."""
        entry = self._entry(item)
        if entry.holds is None:
            return {entry: None}
        borrowed = entry.before is not None
        others = self._remote.descendants(entry.ref, all_or_fail=borrowed)
        if borrowed:
            self._require_remakeable(entry)
            pointing = referrers(self._remote, entry.ref)
            others += [other for other in pointing if not self._is_created(other)]
        intents: dict[Entry, Document | None] = {entry: None}
        for other in dict.fromkeys(others):
            if self._routes.url(other) in entry.came_with:
                continue
            try:
                dependent = self._entry(other)
                if dependent.before is not None:
                    self._require_remakeable(dependent)
            except Refusal as refusal:
                raise Refusal(
                    f"deleting {entry.label} could take more with it: {refusal}"
                ) from None
            intents[dependent] = None
        return intents

    def claim(self, address: Address) -> None:
        if not any(map(is_scratch, address.keys)):
            spelled = self._routes.url(Ref(*address))
            self._claims.take(spelled, str(address))

    def _is_created(self, item: Ref) -> bool:
        entry = self._ledger.entry_for(item)
        return entry is not None and entry.before is None

    def _entry(self, item: Ref) -> Entry:
        if entry := self._ledger.entry_for(item):
            if not entry.scratch and (change := self._ledger.refresh(entry)):
                raise Refusal(f"{entry.label} no longer holds what replayeval wrote: {change}")
            return entry
        body = self._remote.read(item)
        if body is not None:
            if (proper := self._remote.proper_name(item, body)) != item:
                return self._entry(proper)
            self._on_foreign(item, body)
        address = self._view.address(item)
        self.claim(address)
        if body is not None and not self._connection.lends(address):
            self._require_missing_items_to_show(item.collection)
            raise Refusal(
                f"{address} was already on the live service, so it is not ours to change.\n"
                f"  To lend it, add under services.{self._connection.name}:\n"
                f"    borrow: [{_scalar(str(address))}]"
            )
        return self._ledger.new_entry(item, str(address), body)

    def _require_missing_items_to_show(self, collection: Ref) -> None:
        """Borrowing is no cure where everything seems to be there."""
        item = collection.item(scratch_name())
        with self._remote.off_the_record():
            if self._remote.try_to_read(item) is not None:
                raise Refusal(
                    f"GET {self._remote.routes.url(item)} succeeded for an item that cannot exist, "
                    "so what is there cannot be told from what is not.\n"
                    f"  Check the `path` of {collection.kind}. A missing item must give an error."
                )

    def _require_remakeable(self, entry: Entry) -> None:
        layout = self._routes[entry.ref.kind]
        if layout.serial:
            raise _cannot_borrow(entry, f'the server would give a copy another "{layout.serial}"')
        self.require_readable(entry, {})
        if url := undeclared_children(self._remote, entry.ref, entry.before):
            raise _cannot_borrow(
                entry, f"what is in {url} would go with it; declare that under `resources`"
            )


def _cannot_borrow(entry: Entry, why: str) -> Refusal:
    return Refusal(
        f"{entry.label} is lent, but could not be put back: {why}.\n"
        "  Use a name that is not on the live service."
    )


def _masked(value: Json, path: FieldPath) -> Iterator[FieldPath]:
    if isinstance(value, dict | list):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _masked(item, (*path, step))
    elif isinstance(value, str) and _MASKED.search(value):
        yield path


def _scalar(text: str) -> str:
    """Spell text for a YAML list on one line."""
    return text if re.fullmatch(r"[\w./-]+", text) else dumps(text)
