"""Checking tool calls: each expected call is paired with at most one that was made.

Each expected call is compared with every call of the same tool, and the best pairing overall is
chosen. Suppose that a case expects `get()`, with any arguments, and `get(name: a)`, and that the
agent calls `get(name: a)` and then `get(name: b)`. The first expected call fits both, but it is
paired with the second, so that both checks pass. A call that is left over fails the case unless
`extra_calls` allows it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from replayeval.core.diff import MISSING, show
from replayeval.core.jsontext import JsonObject
from replayeval.scoring.assignment import best_ordered_pairs, best_pairs
from replayeval.scoring.expect import Expect, ExpectedCall
from replayeval.scoring.functions import CheckCrashed
from replayeval.scoring.globs import matches_any
from replayeval.scoring.matchers import is_matcher, weight_of
from replayeval.scoring.matching import Matching
from replayeval.scoring.mismatch import Mismatch
from replayeval.scoring.outcome import CheckResult, Observation, ObservedCall

# A pairing is judged by these aims, from the least important to the most. Each is worth so much
# more than the one before that no number of lesser gains outweighs it. They are whole numbers, so
# that equally good pairings score exactly the same.
_PAIRED, _NO_CRASH, _NOT_EXTRA, _CREDIT, _FULL_MATCH = 1, 1 << 20, 1 << 40, 1 << 60, 1 << 140


class _Fit(NamedTuple):
    """How well one call that was made meets one expected call of the same name."""

    credit: float
    faults: Sequence[Mismatch | str]
    crashed: bool = False


def call_checks(
    expect: Expect, observation: Observation, matching: Matching, *, missing_fails: bool
) -> list[CheckResult]:
    """Return a check for each expected call, followed by the checks on extra calls."""
    wanted, made = expect.calls or [], observation.calls
    free = [_is_free(call, expect) for call in made]
    fits: dict[tuple[int, int], _Fit] = {}
    for row, expected in enumerate(wanted):
        for column, call in enumerate(made):
            if call.name == expected.name:
                defaults = observation.tool_defaults.get(call.name, {})
                fits[row, column] = _fit(expected, call, defaults, matching)
    gains = [[0] * len(made) for _ in wanted]
    for (row, column), fit in fits.items():
        gains[row][column] = _gain(fit, wanted[row].weight, free[column])
    pairs, misplaced = _pair(gains, ordered=expect.order != "any")

    checks = []
    for row, expected in enumerate(wanted):
        if row not in pairs:
            checks.append(_never_made(expected, made, matching, missing_fails))
            continue
        fit = fits[row, pairs[row]]
        if row in misplaced:
            order = ", ".join(call.name for call in made)
            fault = f"expected as call {row + 1} of those listed; the order was {order}"
            fit = _Fit(0.0, [fault, *fit.faults], fit.crashed)
        checks.append(_made(expected, made[pairs[row]], fit, misplaced=row in misplaced))
    paired = set(pairs.values())
    extra = [call for i, call in enumerate(made) if i not in paired and not free[i]]
    return checks + _extra_call_checks(extra, expect)


def _pair(gains: list[list[int]], *, ordered: bool) -> tuple[dict[int, int], set[int]]:
    """Return the call made for each expected one, and those expected ones made out of order."""
    if not ordered:
        return best_pairs(gains), set()
    pairs = best_ordered_pairs(gains)
    taken = set(pairs.values())
    # Whatever can still be paired among the rest was called, but in the wrong place.
    left = []
    for row, line in enumerate(gains):
        if row in pairs:
            left.append([0] * len(line))
        else:
            left.append([0 if column in taken else gain for column, gain in enumerate(line)])
    misplaced = best_pairs(left)
    return pairs | misplaced, set(misplaced)


def _gain(fit: _Fit, weight: float, is_free: bool) -> int:
    gain = _PAIRED + _CREDIT * round(fit.credit * weight * 1e9)
    if not fit.faults:
        gain += _FULL_MATCH
    if not is_free:
        gain += _NOT_EXTRA  # Left unpaired, this call would fail the case as an extra one.
    if not fit.crashed:
        gain += _NO_CRASH
    return gain


def _extra_calls_allowed(expect: Expect) -> str:
    return expect.extra_calls or ("reads" if expect.calls and expect.order != "strict" else "none")


def _is_free(call: ObservedCall, expect: Expect) -> bool:
    """Return whether the agent may make this call without the case listing it."""
    if call.carried_output or call.only_steered:
        return True
    allowed = _extra_calls_allowed(expect)
    return allowed == "any" or (allowed == "reads" and call.only_read and not _defect(call))


def _defect(call: ObservedCall) -> str:
    """Return why a call's arguments cannot be used, or an empty string if they can."""
    if call.incomplete:
        return "the model's answer was cut off in the middle of this call"
    if call.malformed is not None:
        return f"its arguments are not a JSON object: {show(call.malformed)}"
    return ""


