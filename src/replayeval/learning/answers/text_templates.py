"""Finding slots inside text, as the id in "config billing not found"."""

from __future__ import annotations

import re
from collections.abc import Sequence

from replayeval.learning.answers.slots import SlotSample, facts
from replayeval.service.fields import text_of
from replayeval.service.templates import (
    literal,
    render_text,
    slot_value,
)


def text_templates(samples: Sequence[SlotSample], constant: bool) -> list[str]:
    """Return each sample's text with slots in place of the values that every sample shows."""
    slots = []
    for slot, value in facts(samples[0].context):
        if type(value) in (str, int) and slot != "method":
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


def _place_of(slot: str, sample: SlotSample, constant: bool) -> re.Pattern[str] | None:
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


def _with_slots(slots: Sequence[str], sample: SlotSample, constant: bool) -> str:
    parts: list[str | tuple[str]] = [sample.value]
    for slot in slots:
        pattern, split = _place_of(slot, sample, constant), []
        for part in parts:
            pieces = pattern.split(part) if pattern and isinstance(part, str) else [part]
            split += [each for piece in pieces for each in (piece, (slot,))][:-1]
        parts = split
    return "".join(literal(p) if isinstance(p, str) else "{{" + p[0] + "}}" for p in parts)
