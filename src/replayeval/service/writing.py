"""Deciding the answers to creates and updates.

The evidence may leave open how an update treats the fields that it leaves out. So the update is
worked out under each policy that the route may have, and the results are compared.

Say that a route may `replace` or `merge`, and the item is `{a: 1, b: 2}`. Sending `{a: 5, b: 6}`
has one result under both, so it is answered. Sending `{a: 5}` either loses or keeps `b`. The
decision then carries a `Doubt`, which the mock refuses unless it was told to defer doubts.
"""

from __future__ import annotations

import itertools
from dataclasses import replace

from replayeval.core.diff import MISSING, same
from replayeval.core.jsontext import Json
from replayeval.service import checks
from replayeval.service.calls import Call
from replayeval.service.decision import Decision
from replayeval.service.documents import sent_fields, written
from replayeval.service.fields import differing_fields, text_of, value_at, with_value
from replayeval.service.reading import check_id, item_context, missing_item
from replayeval.service.refusal import Doubt, Refusal
from replayeval.service.route import REVISION, Route, RouteKey
from replayeval.service.schemas import schema_faults
from replayeval.service.state import Address, Document
from replayeval.service.store import Item, index_key
from replayeval.service.templates import render_text
from replayeval.service.world import World


def write(world: World, call: Call, key: RouteKey, route: Route) -> Decision:
    """Decide whether a write creates, updates, or fails as missing, stale, duplicate or invalid."""
    fields = sent_fields(call)
    wanted: type = list if route.write == ["json_patch"] and call.is_item else dict
    if not issubclass(type(fields), wanted):
        return Decision.rejecting(checks.malformed(call.kind, fields))
    for name in route.repeats:
        if value_at(fields, name) is MISSING:
            setting = f"routes: {{'{key}': {{repeats: []}}}}"
            raise Refusal(f"`{key}` was never seen to work without {name} in its body", setting)
    for name in route.without:
        if value_at(fields, name) is not MISSING:
            setting = f"routes: {{'{key}': {{without: []}}}}"
            raise Refusal(f"`{key}` was never seen to work with {name} in its body", setting)
    own_id = call.ids[-1] if call.is_item else _id_in_body(call, fields)
    outer = call.ids[: len(call.kind.parameters) - 1]
    item = None if own_id is None else world.store.find(call.name, (*outer, text_of(own_id)))
    if item is None:
        if call.is_item and (route.created is None or type(fields) is list):
            _require_one_fault(call, fields, "a missing item")
            return missing_item(world, call)
        return _create(world, call, fields, own_id)
    world.require_certain([item])
    if key.checks_revision and is_stale(world, call, key, item):
        _require_one_fault(call, fields, "a stale revision")
        return Decision("stale", item_context(world, item))
    if route.ok is None and (route.duplicate is not None or not call.is_item):
        _require_one_fault(call, fields, "a duplicate")
        return Decision("duplicate", item_context(world, item))
    if route.ok is None:
        setting = f"routes: {{'{key}': {{write: replace, ok: {{status: 200, body: ...}}}}}}"
        raise Refusal(f"`{key}` was never seen to update an item", setting)
    return _update(world, call, key, route, item, fields)


def _require_one_fault(call: Call, fields: Json, fault: str) -> None:
    """Refuse if the body is faulty too, since either fault might be the one reported."""
    if isinstance(fields, dict) and checks.is_known_to_be_faulty(call, fields):
        raise Refusal(f"it is open whether the service first notices {fault} or the faulty body")


def _id_in_body(call: Call, fields: Document) -> Json:
    """Return the id that a create's body chooses, or None if it has none that counts."""
    kind = call.kind
    value = value_at(fields, kind.id_field)
    if value in (MISSING, None):
        return None
    if not isinstance(value, str | int) or isinstance(value, bool):
        raise Refusal(f"an id such as {text_of(value)} was never seen")
    if kind.id_field not in kind.generated or kind.client_ids == ["honour"]:
        return value
    if kind.client_ids == ["ignore"]:
        return None
    raise Refusal("a create that brings its own id was never seen", "client_ids: honour")


def is_stale(world: World, call: Call, key: RouteKey, item: Item) -> bool:
    """Return whether the revision that a request sends is no longer the item's."""
    place = next(name for name, value in key.conditions if value == REVISION)
    token = call.carried(place) or ""
    if field := call.kind.revision:
        current = value_at(item.document, field)
        is_counted = current is not MISSING and text_of(current).isdecimal()
        if is_counted and not bare_token(token).isdecimal() and call.kind.assume == "nothing":
            raise Refusal(f"a revision such as {token}, which is no number, was never seen")
        return current is MISSING or bare_token(token) != bare_token(text_of(current))
    current = world.etag(item.document)
    tag = world.etags.get(token) or world.etags.get(f'"{bare_token(token)}"')
    if tag is None and call.kind.assume == "nothing":
        raise Refusal(f"the mock never gave out the revision {token}", "revision: FIELD")
    return tag != current


