"""Lists that the recording never asked for.

The mock holds only what the case declares and what its recording met. A tool that starts to list a
kind, and then perhaps to prune it, would see other people's items live and none of them here.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from replayeval.adapters.values import Group
from replayeval.core.wording import counted
from replayeval.runner.verdicts.tool_drift.activity import Activity, ToolDrift, named


def list_drift(
    recorded: Activity, replayed: Activity, others: Mapping[str, int]
) -> Iterator[ToolDrift]:
    """`others` counts, by kind, the items on the live service that the mock does not hold."""
    seen = [(s.service, group) for s, meaning in recorded.understood() for group in meaning.lists]
    for step, meaning in replayed.understood():
        for group in meaning.lists:
            kind = replayed.catalog.name_of(step.service, group.kind)
            is_covered = any(
                service == step.service and _holds(old, group) for service, old in seen
            )
            if others.get(kind) and not is_covered:
                seen.append((step.service, group))
                unseen = counted(others[kind], "item")
                yield ToolDrift(
                    f"{named(step)} lists {kind}, which the recording never did",
                    [f"The live service had {unseen} there that the mock does not hold."],
                )


def _holds(outer: Group, inner: Group) -> bool:
    if outer.kind != inner.kind or inner.keys[: len(outer.keys)] != outer.keys:
        return False
    return "/".join([*inner.keys[len(outer.keys) :], inner.prefix]).startswith(outer.prefix)
