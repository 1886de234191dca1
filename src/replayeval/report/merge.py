"""Putting saved results together: the shards of one run, or runs of different cases."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from replayeval.core.errors import UsageError, location
from replayeval.report.text import full_name
from replayeval.runner.result import CaseResult, Problem, Result

Loaded = Sequence[tuple[Path, Result]]

_MOST_MISSING = 1000


def merged(results: Loaded, *, partial: bool = False) -> Result:
    """Return one result. Missing shards are refused or, if `partial`, listed as `unknown`."""
    whole = Result()
    for _, result in results:
        whole.cases += result.cases
        whole.notes += result.notes
        whole.not_undone += result.not_undone
        whole.interrupted |= result.interrupted
        whole.compared |= result.compared
    if any(result.shard for _, result in results):
        missing, count = _missing_shards(results)
        if missing and not partial:
            names = ", ".join(f"{index}/{count}" for index in missing[:20])
            raise UsageError(
                f"no result for shard {names}\n"
                "  Give every shard's file, or add --partial to see what there is."
            )
        whole.cases.sort(key=lambda case: case.position)
        whole.cases += [_case_for_missing_shard(index, count) for index in missing]
    _refuse_repeats(results)
    return whole


def _missing_shards(results: Loaded) -> tuple[list[int], int]:
    """Return the numbers of the shards that have no result, and how many shards the run had."""
    first, count = next((path, result.shard[1]) for path, result in results if result.shard)
    seen: dict[int, Path] = {}
    for path, result in results:
        if not result.shard or result.shard[1] != count or not 1 <= result.shard[0] <= count:
            raise UsageError(
                f"{location(path)} is not one of {count} shards, as {location(first)} is"
            )
        index = result.shard[0]
        if index in seen:
            both = f"{location(seen[index])} and {location(path)}"
            raise UsageError(f"shard {index}/{count} is given twice: {both}")
        seen[index] = path
    missing = (index for index in range(1, count + 1) if index not in seen)
    return list(islice(missing, _MOST_MISSING)), count


def _refuse_repeats(results: Loaded) -> None:
    seen: dict[tuple[str | None, ...], Path] = {}
    for path, result in results:
        for case in result.cases:
            key = (case.suite, case.name, case.track, case.model)
            if key in seen:
                raise UsageError(
                    f"{full_name(case)} is in both {location(seen[key])} and {location(path)}\n"
                    "  To compare two runs of the same cases, give one as --baseline."
                )
            seen[key] = path


def _case_for_missing_shard(index: int, count: int) -> CaseResult:
    """Return an `unknown` case in a shard's place, so that a partial report is never green."""
    problem = Problem("unknown", "this shard's result is missing, so its cases are not counted")
    return CaseResult(
        "missing",
        f"shard {index}/{count}",
        None,
        "unknown",
        "",
        problems=[problem],
        next_step=f"to run it: replayeval run --shard {index}/{count}",
    )
