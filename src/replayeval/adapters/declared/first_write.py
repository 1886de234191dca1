"""Before a kind is first written: make, read and delete a scratch item, to be sure that we can.

The declared way to create is tried first, and then the other usual ways, so that a surprise can
print the declaration that works.
"""

from __future__ import annotations

import re
import secrets
from collections.abc import Iterator
from typing import TYPE_CHECKING

from replayeval.adapters.bodies import json_in, shown_fields
from replayeval.adapters.declared.advice import Advice, FailedCreates, required_fields
from replayeval.adapters.declared.live_kind import NO_SUCH_ROUTE, POST_TO_ITEM, LiveKind
from replayeval.adapters.declared.names import folded, forms, name_in
from replayeval.adapters.declared.pages import read_page
from replayeval.adapters.declared.reading import list_request
from replayeval.adapters.errors import IF_NOTHING_IS_MISSING, IF_THERE_IS_NO_LIST, Refused
from replayeval.adapters.scratch import Workbench
from replayeval.adapters.values import RESTORE_ONLY, Group
from replayeval.core.diff import MISSING, same
from replayeval.core.http import Exchange, media_type
from replayeval.core.jsontext import Json, dumps
from replayeval.service.fields import value_at
from replayeval.service.state import Address, Document, as_id

if TYPE_CHECKING:
    from replayeval.adapters.declared.adapter import DeclaredAdapter


