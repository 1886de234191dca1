"""Cutting a sequence of operations down to what shows a difference."""

from __future__ import annotations

from collections.abc import Callable


def shortest(steps: list[int], still_shows: Callable[[list[int]], bool]) -> list[int]:
    """Return a sequence that ends in the same step, from which no other step can be dropped."""
    *lead, last = steps
    size = len(lead)
    while size and lead:
        length, start = len(lead), 0
        while start < len(lead):
            shorter = lead[:start] + lead[start + size :]
            if still_shows([*shorter, last]):
                lead = shorter
            else:
                start += size
        size = size // 2 or int(len(lead) < length)
    return [*lead, last]
