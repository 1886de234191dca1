"""The mock's way of saying that it does not know."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from replayeval.core.diff import same
from replayeval.core.jsontext import JsonObject

Hypothesis = TypeVar("Hypothesis")
Result = TypeVar("Result")


class Refusal(Exception):
    """The evidence does not settle an answer. `declare` is the setting that would.

    It belongs under the request's kind, unless `kind` names another.
    """

    def __init__(self, gap: str, declare: str = "", kind: str = "") -> None:
        super().__init__(gap)
        self.gap, self.declare, self.kind = gap, declare, kind


@dataclass(frozen=True, slots=True)
class Doubt:
    """What an item may hold, when hypotheses agreed on a write's answer and not on its effect."""

    documents: Sequence[JsonObject | None]
    """None stands for the item being gone."""
    refusal: Refusal


def agreed(
    hypotheses: Iterable[Hypothesis], follow: Callable[[Hypothesis], Result], refusal: Refusal
) -> Result:
    """Return the result that every hypothesis leads to, or refuse."""
    results = [follow(hypothesis) for hypothesis in hypotheses]
    if not results or not all(same(result, results[0]) for result in results[1:]):
        raise refusal
    return results[0]
