"""Checking state: the resources that a case lists, and that nothing else changed.

Suppose that a case expects `configs/billing: {timeout: 30}`, and the agent sets `timeout` to 30
but also changes `retries`. The check of the listed resource passes, and `retries` fails the case
as an unexpected change. Fields that the service generates or works out from others, and whatever
`may_change` names, are free to change.
"""

from __future__ import annotations

from collections.abc import Iterator

from replayeval.core.diff import (
    MISSING,
    Difference,
    FieldPath,
    differences,
    format_path,
    same,
    show,
)
from replayeval.core.jsontext import Json
from replayeval.scoring.expect import Expect
from replayeval.scoring.functions import CheckCrashed
from replayeval.scoring.globs import matches_any
from replayeval.scoring.matchers import is_matcher, weight_of
from replayeval.scoring.matching import Matching
from replayeval.scoring.outcome import CheckResult, Observation
from replayeval.service.state import ABSENT, EXISTS, Address, Document

UNEXPECTED_CHANGE = "unexpected change"
"""The name of the check that fails for a change which the case does not list."""


def state_checks(expect: Expect, observation: Observation, matching: Matching) -> list[CheckResult]:
    listed = [
        _resource_check(address, declared, observation, matching)
        for address, declared in expect.resources.items()
    ]
    for address, check in zip(expect.resources, listed, strict=True):
        check.turn = None if check.passed else observation.changed_in.get(address)
    stray = list(_stray_changes(expect, observation))
    return listed + (stray or [CheckResult.requirement("no other changes")])


def _resource_check(
    address: Address, declared: Json, observation: Observation, matching: Matching
) -> CheckResult:
    name, document = f"state: {address}", observation.after.get(address)
    has_fields = isinstance(declared, dict) and bool(declared) and not is_matcher(declared)
    weight = sum(map(weight_of, declared.values())) if has_fields else 1.0
    if declared == ABSENT:
        if document is None:
            return CheckResult(name, True, score=1.0)
        fate = "it is still there" if address in observation.before else "it was created"
        return CheckResult(name, False, f"expected absent, but {fate}", [show(document, 200)])
    try:
        if document is None and (
            not is_matcher(declared) or matching.mismatches(declared, MISSING)
        ):
            fate = "it was deleted" if address in observation.before else "it was not created"
            return CheckResult(name, False, f"expected to exist, but {fate}", weight=weight)
        if document is None or declared == EXISTS or not declared:
            return CheckResult(name, True, score=1.0)
        generated = observation.generated.get(address.kind, frozenset())
        parts = list(_parts(declared, document, generated, matching))
    except CheckCrashed as crash:
        return CheckResult.crash(name, crash, weight)
    faults = [fault for _, found in parts for fault in found]
    if not faults:
        return CheckResult(name, True, score=1.0, weight=weight)
    earned = sum(share for share, found in parts if not found)
    unchanged = same(observation.before.get(address), document)
    message = "wrong values; the run left it unchanged" if unchanged else "wrong values"
    return CheckResult(name, False, message, faults, earned / weight, weight)


def _parts(
    declared: Json, document: Document, generated: frozenset[str], matching: Matching
) -> Iterator[tuple[float, list[str]]]:
    """Yield the weight and the faults of each listed field, or of one matcher on the whole."""
    if not is_matcher(declared):
        for name, pattern in declared.items():
            yield weight_of(pattern), list(map(str, matching.in_field(pattern, document, (name,))))
        return
    if isinstance(declared.get("$equals"), dict):
        document = _without_generated(document, declared["$equals"], generated)
    yield 1.0, list(map(str, matching.mismatches(declared, document)))


def _without_generated(value: Json, listed: Json, generated: frozenset[str], at: str = "") -> Json:
    """Return a value without the generated fields that an `$equals` does not list."""
    if not isinstance(value, dict) or not isinstance(listed, dict):
        return value
    return {
        name: _without_generated(item, listed.get(name), generated, f"{at}{name}.")
        for name, item in value.items()
        if name in listed or at + name not in generated
    }


