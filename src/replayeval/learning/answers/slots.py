"""Which of the things known about a request, its slots, could have given a value in its answer.

If a request sent `{"name": "Night Shift"}` and the answer holds `night-shift`, one such slot is
`body.name|slug`. induction.py then tests each candidate on the other answers.
"""

from __future__ import annotations

import contextlib
import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from replayeval.core.diff import MISSING, same
from replayeval.core.jsontext import Json
from replayeval.learning.hints import last_name
from replayeval.service.fields import nodes
from replayeval.service.templates import Context, Unfilled, slot_value, slots

# In order of preference.
_ROOTS = (
    *("items", "id", "parent", "keys", "field", "value", "item", "old", "other", "linked"),
    *("children", "ids"),
    *("total", "count", "page", "pages", "size", "offset", "more", "next", "previous"),
    *("path", "url", "base", "search", "body", "query", "text", "method", "first"),
)
_CONVERSIONS = (
    *("|int", "|text", "|base64", "|unbase64"),
    *("|lower", "|slug", "|slugify", "|snake", "|upper", "|capitalize", "|json"),
)
# A number that never varied is taken for one of these only under a telling name.
_NUMBER_NAMES = {
    "pages": r"pages|last_?page|page_?count",
    "total": r"total|count|size$|length|^num|results",
    "size": r"^(?:per_?page|page_?size|limit|max_?results)$",
    "page": r"^(?:current_?)?page$",
    "offset": r"offset|skip",
}


class SlotSample(NamedTuple):
    """A value in one answer, with what each slot held when that answer was given."""

    context: Context
    value: Json


def facts(context: Context) -> Iterator[tuple[str, Json]]:
    """Yield each slot that a template can spell, with its value."""
    for root in _ROOTS:
        value = context.get(root, MISSING)
        if value is MISSING:
            continue
        if root == "keys":
            for place, key in enumerate(value):
                yield f"keys.{place}", key
            continue
        yield root, value
        if root != "items":
            for slot, part in nodes(value, root):
                if not re.search("[|{}]", slot):  # These characters are a template's own syntax.
                    yield slot, part


def roots_of(template: Json) -> set[str]:
    """Return what a template draws on: `{"item", "id"}` for `"{{item.name}} is {{id}}"`."""
    return {root for root, _, _ in slots(template)}


def matching_slots(samples: Sequence[SlotSample], name: str) -> list[str]:
    """Return the slots that give a typical sample, those that share its name first."""
    # An empty value or a zero would match too many slots by chance.
    context, wanted = next((sample for sample in samples if sample.value), samples[0])
    known = list(facts(context))
    found = [slot for slot, value in known if same(value, wanted)]
    convertible = [(slot, _converted(value)) for slot, value in known if type(value) in (str, int)]
    for conversion in _CONVERSIONS if type(wanted) in (str, int) else ("|json",):
        for slot, converted in convertible:
            if conversion in converted and same(converted[conversion], wanted):
                found.append(slot + conversion)
    # `billing` is its own slug, so the plain slot fits too. For a field that is called a slug, the
    # slots with `|slug` or `|snake` come first.
    is_slug = "slug" in name.lower()
    return sorted(
        found, key=lambda slot: (not shares_name(slot, name), is_slug and "|s" not in slot)
    )


# The same few names and paths stand in the context of every field of every answer.
@lru_cache(maxsize=1024)
def _converted(value: str | int) -> dict[str, Json]:
    """Return what each conversion makes of a value, leaving out those that do not apply."""
    results = {}
    for conversion in _CONVERSIONS:
        with contextlib.suppress(Unfilled):
            results[conversion] = slot_value("value" + conversion, {"value": value})
    return results


def shares_name(slot: str, name: str) -> bool:
    """Return whether a slot is called like a field, as `item.id` is like `_id`.

    The slots for paging go by the names that services give them: `total` is like `count`.
    """
    path = slot.partition("|")[0]
    if pattern := _NUMBER_NAMES.get(path.partition(".")[0]):
        is_page_size = path != "size" and re.search(r"(?i)per|page_?size|max|limit", name)
        is_pages = path == "total" and re.search(r"(?i)page", name)
        return bool(re.search(pattern, name, re.IGNORECASE)) and not (is_page_size or is_pages)
    return last_name(path).strip("_").lower() == name.strip("_").lower()
