"""Short ways to score a made-up run."""

from replayeval.core.validation import validate
from replayeval.scoring.expect import Expect, Rubric
from replayeval.scoring.outcome import Observation, ObservedCall
from replayeval.scoring.score import run_checks, total
from replayeval.service.state import Address

_SCORE_OPTIONS = ("scrub", "judge", "context")


def call(tool, /, **args):
    return ObservedCall(tool, args)


def read(tool, /, **args):
    return ObservedCall(tool, args, only_read=True)


def scored(expect, *calls, rubric=None, **observed):
    """Score calls against an `expect:` mapping. `before`, `after` and `ids` go by address text."""
    options = {name: observed.pop(name) for name in _SCORE_OPTIONS if name in observed}
    for name in ("before", "after", "ids"):
        observed[name] = {Address.parse(k): v for k, v in observed.get(name, {}).items()}
    expect = expect if isinstance(expect, Expect) else validate(Expect, expect)
    rubric = None if rubric is None else validate(Rubric, rubric)
    checks = run_checks(expect, Observation(calls=calls, **observed), rubric=rubric, **options)
    return total(checks, rubric)


def complaints(result):
    return "\n".join(
        line
        for check in result.checks
        if not check.passed
        for line in (f"{check.name}: {check.message}", *check.details)
    )