def _stray_changes(expect: Expect, observation: Observation) -> Iterator[CheckResult]:
    """Yield a failed check for each change that the case neither expects nor allows."""

    def stray(address: Address, what: str, details: list[str]) -> CheckResult:
        turn = observation.changed_in.get(address)
        return CheckResult.requirement(UNEXPECTED_CHANGE, f"{address} {what}", details, turn)

    before, after = observation.before, observation.after
    for address, old in before.items():
        new = after.get(address)
        is_replaced = address in observation.replaced
        if is_replaced and not _may_go(address, expect, observation):
            yield stray(address, "was deleted and created again", [])
        if new is old:
            continue
        if new is None:
            if not _may_go(address, expect, observation):
                yield stray(address, "was deleted", [show(old, 200)])
        elif fields := _stray_fields(address, old, new, expect, observation):
            yield stray(address, "has other changes", fields)
    for address, new in after.items():
        if address not in before and not _is_accounted_for(address, expect):
            yield stray(address, "was created", [show(new, 200)])


def _is_accounted_for(address: Address, expect: Expect) -> bool:
    # A listed resource that wrongly came or went has failed its own check already.
    return address in expect.resources or matches_any(str(address), expect.may_change)


def _may_go(address: Address, expect: Expect, observation: Observation) -> bool:
    """Return whether the deletion of a resource is accounted for.

    It is if the case names the resource, or if its parent was deleted too and that is accounted
    for.
    """
    if _is_accounted_for(address, expect):
        return True
    if (kind := observation.parent_kinds.get(address.kind)) is None:
        return False
    # A key may hold slashes, so it is not known how many of the keys are the parent's.
    for depth in range(1, len(address.keys)):
        parent = Address(kind, address.keys[:depth])
        is_gone = parent not in observation.after or parent in observation.replaced
        if parent in observation.before and is_gone and _may_go(parent, expect, observation):
            return True
    return False


def _stray_fields(
    address: Address, old: Document, new: Document, expect: Expect, observation: Observation
) -> list[str]:
    """Describe each changed field that is not listed, generated or under `may_change`."""
    declared = expect.resources.get(address, EXISTS)
    if declared == ABSENT or (expect.may_change and matches_any(str(address), expect.may_change)):
        return []
    services_own = observation.generated.get(address.kind, frozenset())
    services_own |= observation.followers.get(address, frozenset())

    def is_free(path: FieldPath) -> bool:
        if ".".join(step for step in path if isinstance(step, str)) in services_own:
            return True
        globs = expect.may_change
        return bool(globs) and matches_any(f"{address}.{format_path(path)}", globs)

    listed = {} if declared == EXISTS else declared
    stray = []
    for change in _unlisted(listed, old, new, ()):
        field_and_parents = (change.path[: end + 1] for end in range(len(change.path)))
        if not any(is_free(path) for path in field_and_parents):
            stray.append(change.describe("was", "now"))
    return stray


def _unlisted(listed: Json, old: Json, new: Json, path: FieldPath) -> Iterator[Difference]:
    """Yield the changes that a pattern says nothing about."""
    if isinstance(listed, list) and isinstance(old, list) and isinstance(new, list):
        for index, items in enumerate(zip(listed, old, new, strict=False)):
            yield from _unlisted(*items, (*path, index))
    elif isinstance(listed, dict) and not is_matcher(listed) and isinstance(new, dict):
        if path and not listed:
            return  # An empty mapping stands for the whole value.
        old = old if isinstance(old, dict) else {}
        for name in old | new:
            was, now = old.get(name, MISSING), new.get(name, MISSING)
            if name in listed:
                yield from _unlisted(listed[name], was, now, (*path, name))
            elif was is not now:
                yield from differences(was, now, (*path, name))
