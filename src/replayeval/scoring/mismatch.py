"""One way in which a value falls short of a pattern."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from replayeval.core.diff import Difference, FieldPath, format_path, show
from replayeval.core.jsontext import Json
from replayeval.scoring.predicates import type_name


class Mismatch(NamedTuple):
    path: FieldPath
    explain: Callable[[], str]
    """Builds the message on demand, since pairing tries every combination and shows few."""
    undecided: bool = False
    """The matcher did not apply, as `$min` to text, so `$not` must not turn this into a pass."""

    def __str__(self) -> str:
        return f"{format_path(self.path)}: {self.explain()}" if self.path else self.explain()

    def reworded(self, reword: Callable[[str], str]) -> Mismatch:
        return Mismatch(self.path, lambda: reword(self.explain()), self.undecided)


def unexpected(wanted: str, value: Json, path: FieldPath, undecided: bool = False) -> Mismatch:
    return Mismatch(path, lambda: f"expected {wanted}, got {show(value, 200)}", undecided)


def inequality(expected: Json, value: Json) -> str:
    text = Difference((), expected, value).describe("expected", "got")
    wanted, got = type_name(expected), type_name(value)
    return text if wanted == got or "null" in (wanted, got) else f"{text} ({got}, not {wanted})"


def is_undecided(found: list[Mismatch]) -> bool:
    return all(mismatch.undecided for mismatch in found)
