"""From examples of a value, each with what its slots held, to the template that gives them all."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from replayeval.core.diff import MISSING, FieldPath, differences, same
from replayeval.core.jsontext import Json, JsonObject
from replayeval.learning.clues import last_name, style_of
from replayeval.service.fields import below, nodes, text_of, type_of, value_at
from replayeval.service.formats import position_of
from replayeval.service.templates import (
    OMIT,
    SPREAD,
    VARIES,
    Context,
    Unfilled,
    literal,
    render,
    render_text,
    slot_value,
)

# In order of preference.
_ROOTS = (
    *("items", "id", "parent", "keys", "field", "value", "item", "old", "other", "linked"),
    "children",
    *("total", "count", "page", "pages", "size", "offset", "more", "next", "previous"),
    *("path", "url", "base", "search", "body", "query", "text", "method", "first"),
)
_CONVERSIONS = (
    *("", "|int", "|text", "|base64", "|unbase64"),
    *("|lower", "|slug", "|snake", "|upper", "|json"),
)
# A number that never varied is taken for one of these only under a telling name.
_NUMBER_NAMES = {
    "pages": r"pages|last_?page|page_?count",
    "total": r"total|count|size$|length|^num|results",
    "size": r"^(?:per_?page|page_?size|limit|max_?results)$",
    "page": r"^(?:current_?)?page$",
    "offset": r"offset|skip",
}
_RESTLESS_NAME = re.compile(r"(?i)index|rev|time|took|duration|seq|elapsed|ms$|request|trace")
_WORD = re.compile(r"[\w.:+-]{8,}")


class Sample(NamedTuple):
    context: Context
    value: Json


class Unexplained(Exception):
    """No template gives all the samples."""


def induce(samples: Sequence[Sample], name: str = "") -> Json:
    """Return a template for all samples. `name` is the key that the value stands under."""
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


def _computed(field: str, samples: Sequence[Sample]) -> Json:
    """A few answers may agree on a field that items do not hold. Only its own rule counts."""
    slot = f"computed.{field}"
    pairs = [(slot_value(slot, context), value) for context, value in samples]
    known = [pair for pair in pairs if pair[0] is not MISSING]
    if not known or not all(same(*pair) for pair in known):
        raise Unexplained(field)
    return "{{" + slot + "}}"


def _scalar(samples: Sequence[Sample], name: str, constant: bool) -> Json:
    values = [sample.value for sample in samples]
    texts = _texts(samples, constant) if all(isinstance(v, str) for v in values) else []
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
        all(map(style_of, values))
        or types == {"number"}
        or (_RESTLESS_NAME.search(name) and types <= {"integer", "string"} and len(types) == 1)
        or (texts and len({_WORD.sub(_masked, text) for text in texts}) == 1)
    ):
        return {VARIES: texts[0] if texts else values[0]}
    raise Unexplained(name)


def _masked(word: re.Match[str]) -> str:
    return "*" if style_of(word[0].strip(".:")) else word[0]


def _namesake(sample: Sample, source: str, name: str) -> str | None:
    """Return the generated field of which this is a value that no read has shown."""
    for field, like in sample.context.get(source, {}).items():
        is_alike = type_of(like) == type_of(sample.value)
        if last_name(field).strip("_") == name.strip("_") and is_alike:
            return str(field)
    return None


def _is_behind(sample: Sample, field: str) -> bool:
    rows = sample.context.get("items")
    held = [position_of(value_at(row, field)) or 0 for row in rows] if type(rows) is list else []
    return (position_of(sample.value) or 0) < max(held, default=0)


def _facts(context: Context) -> Iterator[tuple[str, Json]]:
    for root in _ROOTS:
        value = context.get(root, MISSING)
        if root == "keys" and value is not MISSING:
            yield from ((f"keys.{place}", key) for place, key in enumerate(value))
        elif value is not MISSING:
            yield root, value
            if root != "items":
                yield from ((path, item) for path, item in nodes(value, root) if "|" not in path)


def matching_slots(samples: Sequence[Sample], name: str) -> list[str]:
    """Return the slots that give a typical sample, those that share its name first."""
    context, wanted = next((sample for sample in samples if sample.value), samples[0])
    found = []
    for conversion in _CONVERSIONS if type(wanted) in (str, int) else ("", "|json"):
        for slot, value in _facts(context):
            if "{" in slot or "}" in slot or (conversion and type(value) not in (str, int)):
                continue
            with contextlib.suppress(Unfilled):
                if same(slot_value(slot + conversion, context) if conversion else value, wanted):
                    found.append(slot + conversion)
    # A name that was a slug already says nothing against its being made one.
    is_slug = "slug" in name.lower()
    return sorted(
        found, key=lambda slot: (not _shares_name(slot, name), is_slug and "|s" not in slot)
    )


def _shares_name(slot: str, name: str) -> bool:
    path = slot.partition("|")[0]
    if pattern := _NUMBER_NAMES.get(path.partition(".")[0]):
        is_page_size = path != "size" and re.search(r"(?i)per|page_?size|max|limit", name)
        is_pages = path == "total" and re.search(r"(?i)page", name)
        return bool(re.search(pattern, name, re.IGNORECASE)) and not (is_page_size or is_pages)
    return last_name(path).strip("_").lower() == name.strip("_").lower()


def _is_telling(slot: str, value: Json, name: str) -> bool:
    """Whether it is more than chance that a slot held a value which never varied."""
    if slot.startswith("first"):
        return False
    if slot == "items" or (slot.endswith("base64") and value) or _shares_name(slot, name):
        return True
    if slot.endswith(("slug", "snake", "lower", "upper", "base64")):
        return False
    if isinstance(value, str) and value.isdecimal() and len(value) < 10:
        value = int(value)
    if type(value) is int:
        return value > 999 or (slot.startswith(("id", "value")) and value > 1 and value < 200)
    return isinstance(value, str | dict | list) and len(value) > (2 if type(value) is str else 0)


def _gives(slot: str, samples: Sequence[Sample]) -> bool:
    try:
        return all(same(slot_value(slot, context), value) for context, value in samples)
    except Unfilled:
        return False


def _parts(samples: Sequence[Sample], key: str) -> list[Sample]:
    return [Sample(context, value_at(value, below("", key))) for context, value in samples]


def _mapping(samples: Sequence[Sample]) -> JsonObject:
    samples = [Sample(context, _with_slot_keys(context, value)) for context, value in samples]
    keys = list(dict.fromkeys(key for sample in samples for key in sample.value))
    for root in ("item", "old", "other", "body"):
        if (template := _as_copy_of(root, samples, keys)) is not None:
            return template
    return {key: induce(_parts(samples, key), key) for key in keys}


def _with_slot_keys(context: Context, value: JsonObject) -> JsonObject:
    names = {context.get(slot): "{{" + slot + "}}" for slot in ("id", "field")}
    is_item = value.keys() >= {*(context.get("item") or [None])}
    return {(not is_item and names.get(key)) or literal(key): v for key, v in value.items()}


def _as_copy_of(root: str, samples: Sequence[Sample], keys: list[str]) -> JsonObject | None:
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
    leaves_out = any(key not in keys for key in changed)
    has_fixed_keys = all(len(value) == len(keys) for _, value in pairs)
    # A reference may give way to the item that it points to.
    embeds = not samples[0].context.get("apart", {}).keys().isdisjoint(keys)
    if copied < 2 or (leaves_out and has_fixed_keys and not embeds):
        return None
    return {SPREAD: "{{" + root + "}}", **{k: induce(_parts(samples, k), k) for k in changed}}


def _texts(samples: Sequence[Sample], constant: bool) -> list[str]:
    """Return each sample's text with slots in place of the values that every sample shows."""
    slots = []
    for slot, value in _facts(samples[0].context):
        if type(value) in (str, int) and not re.search(r"[{}]", slot) and slot != "method":
            for spelled in (slot, f"{slot}|url"):
                if all(_place_of(spelled, sample, constant) for sample in samples):
                    slots.append(spelled)
                    break
    slots.sort(key=lambda slot: -len(text_of(slot_value(slot, samples[0].context))))
    choices = [slots, *([s for s in slots if s != left_out] for left_out in slots), []]
    for chosen in choices:
        template = _with_slots(chosen, samples[0], constant)
        if all(render_text(template, context) == text for context, text in samples):
            return [template]
    return [_with_slots(slots, sample, constant) for sample in samples]