def bare_token(token: str) -> str:
    return token.removeprefix("W/").strip('"')


def _create(world: World, call: Call, sent: Document, own_id: Json) -> Decision:
    kind, outer = call.kind, call.ids[: len(call.kind.parameters) - 1]
    makes_id = kind.id_field in kind.generated
    if own_id is None and not makes_id:
        if kind.assume == "nothing" and kind.id_field not in kind.required:
            gap = f"a create without {kind.id_field} was never seen"
            raise Refusal(gap, f"generated: {{{kind.id_field}: uuid}}")
        return Decision.rejecting(checks.Violation("required", kind.id_field))
    # An odd id is refused, unless the service is known to turn it down.
    id_rules = [rule for rule in kind.rejects if rule.field == kind.id_field]
    if own_id is not None and not any(rule.holds(own_id) for rule in id_rules):
        check_id(kind, text_of(own_id))
    fields = _own_fields(call, {**sent, **_scope_fields(world, call)}, None)
    if own_id is not None:
        fields = _with_id(call, fields, own_id)
    given = {**fields, **sent}
    if own_id is not None and not kind.holds_id:
        given = with_value(given, kind.id_field, kind.typed_id(own_id))  # It may be at fault.
    proposal = checks.Write(call.name, kind, outer, None, given, fields, False)
    if violation := _violation(world, call, proposal):
        return Decision.rejecting(violation)
    key = value_at(fields, kind.key or "") if kind.server_chooses_id else MISSING
    if key is MISSING and own_id is None:
        own_id = _id_of_nameless(world, call, fields)
        fields = with_value(fields, kind.id_field, own_id)
    address = world.address_for(call.name, outer, index_key(own_id if key is MISSING else key))
    fields = world.stamped(address, fields, None)
    ids = (*outer, text_of(value_at(fields, kind.id_field) if own_id is None else own_id))
    if world.store.find(call.name, ids):
        raise Refusal(f"a new item would get the id {ids[-1]}, which another one has")
    if not kind.holds_id:
        fields = with_value(fields, kind.id_field, MISSING)
    item = world.finished(Item(address, ids, fields), sent, None)
    return Decision("created", item_context(world, item), written=[item])


def _id_of_nameless(world: World, call: Call, fields: Document) -> Json:
    """Return the id of a new item that has no key, and so must be addressed by that id."""
    kind = call.kind
    if template := kind.generated[kind.id_field].follows:
        return render_text(template, {"item": fields})
    outer = call.ids[: len(kind.parameters) - 1]
    address = Address(call.name, (*outer, str(world.store.writes)))
    return world.generator.new_value(address, kind.id_field)


def _scope_fields(world: World, call: Call) -> Document:
    """Return the fields that a nested path sets, typed as the item pointed to has them."""
    fields: Document = {}
    for name, text in call.scope.items():
        reference = call.kind.references.get(name)
        other = reference and checks.pointed_to(reference, text, world.kinds, world.store)
        held = other and world.kinds[other.address.kind].id_in(other.document)
        fields[name] = held if text_of(held) == text else text
    return fields


def _with_id(call: Call, fields: Document, own_id: Json) -> Document:
    """Return fields with the item's id. Refuse a body that names a different id."""
    kind = call.kind
    sent = value_at(call.sent, kind.id_field)
    if sent not in (MISSING, None):
        if text_of(sent) != text_of(own_id):
            raise Refusal(f"a body whose {kind.id_field} is not the id in the path was never seen")
        return with_value(fields, kind.id_field, sent)
    return with_value(fields, kind.id_field, kind.typed_id(own_id)) if kind.holds_id else fields


def _own_fields(call: Call, sent: Document, old: Item | None) -> Document:
    """Return what a write gives, without the fields that are the service's to set."""
    kind, fields = call.kind, sent
    for name in kind.generated:
        value = value_at(fields, name)
        if value is MISSING:
            continue
        held = value_at(old.document, name) if old else MISSING
        is_foreign = name not in (kind.id_field, *kind.dropped) and not same(value, held)
        if is_foreign and value is not None and kind.assume == "nothing":
            raise Refusal(f"a write that sets {name} was never seen", f"dropped: [{name}]")
        fields = with_value(fields, name, MISSING)
    if kind.extra_fields == ["drop"]:
        extra = checks.extra_fields(kind, fields, old)
        fields = {name: value for name, value in fields.items() if name not in extra}
    return fields


