"""From examples of a value, each with what its slots held, to the template that gives them all.

A value is explained as a whole if some slot gave it every time. Otherwise it is taken apart, and
each field is explained in the same way. From the answers to requests for `billing` and `payroll`:

    {"code": 404, "id": "billing", "error": "no config billing", "took": 3, "shard": "a"}
    {"code": 404, "id": "payroll", "error": "no config payroll", "took": 5, "shard": "b"}

    code    404                  it never varied
    id      "{{id}}"             a slot gave it
    error   "no config {{id}}"   a slot gave a part of it (text_templates.py)
    took    {$varies: 3}         its name says that it means nothing
    shard   {$stand_in: a}       nothing explains it
"""

from __future__ import annotations

import contextlib
import itertools
import re
from collections import Counter
from collections.abc import Sequence
from http import HTTPStatus

from replayeval.core.diff import MISSING, same
from replayeval.core.jsontext import Json, JsonObject, canonical
from replayeval.learning.answers.slots import SlotSample, matching_slots, shares_name
from replayeval.learning.answers.text_templates import text_templates
from replayeval.learning.hints import commonest, last_name, sounds_generated, spread, style_of
from replayeval.service.fields import below, type_of, value_at
from replayeval.service.formats import position_of
from replayeval.service.templates import (
    OMIT,
    SPREAD,
    STAND_IN,
    VARIES,
    Context,
    Unfilled,
    count_stand_ins,
    literal,
    misfits,
    slot_value,
)

_VARYING_NAME = re.compile(r"(?i)index|rev|time|took|duration|seq|elapsed|ms$|request|trace")
_VARYING_TYPES = {"integer", "number", "string"}
_REJECTED_VALUE = re.compile(r"(?i)input|value|given|actual|received")
_STATUSES = frozenset(HTTPStatus)
_WORD = re.compile(r"[\w.:+-]{8,}")
_CODE = re.compile(r"\W?[A-Za-z0-9]{8,}\W{0,2}")
_ENOUGH_CODES = 3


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


