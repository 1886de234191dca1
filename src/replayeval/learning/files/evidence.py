"""The live exchanges that a service file keeps, so that learning can go on from them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from replayeval.core.errors import InvalidValue
from replayeval.core.http import Exchange, Response
from replayeval.core.http_format import read_request, read_response, request_data, response_data
from replayeval.core.jsontext import Json, JsonObject, digest
from replayeval.learning.histories.timeline import Timeline

PROBE = "probe "
"""How the label of a history from `probe` starts."""
MOST_EXCHANGES = 600
_ALWAYS_KEPT = 300
"""Up to this many exchanges, a history is kept even if it shows nothing new."""
_MOST_BYTES = 600_000
_LARGEST_BODY = 50_000


@dataclass(frozen=True, slots=True)
class History:
    exchanges: Sequence[Exchange]
    from_suite: bool = False
    """Recorded for a suite: its kinds were declared, and the service held other things too."""


def read_evidence(data: Json) -> dict[str, History]:
    """Return the histories that are still as they were written. Hand edits are not evidence."""
    if not isinstance(data, dict):
        return {}
    histories = {}
    for label, entry in data.items():
        if isinstance(entry, dict) and entry.get("checksum") == digest(entry.get("exchanges")):
            exchanges = [_read_exchange(each) for each in entry["exchanges"]]
            histories[label] = History(exchanges, entry.get("from") == "suite")
    return histories


def _read_exchange(data: JsonObject) -> Exchange:
    response = read_response(data)
    if not isinstance(response, Response):
        raise InvalidValue("evidence needs an answer", ("evidence",))
    return Exchange(read_request(data), response)


def evidence_data(histories: Mapping[str, History]) -> JsonObject:
    data = {}
    for label in sorted(histories):
        history = histories[label]
        exchanges = [
            {**request_data(e.request), **response_data(e.response)} for e in history.exchanges
        ]
        source = {"from": "suite"} if history.from_suite else {}
        data[label] = {**source, "checksum": digest(exchanges), "exchanges": exchanges}
    return data


def outline(histories: Mapping[str, History]) -> object:
    """Return what is equal for evidence that differs only in values and in the order of arrival."""
    return {
        label: Counter((each.request.method, each.response.status) for each in history.exchanges)
        for label, history in histories.items()
    }


def exchanges_of(histories: Mapping[str, History]) -> dict[str, Sequence[Exchange]]:
    return {label: history.exchanges for label, history in histories.items()}


def is_large_read(exchange: Exchange) -> bool:
    """Return whether a read is too large to keep. The rest of its history stands without it."""
    return exchange.request.method == "GET" and _weight(exchange) > _LARGEST_BODY


def is_small(histories: Mapping[str, History]) -> bool:
    """Return whether a service file keeps all of this evidence, whatever it shows."""
    exchanges = [exchange for history in histories.values() for exchange in history.exchanges]
    return len(exchanges) <= _ALWAYS_KEPT and sum(map(_weight, exchanges)) <= _MOST_BYTES


def _weight(exchange: Exchange) -> int:
    return len(exchange.request.body) + len(exchange.response.body)


def bounded(histories: Mapping[str, History], timelines: Sequence[Timeline]) -> dict[str, History]:
    """Return the histories that show the most situations, within a fixed size.

    The history that adds the most new situations is taken next, until the room is used up. A
    probe's histories come on top. There are a few for each kind, and they ask what no case does.
    """
    kept = {label: history for label, history in histories.items() if label.startswith(PROBE)}
    waiting = {each.label: set(_situations(each)) for each in timelines if each.label not in kept}
    covered: set[object] = set()
    count = size = 0
    while waiting and count < MOST_EXCHANGES and size < _MOST_BYTES:
        label = max(waiting, key=lambda label: len(waiting[label] - covered))
        situations = waiting.pop(label)
        if situations <= covered and count >= _ALWAYS_KEPT:
            break
        covered |= situations
        exchanges = []
        for exchange in histories[label].exchanges:
            weight = _weight(exchange)
            if count >= MOST_EXCHANGES or size + weight > _MOST_BYTES:
                break  # The start of a history is a history too.
            count, size = count + 1, size + weight
            exchanges.append(exchange)
        if exchanges:
            kept[label] = History(exchanges, histories[label].from_suite)
    return kept


def _situations(timeline: Timeline) -> Iterator[object]:
    """Yield a value for each exchange, which is equal for those that teach the same."""
    for step in timeline.steps:
        sent = step.call.sent if isinstance(step.call.sent, dict) else {}
        query = tuple(name for name, _ in step.call.query)
        rows = min(len(step.rows or ()), 3)
        yield step.call.name, step.key, step.outcome, step.status, frozenset(sent), query, rows
    yield from (each.request.path for each, _ in timeline.others[:30])