def _update(
    world: World, call: Call, key: RouteKey, route: Route, old: Item, sent: Json
) -> Decision:
    kind, outer, patches = call.kind, old.ids[:-1], isinstance(sent, list)
    if not patches and value_at(sent, kind.id_field) not in (MISSING, None):
        _with_id(call, {}, old.ids[-1])
    fields_sent = sent if patches else _own_fields(call, sent, old)
    results = _results(world, call, key, route, old, fields_sent)
    if not results:
        raise _open_write(call, key, route)
    partial = patches or (key.method == "PATCH" if route.partial is None else route.partial)
    verdicts = []
    for result in results:
        # A JSON Patch sends operations and no fields, so its result is checked in their place.
        given = result if patches else sent
        proposal = checks.Write(call.name, kind, outer, old, given, result, partial)
        verdicts.append(_violation(world, call, proposal))
    if any(verdict != verdicts[0] for verdict in verdicts):
        raise _open_write(call, key, route)
    if violation := verdicts[0]:
        return Decision.rejecting(violation, item_context(world, old))
    # What the route does to a field of its own accord does not matter if the write gives it.
    unforeseen = [field for field in route.stand_ins if value_at(sent, field) is MISSING]
    is_idle = len(results) == 1 and same(results[0], old.document) and not unforeseen
    if is_idle and len(route.unchanged) != 1:
        gap = "it is open whether a write that changes nothing counts as a new version"
        raise Refusal(gap, f"routes: {{'{key}': {{unchanged: touch}}}}")
    if is_idle and route.unchanged == ["keep"]:
        return Decision("ok", {**item_context(world, old), "old": old.shown})
    address = _address_after(world, old, results[0])
    fields = world.stamped(address, results[0], old.document)
    disputed = {field for other in results[1:] for field in differing_fields(results[0], other)}
    draft = Item(address, old.ids, fields, stand_ins=frozenset({*disputed, *unforeseen}))
    item = world.finished(draft, results[0] if patches else sent, old)
    context = {**item_context(world, item), "old": old.shown}
    doubts = {address: Doubt(results, _open_write(call, key, route))} if disputed else {}
    return Decision("ok", context, written=[item], doubts=doubts)


def _results(
    world: World, call: Call, key: RouteKey, route: Route, old: Item, fields: Json
) -> list[Document]:
    """Return each document that an update may lead to, before generated fields are renewed."""
    kind = call.kind
    is_merge_patch = dict(key.conditions).get("content-type") == "application/merge-patch+json"
    own = [name for name, rule in kind.stand_ins.items() if rule.is_the_services_own]
    results: list[Document] = []
    null_rules = ["remove"] if is_merge_patch else kind.nulls
    for policy, nulls in itertools.product(route.write, null_rules):
        document = written(kind, old.document, fields, policy, nulls)
        for name in (kind.id_field, *kind.generated, *own):
            document = with_value(document, name, value_at(old.document, name))
        document = world.completed(kind, old.ids, document)
        if not any(same(document, other) for other in results):
            results.append(document)
    return results


def _violation(world: World, call: Call, proposal: checks.Write) -> checks.Violation | None:
    faults = schema_faults(call.kind, call.request.method, call.body)
    proposal = replace(proposal, method=call.request.method, faults=faults)
    found = checks.violation(proposal, world.kinds, world.store)
    if found and found.cause == "not_unique" and world.doubts:
        rivals = world.store.having(proposal.name, found.field.split()[-1], found.value)
        world.require_certain(rivals)
    return found


def _open_write(call: Call, key: RouteKey, route: Route) -> Refusal:
    """Return the refusal for an update whose policies lead to different results."""
    if len(route.write) == 1:
        return Refusal("what null does to a field was never seen", f"nulls: {call.kind.nulls[0]}")
    policies = " or ".join(route.write) or "no rule fits"
    usual = "merge" if key.method == "PATCH" else "replace"
    policy = usual if usual in route.write or not route.write else route.write[0]
    setting = f"routes: {{'{key}': {{write: {policy}}}}}"
    return Refusal(
        f"how `{key}` treats the fields that it leaves out is open ({policies})", setting
    )


def _address_after(world: World, old: Item, document: Document) -> Address:
    """Return an item's address after an update, which moves if the field that names it changed."""
    kind = world.kinds[old.address.kind]
    if not kind.server_chooses_id:
        return old.address
    before, after = (value_at(fields, kind.key or "") for fields in (old.document, document))
    if after is MISSING or same(before, after):
        return old.address
    return world.address_for(old.address.kind, old.ids[:-1], index_key(after), old)
