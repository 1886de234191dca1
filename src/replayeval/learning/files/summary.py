"""What learning found, in a few words for each kind."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from replayeval.learning.lesson import Lesson
from replayeval.learning.testing.playback import Verdict
from replayeval.service.description import ServiceDescription
from replayeval.service.kind import Kind
from replayeval.service.route import COLLECTION, ITEM, OUTCOMES, UNKNOWN, RouteKey


@dataclass(frozen=True, slots=True)
class KindSummary:
    name: str
    path: str
    known: list[str]
    open: list[str]
    verdicts: Counter[Verdict]


def summarise(description: ServiceDescription, lesson: Lesson) -> list[KindSummary]:
    return [
        KindSummary(
            name,
            kind.path,
            list(_known(kind)),
            list(_open(kind, name in description.parents)),
            lesson.playback.count(name),
        )
        for name, kind in description.kinds.items()
    ]


def self_test_line(verdicts: Counter[Verdict]) -> str:
    """Return the sentence that reports how the rules did on histories that were left out."""
    if not verdicts:
        return "With a second history, it could test the rules on traffic that is new to them."
    counts = f"{verdicts['right']} of {verdicts.total()} right"
    if verdicts["labelled"]:
        counts += f", {verdicts['labelled']} right but for stand-ins"
    counts += f", {verdicts['refused']} refused and {verdicts['wrong']} wrong"
    return f"With each history left out in turn: {counts}."


def _known(kind: Kind) -> Iterator[str]:
    verbs = []
    for text, route in kind.routes.items():
        if route.ok is not None or route.created is not None:
            key = RouteKey.parse(text)
            verbs.append("list" if kind.lists(key) else key.method)
    yield " ".join(dict.fromkeys(verbs)) or "no route"
    facts = {
        "generated": list(kind.generated),
        "defaults": list(kind.defaults),
        "required": kind.required,
        "unique": ["+".join(fields) for fields in kind.unique],
        "references": list(kind.references),
    }
    yield from (f"{label}: {', '.join(names)}" for label, names in facts.items() if names)


def _open(kind: Kind, is_nested: bool) -> Iterator[str]:
    """Yield the questions that the evidence leaves open about a kind."""
    for text, route in kind.routes.items():
        key = RouteKey.parse(text)
        if unexplained := [name for name in OUTCOMES if getattr(route, name) == UNKNOWN]:
            yield f"{text}: no rule for {', '.join(unexplained)}"
        if "replace" in route.write and len(route.write) > 1:
            yield f"{text}: replace or merge"
        met_missing = route.missing is not None or route.created is not None
        if key.target == ITEM and not key.conditions and not met_missing:
            yield f"{text}: a missing item"
        met_duplicate = route.duplicate is not None or route.ok is not None
        makes_ids = kind.generated.get(kind.id_field)
        if key == RouteKey("POST", COLLECTION) and not makes_ids and not met_duplicate:
            yield f"{text}: a duplicate"
    if kind.stand_ins:
        yield f"stand-ins: {', '.join(kind.stand_ins)}"
    if kind.maybe_required:
        yield f"required? {', '.join(kind.maybe_required)}"
    if kind.maybe_unique:
        yield f"unique? {', '.join('+'.join(fields) for fields in kind.maybe_unique)}"
    cascades = [field for field, each in kind.references.items() if len(each.on_delete) > 1]
    if is_nested and len(kind.on_parent_delete) > 1:
        cascades.append("its parent")
    if cascades:
        yield f"cascade? {', '.join(cascades)}"
    directions = {order.startswith("-") for order in kind.listing.order}
    if len(directions) > 1:
        yield "list order"
