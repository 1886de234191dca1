"""Whether a lent item could be put back, and what deleting an item might take with it."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from replayeval.adapters.bodies import json_in, shown_fields
from replayeval.adapters.client import Client
from replayeval.adapters.declared.live_kind import LiveKind
from replayeval.adapters.declared.pages import read_page
from replayeval.adapters.declared.reading import Reader
from replayeval.adapters.errors import Refused
from replayeval.core.diff import FieldPath, format_path
from replayeval.core.http import Request
from replayeval.core.jsontext import Json, dumps, scalars
from replayeval.core.secrets.finding import is_credential_name
from replayeval.service.state import Address, Document, as_id, stem_of

if TYPE_CHECKING:
    from replayeval.adapters.declared.adapter import DeclaredAdapter

_USUAL_CHILDREN = ("records", "items", "entries", "children", "keys", "members")
_MASKED = re.compile(
    r"(?i)^[\w-]{0,12}[*•●]{3,}[\w-]{0,8}$|^x{6,}\w{0,4}$|^\W*(?:redacted|masked)\W*$"
    r"|^[<\[($]+(?:hidden|filtered|sensitive|secret|encrypted)[>\])$]+$"
)


class Loans:
    """Only reads."""

    def __init__(self, adapter: DeclaredAdapter, client: Client) -> None:
        self._adapter, self._kinds, self._client = adapter, adapter.live_kinds, client
        self._reader = Reader(adapter, client)

    def check(self, item: Address, saved: Document, fields: Document | None) -> None:
        kind = self._kinds[item.kind]
        if fields is not None and kind.found.refused_update:
            raise Refused(
                f"the service takes no update of ours ({kind.found.refused_update}). "
                "Declare the update under the kind's `routes`, or override `put`: "
                "see docs/adapters.md"
            )
        if fields is None and kind.serial:
            raise Refused(f'the server would give a copy another "{kind.serial}"')
        new = [name for name in fields or {} if name not in saved]
        unseen = [
            *map(format_path, _masked(shown_fields(saved), ())),
            *kind.found.hidden,
            *filter(is_credential_name, new),
        ]
        if unseen:
            raise Refused(f'the service hides the value of "{unseen[0]}"')
        if fields is None and (url := self._undeclared_children(item, saved)):
            raise Refused(f"what is in {url} would go with it; declare that under `resources`")

    def dependents(self, item: Address, *, lent: bool) -> list[Address]:
        found = self._descendants(item, all_or_fail=lent)
        return found + self._referrers(item) if lent else found

    def can_be_remade(self, item: Address, document: Document) -> bool:
        """Return whether an item can be deleted and created again with nothing else lost."""
        return not (
            self._kinds[item.kind].serial
            or self.dependents(item, lent=True)
            or self._undeclared_children(item, document)
        )

    def _descendants(self, item: Address, *, all_or_fail: bool) -> list[Address]:
        found: list[Address] = []
        for group in self._adapter.groups_under(item):
            if all_or_fail:
                children = list(self._reader.required_members(group))
            else:
                children = list(self._adapter.list(self._client, group) or ())
            for child in children:
                found += [*self._descendants(child, all_or_fail=all_or_fail), child]
        return found

    def _referrers(self, item: Address) -> list[Address]:
        """Return the items that hold this one's id: a service may delete or unlink them with it."""
        groups = list(self._adapter.census_groups())
        for parent in self._adapter.ancestors(item):
            groups += self._adapter.groups_under(parent)
        return [
            other
            for group in groups
            for other, document in (self._adapter.list(self._client, group) or {}).items()
            if other != item and _refers(self._kinds[other.kind], document, item)
        ]

    def _undeclared_children(self, item: Address, document: Document) -> str | None:
        """Return the URL of a list under an item that is not empty, and that no kind describes.

        Only the lists that the item links to, and those with the usual names, can be found.
        """
        kind = self._kinds[item.kind]
        own = kind.url(item).rstrip("/")
        linked = re.findall(rf'{re.escape(own)}/([\w-]+)/?"', dumps(document))
        for name in dict.fromkeys([*linked, *_USUAL_CHILDREN]):
            url = f"{own}/{name}" + "/" * kind.kind.path.endswith("/")
            if self._adapter.meaning(Request("GET", url)) is None:
                with self._client.off_the_record():
                    response = self._client.get(url)
                listed = json_in(response) if response.ok else None
                is_itself = kind.saved(listed) == document
                if not is_itself and (page := read_page(kind, listed)) and page.items:
                    return url
        return None


def _refers(kind: LiveKind, document: Document, item: Address) -> bool:
    id, noun = item.keys[-1], stem_of(item.kind)
    for name, value in document.items():
        if name in (kind.key, *kind.id_fields) or id not in map(as_id, scalars(value)):
            continue
        reference = kind.kind.references.get(name)
        is_declared = reference is not None and reference.kind == item.kind
        # A number is too common to count as a reference without something that says so.
        if not id.isdecimal() or noun in name.lower() or is_declared:
            return True
    return False


def _masked(value: Json, path: FieldPath) -> Iterator[FieldPath]:
    if isinstance(value, dict | list):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _masked(item, (*path, step))
    elif isinstance(value, str) and _MASKED.search(value):
        yield path
