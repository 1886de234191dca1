"""How each route's writes change an item: replace, merge, or patch."""

from __future__ import annotations

import contextlib
import math
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from replayeval.core.diff import MISSING, same
from replayeval.core.jsontext import Json, JsonObject
from replayeval.learning.hints import spread
from replayeval.learning.histories.timeline import Step
from replayeval.service.documents import completed, place_context, sent_fields, written
from replayeval.service.fields import differing_fields, is_within, value_at, with_value
from replayeval.service.kind import Kind
from replayeval.service.mock import DEFAULT_BASE_URL
from replayeval.service.refusal import Refusal
from replayeval.service.route import RouteKey
from replayeval.service.state import Document
from replayeval.service.templates import Unfilled

_POLICIES = ("replace", "merge", "merge_inner", "deep_merge")
NULLS = ("keep", "remove", "ignore")


def family_of(key: RouteKey) -> RouteKey:
    """Return what routes that must write alike have in common. A precondition changes nothing."""
    content_type = tuple(pair for pair in key.conditions if pair[0] == "content-type")
    return RouteKey(key.method, key.target, content_type)


class Policies(NamedTuple):
    families: dict[RouteKey, JsonObject]
    """The write settings of each family of routes."""
    nulls: list[str]
    """What null may do to a field."""


def policies(kind: Kind, steps: Sequence[Step]) -> Policies:
    families: defaultdict[RouteKey, list[Step]] = defaultdict(list)
    for step in steps:
        if step.wrote:
            families[family_of(step.key)].append(step)
    settings: dict[RouteKey, JsonObject] = {}
    nulls = set(NULLS)
    for family, found in families.items():
        updates = spread([step for step in found if step.outcome == "ok" and step.new])
        misfits = {
            (policy, null): sum(_misfits(kind, step, policy, null) for step in updates)
            for policy in _candidates(family, found)
            for null in NULLS
        }
        # A field that every hypothesis gets wrong decides nothing, and becomes a stand-in.
        fewest = min(misfits.values())
        fitting = [each for each, count in misfits.items() if count == fewest < math.inf]
        if "merge-patch" not in str(family) and fitting:
            nulls &= {null for _, null in fitting}
        settings[family] = {"write": list(dict.fromkeys(policy for policy, _ in fitting))}
        if (touches := _touches(kind, updates)) is not None:
            settings[family]["unchanged"] = "touch" if touches else "keep"
    return Policies(settings, [null for null in NULLS if null in nulls])


def _candidates(family: RouteKey, steps: Sequence[Step]) -> Sequence[str]:
    if any(isinstance(step.call.sent, list) and step.key.method == "PATCH" for step in steps):
        return ["json_patch"]
    if "merge-patch" in str(family):
        return ["deep_merge"]
    # The likeliest comes first: where hypotheses disagree, its value is the stand-in.
    return (*_POLICIES[1:], "replace") if family.method == "PATCH" else _POLICIES


def _misfits(kind: Kind, step: Step, policy: str, nulls: str) -> float:
    """Return how many fields a hypothesis gets wrong in one update."""
    new, ids = step.new or {}, step.ids or ()
    # Where the old item was never read, what was written to it last has to do.
    old = step.before.best if step.before else {}
    if step.old is None and (policy == "json_patch" or step.key.method == "PATCH" or not old):
        return 0
    with contextlib.suppress(Refusal, Unfilled):
        if not isinstance(
            fields := sent_fields(step.call), list if policy == "json_patch" else dict
        ):
            return math.inf
        document = written(kind, old, fields, policy, nulls)
        for field in (kind.id_field, *kind.generated):
            document = with_value(document, field, value_at(new, field))
        place = {**place_context(kind, ids), "path": kind.item_path(ids), "base": DEFAULT_BASE_URL}
        wrong = differing_fields(completed(kind, document, place), new)
        return sum(not any(is_within(f, own) for own in kind.server_fields) for f in wrong)
    return math.inf


def _touches(kind: Kind, updates: Sequence[Step]) -> bool | None:
    """Return whether an update that changes nothing renews generated fields, if one was seen."""
    renewed = [field for field, rule in kind.generated.items() if rule.when != "create"]
    touches = []
    for step in updates:
        if step.old and same(*(without(each, kind.server_fields) for each in (step.old, step.new))):
            touches.append(step.old != step.new)
    return any(touches) if touches and renewed else None


def without(document: Json, fields: frozenset[str]) -> Document:
    for field in fields:
        document = with_value(document, field, MISSING)
    return dict(document)
