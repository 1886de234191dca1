"""What several runs of one case add up to."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Literal, TypeAlias

from replayeval.scoring.expect import Rubric
from replayeval.scoring.outcome import Statistics

PassRule: TypeAlias = Literal["all", "majority", "mean", "last"]

_Z_95 = 1.959963984540054


def summarise(passed: Sequence[bool], scores: Sequence[float]) -> Statistics:
    """Summarise one or more runs. A run that was not scored counts with a score of 0."""
    runs, good = len(passed), sum(passed)
    mean = math.fsum(scores) / runs
    variance = math.fsum((score - mean) ** 2 for score in scores) / max(runs - 1, 1)
    draws = range(1, runs + 1)
    return Statistics(
        runs=runs,
        passes=good,
        mean=round(mean, 6),
        deviation=round(math.sqrt(variance), 6),
        interval=wilson_interval(good, runs),
        pass_at_k=[round(1 - math.comb(runs - good, k) / math.comb(runs, k), 6) for k in draws],
        pass_all_k=[round(math.comb(good, k) / math.comb(runs, k), 6) for k in draws],
    )


def wilson_interval(good: int, runs: int) -> tuple[float, float]:
    """Return a 95% interval on a pass rate that stays sensible at 0 of n and n of n."""
    z_squared = _Z_95**2
    centre = (good + z_squared / 2) / (runs + z_squared)
    reach = _Z_95 * math.sqrt(good * (runs - good) / runs + z_squared / 4) / (runs + z_squared)
    return round(max(0.0, centre - reach), 6), round(min(1.0, centre + reach), 6)


def passes(
    rule: PassRule, passed: Sequence[bool], scores: Sequence[float], rubric: Rubric | None = None
) -> bool:
    """Return whether a case's runs pass together. No rule passes a case in which no run did."""
    if not any(passed):
        return False
    if rule == "mean":
        threshold = (rubric or Rubric()).fail_threshold
        # A run keeps partial credit only under a rubric, and only if its score is why it failed.
        credits = [
            score if good or (rubric and score < threshold) else 0.0
            for good, score in zip(passed, scores, strict=True)
        ]
        return round(math.fsum(credits) / len(credits), 6) >= threshold
    if rule == "majority":
        return 2 * sum(passed) > len(passed)
    return passed[-1] if rule == "last" else all(passed)
