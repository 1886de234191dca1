"""From examples of a value, each with what its slots held, to the template that gives them all."""

from __future__ import annotations

import re
from collections.abc import Sequence
from http import HTTPStatus

from replayeval.core.diff import MISSING, same
from replayeval.core.jsontext import Json, JsonObject
from replayeval.learning.answers.slots import SlotSample, matching_slots, shares_name
from replayeval.learning.answers.text_templates import text_templates
from replayeval.learning.hints import commonest, last_name, sounds_generated, style_of
from replayeval.service.fields import below, type_of, value_at
from replayeval.service.formats import position_of
from replayeval.service.templates import (
    OMIT,
    SPREAD,
    STAND_IN,
    VARIES,
    Context,
    Unfilled,
    literal,
    slot_value,
)

_RESTLESS_NAME = re.compile(r"(?i)index|rev|time|took|duration|seq|elapsed|ms$|request|trace")
_RESTLESS_TYPES = {"integer", "number", "string"}
_REJECTED_VALUE = re.compile(r"(?i)input|value|given|actual|received")
_STATUSES = frozenset(HTTPStatus)
_WORD = re.compile(r"[\w.:+-]{8,}")


class Unexplained(Exception):
    """No template gives all the samples."""


def induce(samples: Sequence[SlotSample], name: str = "") -> Json:
    """Return a template for all samples. `name` is the key that the value stands under.

    A field that nothing explains becomes a stand-in. Raises `Unexplained` if there is no field
    around what is unexplained.
    """
    shown = [sample for sample in samples if sample.value is not MISSING]
    if not shown:
        return OMIT
    if field := shown[0].context.get("apart", {}).get(name):
        return _computed(field, samples)
    constant = all(same(sample.value, shown[0].value) for sample in samples)
    for slot in matching_slots(shown, name):
        if (not constant or _is_telling(slot, shown[0].value, name)) and _gives(slot, samples):
            return "{{" + slot + "}}"
    if len(shown) < len(samples):
        raise Unexplained(name)
    values = [sample.value for sample in samples]
    if all(isinstance(value, dict) for value in values):
        return _mapping(samples)
    if all(isinstance(value, list) and len(value) == len(values[0]) for value in values):
        return [induce(_parts(samples, str(place)), name) for place in range(len(values[0]))]
    return _scalar(samples, name, constant)


def _computed(field: str, samples: Sequence[SlotSample]) -> Json:
    """A few answers may agree on a field that items do not hold. Only its own rule counts."""
    slot = f"computed.{field}"
    pairs = [(slot_value(slot, context), value) for context, value in samples]
    known = [pair for pair in pairs if pair[0] is not MISSING]
    if not known or not all(same(*pair) for pair in known):
        raise Unexplained(field)
    return "{{" + slot + "}}"


def _scalar(samples: Sequence[SlotSample], name: str, constant: bool) -> Json:
    values = [sample.value for sample in samples]
    texts = text_templates(samples, constant) if all(isinstance(v, str) for v in values) else []
    if len(set(texts)) == 1 and texts[0] != literal(values[0]):
        return texts[0]
    for source, root in (("fresh", "fresh"), ("unseen", "item"), ("latest", "latest")):
        if field := next(filter(None, (_namesake(each, source, name) for each in samples)), None):
            if root == "latest" and any(_is_behind(sample, field) for sample in samples):
                raise Unexplained(name)
            return "{{" + f"{root}.{field}" + "}}"
    if constant:
        return literal(values[0])
    types = {type_of(value) for value in values}
    if (
        all(style_of(value) in ("time", "uuid") for value in values)
        or (all(map(style_of, values)) and sounds_generated(name))
        or (_RESTLESS_NAME.search(name) and len(types) == 1 and types <= _RESTLESS_TYPES)
        or (texts and " " in texts[0] and len({_WORD.sub(_masked, text) for text in texts}) == 1)
    ):
        return {VARIES: texts[0] if texts else values[0]}
    raise Unexplained(name)


def _masked(word: re.Match[str]) -> str:
    return "*" if style_of(word[0].strip(".:")) else word[0]