def likeliest(samples: Sequence[SlotSample], name: str) -> Json:
    """Return a template that gives most samples, and more than any one value does, or None.

    It cannot be trusted, but it makes a better stand-in than the value of some other item.
    """
    shown = [sample for sample in samples if sample.value is not MISSING]
    distinct = spread(list({canonical(sample.value): sample for sample in shown}.values()), 6)
    counts = Counter(canonical(sample.value) for sample in shown)
    best, most = None, max(len(samples) // 2, *counts.values(), 0)
    for pair in itertools.pairwise(distinct):
        with contextlib.suppress(Unexplained):
            template = induce(pair, name)
            if not count_stand_ins(template) and VARIES not in canonical(template):
                fits = sum(not misfits(template, context, value) for context, value in shown)
                if fits > most:
                    best, most = template, fits
    return best


def _computed(field: str, samples: Sequence[SlotSample]) -> Json:
    """Return the slot of a computed field, provided that its rule gives the samples.

    No other slot is tried, since a few answers may agree with one by chance.
    """
    slot = f"computed.{field}"
    pairs = [(slot_value(slot, context), value) for context, value in samples]
    known = [pair for pair in pairs if pair[0] is not MISSING]
    if not known or not all(same(*pair) for pair in known):
        raise Unexplained(field)
    return "{{" + slot + "}}"


def _scalar(samples: Sequence[SlotSample], name: str, constant: bool) -> Json:
    """Return a template for a value that no slot gives as a whole, and that has no parts."""
    values = [sample.value for sample in samples]
    texts = text_templates(samples, constant) if all(isinstance(v, str) for v in values) else []
    if len(set(texts)) == 1 and texts[0] != literal(values[0]):
        return texts[0]
    if slot := _generated_slot(samples, name):
        return "{{" + slot + "}}"
    if constant:
        return literal(values[0])
    if _is_arbitrary(values, name) or _differ_only_in_tokens(texts):
        return {VARIES: texts[0] if texts else values[0]}
    raise Unexplained(name)


def _generated_slot(samples: Sequence[SlotSample], name: str) -> str | None:
    """Return the slot for a generated value that no read has shown, going by its name and type.

    The revision in the answer to a delete is one: no item ever holds it.
    """
    for source, root in (("fresh", "fresh"), ("unseen", "item"), ("latest", "latest")):
        namesakes = (_namesake(sample, source, name) for sample in samples)
        if field := next(filter(None, namesakes), None):
            if root == "latest" and any(_is_behind(sample, field) for sample in samples):
                raise Unexplained(name)
            return f"{root}.{field}"
    return None


def _is_arbitrary(values: Sequence[Json], name: str) -> bool:
    """Return whether values are such as times and request ids, where any one will do."""
    styles = set(map(style_of, values))
    if styles <= {"time", "uuid"} or (None not in styles and sounds_generated(name)):
        return True
    types = set(map(type_of, values))
    return bool(_VARYING_NAME.search(name)) and len(types) == 1 and types <= _VARYING_TYPES


def _differ_only_in_tokens(texts: Sequence[str]) -> bool:
    """Return whether texts are one sentence but for the times and random ids in it."""
    if not texts or " " not in texts[0]:
        return False
    return len({_WORD.sub(_masked, text) for text in texts}) == 1 or _differ_in_one_code(texts)


def _differ_in_one_code(texts: Sequence[str]) -> bool:
    """Return whether one word is new in each of several texts, and always as long."""
    sentences = [text.split(" ") for text in texts]
    if len(texts) < _ENOUGH_CODES or len(set(map(len, sentences))) > 1:
        return False
    varying = [set(words) for words in zip(*sentences, strict=True) if len(set(words)) > 1]
    if len(varying) != 1 or len(varying[0]) < len(texts):
        return False
    return len(set(map(len, varying[0]))) == 1 and all(map(_CODE.fullmatch, varying[0]))


def _masked(word: re.Match[str]) -> str:
    return "*" if style_of(word[0].strip(".:")) else word[0]


def _namesake(sample: SlotSample, source: str, name: str) -> str | None:
    """Return the field in one part of the context that has this name and the sample's type."""
    for field, like in sample.context.get(source, {}).items():
        is_alike = type_of(like) == type_of(sample.value)
        if last_name(field).strip("_") == name.strip("_") and is_alike:
            return str(field)
    return None


def _is_behind(sample: SlotSample, field: str) -> bool:
    """Return whether a row of the list has a later value, so that the sample is not the latest."""
    rows = sample.context.get("items")
    held = [position_of(value_at(row, field)) or 0 for row in rows] if type(rows) is list else []
    return (position_of(sample.value) or 0) < max(held, default=0)


def _is_telling(slot: str, value: Json, name: str) -> bool:
    """Return whether it is more than chance that a slot held a value which never varied.

    If `"version": 1` was only seen for the item with id 1, it is no `{{id}}`. Were both `billing`,
    it would be.
    """
    if slot.startswith("first"):
        return False
    if slot == "items" or (slot.endswith("base64") and value) or shares_name(slot, name):
        return True
    if slot == "value" and (_REJECTED_VALUE.search(name) or (type(value) is int and value < 0)):
        return True
    if slot.endswith(("slug", "slugify", "snake", "lower", "upper", "capitalize", "base64")):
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
        computed = samples[0].context.get("apart", {}).get(key)
        if computed and all(slot_value(f"computed.{computed}", c) is MISSING for c, _ in parts):
            return {STAND_IN: "{{computed." + computed + "}}"}  # Nothing could confirm its rule.
        shown = [value for _, value in parts if value is not MISSING]
        example = commonest(shown) if len(shown) * 2 > len(parts) else MISSING
        return {STAND_IN: OMIT if example is MISSING else literal(example)}


def _with_slot_keys(context: Context, value: JsonObject) -> JsonObject:
    """Return a mapping with slots for its keys: `{"{{field}}": ["is required"]}`."""
    names = {context.get(slot): "{{" + slot + "}}" for slot in ("id", "field")}
    item = context.get("item")
    if item and value.keys() >= set(item):
        names = {}  # This is the item itself, whose keys are the names of its fields.
    return {names.get(key) or literal(key): part for key, part in value.items()}


def _as_copy_of(root: str, samples: Sequence[SlotSample], keys: list[str]) -> JsonObject | None:
    """Return a template such as `{...: "{{item}}", deleted: true}`, if that fits best.

    Unlike a template that spells each field, it also suits items with fields that were never seen.
    """
    pairs: list[tuple[JsonObject, JsonObject]] = []
    every_key = dict.fromkeys(keys)
    for context, value in samples:
        source = context.get(root)
        if not isinstance(source, dict) or not source:
            return None
        pairs.append((source, value))
        every_key.update(dict.fromkeys(source))

    def is_copied(key: str) -> bool:
        return all(same(source.get(key, MISSING), copy.get(key, MISSING)) for source, copy in pairs)

    changed = [key for key in every_key if not is_copied(key)]
    if len(every_key) - len(changed) < 2:
        return None

    context = samples[0].context
    stand_ins = context.get("stand_ins", ())
    leaves_out = any(key not in keys and key not in stand_ins for key in changed)
    has_fixed_keys = all(len(copy) == len(keys) for _, copy in pairs)
    # A reference may give way to the item that it points to.
    embeds = not context.get("apart", {}).keys().isdisjoint(keys)
    if leaves_out and has_fixed_keys and not embeds:
        return None  # The service picks some fields, and would not show a new one.
    return {SPREAD: "{{" + root + "}}", **{key: _field(samples, key) for key in changed}}
