"""The adapter that a suite's `resources` describe."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict
from functools import cached_property
from random import Random
from typing import cast

from replayeval.adapters.adapter import Adapter
from replayeval.adapters.bodies import is_ambiguous, json_in
from replayeval.adapters.client import Client
from replayeval.adapters.declared import stamps
from replayeval.adapters.declared.first_write import FirstWriteCheck
from replayeval.adapters.declared.live_kind import KindFindings, LiveKind, collection_of
from replayeval.adapters.declared.loans import Loans
from replayeval.adapters.declared.meaning import Reach, call_of, meaning_of
from replayeval.adapters.declared.mock import RuleSimulation, RuleState
from replayeval.adapters.declared.pages import next_pages, possible_ids, read_page
from replayeval.adapters.declared.probing.exercise import exercise
from replayeval.adapters.declared.reading import Reader
from replayeval.adapters.declared.writing import Writer
from replayeval.adapters.errors import Refused
from replayeval.adapters.mock_state import MockState
from replayeval.adapters.scratch import Scratch, Workbench
from replayeval.adapters.simulation import Simulation
from replayeval.adapters.values import Group, Meaning, ResourceKind
from replayeval.core.diff import Difference
from replayeval.core.http import Request, Response
from replayeval.core.jsontext import Json, JsonObject
from replayeval.service.description import ServiceDescription, written
from replayeval.service.fields import list_of, value_at
from replayeval.service.kind import Kind
from replayeval.service.route import REVISION
from replayeval.service.state import Address, Document, as_id


class DeclaredAdapter(Adapter):
    """An ordinary HTTP API. Extend it to override one answer or one live operation.

    `declared` is what people wrote, and decides what may be written live. `known` adds what was
    learned from traffic, and decides what the mock answers.
    """

    advice = (
        "If it writes a resource, declare its kind, as in "
        '`resources: {configs: "/configs/{name}"}`, or correct the `path`.\n'
        "  If it creates an item by a POST to the item, give the kind `routes: {POST item: {}}`.\n"
        "  If the service is not REST, write an adapter: see docs/adapters.md."
    )
    defers_doubts = False
    """Answer a write whose effect is in doubt, and refuse only what would show that effect."""

    def __init__(self, declared: ServiceDescription, known: ServiceDescription | None = None):
        self.declared, self.known = declared, known or declared
        self.kinds = {name: self._resource_kind(name) for name in self.known.resources}
        revisions = (name for kind in self.known.resources.values() for name in _revisions(kind))
        self.volatile = {*self.volatile, *revisions}

    def _resource_kind(self, name: str) -> ResourceKind:
        kind = self.known.resources[name]
        return ResourceKind(
            keys=kind.parameters,
            generated=kind.server_fields,
            example=kind.example,
            read_only=kind.read_only,
            parent=self.known.parents.get(name),
            named_by=kind.key if kind.server_chooses_id else None,
            may_rename=True,
            naming_fields={kind.key or kind.id_field, kind.id_field, "id", *kind.parameters},
            references={
                f: to.kind for f, to in kind.references.items() if not (to.by or list_of(f))
            },
        )

    @cached_property
    def live_kinds(self) -> dict[str, LiveKind]:
        """The kinds that may be worked on live. One that was only learned is not among them."""
        return {
            name: LiveKind(name, self.known.resources[name], declared)
            for name, declared in self.declared.resources.items()
        }

    def id_of(self, address: Address, document: Document) -> Json:
        known = self.known.resources[address.kind]
        kind = self.live_kinds.get(address.kind) or LiveKind(address.kind, known, known)
        ids = [id for name in kind.id_fields if as_id(id := value_at(document, name))]
        for id in ids:
            if as_id(id) == address.keys[-1]:
                return id
        return ids[0] if ids and kind.key else address.keys[-1]

    def meaning(self, request: Request) -> Meaning | None:
        call = call_of(self.declared, request)
        return meaning_of(self.live_kinds[call.name], call) if call else None

    def reach(self, client: Client, request: Request) -> Meaning | None:
        meaning, call = self.meaning(request), call_of(self.declared, request)
        if call is None or meaning != meaning_of(self.live_kinds[call.name], call):
            return meaning  # A subclass knows better.
        return Reach(self, client, call).meaning()

    def shown(
        self, client: Client, request: Request, response: Response
    ) -> Mapping[Address, Document | None]:
        call = call_of(self.declared, request)
        if call is None or not call.is_read:
            return super().shown(client, request, response)
        kind, body = self.live_kinds[call.name], json_in(response)
        is_plain = request.method != "HEAD" and response.status == 200 and not response.cut
        if not call.is_item:
            page = read_page(kind, body) if is_plain else None
            group = Group(call.name, call.ids)
            reader = Reader(self, client)
            rows = (page and reader.by_id(group, page.items)) or {}
            return {**dict.fromkeys(reader.owners(call)), **rows}
        item = Address(call.name, call.ids)
        if not response.ok and response.status != 304:
            return {}
        reads_as_declared = type(self).read is DeclaredAdapter.read
        if not (is_plain and reads_as_declared) or call.query or call.target != "item":
            return {item: None}
        is_item = isinstance(body, dict) or isinstance(value_at(body, kind.envelope), dict)
        return {item: kind.saved(body)} if is_item else {}

    def created(self, client: Client, group: Group, response: Response) -> Sequence[Address]:
        kind = self.live_kinds[group.kind]
        items = [group.item(id) for id in possible_ids(kind, json_in(response))]
        link = client.relative(response.headers.get("location", ""), kind.url(group))
        located = self.meaning(Request("GET", link)) if link else None
        linked = [item for item in located.reads if group.holds(item)] if located else []
        return [*linked, *items]

    def read(self, client: Client, address: Address) -> Document | None:
        return Reader(self, client).read(self._spelled(address))

    def list(self, client: Client, group: Group) -> Mapping[Address, Document] | None:
        members = Reader(self, client).members(Group(group.kind, group.keys))
        return members and {item: row for item, row in members.items() if group.holds(item)}

    def put(
        self, client: Client, address: Address, fields: Document, current: Document | None
    ) -> None:
        Writer(self, client, address, current).put(fields)

    def remove(self, client: Client, address: Address, current: Document) -> None:
        Writer(self, client, address, current).remove()

    def own_address(self, client: Client, address: Address, document: Document) -> Address:
        return Reader(self, client).own_address(address, document)

    def put_back(
        self, client: Client, address: Address, saved: Document, current: Document | None
    ) -> None:
        if type(self).put is DeclaredAdapter.put:
            Writer(self, client, address, current).put_back(saved)
        else:
            super().put_back(client, address, saved, current)

    def check_loan(
        self, client: Client, address: Address, saved: Document, fields: Document | None
    ) -> None:
        Loans(self, client).check(address, saved, fields)

    def dependents(self, client: Client, address: Address, *, lent: bool) -> Sequence[Address]:
        return Loans(self, client).dependents(address, lent=lent)

    def check(self, bench: Workbench, group: Group, sample: Document) -> None:
        FirstWriteCheck(self, bench, group).run(bench.example, sample)

    def group_of(self, address: Address) -> Group:
        return collection_of(address)

    def census_groups(self) -> Sequence[Group]:
        return [Group(name) for name in self.live_kinds if len(self.kinds[name].keys) == 1]

    def groups_under(self, address: Address) -> Sequence[Group]:
        return [group for group in super().groups_under(address) if group.kind in self.live_kinds]

    def differences(self, address: Address, old: Document, new: Document) -> Sequence[Difference]:
        return stamps.changed_settings(self.live_kinds[address.kind], old, new)

    def explains(
        self, address: Address, old: Document | None, fields: Document, new: Document
    ) -> bool:
        return stamps.could_follow(self.live_kinds[address.kind], old or {}, fields, new)

    def ignored_field(
        self, address: Address, old: Document | None, fields: Document, new: Document
    ) -> str | None:
        """A service may respell a value, so only one that is still the old one counts."""
        found = self.live_kinds[address.kind].found
        otherwise = found.supplied if old is None else old
        for name, value in fields.items():
            held = new.get(name, value)
            is_old = held != value and name in otherwise and held == otherwise[name]
            if is_old and not isinstance(held, dict) and name not in found.hidden:
                return name
        return None

    def moves_by_itself(self, address: Address, difference: Difference) -> bool:
        return stamps.is_progress(self.live_kinds[address.kind], difference.path)

    def notes(self) -> JsonObject:
        """The kinds are kept whole, since undo must not depend on a suite that may be edited."""
        found = {name: asdict(kind.found) for name, kind in self.live_kinds.items()}
        return {**self._settings, "found": found}

    @cached_property
    def _settings(self) -> JsonObject:
        kinds = self.live_kinds.items()
        return {
            "declared": {name: written(kind.declared) for name, kind in kinds},
            "known": {name: written(kind.kind) for name, kind in kinds},
        }

    def resume(self, notes: JsonObject) -> None:
        declared = {
            name: self._with_suites_deletes(name, settings)
            for name, settings in notes["declared"].items()
        }
        self.declared, self.known = (
            ServiceDescription(resources={n: Kind.model_validate(k) for n, k in kinds.items()})
            for kinds in (declared, notes["known"])
        )
        self.kinds = {name: self._resource_kind(name) for name in self.known.resources}
        self.live_kinds = {
            name: LiveKind(
                name,
                self.known.resources[name],
                self.declared.resources[name],
                KindFindings(**found),
            )
            for name, found in notes["found"].items()
        }

    def _with_suites_deletes(self, name: str, settings: JsonObject) -> JsonObject:
        """Add the suite's ways to delete to a journal's kind. Its undo may have lacked them."""
        now = self.declared.resources.get(name)
        if now is None or now.path != settings["path"]:
            return settings
        routes = written(now).get("routes", {})
        deletes = {key: route for key, route in routes.items() if key.startswith("DELETE ")}
        return {**settings, "routes": {**settings.get("routes", {}), **deletes}}

    def answer(self, request: Request, state: MockState) -> Response:
        # A subclass is handed a checked view of the state, which passes this call on.
        return cast(RuleState, state).answer(request)

    def simulation(
        self, base_url: str, recorded: Mapping[Address, Sequence[Document]]
    ) -> Simulation:
        return RuleSimulation(self, base_url, recorded)

    def exercise(self, client: Client, random: Random, scratch: Scratch) -> None:
        exercise(self, client, random, scratch)

    def comparable(self, request: Request, response: Response, others: Collection[Address]) -> Json:
        """Other people's rows shift a list's pages and counts, so then only ours are compared.

        Rows in a random order are sorted by name, since no two runs would agree on it.
        """
        call, body = call_of(self.declared, request), json_in(response)
        if call is None or call.is_item or not call.is_read or not response.ok:
            return body
        kind, group = self.live_kinds[call.name], Group(call.name, call.ids)
        theirs = {item.keys[-1] for item in others if item.kind == group.kind}
        is_random = all(map(kind.kind.is_random_order, kind.kind.listing.order))
        if not (theirs or is_random) or (page := read_page(kind, body)) is None:
            return body
        if next_pages(request.url, response, len(page.items), 1):
            return None
        ours = [row for row in page.items if theirs.isdisjoint(possible_ids(kind, row)[:1])]
        by_name = {kind.key_in(row) or kind.id_in(row) or "": row for row in ours}
        if is_random and len(by_name) == len(ours):  # Namesakes can only be paired by their ids.
            ours = [by_name[name] for name in sorted(by_name)]
        # The rows keep their place, so that the names of the stand-ins in them still apply.
        return ours if page.wrapper is None else {page.wrapper: ours}

    def _spelled(self, address: Address) -> Address:
        if address.kind not in self.live_kinds:
            raise Refused(f'"{address.kind}" was only learned; declare it under `resources`')
        if is_ambiguous(self.live_kinds[address.kind].url(address).partition("?")[0]):
            raise Refused(f"{address} cannot be spelled safely in a path")
        return address


def _revisions(kind: Kind) -> list[str]:
    """Return the fields and query parameters in which requests send an item's revision back."""
    conditions = (pair for key in kind.route_keys for pair in key.conditions)
    places = [place for place, wanted in conditions if wanted == REVISION]
    return [place.lstrip("?").rpartition(".")[2] for place in places]
