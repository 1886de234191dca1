"""From what a case expects and what its agent did, to checks and a score."""

from __future__ import annotations

import copy
import math
from collections.abc import Callable, Mapping
from dataclasses import replace

from replayeval.core.diff import show
from replayeval.core.jsontext import Json
from replayeval.scoring.budgets import limit_checks
from replayeval.scoring.calls import call_checks, forbidden_check
from replayeval.scoring.changes import state_checks
from replayeval.scoring.confirmation import confirm_checks
from replayeval.scoring.expect import Check, Expect, Rubric
from replayeval.scoring.functions import AgentRun, CheckCrashed, grade_by
from replayeval.scoring.judge import Ask, grade_by_judge, whole_run
from replayeval.scoring.matchers import function_name, is_matcher, weight_of
from replayeval.scoring.matching import Matching
from replayeval.scoring.outcome import CheckResult, Observation, Scored
from replayeval.scoring.words import similarity
from replayeval.service.state import Address, Document


def _no_judge(prompt: str, model: str | None) -> str:
    raise CheckCrashed("no model was given")


def run_checks(
    expect: Expect,
    observation: Observation,
    *,
    rubric: Rubric | None = None,
    scrub: Callable[[Json], Json] = lambda value: value,
    judge: Ask = _no_judge,
    context: object = None,
) -> list[CheckResult]:
    """Run every check. A crash in one is reported, counts as zero, and hides no other.

    The observation is already scrubbed; `scrub` does the same to expected values and messages.
    """
    matching = Matching(observation.ids, scrub, judge)
    checks: list[CheckResult] = []
    if expect.calls is not None:
        missing_fails = rubric is None or rubric.fail_on_missing_call
        in_calls = replace(matching, former_ids=observation.replaced)
        checks += call_checks(expect, observation, in_calls, missing_fails=missing_fails)
    if expect.forbidden:
        checks.append(forbidden_check(expect.forbidden, observation.calls))
    if expect.checks_state:
        checks += state_checks(expect, observation, matching)
    if is_matcher(expect.reply):
        checks.append(_pattern_check("reply", expect.reply, observation.reply, matching))
    if expect.checks_output:
        checks.append(_pattern_check("output", expect.output, observation.output, matching))
    if expect.confirm:
        checks += confirm_checks(expect.confirm, observation, matching)
    checks += limit_checks(expect, observation)
    checks += (_custom_check(check, observation, judge, context) for check in expect.checks)
    for check in checks:
        if check.message:
            check.message, check.details = scrub(check.message), scrub(check.details)
    if isinstance(expect.reply, str):
        alike = similarity(expect.reply, observation.reply)
        message = f"similarity {alike:.2f} to the script"
        checks.append(CheckResult("reply", True, message, score=alike, weight=0.0))
    return checks


def total(checks: list[CheckResult], rubric: Rubric | None) -> Scored:
    """Return the score of a run's checks, and whether it passes.

    The score is the weighted mean: a pass of weight 3 and a miss of weight 1 give 0.75. Without a
    rubric that run fails. With one, it passes if 0.75 reaches `fail_threshold` and the miss was
    not a requirement. A check that crashed fails the run either way.
    """
    # A requirement that is met earns nothing, or an agent that does nothing would collect credit.
    counted = [check for check in checks if not (check.required and check.passed)]
    possible = math.fsum(check.weight for check in counted)
    earned = math.fsum(check.weight * check.score for check in counted)
    score = round(earned / possible, 6) if possible else 1.0
    crashed = any(check.crashed for check in checks)
    failed = [check for check in checks if check.weight and not check.passed]
    passed = not crashed and not failed
    if rubric and failed and not crashed:
        passed = score >= rubric.fail_threshold and not any(check.required for check in failed)
    warned = passed and rubric is not None and score < rubric.warn_threshold
    return Scored(passed, score, checks, crashed, warned)


def _pattern_check(name: str, expected: Json, value: Json, matching: Matching) -> CheckResult:
    weight = weight_of(expected)
    try:
        faults = [str(found) for found in matching.mismatches(expected, value)]
    except CheckCrashed as crash:
        return CheckResult.crash(name, crash, weight)
    message, *details = faults or [""]
    return CheckResult(name, not faults, message, details, float(not faults), weight)


def function_check(check: Check, observation: Observation, context: object) -> CheckResult:
    """Run one check that is a function, and no judge."""
    return _custom_check(check, observation, _no_judge, context)


def _custom_check(check: Check, observation: Observation, ask: Ask, context: object) -> CheckResult:
    try:
        if check.judge is None:
            name = f"check: {check.name or function_name(check.fn)}"
            grade = grade_by(check.fn, _agent_run(observation, context))
        else:
            name = f"judge: {check.name or show(check.judge, 60)}"
            grade = grade_by_judge(ask, check.judge, whole_run(observation), check.model)
    except CheckCrashed as crash:
        return CheckResult.crash(name, crash, check.weight)
    passed, message = grade.score >= check.threshold, grade.reason
    if not passed and not message:
        message = f"scored {grade.score:g}, needs {check.threshold:g}" if grade.score else "failed"
    return CheckResult(name, passed, message, score=grade.score, weight=check.weight)


def _agent_run(observation: Observation, context: object) -> AgentRun:
    # Copies, because documents are shared between cases and a check may well change them.
    before, after = _copied(observation.before), _copied(observation.after)
    calls, messages = copy.deepcopy((list(observation.calls), list(observation.messages)))
    output = copy.deepcopy(observation.output)
    return AgentRun(observation.reply, calls, before, after, messages, context, output)


def _copied(state: Mapping[Address, Document]) -> dict[str, Document]:
    return {str(address): copy.deepcopy(document) for address, document in state.items()}
