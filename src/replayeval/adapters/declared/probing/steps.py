"""Requests about scratch items, written without ids, so that any service can be sent them."""

from __future__ import annotations

import dataclasses
import re
import uuid
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from random import Random
from typing import TYPE_CHECKING, Literal
from urllib.parse import quote

from replayeval.adapters.declared.live_kind import LiveKind, collection_of
from replayeval.adapters.declared.names import name_in, with_odd_part
from replayeval.adapters.declared.pages import with_query
from replayeval.adapters.declared.probing.tool_updates import OWN_ID, OWN_NAME
from replayeval.adapters.declared.reading import list_request
from replayeval.adapters.declared.writing import creation, declared_route, routed
from replayeval.adapters.scratch import is_scratch
from replayeval.core.diff import MISSING
from replayeval.core.http import NoResponse, Request, Response
from replayeval.core.jsontext import Json
from replayeval.service.fields import text_of, value_at
from replayeval.service.route import COLLECTION, ITEM, RouteKey
from replayeval.service.state import ID_OF, Address, Document, as_id, with_ids

if TYPE_CHECKING:
    from replayeval.adapters.declared.adapter import DeclaredAdapter

A, B, C, MISSING_ITEM = "<a>", "<b>", "<c>", "<x>"
ROLES = (A, B, C, MISSING_ITEM)
"""Keys that stand for scratch names, in alphabetical order."""

SPELLED = "$spelled"
"""Beside `$id_of`, for a reference that is no bare id: text with `{id}` or `{name}` in it."""

_FAR_ID = 1_999_990_000
"""No service has counted so far, and a signed 32-bit number still holds it."""
_ENOUGH_NOT_ALLOWED = 2
"""After so many answers that it is not offered, a method is not tried again."""
CAPITALISED = "<c>^"
ODD_NAMES = (CAPITALISED, "<a>X", "<a>_x", "<a> x", "<a>!", "<a> X!", "<a>" + "x" * 80)
"""Keys for names that many services turn down. Each starts with a role."""


@dataclass(frozen=True, slots=True)
class Habits:
    """What was found out about one kind before it is asked about."""

    kind: str = ""
    repeated: Mapping[str, Document] = dataclasses.field(default_factory=dict)
    """By method, the fields without which the service takes no update."""
    left_out: Mapping[str, Collection[str]] = dataclasses.field(default_factory=dict)
    """By method, the fields that a create needs and that the tools' updates never have."""
    may_post: bool = False
    """Though its items are made by PUT, a POST to its collection changes no others."""


@dataclass(frozen=True, slots=True)
class ScratchStep:
    action: Literal["LIST", "CREATE", "GET", "POST", "PUT", "PATCH", "DELETE", "ROUTE"]
    """CREATE is whichever of POST and PUT the kind is created by. LIST ignores the last key."""
    address: Address
    fields: Document | None = None
    named: bool | None = None
    """Whether the body names the item. By default it does where it must."""
    repeats: bool = True
    """Whether an update sends back the fields that all others were seen to, such as the id."""
    condition: Literal["", "current", "stale", "absent"] = ""
    """The revision that the request asks for."""
    query: tuple[tuple[str, Json], ...] = ()
    """For LIST and GET. A value may hold the first role, which stands for that item's name."""
    route: RouteKey | None = None
    """For ROUTE: one of the sample's own routes."""
    escaped: bool = False
    """A GET that spells its item's name with a needless escape, to see if paths are decoded."""


def _as_patch(fields: Document) -> list[Json]:
    paths = {name: "/" + name.replace("~", "~0").replace("/", "~1") for name in fields}
    return [{"op": "replace", "path": paths[name], "value": fields[name]} for name in fields]


