"""Lists that the recording never asked for.

The mock holds only what the case declares and what its recording met. A tool that starts to list a
kind, and then perhaps to prune it, would see other people's items live and none of them here.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping

from replayeval.adapters.values import Group
from replayeval.core.wording import counted
from replayeval.runner.verdicts.tool_drift.activity import Activity, ToolDrift, label_of


def list_drift(
    recorded: Activity, replayed: Activity, others: Mapping[str, int]
) -> Iterator[ToolDrift]:
    """Yield each new list that would have shown more on the live service.

    `others` counts, by kind, the items on the live service that the mock does not hold.
    """
    listed: dict[str, list[Group]] = defaultdict(list)  # By service.
    for step, meaning in recorded.understood():
        listed[step.service] += meaning.lists
    for step, meaning in replayed.understood():
        for group in meaning.lists:
            kind = replayed.catalog.name_of(step.service, group.kind)
            is_covered = any(_contains(earlier, group) for earlier in listed[step.service])
            if others.get(kind) and not is_covered:
                listed[step.service].append(group)  # It is reported only once.
                unseen = counted(others[kind], "item")
                yield ToolDrift(
                    f"{label_of(step)} lists {kind}, which the recording never did",
                    [f"The live service had {unseen} there that the mock does not hold."],
                )


def _contains(outer: Group, inner: Group) -> bool:
    depth = len(outer.keys)
    if outer.kind != inner.kind or inner.keys[:depth] != outer.keys:
        return False
    rest = "/".join([*inner.keys[depth:], inner.prefix])
    return rest.startswith(outer.prefix)
