"""Reads that are made by POST, such as `POST /alerts/search`.

A path is a search if it is only ever posted to, and its answers list items that earlier exchanges
had shown and that the request does not bring itself.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence

from replayeval.core.http import Exchange
from replayeval.core.jsontext import Json
from replayeval.learning.hints import sounds_like_id
from replayeval.learning.histories.rows import containers
from replayeval.learning.kinds.paths import ids_in
from replayeval.learning.knowledge import Knowledge
from replayeval.service.calls import content
from replayeval.service.kind import PARAMETER


def without_searches(exchanges: Sequence[Exchange]) -> list[Exchange]:
    """Return the exchanges that are not searches."""
    searches = _searches_by_path(exchanges)
    return [exchange for exchange in exchanges if exchange.request.path not in searches]


def attach(knowledge: Knowledge) -> None:
    """Give each kind that has no `list` the search that its items were most often found by."""
    router = knowledge.description().router
    votes: Counter[tuple[str, str]] = Counter()
    for path, exchanges in _searches_by_path(knowledge.exchanges()).items():
        stem, _, word = path.rstrip("/").rpartition("/")
        call = next(router.calls(exchanges[0].request), None)
        if call and call.is_item:  # The word stands where an id would.
            *_, last = PARAMETER.finditer(call.kind.path)
            target = call.kind.path[: last.start()] + word + ("/" if path.endswith("/") else "")
            votes[call.name, target] += len(exchanges)
        elif call is None:
            for name in knowledge.settings:
                collection = knowledge.kind(name).collection_template.rstrip("/")
                if collection in (stem, path.split(":")[0]):  # /alerts/search or /alerts:search
                    votes[name, path] += len(exchanges)
    for (name, target), _ in votes.most_common():
        knowledge.settings[name].setdefault("list", f"POST {target}")


def _searches_by_path(exchanges: Sequence[Exchange]) -> dict[str, list[Exchange]]:
    paths: defaultdict[str, list[Exchange]] = defaultdict(list)
    shown: set[str] = set()
    lists_old_items: set[str] = set()
    ruled_out: set[str] = set()
    for exchange in exchanges:
        path, body = exchange.request.path, content(exchange.response)
        paths[path].append(exchange)
        if not exchange.response.ok:
            continue
        if exchange.request.method != "POST" or not _is_a_list(exchange, body):
            ruled_out.add(path)
        elif not shown.isdisjoint(ids_in(body)):
            lists_old_items.add(path)
        shown |= ids_in(body) | ids_in(content(exchange.request))
    return {path: paths[path] for path in paths if path in lists_old_items - ruled_out}


def _is_a_list(exchange: Exchange, body: Json) -> bool:
    """Whether a POST that brings no rows was answered with rows, and not with one item."""
    sent = content(exchange.request)
    brings_rows = False
    for _, rows in containers(sent, depth=1):
        brings_rows |= any(isinstance(row, dict) for row in rows)
    is_item = isinstance(body, dict) and any(map(sounds_like_id, body))
    has_rows = any(containers(body, depth=2))
    return exchange.response.status == 200 and has_rows and not (is_item or brings_rows)