def _fit(
    expected: ExpectedCall, call: ObservedCall, defaults: JsonObject, matching: Matching
) -> _Fit:
    if defect := _defect(call):
        return _Fit(0.0, [defect])
    earned = possible = 1.0  # Choosing the right tool earns one point.
    faults: list[Mismatch | str] = []
    try:
        for weight, found in _parts(expected, call, defaults, matching):
            possible += weight
            earned += 0 if found else weight
            faults += found
    except CheckCrashed as crash:
        return _Fit(0.0, [str(crash)], crashed=True)
    return _Fit(earned / possible, faults)


def _parts(
    expected: ExpectedCall, call: ObservedCall, defaults: JsonObject, matching: Matching
) -> Iterator[tuple[float, Sequence[Mismatch | str]]]:
    """Yield the weight and the faults of each thing that is expected of a call."""
    args = defaults | call.args if defaults else call.args
    if is_matcher(expected.args):
        whole = _with_defaults(expected.args, defaults)
        yield 1.0, matching.mismatches(whole, args)
    else:
        for name, pattern in expected.args.items():
            found = matching.in_field(pattern, args, (name,))
            if found and name not in call.args and not matching.mismatches(pattern, MISSING):
                found = []  # It must be absent, and only its default was there.
            yield weight_of(pattern), found
    if expected.checks_returns and call.result is MISSING:
        yield weight_of(expected.returns), ["returns: the tool's result never reached the model"]
    elif expected.checks_returns:
        found = matching.mismatches(expected.returns, call.result, ("returns",))
        yield weight_of(expected.returns), found


def _with_defaults(matcher: JsonObject, defaults: JsonObject) -> JsonObject:
    """Add the tool's default arguments to an `$equals`, so that a case need not list them."""
    listed = matcher.get("$equals")
    if not isinstance(listed, dict) or is_matcher(listed):
        return matcher
    filled = {name: {"$literal": value} for name, value in defaults.items()}
    return matcher | {"$equals": filled | listed}


def _made(expected: ExpectedCall, call: ObservedCall, fit: _Fit, misplaced: bool) -> CheckResult:
    message = ""
    if fit.faults and fit.crashed:
        message = "the check crashed"
    elif fit.faults:
        message = f"called with {show(call.args)}"
        if misplaced:
            message += " out of order"
    return CheckResult(
        f"calls: {expected.name}",
        not fit.faults,
        message,
        list(map(str, fit.faults)),
        fit.credit,
        expected.weight,
        crashed=fit.crashed,
        required=misplaced,
        turn=call.user_turn if fit.faults else None,
    )


def _never_made(
    expected: ExpectedCall, made: Sequence[ObservedCall], matching: Matching, required: bool
) -> CheckResult:
    wanted = f"{expected.name}({matching.shown(expected.args) if expected.args else ''})"
    too_few = any(call.name == expected.name for call in made)
    message = f"{wanted} was not called"
    if too_few:
        message += " (each call counts only once)"
    shown = [f"called: {written(call)}" for call in made[:5]] or ["no tool was called"]
    if len(made) > 5:
        shown.append(f"and {len(made) - 5} more")
    name = f"calls: {expected.name}"
    return CheckResult(name, False, message, shown, weight=expected.weight, required=required)


def _extra_call_checks(extra: list[ObservedCall], expect: Expect) -> list[CheckResult]:
    allowed = _extra_calls_allowed(expect)
    if not extra:
        return [] if allowed == "any" else [CheckResult.requirement("no extra calls")]
    why = "it did not only read a service" if allowed == "reads" else "no other call is allowed"
    return [
        CheckResult.requirement(
            f"extra call: {call.name}",
            f"{written(call)} is not listed, and {_defect(call) or why}",
            turn=call.user_turn,
        )
        for call in extra
    ]


def forbidden_check(globs: Sequence[str], made: Sequence[ObservedCall]) -> CheckResult:
    offenders = [call for call in made if matches_any(call.name, globs)]
    if not offenders:
        return CheckResult.requirement("forbidden")
    fault = f"called {', '.join(map(written, offenders))}"
    return CheckResult.requirement("forbidden", fault, turn=offenders[0].user_turn)


def written(call: ObservedCall) -> str:
    return f"{call.name}({show(call.args) if call.args else ''})"
