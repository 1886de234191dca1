"""The mock of a service: it derives answers from state and rules, and refuses where those end.

A request is first planned, which changes no item, and only then carried out. So a refusal at any
step leaves the state as it was. For `DELETE /configs/billing`:

1. `_route` finds the kind `configs`, the id `billing` and the route `DELETE item`.
2. `_decide` finds the item, and decides on the outcome `ok` with that item removed.
3. `reply_for` picks the route's reply for `ok`, and `_response` fills in its template.
4. `carry_out` removes the item.

Sent again, it has the outcome `gone`, which falls back on the reply for `missing`. If the route has
neither, the answer is a 501 that says what to record or declare.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from types import MappingProxyType

from replayeval.core.diff import MISSING
from replayeval.core.errors import InvalidValue, suggestion
from replayeval.core.http import Request, Response
from replayeval.core.jsontext import Json, JsonObject
from replayeval.service.calls import Call, route_for
from replayeval.service.decision import Decision, reply_for
from replayeval.service.deleting import delete
from replayeval.service.description import ServiceDescription
from replayeval.service.documents import request_context
from replayeval.service.fields import text_of, value_at, with_value
from replayeval.service.formats import position_of
from replayeval.service.reading import missing_parent, read_item, read_list
from replayeval.service.refusal import Refusal
from replayeval.service.route import REVISION, Reply, RouteKey
from replayeval.service.state import (
    ABSENT,
    Address,
    Answer,
    Changes,
    Declared,
    Document,
    State,
    merged_fields,
)
from replayeval.service.store import Item
from replayeval.service.templates import Unfilled
from replayeval.service.world import DEFAULT_BASE_URL, World
from replayeval.service.writing import write


@dataclass(frozen=True, slots=True)
class Plan:
    """How the mock would answer a request."""

    call: Call
    key: RouteKey
    decision: Decision
    reply: Reply
    context: JsonObject


class Mock:
    """One case's service. It is cheap to make, and not safe to share between threads.

    `remembered` holds the successive documents that a recording saw at each address. The nth write
    to an address reuses the generated values of the nth document.

    Sometimes the rules agree on a write's answer but not on its effect. Such a write is refused, so
    that the state is always certain. With `defer_doubts` it is answered instead: the fields in
    dispute become stand-ins, and a later request is refused if it would show an item that may be
    gone.
    """

    def __init__(
        self,
        description: ServiceDescription,
        base_url: str = DEFAULT_BASE_URL,
        remembered: Mapping[Address, Sequence[Document]] = MappingProxyType({}),
        *,
        defer_doubts: bool = False,
    ) -> None:
        self._description, self._defers_doubts = description, defer_doubts
        self.world = World(description, base_url, remembered)
        self._has_own_writes = False
        """Whether the state has moved on from what the real service was seen to hold."""

    def seed(self, address: Address, declared: Declared) -> Changes:
        """Make an item hold the declared fields and what the service adds, and nothing else."""
        world = self.world
        self._check(address)
        if declared == ABSENT:
            return self._remove(address)
        kind, key = world.kinds[address.kind], address.keys[-1]
        fields = merged_fields(kind.unnamed_example, declared if isinstance(declared, dict) else {})
        fields = kind.as_held(fields)
        own_key = kind.key if kind.key and kind.server_chooses_id else kind.id_field
        stated = value_at(declared, own_key)
        if own_key == kind.id_field and stated is not MISSING and text_of(stated) != key:
            raise InvalidValue(f"{address} cannot have {own_key} {text_of(stated)}: it is its key")
        if stated is MISSING and own_key != kind.id_field:
            plain, _, number = key.rpartition("#")
            fields = with_value(fields, own_key, plain if plain and number.isdecimal() else key)
        elif stated is MISSING and kind.holds_id:
            fields = with_value(fields, own_key, kind.typed_id(key))
        if old := world.store.by_address.get(address):
            own_id = value_at(old.document, kind.id_field)  # Others may point to it already.
            fields = merged_fields(with_value({}, kind.id_field, own_id), fields)
        try:
            fields = world.stamped(address, fields, None)
            ids = world.ids_for(address, fields)
            fields = fields if kind.holds_id else with_value(fields, kind.id_field, MISSING)
            item = world.finished(Item(address, ids, fields), fields, None)
        except (Refusal, Unfilled) as error:
            raise InvalidValue(f"{address} cannot be made: {error}") from None
        if (other := world.store.find(address.kind, ids)) and other.address != address:
            raise InvalidValue(f"{address} and {other.address} cannot both have the id {ids[-1]}")
        self._has_own_writes = True
        return world.commit([item], [])

    def apply(self, changes: Changes) -> None:
        """Make items hold exactly these documents."""
        for address, document in sorted(changes.items(), key=lambda pair: len(pair[0].keys)):
            self._check(address)
            if document is not None:
                ids = self.world.ids_for(address, document)
                rules = self.world.kinds[address.kind].stand_ins
                restless = frozenset(name for name in rules if "always" in rules[name].when)
                item = Item(address, ids, document, self._age(address, ids[-1]), 0, restless)
                self.world.commit([item], [])
        for address, document in changes.items():
            if document is None:
                self._remove(address)

    def distrust(self, address: Address) -> None:
        """Count as stand-ins the fields of an applied item that a mock would have made up."""
        item, rules = self.world.store.by_address[address], self.world.kinds[address.kind].stand_ins
        places: set[str] = set()
        for field, rule in rules.items():
            if rule.is_the_services_own:
                places.update(rule.places(field))
        if places:
            self.world.store.put(replace(item, stand_ins=frozenset(places)))
            self._has_own_writes = True

    def heard(self, request: Request, response: Response) -> None:
        """Remember the entity tag in an answer that the mock did not give.

        Call this after `apply`, because the tag is taken to stand for what the item holds now.
        """
        if (tag := response.headers.get("etag")) and response.ok:
            for call in self._description.router.calls(request):
                if call.is_item and (item := self.world.store.find(call.name, call.ids)):
                    self.world.etags[tag] = self.world.etag(item.document)

    def answer(self, request: Request) -> Answer:
        """Answer a request and apply its effect. What is not known gets a 501 with the reason."""
        if reply := self._description.fixed.get(str(request)):
            return Answer(reply.response({"base": self.world.base_url}), "derived")
        try:
            plan = self.plan(request)
            response = _response(plan)
            return Answer(response, "derived", self.carry_out(plan))
        except Refusal as refusal:
            reason = self._explained(request, refusal)
            body = {"error": "replayeval does not know the answer", "reason": reason}
            return Answer(Response.of_json(501, body), "unknown", reason=reason)

    def plan(self, request: Request) -> Plan:
        """Work out an answer without changing anything. Raises Refusal."""
        call, key = self._route(request)
        try:
            decision = missing_parent(self.world, call) or self._decide(call, key)
        except Unfilled as slot:
            raise Refusal(f"this request gives no value for {{{{{slot}}}}}") from None
        context = {**request_context(call), "base": self.world.base_url, **decision.context}
        context["latest"] = self.world.generator.latest(call.name)
        plan = Plan(call, key, decision, reply_for(call, key, decision), context)
        if decision.doubts and not self._defers_doubts:
            raise next(iter(decision.doubts.values())).refusal
        return plan

    def carry_out(self, plan: Plan) -> Changes:
        """Apply a plan to the state, and return the items that changed."""
        call, decision = plan.call, plan.decision
        if decision.violation and not call.is_item:
            self.world.generator.burn(Address(call.name, (*call.ids, "")), decision.violation.cause)
        if fresh := decision.context.get("fresh"):
            self.world.generator.show(decision.removed[0].address, fresh)
        changes = self.world.commit(decision.written, decision.removed)
        self.world.doubts.update(decision.doubts)
        self._has_own_writes |= bool(changes)
        return changes

    def id_of(self, address: Address) -> Json:
        """Return an item's id as the item holds it. Raises KeyError if it is absent."""
        item = self.world.store.by_address[address]
        held = self.world.kinds[address.kind].id_in(item.document)
        return held if text_of(held) == item.ids[-1] else item.ids[-1]

    def document(self, address: Address) -> Document | None:
        item = self.world.store.by_address.get(address)
        return item.document if item else None

    def snapshot(self) -> State:
        return {address: item.document for address, item in self.world.store.by_address.items()}

    def stand_ins(self) -> dict[Address, frozenset[str]]:
        """Return, by item, the fields of `snapshot` that the real service may hold otherwise."""
        if not self._has_own_writes:
            return {}
        kinds = self.world.kinds
        return {
            address: item.stand_ins.union(kinds[address.kind].computed)
            for address, item in self.world.store.by_address.items()
            if item.stand_ins or kinds[address.kind].computed
        }

    def _route(self, request: Request) -> tuple[Call, RouteKey]:
        first = None
        for call in self._description.router.calls(request):
            if key := route_for(call):
                return call, key
            first = first or call
            if first.target.startswith("/") and "+}" not in first.target:
                break  # A path such as /configs/search is no item.
        if first is None:
            raise Refusal("no kind of resource has this path")
        raise _never_seen(first)

    def _decide(self, call: Call, key: RouteKey) -> Decision:
        route = call.kind.routes[str(key)]
        if call.is_read and call.is_item:
            return read_item(self.world, call)
        if call.is_read:
            return read_list(self.world, call, key, route)
        if call.kind.read_only:
            raise Refusal(f"{call.name} is `read_only`, so no write to it was ever seen")
        if key.method != "DELETE":
            return write(self.world, call, key, route)
        if not call.is_item:
            raise Refusal("the mock does not delete a whole collection")
        return delete(self.world, call, key)

    def _explained(self, request: Request, refusal: Refusal) -> str:
        """Return a refusal as a message that ends with what the user can do about it."""
        call = next(self._description.router.calls(request), None)
        if call is None:
            return (
                f"{request}: {refusal.gap}. Declare the kind under `resources`, or an answer "
                f"that never changes as `fixed: {{'{request}': {{status: 200, body: ...}}}}`."
            )
        advice = "Run `replayeval probe`, or record a case that does this"
        if refusal.declare:
            advice += f", or declare under resources.{refusal.kind or call.name}: {refusal.declare}"
        return f"{request}: {refusal.gap}. {advice}"

    def _age(self, address: Address, own_id: str) -> int:
        """Return an applied item's place in the order of creation, or 0 to put it last.

        Items that the real service numbered are ordered by their numbers. The result is far below
        zero, so that they all count as older than the items that the mock creates.
        """
        kind = self.world.kinds[address.kind]
        rule = kind.generated.get(kind.id_field)
        number = position_of(own_id) if rule and rule.style == "number" else None
        return 0 if number is None else number - 10**30

    def _check(self, address: Address) -> None:
        kinds = self.world.kinds
        if address.kind not in kinds:
            raise InvalidValue(f'unknown kind "{address.kind}"{suggestion(address.kind, kinds)}')
        if len(address.keys) != len(parameters := kinds[address.kind].parameters):
            shape = "/".join([address.kind, *(name.upper() for name in parameters)])
            raise InvalidValue(f'"{address}" must read like {shape}')

    def _remove(self, address: Address) -> Changes:
        """Remove an item and all below it, except for kinds that outlive their parent."""
        waiting = [item] if (item := self.world.store.by_address.get(address)) else []
        for parent in waiting:
            children = self.world.children(parent)
            kinds = self.world.kinds
            waiting += [c for c in children if kinds[c.address.kind].on_parent_delete != ["keep"]]
        return self.world.commit([], waiting)


