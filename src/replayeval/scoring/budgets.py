"""The `max_*` checks: limits on calls, tokens, cost and time.

A figure that is unknown fails its limit, since taking it for zero would let anything pass.
"""

from __future__ import annotations

from collections.abc import Iterator

from replayeval.core.wording import dollars
from replayeval.scoring.expect import Expect
from replayeval.scoring.outcome import CheckResult, Observation


def limit_checks(expect: Expect, observation: Observation) -> Iterator[CheckResult]:
    """Yield a check for each limit that the case sets."""
    if expect.max_calls is not None:
        fault = _over("tool calls", len(observation.calls), expect.max_calls)
        yield CheckResult.requirement("max_calls", fault)
    if expect.max_model_calls is not None:
        fault = _over("model calls", observation.model_calls, expect.max_model_calls)
        yield CheckResult.requirement("max_model_calls", fault)
    if expect.max_tokens is not None:
        yield CheckResult.requirement("max_tokens", _token_fault(observation, expect.max_tokens))
    if expect.max_cost is not None:
        yield CheckResult.requirement("max_cost", _cost_fault(observation, expect.max_cost))
    if expect.max_seconds is not None:
        yield CheckResult.requirement("max_seconds", _time_fault(observation, expect.max_seconds))


def _over(what: str, used: int, limit: int) -> str:
    return f"{what}: {used}, over the limit of {limit}" if used > limit else ""


def _token_fault(observation: Observation, limit: int) -> str:
    tokens = observation.input_tokens + observation.output_tokens
    if observation.model_calls and not tokens:
        return "the model reported no token counts; a stream may need include_usage"
    return _over("tokens", tokens, limit)


def _cost_fault(observation: Observation, limit: float) -> str:
    if observation.cost is None:
        return "the cost is unknown: the model has no listed price, or reported no token counts"
    if observation.cost > limit:
        return f"cost: {dollars(observation.cost)}, over the limit of {dollars(limit)}"
    return ""


def _time_fault(observation: Observation, limit: float) -> str:
    if observation.model_calls and not observation.model_seconds:
        return "the model's time is unknown, as it is after an import; record the case again"
    if observation.model_seconds > limit:
        return f"model time: {observation.model_seconds:g} s, over the limit of {limit:g} s"
    return ""
