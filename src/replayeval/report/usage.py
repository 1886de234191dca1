"""Tokens, time and cost, summed over model calls and put into words."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from replayeval.core.wording import dollars
from replayeval.runner.result import CaseResult


@dataclass(frozen=True, slots=True)
class Usage:
    """What the live model used, as it was recorded."""

    input_tokens: int = 0
    output_tokens: int = 0
    seconds: float = 0.0
    known_cost: float = 0.0
    """In US dollars, for the calls that have a price."""
    has_unknown_cost: bool = False

    def __add__(self, other: Usage) -> Usage:
        return Usage(
            self.input_tokens + other.input_tokens,
            self.output_tokens + other.output_tokens,
            self.seconds + other.seconds,
            self.known_cost + other.known_cost,
            self.has_unknown_cost or other.has_unknown_cost,
        )

    @property
    def cost_text(self) -> str:
        if not self.has_unknown_cost:
            return dollars(self.known_cost)
        return f"{dollars(self.known_cost)} + unknown" if self.known_cost else "unknown"

    @property
    def time_text(self) -> str:
        return f"{self.seconds:,.2f} s" if self.seconds else "unknown"

    def __str__(self) -> str:
        """Return one line, which is empty if no model was called."""
        parts = []
        if self.input_tokens or self.output_tokens:
            parts.append(f"{self.input_tokens:,} tokens in, {self.output_tokens:,} out")
        if self.seconds:
            parts.append(f"{self.time_text} of model time")
        if parts or self.has_unknown_cost:
            parts.append(f"cost {self.cost_text}")
        return ", ".join(parts)


def usage_of(cases: Iterable[CaseResult]) -> Usage:
    total = Usage()
    for case in cases:
        for run in case.runs:
            # A run that stopped before its agent began has no cost, and that is not a gap.
            is_unknown = run.cost is None and bool(run.turns or run.input_tokens)
            tokens = run.input_tokens, run.output_tokens
            total += Usage(*tokens, run.model_seconds, run.cost or 0.0, is_unknown)
    return total