class Actor:
    """Turns steps into requests for one service, keeping track of the ids that it gives."""

    def __init__(
        self, adapter: DeclaredAdapter, seed: str | None, habits: Habits | None = None
    ) -> None:
        """Actors with one seed use the same names. Without a seed the names are easy to read.

        Every trial takes a new seed, since some services remember the names that were deleted.
        """
        self._adapter, self._kinds, self._seed = adapter, adapter.live_kinds, seed
        self._habits = habits or Habits()
        numbers = sorted(Random(seed or "").sample(range(9000, 10000), len(ROLES)))
        self._numbers = dict(zip(ROLES, numbers, strict=True))
        self._documents: dict[Address, Document] = {}
        """What each scratch item held when it was last there."""
        self._present: set[Address] = set()
        self._scopes: dict[str, Document] = {}
        self._revisions: dict[Address, list[str]] = {}
        self._decodes_paths = False
        self._not_allowed: Counter[tuple[str, str]] = Counter()
        self._when_missing: dict[Address, tuple[int, Json]] = {}
        """The status and body that reading each name gave, with the name taken out."""

    def actual(self, address: Address) -> Address:
        """Return an address with scratch names in place of roles."""
        levels = {len(each.keys): each.kind for each in self._lineage(address)}
        keys = (self._name(levels.get(n, ""), key) for n, key in enumerate(address.keys, 1))
        return Address(address.kind, tuple(keys))

    def resolved(self, value: Json, id_of: Callable[[Address], Json]) -> Json:
        """Return a value with each reference as the service takes it: an id, a link or a name."""
        if isinstance(value, list):
            return [self.resolved(row, id_of) for row in value]
        if not isinstance(value, dict) or (ID_OF in value and SPELLED not in value):
            return with_ids(value, id_of)
        if ID_OF not in value:
            return {name: self.resolved(part, id_of) for name, part in value.items()}
        address = Address.parse(value[ID_OF])
        text = value[SPELLED].replace("{id}", text_of(id_of(address)))
        return text.replace("{name}", self.actual(address).keys[-1])

    def request(self, step: ScratchStep) -> Request | None:
        """Returns None for a step that makes no sense here."""
        kind, revisions = self._kinds[step.address.kind], self._revisions.get(step.address, [])
        if not self._is_worth_sending(step):
            return None
        if step.condition in ("current", "stale"):
            if len(set(revisions)) < (2 if step.condition == "stale" else 1):
                return None
            revisions = revisions[:1] if step.condition == "stale" else revisions
        request = self._plain_request(step, revisions[-1] if revisions else "")
        for name, value in step.query:
            text = text_of(with_ids(value, self._id)).replace(A, self._name(kind.name, A))
            request = request and replace(request, url=with_query(request.url, name, text))
        if request is None or not step.condition:
            return request
        if step.condition == "absent":
            header = {"if-none-match": "*"}
        elif kind.declared.revision:
            return request  # It carries the revision where the service wants it.
        else:
            header = {"if-match": revisions[-1]}
        return replace(request, headers={**request.headers, **header})

    def note(
        self,
        step: ScratchStep,
        response: Response | NoResponse,
        state: Mapping[Address, Document | None],
    ) -> None:
        """Take in a step's answer, and what resources hold after it."""
        self.meet(state)
        if step.escaped:
            self._decodes_paths = isinstance(response, Response) and response.ok
            return
        if isinstance(response, Response) and response.status in (405, 415, 501):
            is_there = self.actual(step.address) in self._documents and self._seed is not None
            self._not_allowed[step.address.kind, step.action] += is_there
        if step.action == "GET" and isinstance(response, Response) and not response.ok:
            name = self._name(step.address.kind, step.address.keys[-1])
            body = re.sub(rf"{re.escape(name)}|{re.escape(quote(name))}|\d", "", str(response.body))
            self._when_missing[step.address] = response.status, body
        if step.action == "DELETE" and isinstance(response, Response) and response.ok:
            self._revisions.pop(step.address, None)
        revision = None
        if field := self._kinds[step.address.kind].declared.revision:
            revision = value_at(state.get(self.actual(step.address)), field)
        elif isinstance(response, Response) and response.ok and step.action != "LIST":
            revision = response.headers.get("etag")
        if revision not in (None, MISSING):
            self._revisions.setdefault(step.address, []).append(text_of(revision))

    def meet(self, state: Mapping[Address, Document | None]) -> None:
        for address, document in state.items():
            if document is None:
                self._present.discard(address)
                continue
            if address not in self._present:
                self._forget_old_numbers(address.kind)
            self._present.add(address)
            self._documents[address] = document

    def _forget_old_numbers(self, name: str) -> None:
        """A new item may get the number of a deleted one, which then no longer stands for that."""
        kind = self._kinds.get(name)
        if kind is None or not kind.key:
            return
        for address in self._documents.keys() - self._present:
            if address.kind == name and (kind.id_in(self._documents[address]) or "").isdecimal():
                del self._documents[address]

    def _is_worth_sending(self, step: ScratchStep) -> bool:
        kind, name = self._kinds[step.address.kind], step.address.keys[-1]
        if self._not_allowed[kind.name, step.action] >= _ENOUGH_NOT_ALLOWED:
            return False
        pattern = None if kind.key else kind.declared.id_pattern
        if pattern and name in ODD_NAMES and not re.fullmatch(pattern, self._name(kind.name, name)):
            return False  # The mock refuses such an id, whatever the service makes of it.
        if step.route and self._is_taken_for_an_action(step.route, step.address):
            return False
        if step.action == "POST":
            return self._may_post(kind)
        if name not in ODD_NAMES or step.action != "CREATE" or kind.key or kind.create == "PUT":
            return True
        # An item whose name no path can hold could be posted, and never deleted again.
        if self._seed is None:
            return True  # It is only a rehearsal.
        spelled = self._name(kind.name, name)
        if quote(spelled) != spelled and not self._decodes_paths:
            return False
        usual = Address(kind.name, (*step.address.keys[:-1], MISSING_ITEM))
        return self._when_missing.get(step.address, 0) == self._when_missing.get(usual)

    def _may_post(self, kind: LiveKind) -> bool:
        """Where items are made by PUT, a POST to the collection may change all of them at once."""
        if kind.create == "PUT" and kind.declared.collection is not None:
            return False  # A collection that is declared only for its list, such as /_all_docs.
        route = kind.kind.routes.get(str(RouteKey("POST", COLLECTION)))
        has_created = route is not None and route.created is not None
        is_rehearsal = self._seed is None
        return kind.declared.create != "PUT" or has_created or is_rehearsal or self._habits.may_post

    def _is_taken_for_an_action(self, route: RouteKey, address: Address) -> bool:
        """The guard refuses a POST to a missing item, unless its id is a scratch name."""
        if route.plain != RouteKey("POST", ITEM) or self.actual(address) in self._present:
            return False
        return self._seed is not None and not is_scratch(self._item(address).keys[-1])

    def _plain_request(self, step: ScratchStep, revision: str) -> Request | None:
        kind, item = self._kinds[step.address.kind], self._item(step.address)
        name = self._name(kind.name, step.address.keys[-1])
        fields = self.resolved(step.fields or {}, self._id)
        # A step may leave out the fields that say which collection it is about.
        scope = self._scopes.setdefault(kind.name, {})
        scope.update((field, fields[field]) for field in kind.scope if as_id(fields.get(field)))
        key = step.route or declared_route(kind, step.action) or RouteKey(step.action, ITEM)
        needs_scope = step.action in ("CREATE", "LIST", "POST") or key.target == COLLECTION
        if needs_scope and len(scope) < len(kind.scope):
            return None
        if step.action == "CREATE":
            return creation(kind, collection_of(item).item(name), {**fields, **scope})
        if step.action == "LIST":
            return list_request(kind, collection_of(item), scope)
        if step.action == "GET" and step.escaped:
            return Request("GET", kind.url(item).replace(name, f"%{ord(name[0]):02X}{name[1:]}"))
        if step.action == "GET":
            return Request("GET", kind.url(item))
        if step.action == "POST" or key.target == COLLECTION:
            body = kind.body(fields if step.named is False else kind.named(name, fields))
            return routed(kind, step.route or RouteKey("POST", COLLECTION), item, body, scope)
        return self._item_request(step, key, fields, revision)

    def _item_request(
        self, step: ScratchStep, key: RouteKey, fields: Document, revision: str
    ) -> Request | None:
        kind, item = self._kinds[step.address.kind], self._item(step.address)
        name = self._name(kind.name, step.address.keys[-1])
        is_there = self.actual(step.address) in self._documents
        if key.checks_revision and not revision:
            key = key.plain
        if key.method in ("GET", "DELETE"):
            return routed(kind, key, item, revision=revision)
        if key.method == "PUT" and kind.key and not is_there and item.keys[-1].isdecimal():
            return None  # A service that took this id might count on from it for ever.
        must_be_named = key.method == "PUT" and bool(kind.key or kind.found.puts_id)
        if must_be_named if step.named is None else step.named:
            fields = kind.named(name, fields)
        if (route := kind.kind.routes.get(str(key))) and route.write == ["json_patch"]:
            # The learner cannot tell why operations fail, so only a missing item is asked about.
            is_present = self.actual(step.address) in self._present
            known = {name: fields[name] for name in fields if name in kind.kind.known_fields}
            return None if is_present or not known else routed(kind, key, item, _as_patch(known))
        if step.repeats:
            fields = {**self._repeated(step.address, key.method), **fields}
            left_out = self._left_out(kind, key)
            fields = {name: value for name, value in fields.items() if name not in left_out}
        if kind.declared.revision and revision and not key.checks_revision:
            fields = {**fields, kind.declared.revision: self._typed(step.address, revision)}
        return routed(kind, key, item, kind.body(fields), fields, revision)

    def _repeated(self, address: Address, method: str) -> Document:
        kind, fields = self._kinds[address.kind].kind, {}
        needed = self._habits.repeated if address.kind == self._habits.kind else {}
        for name, value in needed.get(method, {}).items():
            if value == OWN_NAME:
                value = self.actual(address).keys[-1]
            fields[name] = self._id(address) if value == OWN_ID else value
        known = {**kind.example, kind.id_field: self._id(address)}
        for key in kind.route_keys:
            if (key.method, key.target) == (method, ITEM):
                names = kind.routes[str(key)].repeats
                fields.update({name: known[name] for name in names if name in known})
        return fields

    def _left_out(self, kind: LiveKind, key: RouteKey) -> set[str]:
        route = kind.kind.routes.get(str(key))
        found = self._habits.left_out if kind.name == self._habits.kind else {}
        return {*found.get(key.method, ()), *(route.without if route else ())}

    def _typed(self, address: Address, revision: str) -> Json:
        field = self._kinds[address.kind].declared.revision or ""
        held = value_at(self._documents.get(self.actual(address)), field)
        return int(revision) if type(held) is int else revision

    def _lineage(self, address: Address) -> list[Address]:
        return [*self._adapter.ancestors(address), address]

    def _item(self, address: Address) -> Address:
        ids = list(self.actual(address).keys)
        for each in self._lineage(address):
            ids[len(each.keys) - 1] = str(self._id(each))
        return Address(address.kind, tuple(ids))

    def _name(self, kind: str, key: str) -> str:
        if key == CAPITALISED:
            return self._name(kind, C).capitalize()
        if key in ODD_NAMES:
            return with_odd_part(self._name(kind, key[:3]), key[3:])
        if key not in ROLES:
            return key
        live = self._kinds.get(kind)
        if live and not live.key and (live.found.numeric_names or live.kind.typed_id("1") == 1):
            return str(self._numbers[key])
        if self._seed is None:
            return f"replayeval-{key[1]}"
        # Each kind has its own names, or an error that quotes one might mean the parent's.
        random, form = Random(f"{self._seed} {kind}"), live.found.name_form if live else ""
        return sorted(name_in(form, random) for _ in ROLES)[ROLES.index(key)]

    def _id(self, address: Address) -> Json:
        """Return an item's id, the id that it had, or one that nothing has ever had."""
        role, kind, actual = address.keys[-1], self._kinds[address.kind], self.actual(address)
        if actual in self._documents:
            return self._adapter.id_of(actual, self._documents[actual])
        if not kind.key or role[:3] not in ROLES:
            return kind.kind.typed_id(actual.keys[-1])
        known = self._documents.items()
        others = [str(self._adapter.id_of(at, held)) for at, held in known if at.kind == kind.name]
        rule = kind.kind.generated.get(kind.kind.id_field)
        if rule and rule.style in ("number", "counter"):
            return kind.kind.typed_id(str(_FAR_ID + self._numbers[role[:3]]))
        if kind.kind.typed_id("1") == 1 or any(id.isdecimal() for id in others):
            return _FAR_ID + self._numbers[role[:3]]
        if (rule and rule.style == "uuid") or any(id.count("-") == 4 for id in others):
            return str(uuid.UUID(int=self._numbers[role[:3]], version=4))
        return actual.keys[-1]
