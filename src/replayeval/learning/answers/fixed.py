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

_MOST_ANSWERS, _LARGEST_BODY = 30, 4000


def fixed_answers(timelines: Sequence[Timeline]) -> JsonObject:
    """Return the reply to each read, such as `GET /version`, that stayed as items came and went."""
    seen: defaultdict[str, list[tuple[Response, int]]] = defaultdict(list)
    for timeline in timelines:
        for exchange, item_count in timeline.others:
            if exchange.request.method != "GET" and exchange.response.ok:
                return {}  # A write that no kind explains may have changed what any of these show.
            if says_something(exchange):
                seen[str(exchange.request)].append((exchange.response, item_count))

    fixed: JsonObject = {}
    for request, answers in sorted(seen.items()):
        bodies = {response.body for response, _ in answers}
        item_counts = {item_count for _, item_count in answers}
        is_steady = len(bodies) == 1 and len(item_counts) > 1
        first = answers[0][0]
        if is_steady and len(first.body) <= _LARGEST_BODY and len(fixed) < _MOST_ANSWERS:
            fixed[request] = _as_reply(first)
    return fixed


def _as_reply(response: Response) -> JsonObject:
    if media_type(response.headers).endswith("json"):
        return {"status": response.status, "body": literal(content(response))}
    return {"status": response.status, "text": literal(response.body.decode("utf-8", "replace"))}