def _place_of(slot: str, sample: Sample, constant: bool) -> re.Pattern[str] | None:
    value = slot_value(slot, sample.context)
    if type(value) not in (str, int) or not (text := text_of(value)) or text not in sample.value:
        return None
    before = r"(?<![^\W_])" if text[0].isalnum() else ""
    after = r"(?![^\W_])" if text[-1].isalnum() else ""
    if constant and len(text) < 3:
        if not slot.startswith(("id", "parent", "value", "query")):
            return None
        before = r"""(?<=[/"'=#])""" if len(text) < 2 else before
    if slot.startswith("query.") and f"{slot[6:]}={text}" in sample.value:
        before = f"(?<={re.escape(slot[6:])}=)"
    pattern = re.compile(before + re.escape(text) + after)
    return pattern if pattern.search(sample.value) else None


def _with_slots(slots: Sequence[str], sample: Sample, constant: bool) -> str:
    parts: list[str | tuple[str]] = [sample.value]
    for slot in slots:
        pattern, split = _place_of(slot, sample, constant), []
        for part in parts:
            pieces = pattern.split(part) if pattern and isinstance(part, str) else [part]
            split += [each for piece in pieces for each in (piece, (slot,))][:-1]
        parts = split
    return "".join(literal(p) if isinstance(p, str) else "{{" + p[0] + "}}" for p in parts)


def fits(template: Json, context: Context, value: Json) -> bool:
    """Whether a template gives a value, apart from the places that it says vary."""
    try:
        rendered = render(template, context)
    except Unfilled:
        return False
    loose = list(_loose_places(template, ()))
    found = differences(rendered, value)
    return all(any(each.path[: len(place)] == place for place in loose) for each in found)


def _loose_places(template: Json, place: FieldPath) -> Iterator[FieldPath]:
    if isinstance(template, str):
        if "{{fresh." in template or "{{latest." in template:
            yield place
    elif isinstance(template, dict) and VARIES in template:
        yield place
    elif isinstance(template, dict | list):
        for step, part in template.items() if isinstance(template, dict) else enumerate(template):
            yield from _loose_places(part, (*place, step))