def _namesake(sample: SlotSample, source: str, name: str) -> str | None:
    """Return the generated field of which this is a value that no read has shown."""
    for field, like in sample.context.get(source, {}).items():
        is_alike = type_of(like) == type_of(sample.value)
        if last_name(field).strip("_") == name.strip("_") and is_alike:
            return str(field)
    return None


def _is_behind(sample: SlotSample, field: str) -> bool:
    rows = sample.context.get("items")
    held = [position_of(value_at(row, field)) or 0 for row in rows] if type(rows) is list else []
    return (position_of(sample.value) or 0) < max(held, default=0)


def _is_telling(slot: str, value: Json, name: str) -> bool:
    """Whether it is more than chance that a slot held a value which never varied."""
    if slot.startswith("first"):
        return False
    if slot == "items" or (slot.endswith("base64") and value) or shares_name(slot, name):
        return True
    if slot == "value" and (_REJECTED_VALUE.search(name) or (type(value) is int and value < 0)):
        return True
    if slot.endswith(("slug", "snake", "lower", "upper", "base64")):
        return False
    if isinstance(value, str) and value.isdecimal() and len(value) < 10:
        value = int(value)
    if type(value) is int:
        is_status = value in _STATUSES
        return value > 999 or (slot.startswith(("id", "value")) and value > 1 and not is_status)
    return isinstance(value, str | dict | list) and len(value) > (2 if type(value) is str else 0)


def _gives(slot: str, samples: Sequence[SlotSample]) -> bool:
    try:
        return all(same(slot_value(slot, context), value) for context, value in samples)
    except Unfilled:
        return False


def _parts(samples: Sequence[SlotSample], key: str) -> list[SlotSample]:
    return [SlotSample(context, value_at(value, below("", key))) for context, value in samples]


def _mapping(samples: Sequence[SlotSample]) -> JsonObject:
    samples = [SlotSample(context, _with_slot_keys(context, value)) for context, value in samples]
    keys = list(dict.fromkeys(key for sample in samples for key in sample.value))
    for root in ("item", "old", "other", "body"):
        if (template := _as_copy_of(root, samples, keys)) is not None:
            return template
    return {key: _field(samples, key) for key in keys}


def _field(samples: Sequence[SlotSample], key: str) -> Json:
    parts = _parts(samples, key)
    try:
        return induce(parts, key)
    except Unexplained:
        if "{{" in key:
            raise
        shown = [value for _, value in parts if value is not MISSING]
        example = commonest(shown) if len(shown) * 2 > len(parts) else MISSING
        return {STAND_IN: OMIT if example is MISSING else literal(example)}


def _with_slot_keys(context: Context, value: JsonObject) -> JsonObject:
    names = {context.get(slot): "{{" + slot + "}}" for slot in ("id", "field")}
    is_item = value.keys() >= {*(context.get("item") or [None])}
    return {(not is_item and names.get(key)) or literal(key): v for key, v in value.items()}


def _as_copy_of(root: str, samples: Sequence[SlotSample], keys: list[str]) -> JsonObject | None:
    """Return a template that takes a whole item, and changes a few fields, if that fits best."""
    sources = [sample.context.get(root) for sample in samples]
    if not all(isinstance(source, dict) and source for source in sources):
        return None
    pairs = [
        (dict(source or {}), sample.value) for source, sample in zip(sources, samples, strict=True)
    ]
    every_key = dict.fromkeys([*keys, *(key for source, _ in pairs for key in source)])
    changed = [
        key
        for key in every_key
        if not all(same(source.get(key, MISSING), v.get(key, MISSING)) for source, v in pairs)
    ]
    copied = len(every_key) - len(changed)
    extras = samples[0].context.get("stand_ins", ())
    leaves_out = any(key not in keys and key not in extras for key in changed)
    has_fixed_keys = all(len(value) == len(keys) for _, value in pairs)
    # A reference may give way to the item that it points to.
    embeds = not samples[0].context.get("apart", {}).keys().isdisjoint(keys)
    if copied < 2 or (leaves_out and has_fixed_keys and not embeds):
        return None
    return {SPREAD: "{{" + root + "}}", **{key: _field(samples, key) for key in changed}}