def _response(plan: Plan) -> Response:
    """Fill in a plan's reply, allowing for HEAD and for a read of what the client has cached."""
    try:
        response = plan.reply.response(plan.context)
    except Unfilled as slot:
        raise Refusal(f"the reply needs {{{{{slot}}}}}, which has no value here") from None
    request = plan.call.request
    cached = request.headers.get("if-none-match") if plan.call.is_read else None
    if cached and response.ok and cached in ("*", response.headers.get("etag", cached)):
        if plan.call.kind.assume == "nothing":
            raise Refusal("a read of what the client has cached was never seen")
        if "etag" in response.headers:
            return Response(304, {"etag": response.headers["etag"]})
    return replace(response, body=b"") if request.method == "HEAD" else response


def _never_seen(call: Call) -> Refusal:
    """Return the refusal of a request that has no route, suggesting a route to declare."""
    conditions = call.conditions()
    for place, value in conditions.items():
        is_revision = place in ("if-match", f"?{call.kind.revision}")
        if is_revision and value not in call.kind.revision_markers:
            conditions[place] = REVISION
    method = call.request.method
    key = RouteKey(method, call.target, tuple(sorted(conditions.items())))
    answer = "{status: 200, body: ...}"
    if call.is_read or method == "DELETE":
        settings = f"ok: {answer}"
    elif call.is_item:
        settings = f"write: {'replace' if method == 'PUT' else 'merge'}, ok: {answer}"
    else:
        settings = f"created: {answer}"
    return Refusal(f"`{key}` was never seen", f"routes: {{'{key}': {{{settings}}}}}")
