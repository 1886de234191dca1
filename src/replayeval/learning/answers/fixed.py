"""Reads that are about no kind, and whose answer does not depend on state."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from replayeval.core.http import Response, media_type
from replayeval.core.jsontext import JsonObject
from replayeval.learning.histories.timeline import Timeline
from replayeval.learning.kinds.paths import says_something
from replayeval.service.calls import content
from replayeval.service.templates import literal

_MOST, _LARGEST = 30, 4000


def fixed_answers(timelines: Sequence[Timeline]) -> JsonObject:
    others = [pair for timeline in timelines for pair in timeline.others]
    # A write that no kind explains may have changed what any of these show.
    if any(each.request.method != "GET" and each.response.ok for each, _ in others):
        return {}
    seen: defaultdict[str, list[tuple[Response, int]]] = defaultdict(list)
    for exchange, items in others:
        if says_something(exchange):
            seen[str(exchange.request)].append((exchange.response, items))
    fixed: JsonObject = {}
    for request, answers in sorted(seen.items()):
        response = answers[0][0]
        is_steady = len({each.body for each, _ in answers}) == 1 < len({n for _, n in answers})
        if is_steady and len(response.body) <= _LARGEST and len(fixed) < _MOST:
            form = "body" if media_type(response.headers).endswith("json") else "text"
            value = (
                content(response) if form == "body" else response.body.decode("utf-8", "replace")
            )
            fixed[request] = {"status": response.status, form: literal(value)}
    return fixed
