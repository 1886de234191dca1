"""How each route's writes change an item: replace, merge, or patch.

Each update that was seen is done again under every policy, and those that get the fewest fields
wrong are kept. If `{a: 1, b: 2}` was sent `{a: 3}` and became `{a: 3, b: 2}`, `replace` is out. The
three ways to merge stay, until an update of a nested field tells them apart.
"""

from __future__ import annotations

import contextlib
import itertools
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
from replayeval.service.refusal import Refusal
from replayeval.service.route import ITEM, RouteKey
from replayeval.service.state import Document
from replayeval.service.templates import Unfilled
from replayeval.service.world import DEFAULT_BASE_URL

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
    for family, writes in families.items():
        updates = spread([step for step in writes if step.outcome == "ok" and step.new])
        fitting = _best_fitting(kind, _candidates(family, writes), updates)
        # In a merge patch null always removes, which says nothing of the kind's other routes.
        if "merge-patch" not in str(family) and fitting:
            nulls &= {null for _, null in fitting}
        settings[family] = {"write": list(dict.fromkeys(policy for policy, _ in fitting))}
        if (touches := _touches(kind, updates)) is not None:
            settings[family]["unchanged"] = "touch" if touches else "keep"
        if family.target == ITEM and (repeats := _repeated(kind, writes)):
            settings[family]["repeats"] = repeats
    return Policies(settings, [null for null in NULLS if null in nulls])


def _repeated(kind: Kind, writes: Sequence[Step]) -> list[str]:
    """Return the fields that every update sent back, if the id that the service chose is one.

    Clients seldom repeat that id unless they must. With it may come constants, such as a `type`.
    """
    bodies = [step.call.sent for step in writes if step.outcome == "ok"]
    has_id = all(value_at(body, kind.id_field) is not MISSING for body in bodies)
    if not (bodies and has_id and kind.id_field in kind.generated):
        return []
    constants = [
        field
        for field, value in kind.example.items()
        if all(same(value_at(body, field), value) for body in bodies)
    ]
    return [kind.id_field, *constants]


def _best_fitting(
    kind: Kind, candidates: Sequence[str], updates: Sequence[Step]
) -> list[tuple[str, str]]:
    """Return the pairs of a policy and a meaning of null that get the fewest fields wrong.

    The fewest need not be none: a field that every pair gets wrong later becomes a stand-in.
    """
    misfits = {}
    for policy, null in itertools.product(candidates, NULLS):
        misfits[policy, null] = sum(_misfits(kind, step, policy, null) for step in updates)
    fewest = min(misfits.values())
    if fewest == math.inf:
        return []
    return [pair for pair, count in misfits.items() if count == fewest]


def _candidates(family: RouteKey, steps: Sequence[Step]) -> Sequence[str]:
    if any(isinstance(step.call.sent, list) and step.key.method == "PATCH" for step in steps):
        return ["json_patch"]
    if "merge-patch" in str(family):
        return ["deep_merge"]
    # The likeliest comes first: where hypotheses disagree, its value is the stand-in.
    return (*_POLICIES[1:], "replace") if family.method == "PATCH" else _POLICIES


def _misfits(kind: Kind, step: Step, policy: str, nulls: str) -> float:
    """Return how many fields a hypothesis gets wrong in one update, or infinity if it fails."""
    new, ids = step.new or {}, step.ids or ()
    # Where the old item was never read, what was written to it last has to do.
    old = step.before.best if step.before else {}
    if step.old is None and (policy == "json_patch" or step.key.method == "PATCH" or not old):
        return 0
    with contextlib.suppress(Refusal, Unfilled):
        fields = sent_fields(step.call)
        if not isinstance(fields, list if policy == "json_patch" else dict):
            return math.inf
        document = written(kind, old, fields, policy, nulls)
        for field in (kind.id_field, *kind.generated):
            document = with_value(document, field, value_at(new, field))
        place = {**place_context(kind, ids), "path": kind.item_path(ids), "base": DEFAULT_BASE_URL}
        wrong = differing_fields(completed(kind, document, place), new)
        return sum(not _is_server_field(kind, field) for field in wrong)
    return math.inf


def _is_server_field(kind: Kind, field: str) -> bool:
    return any(is_within(field, place) for place in kind.server_fields)


def _touches(kind: Kind, updates: Sequence[Step]) -> bool | None:
    """Return whether an update that changes nothing renews generated fields, if one was seen."""
    renewed = [field for field, rule in kind.generated.items() if rule.when != "create"]
    touches = []
    for step in updates:
        if step.old and same(_clients_part(kind, step.old), _clients_part(kind, step.new)):
            touches.append(step.old != step.new)
    return any(touches) if touches and renewed else None


def _clients_part(kind: Kind, document: Json) -> Document:
    for field in kind.server_fields:
        document = with_value(document, field, MISSING)
    return dict(document)
