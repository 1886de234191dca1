"""The interface behind which everything that replayeval knows about a service stands."""

from __future__ import annotations

import abc
from collections.abc import Collection, Iterable, Mapping, Sequence
from random import Random
from types import MappingProxyType

from replayeval.adapters.client import Client
from replayeval.adapters.errors import Refused, Surprise
from replayeval.adapters.mock_state import MockState
from replayeval.adapters.scratch import Scratch, Workbench, scratch_name
from replayeval.adapters.simulation import Simulation
from replayeval.adapters.values import RESTORE_ONLY, Group, Meaning, ResourceKind
from replayeval.core.diff import MISSING, Difference, differences
from replayeval.core.http import Request, Response
from replayeval.core.jsontext import Json, JsonObject, loads
from replayeval.service.fields import steps, with_value
from replayeval.service.state import Address, Document


class Adapter(abc.ABC):
    """One service: what its requests mean, how to work on it, and what it would answer.

    A subclass sets `kinds` and writes the six abstract methods. The others have defaults that suit
    most services. Requests are relative to the service's `url`. Keys of the service in a suite
    that replayeval does not know are passed to the constructor.
    """

    kinds: Mapping[str, ResourceKind] = MappingProxyType({})
    headers: Collection[str] = ()
    """Headers, by lower-case name, that change what a request means or that clients read."""
    volatile: Collection[str] = ()
    """Names of the fields and query parameters, in requests and answers, that hold generated
    values such as revisions. `verify` compares them by type and not by value."""
    reads_may_lag = True
    """Whether a write may take a moment to show. If so, one that changes nothing is waited for."""
    advice = "If it writes a resource, teach the adapter's `meaning` about it."
    """What to tell someone whose write is not understood."""

    # What resources there are.

    def kind(self, name: str) -> ResourceKind | None:
        """Return a kind. Override this where `kinds` cannot list them all."""
        return self.kinds.get(name)

    def id_of(self, address: Address, document: Document) -> Json:
        """Return what `$id_of` gives for a resource."""
        return address.path if self.kind_of(address).slashes else address.keys[-1]

    def secrets(self, address: Address, document: Document) -> Iterable[str]:
        """Yield the values in a resource that are secrets, whatever their fields are called."""
        return ()

    def secrets_in_answer(self, request: Request, response: Response) -> Iterable[str]:
        """Yield the secrets in an answer that belong to no resource. It goes with `secrets`."""
        return ()

    # What a request means.

    @abc.abstractmethod
    def meaning(self, request: Request) -> Meaning | None:
        """Return what a request does, or None if it is not understood.

        When in doubt return None, since a write that is not understood is never sent live.
        """

    def reach(self, client: Client, request: Request) -> Meaning | None:
        """Return all that a write may change on the real service. May read, or raise `Refused`."""
        return self.meaning(request)

    def succeeded(self, request: Request, response: Response) -> bool:
        """Return whether the service applied a write. Some say `200 false` when they did not."""
        return response.ok

    def shown(
        self, client: Client, request: Request, response: Response
    ) -> Mapping[Address, Document | None]:
        """Return the resources that a live answer held, which a replay must then hold too.

        None stands for a document that replayeval must `read`. Those of a list may be abridged.
        """
        meaning = self.meaning(request) or Meaning()
        addresses = list(meaning.reads)
        if response.ok:
            # Without knowing a list's form, a member counts as shown if its name is in the text.
            text = response.body.decode("utf-8", "replace")
            for group in meaning.lists:
                members = self.list(client, group) or ()
                addresses += [address for address in members if address.keys[-1] in text]
        return dict.fromkeys(addresses)

    def created(self, client: Client, group: Group, response: Response) -> Sequence[Address]:
        """Return what the answer to a create may name. Otherwise `list` shows what is new."""
        return ()

    # How to work on the real service.

    @abc.abstractmethod
    def read(self, client: Client, address: Address) -> Document | None:
        """Return a resource's fields. Return None only if the service says that it is missing."""

    @abc.abstractmethod
    def list(self, client: Client, group: Group) -> Mapping[Address, Document] | None:
        """Return every member of a group, over all pages, or None if there is no way to list it.

        The documents may be abridged, or even empty.
        """

    @abc.abstractmethod
    def put(
        self, client: Client, address: Address, fields: Document, current: Document | None
    ) -> None:
        """Make a resource hold these fields, what the service adds, and nothing else.

        `current` is what it holds now. Raise `Refused` if the service turns the write down.
        """

    @abc.abstractmethod
    def remove(self, client: Client, address: Address, current: Document) -> None:
        """Delete a resource so that nothing is left of it, or raise `Refused`."""

    def definitions(self, client: Client, kind: str) -> Mapping[Address, Document]:
        """Return the `read_only` resources that the mock needs for a kind, such as its schema."""
        return {}

    def own_address(self, client: Client, address: Address, document: Document) -> Address:
        """Return a resource's address under its own id, where it answers to other spellings too."""
        return address

    def put_back(
        self, client: Client, address: Address, saved: Document, current: Document | None
    ) -> None:
        """Make a lent resource hold what `read` returned before it was changed."""
        self.put(client, address, self.without_generated(address, saved), current)

    def check_loan(
        self, client: Client, address: Address, saved: Document, fields: Document | None
    ) -> None:
        """Raise `Refused` with the reason if a lent resource could not be put back exactly.

        It is about to be given `fields`, or to be deleted if that is None.
        """
        if fields is None and self.kind_of(address).named_by:
            raise Refused("the server would give a copy another id")

    def children(self, client: Client, address: Address) -> Sequence[Address]:
        """Return what is nested directly under a resource. Undo never deletes other people's."""
        children: list[Address] = []
        for group in self.groups_under(address):
            children += self.list(client, group) or ()
        return children

    def dependents(self, client: Client, address: Address, *, lent: bool) -> Sequence[Address]:
        """Return what deleting a resource may delete or change with it, innermost first."""
        dependents: list[Address] = []
        for child in self.children(client, address):
            dependents += self.dependents(client, child, lent=lent)
            dependents.append(child)
        return dependents

    def check(self, bench: Workbench, group: Group, sample: Document) -> None:
        """Before a kind is first written, prove that what is made can be removed again.

        `sample` holds fields that are about to be written. Where a scratch resource is turned
        down, as by a narrow policy, the command goes on.
        """
        address = group.item(scratch_name())
        if self.read(bench.client, address) is not None:
            raise Surprise(f"{address} cannot exist, and yet `read` returned it")
        fields = {**bench.example, **self.without_generated(address, sample)}
        try:
            address, _ = bench.create(address, fields)
        except Refused:
            return
        bench.remove(address)

    def group_of(self, address: Address) -> Group:
        """Return the namespace or folder that holds a resource. The census lists it."""
        depth = min(len(self.kind_of(address).keys), len(address.keys)) - 1
        folder = "".join(f"{key}/" for key in address.keys[depth:-1])
        return Group(address.kind, address.keys[:depth], folder)

    def census_groups(self) -> Sequence[Group]:
        """Return what every census lists, besides the groups that a command names or writes."""
        return ()

    def differences(self, address: Address, old: Document, new: Document) -> Sequence[Difference]:
        """Return how a resource has changed, leaving out what the service keeps up to date."""
        generated = [steps(path) for path in self.kind_of(address).generated]
        return [
            difference
            for difference in differences(old, new)
            if not any(difference.path[: len(path)] == path for path in generated)
        ]

    def explains(
        self, address: Address, old: Document | None, fields: Document, new: Document
    ) -> bool:
        """Return whether writing `fields` to a resource could have made `new` out of `old`."""
        # By default the service may add fields, and must keep each one that it was sent.
        changed = self.differences(address, fields, new)
        return all(difference.old is MISSING for difference in changed)

    def ignored_field(
        self, address: Address, old: Document | None, fields: Document, new: Document
    ) -> str | None:
        """Return a field of a seed that the service did not take. The case then cannot run."""
        for name, value in fields.items():
            if not self.explains(address, new, {name: value}, new):
                return name
        return None

    def moves_by_itself(self, address: Address, difference: Difference) -> bool:
        """Return whether the service makes such a change unasked, as it does to a status."""
        return False

    def sign(self, request: Request) -> Request:
        """Return one of replayeval's own requests, whose URL is absolute, ready to be sent."""
        return request

    def notes(self) -> JsonObject:
        """Return what this command has found out, for the journal to keep. Never a credential."""
        return {}

    def resume(self, notes: JsonObject) -> None:  # noqa: B027 - most adapters keep no notes
        """Take back the notes of a command that was killed, before its undo is finished."""

    # What the service would answer.

    @abc.abstractmethod
    def answer(self, request: Request, state: MockState) -> Response:
        """Answer as the service would, and change `state` as it would. Or raise `Unknown`."""

    def complete(self, address: Address, fields: Document, state: MockState) -> Document:
        """Return what `read` would give after a `put` of these fields to a new resource."""
        return fields

    def stand_ins(self, address: Address, document: Document) -> Sequence[str]:
        """Return the JSON Pointers of the fields that the mock has made up in a document."""
        return ()

    def simulation(
        self, base_url: str, recorded: Mapping[Address, Sequence[Document]]
    ) -> Simulation:
        """Return a mock of the service that holds nothing yet."""
        return Simulation(self, base_url, recorded)

    # How `verify` tests all the above.

    def exercise(self, client: Client, random: Random, scratch: Scratch) -> None:
        """Send one random operation on scratch resources. Take every choice from `random`.

        It runs twice with the same seed, on the mock and on the real service, and the answers are
        compared. The default uses the live operations; override it to cover what tools send.
        """
        address = random.choice(scratch.addresses)
        operation = random.choice(["list", "put", "put", "remove"])
        fields = random.choice(scratch.samples[address.kind])
        current = self.read(client, address)
        if operation == "list":
            self.list(client, scratch.group)
        elif operation == "put":
            self.put(client, address, fields, current)
        elif current is not None:
            self.remove(client, address, current)

    def comparable(self, request: Request, response: Response, others: Collection[Address]) -> Json:
        """Return what `verify` compares of a body. `others` are other people's resources."""
        meaning = self.meaning(request) or Meaning()
        if any(group.holds(address) for group in meaning.lists for address in others):
            return None  # The mock's world is closed, so its list is bound to be shorter.
        try:
            return loads(response.body)
        except ValueError:
            return response.body.decode("utf-8", "replace")

    # What follows from `kinds`. There is no need to override these.

    def kind_of(self, place: Address | Group) -> ResourceKind:
        kind = self.kind(place.kind)
        if kind is None:
            raise Refused(f'{type(self).__name__} has no kind "{place.kind}" in its `kinds`')
        return kind

    def ancestors(self, place: Address | Group) -> Sequence[Address]:
        """Return the resources that something is nested under, outermost first."""
        parent_kind = self.kind_of(place).parent
        if parent_kind is None:
            return []
        depth = len(self.kinds[parent_kind].keys)
        outer_keys = place.keys[:-1] if isinstance(place, Address) else place.keys
        if len(outer_keys) < depth:
            return []  # Its kind `may_lack_parent`, and it does.
        parent = Address(parent_kind, place.keys[:depth])
        return [*self.ancestors(parent), parent]

    def groups_under(self, address: Address) -> Sequence[Group]:
        """Return the groups that are nested directly under a resource."""
        return [
            Group(name, address.keys)
            for name, kind in self.kinds.items()
            if kind.parent == address.kind and len(kind.keys) == len(address.keys) + 1
        ]

    def without_generated(self, address: Address, document: Document) -> Document:
        """Return a document with only the fields that a write can set."""
        for path in (*self.kind_of(address).generated, RESTORE_ONLY):
            document = with_value(document, path, MISSING)
        return document
