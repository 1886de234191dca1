"""The checks of one run: each turn's, then the whole conversation's, in one score."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from replayeval.core.jsontext import Json
from replayeval.core.wording import counted
from replayeval.runner.loading.project import Job
from replayeval.runner.result import Ending, Problem, RunResult
from replayeval.scoring.judge import Ask
from replayeval.scoring.outcome import CheckResult, Observation, Scored
from replayeval.scoring.score import run_checks, total
from replayeval.scoring.stand_ins import ambiguous_addresses, reads_of_stand_ins


def grade(
    job: Job,
    observations: Mapping[int | None, Observation],
    ending: Ending | None,
    *,
    scrub: Callable[[Json], Json],
    judge: Ask,
    context: object,
) -> Scored:
    rubric = job.case.rubric or job.project.suite.rubric
    check = partial(run_checks, rubric=rubric, scrub=scrub, judge=judge, context=context)
    *of_turns, of_case = job.project.code.expects(job.planned)
    checks: list[CheckResult] = []
    for number, expect in enumerate(of_turns, 1):
        if number in observations:
            for result in check(expect, observations[number]):
                result.name, result.turn = f"turn {number}: {result.name}", number
                checks.append(result)
    for result in check(of_case, observations[None]):
        result.turn = result.turn if job.planned.is_conversation else None
        checks.append(result)
    if ending == "max_turns" and job.case.simulate:
        limit = counted(job.case.simulate.max_turns, "message")
        fault = f"the simulated user had not finished after {limit}"
        checks.append(CheckResult.requirement("max_turns", fault))
    return total(checks, rubric)


def untrusted_checks(
    job: Job, observations: Mapping[int | None, Observation], context: object
) -> list[Problem]:
    """Return a problem for each check that reads a stand-in, or an address that two items have."""
    *of_turns, of_case = job.project.code.expects(job.planned)
    problems = []
    for number, observation in observations.items():
        expect = of_case if number is None else of_turns[number - 1]
        for read in dict.fromkeys(reads_of_stand_ins(expect, observation, context)):
            advice = "Record the case live, or declare the field under `derived` or `generated`."
            problems.append(Problem("unknown", f"{read}, which the mock made up", [advice]))
        for address in ambiguous_addresses(expect, observation):
            message = f"`state` names {address}, and the service took a second item with that key"
            advice = f"If that is intended, list {address}#2 too."
            problems.append(Problem("unknown", message, [advice]))
    return problems


def mark_wrong_turns(result: RunResult) -> None:
    wrong = {check.turn for check in result.checks if check.counts_against}
    for turn in result.conversation:
        turn.went_wrong |= turn.number in wrong


def faults_of_the_scenario(result: RunResult, scored: Scored | None) -> Iterator[Problem]:
    """Yield the reason, if there is one, why a simulated user gave the agent no fair chance."""
    advice = "The case is at fault, and not the agent. Add to its `goal` or `knows`."
    has_failed = scored is not None and not scored.passed and not scored.crashed
    # What went wrong in a scripted turn had nothing to do with the simulated user.
    scripted = [turn.number for turn in result.conversation if turn.speaker == "script"]
    failed_earlier = any(
        check.counts_against and (check.is_of_a_turn or check.required)
        for check in result.checks
        if check.turn in scripted
    )
    if result.ending and not result.conversation:
        yield Problem("unknown", "the simulated user left without saying anything", [advice])
    elif result.ending == "missing_facts" and has_failed and not failed_earlier:
        yield Problem("unknown", "the simulated user lacked a fact, and gave up", [advice])
