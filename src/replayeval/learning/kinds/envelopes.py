"""Where a kind's fields and id lie in its requests and answers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypeAlias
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
LOCATION = "$location"
SENT = "$sent"


def _shown_items(traffic: Traffic) -> list[tuple[str, Json]]:
    """Return the id and body of plain reads, or for want of those, of the answers to writes."""
    found = [(call, each) for call, each in traffic if call.target == ITEM and says_something(each)]
    reads = [pair for pair in found if pair[0].is_read]
    plain = [pair for pair in reads if not pair[0].query] or reads
    writes = [pair for pair in found if pair[0].request.method != "DELETE"]
    shown = ((call.ids[-1], content(each.response)) for call, each in spread(plain or writes))
    return [(own_id, body) for own_id, body in shown if isinstance(body, dict | list)]


def _written_bodies(traffic: Traffic) -> list[JsonObject]:
    bodies = [call.body for call, each in traffic if each.response.ok and not call.is_read]
    return [body for body in spread(bodies) if isinstance(body, dict) and body]


def envelopes(traffic: Traffic, declared: JsonObject) -> JsonObject:
    """Return the `envelope` and `request_envelope` settings."""
    shown, written = _shown_items(traffic), _written_bodies(traffic)
    posts = [content(each.response) for call, each in traffic if each.response.status == 201]
    bodies = [body for _, body in shown] or list(spread(posts))
    if "envelope" in declared:
        inner = declared["envelope"] or ""
        outer = inner if all(value_at(body, inner) is not MISSING for body in written) else ""
    else:
        outer, inner = _aligned(shown, bodies, written)
    creates = (
        c
        for c, each in traffic
        if c.request.method == "POST" and each.response.ok and not c.is_read
    )
    if any(is_array_of_one(call.body) for call in creates):
        outer = "0"
    settings: JsonObject = {"envelope": inner} if inner else {}
    return settings if outer == inner else {**settings, "request_envelope": outer}


def _aligned(
    shown: list[tuple[str, Json]], bodies: list[Json], written: list[JsonObject]
) -> tuple[str, str]:
    outer, inner = "", _place_of(written, shown, bodies)
    while wrapper := _wrapper([value_at(body, outer) for body in written], bodies, inner):
        deeper = below(outer, wrapper)
        place = _place_of([value_at(body, deeper) for body in written], shown, bodies)
        if _state_lies_beside(place, inner, shown):
            break
        outer, inner = deeper, place
    return outer, inner


def _objects(value: Json, path: str = "") -> Iterator[tuple[str, JsonObject]]:
    if isinstance(value, list) and len(value) == 1:
        yield from _objects(value[0], below(path, "0"))
    elif isinstance(value, dict):
        yield path, value
        for name, item in value.items() if len(steps(path)) < 2 else ():
            yield from _objects(item, below(path, name))


def _place_of(written: list[Json], shown: list[tuple[str, Json]], bodies: list[Json]) -> str:
    """Return the place in the answers that has the most of these fields, or else the id."""
    votes: Counter[str] = Counter()
    fields = {path for body in written for path, _ in leaves(body)}
    for body in bodies:
        for place, found in _objects(body):
            votes[place] += 2 * len(fields & {path for path, _ in leaves(found)})
    for own_id, body in shown:
        for place, found in _objects(body):
            votes[place] += any(text_of(value) == own_id for value in found.values())
    return min(votes, key=lambda place: (-votes[place], len(steps(place))), default="")


def _wrapper(written: list[Json], bodies: list[Json], place: str) -> str | None:
    """Return the one field that holds all that is written, if there is such a field."""
    counts = Counter(name for body in written for name in body)
    shown = {n for body in bodies if isinstance(item := value_at(body, place), dict) for n in item}
    common = [name for name, count in counts.items() if count * 2 > len(written)]
    kept = [name for name in common if name in shown] or common
    if len(kept) == 1 and all(isinstance(body.get(kept[0]), dict) for body in written):
        return str(kept[0])
    return None


def _state_lies_beside(place: str, around: str, shown: list[tuple[str, Json]]) -> bool:
    """Whether the id, or anything else of an item's own, is outside a place."""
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
    documents = [(i, kind.unwrap(body)) for i, body in _shown_items(traffic)]
    holders = [{p for p, v in leaves(doc) if text_of(v) == i} for i, doc in documents if doc]
    posts = [
        (c, e) for c, e in traffic if c.request.method == "POST" and e.response.ok and not c.is_read
    ]
    if holders:
        fields = set.intersection(*holders)
    else:
        echoes = [kind.unwrap(content(each.response)) or {} for _, each in spread(posts)]
        fields = {name for echo in echoes for name in echo if sounds_like_id(name)}
    if not fields:
        return {"holds_id": False} if holders else {}
    sent = {path for call, _ in spread(posts) if not call.is_item for path, _ in leaves(call.sent)}
    # A field that a POST gives is where the id comes from; a PUT's may be a coincidence.
    return {"id": min(fields, key=lambda f: (not holders or f not in sent, id_rank(f), f))}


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
    outer, slash, last = text_of(value).rpartition("/")
    is_name = slash and f"/{outer.rpartition('/')[2]}/{{{kind.parameters[-1]}}}" in kind.path
    return last if is_name else pointed_id(value)
