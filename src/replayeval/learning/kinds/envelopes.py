"""Where a kind's fields and id lie in its requests and answers.

The envelope is the place in an answer that has the most of the fields that writes sent:

    PUT /configs/billing   {"data": {"timeout": 30}}
    GET /configs/billing   {"data": {"id": "billing", "timeout": 30}, "permissions": {}}

Here writes and answers both keep the item under `data`, so that is the `envelope`. A write that
wraps it otherwise gives a `request_envelope` too. Inside the envelope, the field that always equals
the last segment of the path is the `id`.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias
from urllib.parse import unquote

from replayeval.core.diff import MISSING
from replayeval.core.http import Exchange
from replayeval.core.jsontext import Json, JsonObject, canonical
from replayeval.learning.hints import id_rank, scalars, sounds_like_id, spread
from replayeval.learning.kinds.paths import says_something
from replayeval.service.calls import Call, content, is_array_of_one
from replayeval.service.fields import below, leaves, steps, text_of, value_at
from replayeval.service.kind import Kind
from replayeval.service.route import ITEM
from replayeval.service.store import pointed_id

Traffic: TypeAlias = Sequence[tuple[Call, Exchange]]
"""The exchanges of one kind, each with its request as the router read it."""

# Two sources of a new item's id, besides the fields of the answer.
LOCATION = "$location"
SENT = "$sent"

_USUALLY = 0.8


class _ShownItem(NamedTuple):
    own_id: str
    body: Json


def _shown_items(traffic: Traffic) -> list[_ShownItem]:
    """Return the answers to plain reads of items. Failing those, other reads or writes will do."""
    plain_reads, reads, writes = [], [], []
    for call, exchange in traffic:
        if call.target != ITEM or not says_something(exchange):
            continue
        if call.is_read:
            reads.append((call, exchange))
            if not call.query:
                plain_reads.append((call, exchange))
        elif call.request.method != "DELETE":
            writes.append((call, exchange))
    shown = []
    for call, exchange in spread(plain_reads or reads or writes):
        body = content(exchange.response)
        if isinstance(body, dict | list):
            shown.append(_ShownItem(call.ids[-1], body))
    return shown


def _posted_writes(traffic: Traffic) -> Traffic:
    """Return the successful POSTs that are not searches."""
    return [
        (call, exchange)
        for call, exchange in traffic
        if call.request.method == "POST" and exchange.response.ok and not call.is_read
    ]


def _written_bodies(traffic: Traffic) -> list[JsonObject]:
    bodies = [call.body for call, each in traffic if each.response.ok and not call.is_read]
    return [body for body in spread(bodies) if isinstance(body, dict) and body]


def envelopes(traffic: Traffic, declared: JsonObject) -> JsonObject:
    """Return the `envelope` and `request_envelope` settings."""
    shown, written = _shown_items(traffic), _written_bodies(traffic)
    posts = [content(each.response) for call, each in traffic if each.response.status == 201]
    bodies = [body for _, body in shown] or list(spread(posts))
    if "envelope" in declared:
        in_answer = declared["envelope"] or ""
        in_request = (
            in_answer if all(value_at(body, in_answer) is not MISSING for body in written) else ""
        )
    else:
        in_request, in_answer = _aligned(shown, bodies, written)
    if any(is_array_of_one(call.body) for call, _ in _posted_writes(traffic)):
        in_request = "0"
    settings: JsonObject = {"envelope": in_answer} if in_answer else {}
    return settings if in_request == in_answer else {**settings, "request_envelope": in_request}


def _aligned(
    shown: list[_ShownItem], bodies: list[Json], written: list[JsonObject]
) -> tuple[str, str]:
    """Return where the item is in a request and in an answer, peeling one wrapper at a time."""
    in_request, in_answer = "", _place_of(written, shown, bodies)
    while True:
        wrapper = _wrapper([value_at(body, in_request) for body in written], bodies, in_answer)
        if not wrapper:
            break
        deeper = below(in_request, wrapper)
        place = _place_of([value_at(body, deeper) for body in written], shown, bodies)
        if _state_lies_beside(place, in_answer, shown):
            break  # It is one of the item's fields, such as `spec`, and no wrapper.
        in_request, in_answer = deeper, place
    return in_request, in_answer


def _objects(value: Json, path: str = "") -> Iterator[tuple[str, JsonObject]]:
    """Yield each mapping near the top of a body that could be the item, with its place."""
    if isinstance(value, list) and len(value) == 1:
        yield from _objects(value[0], below(path, "0"))
    elif isinstance(value, dict):
        yield path, value
        if len(steps(path)) < 2:
            for name, item in value.items():
                yield from _objects(item, below(path, name))


def _fields_of(body: Json) -> set[str]:
    return {path for path, _ in leaves(body)}


def _place_of(written: list[Json], shown: list[_ShownItem], bodies: list[Json]) -> str:
    """Return the place in the answers that has the most of these fields, or else the id."""
    votes: Counter[str] = Counter()
    fields: set[str] = set().union(*map(_fields_of, written))
    for body in bodies:
        for place, found in _objects(body):
            votes[place] += 2 * len(fields & _fields_of(found))
    for own_id, body in shown:
        for place, found in _objects(body):
            votes[place] += any(text_of(value) == own_id for value in found.values())
    return min(votes, key=lambda place: (-votes[place], len(steps(place))), default="")


def _wrapper(written: list[Json], bodies: list[Json], place: str) -> str | None:
    """Return the one field that holds all that is written, if there is such a field."""
    counts: Counter[str] = Counter()
    for body in written:
        counts.update(list(body))
    shown: set[str] = set()
    for body in bodies:
        item = value_at(body, place)
        if isinstance(item, dict):
            shown.update(item)
    common = [name for name, count in counts.items() if count * 2 > len(written)]
    kept = [name for name in common if name in shown] or common
    if len(kept) == 1 and all(isinstance(body.get(kept[0]), dict) for body in written):
        return str(kept[0])
    return None


def _state_lies_beside(place: str, around: str, shown: list[_ShownItem]) -> bool:
    """Return whether the id, or a value that differs between answers, is outside a place.

    Only what is within `around` is looked at. Links do not count, since envelopes hold those too.
    """
    beside: dict[str, set[str]] = {}
    for own_id, body in shown:
        for path, value in leaves(value_at(body, around), around):
            if place and not path.startswith(place + ".") and path != place:
                if text_of(value) == own_id:
                    return True
                if not text_of(value).startswith(("/", "http")):
                    beside.setdefault(path, set()).add(canonical(value))
    return any(len(values) > 1 for values in beside.values())


def id_settings(kind: Kind, traffic: Traffic) -> JsonObject:
    """Return the settings that say which field holds the id."""
    holders = []  # For each item that was shown, the fields that equal the id in its path.
    for own_id, body in _shown_items(traffic):
        if document := kind.unwrap(body):
            holders.append({path for path, value in leaves(document) if text_of(value) == own_id})
    posts = spread(_posted_writes(traffic))
    candidates: set[str] = set()
    if holders:
        # A few reads may have found their item by another spelling of its id.
        counts = Counter(path for found in holders for path in found)
        most = max(counts.values(), default=0)
        candidates = {path for path in counts if counts[path] == most > _USUALLY * len(holders)}
    else:
        for _, exchange in posts:
            echo = kind.unwrap(content(exchange.response)) or {}
            candidates.update(filter(sounds_like_id, echo))
    if not candidates:
        return {"holds_id": False} if holders else {}

    # A field that a POST gives is where the id comes from; a PUT's may be a coincidence.
    posted: set[str] = set()
    for call, _ in posts:
        if holders and not call.is_item:
            posted |= _fields_of(call.sent)
    return {"id": min(candidates, key=lambda field: (field not in posted, id_rank(field), field))}


def id_sources(kind: Kind, traffic: Traffic) -> list[str]:
    """Return where the id of a posted item is found, likeliest first."""
    used = {call.ids[-1] for call, each in traffic if call.is_item and says_something(each)}
    votes: Counter[str] = Counter()
    for call, exchange in spread([pair for pair in traffic if not pair[0].is_item]):
        if not call.is_read and exchange.response.ok:
            for place, text in scalars(content(exchange.response)):
                is_used = _id_in(text, kind) in used
                if sounds_like_id(place) or (is_used and not text.isdecimal()):
                    votes[place] += is_used
                elif not place:
                    votes[place] += text in used
    own = f"{kind.envelope}.{kind.id_field}" if kind.envelope else kind.id_field
    others = sorted((place for place in votes if votes[place]), key=id_rank)
    return [own, LOCATION, SENT, *others]


def posted_id(call: Call, exchange: Exchange, sources: Sequence[str]) -> str | None:
    """Return the id of the item that a POST made, from the first source that has one."""
    body = content(exchange.response)
    special = {
        LOCATION: unquote(exchange.response.headers.get("location", "").partition("?")[0]),
        SENT: value_at(call.sent, call.kind.id_field),
    }
    for source in sources:
        value = special[source] if source in special else value_at(body, source)
        if type(value) in (str, int) and value != "":
            return _id_in(value, call.kind)
    return None


def _id_in(value: Json, kind: Kind) -> str:
    """Return the id in a value, which may be a link or a name such as `projects/7`."""
    before, slash, last = text_of(value).rpartition("/")
    collection = before.rpartition("/")[2]
    is_name = slash and f"/{collection}/{{{kind.parameters[-1]}}}" in kind.path
    return last if is_name else pointed_id(value)