class FirstWriteCheck:
    """Leaves what it finds out in the adapter's `live_kinds`, or raises `Surprise`."""

    def __init__(self, adapter: DeclaredAdapter, bench: Workbench, collection: Group) -> None:
        self._adapter, self._bench, self._client = adapter, bench, bench.client
        self._collection = collection
        self._as_declared = self._kind
        self._envelopes = [self._kind.envelope]
        self._list_type = ""
        """The content type of the kind's list."""
        self._missing_read: tuple[str, Exchange] | None = None
        """The id that was read to see how a missing item is answered, and that exchange."""
        self._attempts = FailedCreates()
        self._number: int | None = None
        self._name_may_be_at_fault = False

    @property
    def _kind(self) -> LiveKind:
        return self._adapter.live_kinds[self._collection.kind]

    @_kind.setter
    def _kind(self, kind: LiveKind) -> None:
        self._adapter.live_kinds[self._collection.kind] = kind

    @property
    def _advice(self) -> Advice:
        return Advice(self._client.service, self._as_declared)

    def run(self, example: Document, sample: Document) -> None:
        """`sample` is about to be written, and stands in where the example is not enough."""
        headers = self._client.headers
        if media_type(headers).endswith("+json"):
            self._kind = self._kind.finding(content_type=headers["content-type"])
        self._look_around()
        self._as_declared = self._kind
        item, document, sent = self._find_a_way_to_create(example, sample)
        self._forget_read_of_odd_id(item.keys[-1])
        try:
            self._note_what_it_holds(item, document, sent)
            self._require_as_declared()
            self._require_listed(item)
            if self._bench.may_borrow:
                self._try_to_put_back(item, document, sample)
        finally:
            self._bench.remove(item)
        self._show_list_order(sent)

    def _forget_read_of_odd_id(self, real_id: str) -> None:
        """Where ids turn out to be numbers, the answer for another id says nothing of theirs."""
        if self._kind.key and self._missing_read and real_id.isdecimal():
            id, read = self._missing_read
            if not id.isdecimal():
                self._bench.history[:] = [each for each in self._bench.history if each is not read]

    def _try_to_put_back(self, item: Address, document: Document, sample: Document) -> None:
        """Find out whether we can update at all, before a tool changes something that is lent."""
        objections = []
        # Some services refuse an update that changes nothing, so other values get a try too.
        for saved in (document, {**document, **self._kind.unnamed(sample)}):
            try:
                with self._client.off_the_record():
                    self._bench.put_back(item, saved)
                return
            except Refused as refusal:
                objections.append(str(refusal).replace(item.keys[-1], "NAME"))
        self._kind = self._kind.finding(refused_update=objections[0])

    def _show_list_order(self, fields: Document) -> None:
        """Items made out of alphabetical order teach the mock how lists are sorted."""
        first, *others = sorted((self._new_name() for _ in range(3)), key=lambda n: (len(n), n))
        made = [self._create(name, fields) for name in (*others, first)]
        self._adapter.list(self._client, self._collection)
        for item, _ in filter(None, reversed(made)):
            self._bench.remove(item)

    def _new_name(self) -> str:
        if self._number is None:
            return name_in(self._kind.found.name_form)
        # Not far above the others: a service may count on from the highest id that it has seen.
        self._number += 20 + secrets.randbelow(80)
        return str(self._number)

    def _look_around(self) -> None:
        """List the kind, read a missing item, and see from both whether ids are numbers."""
        if not self._kind.scope:
            listed = self._client.send(list_request(self._kind, self._collection))
            self._list_type = media_type(listed.headers)
            page = read_page(self._kind, json_in(listed))
            self._envelopes.append((page and page.wrapper) or "")
        self._envelopes += ["data", ""]
        members = self._adapter.list(self._client, self._collection)
        ids = [item.keys[-1] for item in members or ()]
        is_numeric = bool(ids) and all(id.isdecimal() for id in ids)
        missing = self._collection.item(self._kind.unused_id(ids, name_in(self._forms()[0])))
        response = self._client.get(self._kind.url(missing))
        self._missing_read = missing.keys[-1], self._bench.history[-1]
        if self._kind.key and response.status in (400, 422):
            self._bench.history.pop()  # The server's ids have a form, so this was no missing item.
        if response.ok and self._is_taken_for_an_item(missing):
            raise self._advice.to_declare(
                f"GET {self._kind.kind.path} answered {response.status} for an item that cannot "
                "exist, so what is there cannot be told from what is not.\n"
                f"  {IF_NOTHING_IS_MISSING}\n  Otherwise the path is wrong.",
                {"path": "THE PATH OF ONE ITEM"},
            )
        names_are_words = not all(name.isdecimal() for name in self._known_names())
        wants_a_number = response.status in (400, 422) and not ids and not names_are_words
        if not self._kind.key and (is_numeric or wants_a_number):
            self._number = max(map(int, ids), default=0)
        self._kind = self._kind.finding(
            has_list=bool(members), numeric_names=self._number is not None
        )

    def _is_taken_for_an_item(self, missing: Address) -> bool:
        with self._client.off_the_record():
            return self._adapter.read(self._client, missing) is not None

    def _known_names(self) -> list[str]:
        example = as_id(value_at(self._kind.kind.example, self._kind.name_field))
        return [*filter(None, [example]), *self._bench.names]

    def _forms(self) -> list[str]:
        kind = self._kind
        accepted = kind.declared.accepts.get(kind.name_field)
        pattern = (accepted and accepted.pattern) or (
            None if kind.key else kind.declared.id_pattern
        )
        return forms(self._known_names(), pattern)

    def _find_a_way_to_create(
        self, example: Document, sample: Document
    ) -> tuple[Address, Document, Document]:
        """Return the scratch item, what it holds, and the fields that were sent."""
        bodies = [self._as_declared.unnamed(example)]
        if (fuller := self._as_declared.unnamed({**example, **sample})) != bodies[0]:
            bodies.append(fuller)
        history = self._bench.history
        start = len(history)
        for form in self._forms():
            self._name_may_be_at_fault = False
            self._kind = named = self._as_declared.finding(name_form=form)
            name = self._new_name()
            for fields in bodies:
                for candidate in self._candidates(named):
                    self._kind, latest = candidate, len(history)
                    if made := self._try(name, fields):
                        if self._kind.id != self._as_declared.id:
                            # The next recording knows the field. Its evidence must be the same.
                            del history[start:latest]
                        return (*made, fields)
            if self._number is not None or not self._name_may_be_at_fault:
                break
            # A write to an item with a bad name would teach a wrong answer for a missing item.
            history[start:] = [each for each in history[start:] if not self._is_bad_name(each)]
        self._kind = self._as_declared
        raise self._advice.on_no_create(self._attempts, example, sample)

    def _is_bad_name(self, exchange: Exchange) -> bool:
        meaning = self._adapter.meaning(exchange.request)
        return bool(meaning and meaning.writes) and not exchange.response.ok

    def _candidates(self, declared: LiveKind) -> Iterator[LiveKind]:
        seen = set()
        for envelope in self._envelopes:  # Grows as answers show their wrapping.
            first = declared.request_envelope if envelope == declared.envelope else envelope
            for request_envelope in (first, ""):
                if (envelope, request_envelope) not in seen:
                    seen.add((envelope, request_envelope))
                    wrapped = declared.finding(envelope=envelope, request_envelope=request_envelope)
                    yield from filter(self._is_safe_to_try, _ways(wrapped))

    def _is_safe_to_try(self, way: LiveKind) -> bool:
        """Where items are made by PUT, a POST to the collection may change all of them at once."""
        lacks_put = all(status in NO_SUCH_ROUTE for status, _ in self._attempts.rejections)
        return way.create != "POST" or self._as_declared.declared.create != "PUT" or lacks_put

    def _try(self, name: str, fields: Document) -> tuple[Address, Document] | None:
        made = self._create(name, fields)
        if (
            made is None
            and self._attempts.rejections[-1][0] == 415
            and self._list_type.endswith("+json")
        ):
            # A service that answers in a dialect of JSON may insist on being spoken to in it.
            self._attempts.rejections.pop()
            self._kind = self._kind.finding(content_type=self._list_type)
            made = self._create(name, fields)
        if made is None:
            if self._attempts.rejections[-1][0] == 401:
                raise self._advice.on_no_create(self._attempts, {}, {})
            return None
        kind, (item, saved) = self._kind, made
        document, names = shown_fields(saved), (name, item.keys[-1])
        wrappers = [field for field, value in document.items() if _holds_one_of(value, names)]
        is_unwrapped = kind.id_in(document) or kind.key_in(document) or fields.keys() & document
        actual = kind.key_in(document) if kind.key else item.keys[-1]
        if wrappers and not is_unwrapped and not _holds_one_of(document, names):
            self._envelopes.append(wrappers[0])
        elif actual != name:
            is_respelled = folded(actual or "").replace("-", "") == folded(name).replace("-", "")
            self._name_may_be_at_fault |= is_respelled
            self._attempts.renamed = self._attempts.renamed or document
        elif not kind.envelope or kind.envelope == "0" or RESTORE_ONLY in saved:
            return made
        self._bench.remove(item)
        return None

    def _create(self, name: str, fields: Document) -> tuple[Address, Document] | None:
        try:
            return self._bench.create(self._collection.item(name), fields)
        except Refused as refusal:
            line = str(refusal).replace(name, "NAME")
            status = int(match[1]) if (match := re.search(r" answered (\d+)", line)) else 0
            self._attempts.rejections.append((status, line))
            is_invalid = status in (400, 403, 422) and not required_fields(line)
            self._name_may_be_at_fault |= is_invalid
            return None

    def _note_what_it_holds(self, item: Address, saved: Document, sent: Document) -> None:
        kind, again = self._kind, self._adapter.read(self._client, item) or {}
        document = shown_fields(saved)
        names = (*kind.id_fields, *(name for name in document if name != kind.key))
        id = next((n for n in names if as_id(value_at(document, n)) == item.keys[-1]), None)
        outside, later = saved.get(RESTORE_ONLY, {}), again.get(RESTORE_ONLY, {})
        self._kind = kind.finding(
            id=id or kind.id,
            restless=[name for name in document if not same(document[name], again.get(name))],
            supplied={n: v for n, v in document.items() if n not in (*sent, id, kind.key)},
            beside={n: v for n, v in outside.items() if same(v, later.get(n))},
            hidden=[name for name in sent if _is_hidden(sent[name], document.get(name, MISSING))],
        )

    def _require_as_declared(self) -> None:
        declared, found = self._as_declared, self._kind
        needed = {}
        if found.envelope != declared.envelope:
            needed["envelope"] = found.envelope or '""'
        if needed and found.request_envelope != found.envelope:
            needed["request_envelope"] = '""'
        usual = declared.create or (found.create if not needed else "POST")
        if found.create not in (usual, POST_TO_ITEM):
            needed["create"] = str(found.create)
        if needed:
            raise self._advice.to_declare(
                "the service does not follow the declared conventions.", needed
            )

    def _require_listed(self, item: Address) -> None:
        if not self._kind.key:
            return
        for seconds in (0, 0.25, 1):  # A list may lag behind a write.
            self._client.pause(seconds)
            members = self._adapter.list(self._client, self._collection)
            if item in (members or ()):
                self._kind = self._kind.finding(has_list=True)
                return
        cause = (
            f"{list_request(self._kind, self._collection)} does not show a new item by its id, "
            f'so items cannot be found by "{self._kind.key}".'
        )
        if members is None:
            cause += f"\n  {IF_THERE_IS_NO_LIST}"
            raise self._advice.to_declare(
                cause, {"list": "METHOD AND PATH OF THE REQUEST THAT LISTS THEM"}
            )
        raise self._advice.to_declare(cause, {"id": "THE FIELD THAT HOLDS THE ID"})


def _ways(kind: LiveKind) -> list[LiveKind]:
    """Return the ways in which an item might be created, the declared one first."""
    ways = [kind.finding(create="POST")]
    if not kind.key:
        # Before PUT, since once the id's field is learned this is the first way that is tried.
        if not kind.id and kind.name_field != "id":
            ways.append(kind.finding(create="POST", id="id"))
        ways += [kind.finding(create="PUT"), kind.finding(create="PUT", puts_id=True)]
        ways.append(kind.finding(create=POST_TO_ITEM))
    return sorted(ways, key=lambda way: way.create != kind.create)


def _holds_one_of(value: Json, names: tuple[str, ...]) -> bool:
    return isinstance(value, dict) and any(as_id(item) in names for item in value.values())


def _is_hidden(sent: Json, shown: Json) -> bool:
    return sent is not None and (shown is MISSING or ("***" in dumps(shown) and shown != sent))
