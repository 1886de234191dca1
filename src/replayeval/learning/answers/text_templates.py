"""Finding slots inside text, as the id in "config billing not found"."""

from __future__ import annotations

import re
from collections.abc import Sequence

from replayeval.learning.answers.slots import SlotSample, facts
from replayeval.service.fields import text_of
from replayeval.service.templates import Unfilled, literal, render_text, slot_value


def text_templates(samples: Sequence[SlotSample], constant: bool) -> list[str]:
    """Return one template that gives every sample's text or, failing that, one for each sample.

    `constant` says that the text never varied, so that a short value may be in it by chance.
    """
    slots = _slots_in_all(samples, constant)
    # The longest goes first, so that the id in `/configs/billing` does not break up the path.
    slots.sort(key=lambda slot: -len(text_of(slot_value(slot, samples[0].context))))
    # A slot may be there by chance, so try them all, then all but one, and then none.
    choices = [slots]
    for left_out in slots:
        choices.append([slot for slot in slots if slot != left_out])
    for chosen in [*choices, []]:
        template = _with_slots(chosen, samples[0], constant)
        if all(render_text(template, context) == text for context, text in samples):
            return [template]
    return [_with_slots(slots, sample, constant) for sample in samples]


def _slots_in_all(samples: Sequence[SlotSample], constant: bool) -> list[str]:
    slots = []
    for slot, value in facts(samples[0].context):
        if type(value) in (str, int) and slot != "method":
            spellings = ("", "|url", "|lower", "|slug", "|slugify") if type(value) is str else ("",)
            for spelled in (slot + spelling for spelling in spellings[: 2 if constant else None]):
                if all(_place_of(spelled, sample, constant) for sample in samples):
                    slots.append(spelled)
                    break
    return slots


def _place_of(slot: str, sample: SlotSample, constant: bool) -> re.Pattern[str] | None:
    """Return a pattern that finds a slot's value in a sample's text, as a word of its own."""
    try:
        value = slot_value(slot, sample.context)
    except Unfilled:
        return None
    if type(value) not in (str, int) or not (text := text_of(value)) or text not in sample.value:
        return None
    before = r"(?<![^\W_])" if text[0].isalnum() else ""
    after = r"(?![^\W_])" if text[-1].isalnum() else ""
    if constant and len(text) < 3:
        if not slot.startswith(("id", "parent", "value", "query", "other.id")):
            return None
        before = r"""(?:(?<=[/"'=#])|(?<=\bid ))""" if len(text) < 2 else before
    parameter = slot.removeprefix("query.")
    if slot.startswith("query.") and f"{parameter}={text}" in sample.value:
        before = f"(?<={re.escape(parameter)}=)"  # In `page=2&size=2`, each has its own 2.
    pattern = re.compile(before + re.escape(text) + after)
    return pattern if pattern.search(sample.value) else None


def _with_slots(slots: Sequence[str], sample: SlotSample, constant: bool) -> str:
    """Return a sample's text with these slots in place of their values."""
    # Plain text and slots take turns, so that a later slot is looked for only in the plain text.
    parts: list[str] = [sample.value]
    for slot in slots:
        if pattern := _place_of(slot, sample, constant):
            for index in reversed(range(0, len(parts), 2)):
                first, *rest = pattern.split(parts[index])
                pieces = [first]
                for piece in rest:
                    pieces += ["{{" + slot + "}}", piece]
                parts[index : index + 1] = pieces
    parts[::2] = map(literal, parts[::2])
    return "".join(parts)
