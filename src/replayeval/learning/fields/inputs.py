"""Fields that a write gives in another form than the item shows: renamed, encoded or dropped.

If a PUT of the bare text `on` is read back as `{"Value": "b24="}`, the rule is
`inputs: {Value: "{{text|base64}}"}`. A field that is sent and never shown, such as a password, is
`dropped`.
"""

from __future__ import annotations

from collections.abc import Sequence

from replayeval.core.diff import MISSING, same
from replayeval.core.jsontext import JsonObject, canonical
from replayeval.core.secrets.finding import is_credential_name
from replayeval.learning.answers.slots import SlotSample, matching_slots
from replayeval.learning.hints import last_name, leaf_fields, spread
from replayeval.learning.histories.timeline import Step
from replayeval.service.documents import request_context
from replayeval.service.fields import is_within, leaves, nodes, value_at
from replayeval.service.kind import Kind
from replayeval.service.templates import Unfilled, slot_value


def input_settings(kind: Kind, steps: Sequence[Step]) -> JsonObject:
    """Return the settings for the fields that are not shown as they were sent."""
    writes = spread(
        [step for step in steps if step.wrote and step.new and not isinstance(step.call.sent, list)]
    )
    shown: set[str] = set()
    for step in writes:
        shown.update(path for path, _ in nodes(step.new))
    inputs = {}
    for field in leaf_fields(step.new for step in writes):
        if field == kind.id_field:
            continue
        if slot := _source_of(field, writes, shown):
            inputs[field] = "{{" + slot + "}}"
    return {"inputs": inputs, "floats": _floats(writes), **_losses(writes, shown, inputs)}


def _floats(writes: Sequence[Step]) -> list[str]:
    """Return the fields in which every whole number that was sent came back with a fraction."""
    came_back: dict[str, set[type]] = {}
    for step in writes:
        for field, value in leaves(step.call.sent):
            if type(value) is int and same(value, shown := value_at(step.new, field)):
                came_back.setdefault(field, set()).add(int if type(shown) is int else float)
    return [field for field, types in came_back.items() if types == {float}]


def _source_of(field: str, writes: Sequence[Step], shown: set[str]) -> str | None:
    """Return the slot of the request that gives a field, unless it is simply stored as sent."""
    samples = [SlotSample(_request_slots(step), value_at(step.new, field)) for step in writes]
    copies = [(value_at(context["body"], field), value) for context, value in samples]
    sent = [pair for pair in copies if pair[0] is not MISSING]
    if sent and all(same(*pair) for pair in sent):
        return None
    for sample in [sample for sample in samples if sample.value is not MISSING][:12]:
        for slot in matching_slots([sample], last_name(field)):
            source = slot.partition("|")[0].removeprefix("body.")
            # What follows from a field that is shown as well is derived, not given.
            is_derived = source in shown and not is_within(field, source)
            if slot != "body" and not is_derived and _explains(slot, field, samples):
                return slot
    return None


def _request_slots(step: Step) -> JsonObject:
    context = request_context(step.call)
    revisions = {place[1:] for place in step.revision_places}
    is_raw = not isinstance(step.call.sent, dict)
    return {
        "body": {} if is_raw else context["body"],
        "text": context["text"] if is_raw else MISSING,
        "query": {name: text for name, text in context["query"].items() if name not in revisions},
    }


def _explains(slot: str, field: str, samples: Sequence[SlotSample]) -> bool:
    try:
        pairs = [(slot_value(slot, context), value) for context, value in samples]
    except Unfilled:
        return False
    pairs = [pair for pair in pairs if pair[0] is not MISSING]
    is_namesake = last_name(slot.partition("|")[0]).lower() == last_name(field).lower()
    varies = len({canonical(given) for given, _ in pairs}) > 1
    is_no_chance = is_namesake or slot.startswith("text") or varies
    return is_no_chance and all(same(*pair) for pair in pairs)


def _losses(writes: Sequence[Step], shown: set[str], inputs: dict[str, str]) -> JsonObject:
    """Return the settings for what was sent and never shown."""
    dropped: list[str] = []
    omits_empty = False
    for step in writes:
        for path, value in nodes(step.call.sent):
            if value is None or any(is_within(path, outer) for outer in dropped):
                continue
            if not value and value_at(step.new, path) is MISSING and path in shown:
                omits_empty = True
            elif path not in shown:
                dropped.append(path)
    settings: JsonObject = {"dropped": dropped, "omit_empty": omits_empty}
    used = " ".join(inputs.values())
    # One ordinary field that got lost shows that the service drops whatever it does not know.
    for field in dropped:
        is_occasional = any(value_at(step.call.sent, field) is MISSING for step in writes)
        is_group = any(isinstance(value_at(step.call.sent, field), dict) for step in writes)
        is_special = (
            f"body.{field}" in used or is_credential_name(field) or "." in field or is_group
        )
        if is_occasional and not is_special:
            settings["extra_fields"] = ["drop"]
    return settings
