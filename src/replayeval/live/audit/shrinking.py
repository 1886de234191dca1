"""Cutting a sequence of operations down to what shows a difference."""

from __future__ import annotations

from collections.abc import Callable


def shortest(steps: list[int], still_shows: Callable[[list[int]], bool]) -> list[int]:
    """Return a sequence that ends in the same step, from which no other step can be dropped.

    Each try is a run on the live service, so large blocks are dropped first. If 5 shows the
    difference only after 2, then `[1, 2, 3, 4, 5]` becomes `[1, 2, 5]` by blocks of two, and
    `[2, 5]` by blocks of one.
    """
    *lead, last = steps
    size = len(lead)
    while lead:
        length_before = len(lead)
        start = 0
        while start < len(lead):
            shorter = lead[:start] + lead[start + size :]
            if still_shows([*shorter, last]):
                lead = shorter
            else:
                start += size
        if size > 1:
            size //= 2
        elif len(lead) == length_before:
            break  # Single steps are tried again until none can be dropped.
    return [*lead, last]
