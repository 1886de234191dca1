"""The route that a recorded request belongs to."""

from __future__ import annotations

import re
from collections.abc import Collection

from replayeval.service.calls import Call, with_carried
from replayeval.service.route import REVISION, RouteKey


def key_of(call: Call, carriers: Collection[str]) -> RouteKey:
    """`carriers` are the places that hold a revision. A marker there (`cas=0`) stays as it is."""
    if call.is_read:
        conditions = {
            name: value
            for name, value in call.conditions().items()
            if call.is_item or name[0] != "?" or _is_switch(call, name[1:], value)
        }
    else:
        conditions = {
            name: REVISION
            if name in carriers and value not in call.kind.revision_markers
            else value
            for name, value in with_carried(call, carriers).items()
        }
    return RouteKey(call.request.method, call.target, tuple(sorted(conditions.items())))


def _is_switch(call: Call, name: str, value: str) -> bool:
    """Whether a list's parameter picks another view, as `?keys` does, and not other rows."""
    about_rows = name in call.kind.known_fields or re.search(r"(?i)desc|reverse|\[|__", name)
    return value in ("", "true") and not about_rows
