"""Before a kind is first written: make, read and delete a scratch item, to be sure that we can."""

from __future__ import annotations

import re
import secrets
from collections.abc import Iterator
from dataclasses import replace

from replayeval.core.diff import MISSING, same
from replayeval.core.jsontext import Json, dumps
from replayeval.live.bodies import json_in, read_page
from replayeval.live.errors import Refusal, Surprise
from replayeval.live.journal import Entry
from replayeval.live.layout import Layout, Ref, as_id
from replayeval.live.ledger import Ledger
from replayeval.live.overwrite import Overwriter
from replayeval.live.remote import scratch_name
from replayeval.service.fields import value_at
from replayeval.service.state import Document

_REQUIRED_FIELD = re.compile(
    r'(\w+)\W* is (?:a )?required|"(\w+)":\["[^"]*required|"missing","loc":\["body","(\w+)"'
)


class FirstWriteCheck:
    """Leaves the kind's confirmed layout in the routes, or raises `Surprise`."""

    def __init__(self, ledger: Ledger, collection: Ref) -> None:
        self._ledger, self._remote, self._routes = ledger, ledger.remote, ledger.routes
        self._collection = collection
        self._declared = self._routes[collection.kind]
        self._envelopes = [self._declared.envelope]
        self._rejections: list[tuple[int, str]] = []
        self._number: int | None = None
        self._renamed: Document | None = None
        """A scratch item that did not get the name that we gave it."""

    def run(self, example: Document, sample: Document) -> None:
        """`sample` is about to be written, and stands in where the example is not enough."""
        try:
            self._run(example, sample)
        except BaseException:
            self._routes[self._collection.kind] = replace(self._layout, checked=False)
            raise

    @property
    def _layout(self) -> Layout:
        return self._routes[self._collection.kind]

    def _run(self, example: Document, sample: Document) -> None:
        self._look_around()
        entry, sent = self._find_a_way_to_create(self._new_name(), example, sample)
        try:
            self._note_what_it_holds(entry, sent)
            self._require_as_declared()
            self._require_listed(entry)
        finally:
            self._remove(entry)
        self._show_list_order(sorted(self._new_name() for _ in range(3)), sent)

    def _show_list_order(self, names: list[Json], fields: Document) -> None:
        """Items made out of alphabetical order teach the mock how lists are sorted."""
        made = [self._create(name, fields)[0] for name in (*names[1:], names[0])]
        self._remote.documents(self._collection)
        for entry in filter(None, reversed(made)):
            self._remove(entry)

    def _new_name(self) -> Json:
        if self._number is None:
            return scratch_name()
        # Not far above the others: a service may count on from the highest id that it has seen.
        self._number += 20 + secrets.randbelow(80)
        return self._number

    def _look_around(self) -> None:
        """List the kind, read a missing item, and see from both whether ids are numbers."""
        layout, wire = self._layout, self._remote.wire
        page = read_page(layout, json_in(wire.get(layout.url(self._collection))))
        self._envelopes += [(page and page.wrapper) or "", "data", ""]
        members = self._remote.members(self._collection) or {}
        ids = [item.ids[-1] for item in members]
        numeric = bool(ids) and all(id.isdecimal() for id in ids)
        missing = self._collection.item(str(2_000_000_000) if numeric else scratch_name())
        response = wire.get(layout.url(missing))
        if response.ok and response.body and json_in(response) is not None:
            raise self._surprise(
                f"GET {layout.url(missing)} answered {response.status} for an item that cannot "
                "exist, so what is there cannot be told from what is not.",
                {"path": "THE PATH OF ONE ITEM"},
            )
        if not layout.key and (numeric or (response.status in (400, 422) and not ids)):
            self._number = max(map(int, ids), default=0)

    def _find_a_way_to_create(
        self, name: str | int, example: Document, sample: Document
    ) -> tuple[Entry, Document]:
        tried: list[Document] = []
        history = self._remote.wire.history
        start = len(history)
        for source in (example, {**example, **sample}):
            fields = self._declared.unnamed(source)
            if fields not in tried:
                tried.append(fields)
                for layout in self._candidates():
                    self._routes[layout.name] = layout
                    latest = len(history)
                    if entry := self._try(name, fields):
                        if layout.id != self._declared.id:
                            # The next recording knows the field. Its evidence must be the same.
                            del history[start:latest]
                        return entry, fields
        self._routes[self._declared.name] = self._declared
        raise self._no_way_to_create(example, sample)

    def _candidates(self) -> Iterator[Layout]:
        """Yield the declared conventions, then the others, so that a surprise can name them."""
        declared = self._declared
        seen = set()
        for envelope in self._envelopes:  # Grows as answers show their wrapping.
            first = declared.request_envelope if envelope == declared.envelope else envelope
            for wrapping in ((envelope, first), (envelope, "")):
                if wrapping not in seen:
                    seen.add(wrapping)
                    yield from _ways(
                        replace(declared, envelope=envelope, request_envelope=wrapping[1])
                    )

    def _try(self, name: str | int, fields: Document) -> Entry | None:
        entry, line = self._create(name, fields)
        if entry is None:
            status = int(match[1]) if (match := re.search(r" answered (\d+)", line)) else 0
            self._rejections.append((status, line))
            if status == 401:
                raise self._no_way_to_create({}, {})
            return None
        layout = self._layout
        document = layout.document(entry.holds)
        wrappers = [field for field, value in document.items() if _holds(value, entry, name)]
        named = layout.id_in(document) or layout.key_in(document)
        if (
            wrappers
            and not named
            and not _holds(document, entry, name)
            and not fields.keys() & document.keys()
        ):
            self._envelopes.append(wrappers[0])
        elif (layout.key_in(document) if layout.key else entry.ref.ids[-1]) != str(name):
            self._renamed = self._renamed or document
        elif not layout.envelope or document is not entry.holds:
            return entry
        self._remove(entry)
        return None

    def _create(self, name: str | int, fields: Document) -> tuple[Entry | None, str]:
        item = self._collection.item(str(name))
        if isinstance(name, int) and self._remote.read(item) is not None:
            raise Surprise(f"{self._layout.url(item)} is taken by chance; run the command again")
        label = f"scratch item {self._collection.kind}/{name}"
        return self._ledger.create(self._collection, name, fields, label)

    def _remove(self, entry: Entry) -> None:
        try:
            Overwriter(self._ledger, entry).delete()
        except Refusal as refusal:
            raise Surprise(
                f"{self._subject}: {refusal}\n"
                "  replayeval writes only what it can remove again, so it has stopped."
            ) from None

    def _note_what_it_holds(self, entry: Entry, sent: Document) -> None:
        layout, first, again = self._layout, entry.holds, self._remote.read(entry.ref)
        document, later = layout.document(first), layout.document(again)
        names = (*layout.id_fields, *(name for name in document if name != layout.key))
        id = next(
            (name for name in names if as_id(value_at(document, name)) == entry.ref.ids[-1]), None
        )
        restless = {name for name in document if not same(document[name], later.get(name))}
        outside = layout.outside(again)
        self._routes[layout.name] = replace(
            layout,
            id=id or layout.id,
            generated=sorted({*layout.generated, *restless}),
            supplied={n: v for n, v in document.items() if n not in (*sent, id, layout.key)},
            beside={n: v for n, v in layout.outside(first).items() if same(v, outside.get(n))},
            hidden=[name for name in sent if _is_hidden(sent[name], document.get(name, MISSING))],
        )

    def _require_as_declared(self) -> None:
        declared, found = self._declared, self._layout
        needed = {}
        if found.envelope != declared.envelope:
            needed["envelope"] = found.envelope or '""'
        if needed and found.request_envelope != found.envelope:
            needed["request_envelope"] = '""'
        if found.create != (declared.create or (found.create if not needed else "POST")):
            needed["create"] = str(found.create)
        if needed:
            raise self._surprise("the service does not follow the declared conventions.", needed)

    def _require_listed(self, entry: Entry) -> None:
        layout = self._layout
        if layout.key and entry.ref not in (self._remote.members(self._collection) or {}):
            raise self._surprise(
                f"GET {layout.url(self._collection)} does not show a new item by its id, so items "
                f'cannot be found by "{layout.key}".',
                {"id": "THE FIELD THAT HOLDS THE ID"},
            )
        self._routes[layout.name] = replace(layout, checked=True)

    def _no_way_to_create(self, example: Document, sample: Document) -> Surprise:
        if self._renamed is not None:
            fields = {**self._renamed, **sample, **example}
            texts = [n for n, v in fields.items() if isinstance(v, str) and n != "id"]
            key = "name" if "name" in texts or not texts else texts[0]
            if self._declared.key:
                cause = f'a new item does not keep the "{self._declared.key}" that it is given.'
                return self._surprise(cause, {"key": "A FIELD THAT CLIENTS SET"})
            return self._surprise("the server chooses the id of a new item.", {"key": key})
        lines = [line for status, line in self._rejections if status not in (404, 405, 501)]
        statuses = {status for status, _ in self._rejections}
        cause = f"a scratch item could not be created.\n  {(lines or [self._rejections[0][1]])[0]}"
        if statuses & {401, 403}:
            service = self._ledger.service
            hint = f"Give services.{service} `headers` that may create and delete these."
            return Surprise(f"{self._subject}: {cause}\n  {hint}")
        if not lines:
            return self._surprise(cause, {"path": "THE PATH OF ONE ITEM"})
        needed = ", ".join(f"{''.join(name)}: VALUE" for name in _REQUIRED_FIELD.findall(lines[0]))
        return self._surprise(cause, {"example": f"{{{needed or 'FIELD: VALUE'}}}"})

    @property
    def _subject(self) -> str:
        return f'service "{self._ledger.service}", kind "{self._collection.kind}"'

    def _surprise(self, cause: str, declaration: dict[str, str]) -> Surprise:
        lines = {"path": self._declared.path, **declaration}
        return Surprise(
            f"{self._subject}: {cause}\n"
            f"  Declare under services.{self._ledger.service}.resources:\n"
            f"    {self._collection.kind}:\n"
            + "\n".join(f"      {name}: {value}" for name, value in lines.items())
        )


def _ways(layout: Layout) -> list[Layout]:
    """Return the ways in which an item might be created, the declared one first."""
    ways = [replace(layout, create="POST")]
    if not layout.key:
        # Before PUT, since once the id's field is learned this is the first way that is tried.
        if not layout.id and layout.name_field != "id":
            ways.append(replace(layout, create="POST", id="id"))
        ways += [replace(layout, create="PUT"), replace(layout, create="PUT", puts_id=True)]
    return sorted(ways, key=lambda way: way.create != layout.create)


def _holds(value: Json, entry: Entry, name: str | int) -> bool:
    own = (str(name), entry.ref.ids[-1])
    return isinstance(value, dict) and any(as_id(item) in own for item in value.values())


def _is_hidden(sent: Json, shown: Json) -> bool:
    return sent is not None and (shown is MISSING or ("***" in dumps(shown) and shown != sent))
