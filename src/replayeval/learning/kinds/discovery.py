"""The kinds of resource in some traffic, and the other paths that create or list their items.

Each shape of path that ends in an id (paths.py) is a kind, unless it only shows the items of
another. Each remaining path becomes a route of the kind whose ids and fields its answers show:

    /posts/{}            the kind `posts`, with `path: /posts/{id}`
    /posts               its collection
    /users/{}/posts      lists the ids of posts, so `GET /users/{userId}/posts` is a route of posts
    /health              shows no item, so it is left to answers/fixed.py
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from replayeval.core.http import Exchange
from replayeval.core.jsontext import JsonObject
from replayeval.learning.hints import scalars, singular, sounds_like_id, spread
from replayeval.learning.histories.rows import containers
from replayeval.learning.histories.timeline import Settings
from replayeval.learning.kinds import paths
from replayeval.learning.kinds.paths import (
    ANY,
    MANY,
    Shape,
    Shapes,
    last_segments,
    says_something,
    segments,
)
from replayeval.service.calls import KindRouter, content
from replayeval.service.description import ServiceDescription
from replayeval.service.fields import leaves
from replayeval.service.kind import Kind, path_shape

_LEAST_LIKENESS = 0.4
"""How like a kind's own traffic that of another path must be, for it to be a route of the kind."""


class _FoundKind(NamedTuple):
    settings: JsonObject
    exchanges: list[Exchange]
    """Those that address one of its items."""


def find_kinds(exchanges: Sequence[Exchange], declared: Settings) -> Settings:
    """Return the declared kinds, and those that the paths of the other exchanges show."""
    suffix = "" if declared else paths.format_suffix(exchanges)
    if not suffix:
        return _find_kinds(exchanges, declared)
    # In /posts/7.json the id is 7, so the suffix is taken off for the search and put back after.
    bare = [_without_suffix(suffix, exchange) for exchange in exchanges]
    return _with_suffix(_find_kinds(bare, {}), suffix)


def _without_suffix(suffix: str, exchange: Exchange) -> Exchange:
    path, mark, query = exchange.request.url.partition("?")
    request = replace(exchange.request, url=path.removesuffix(suffix) + mark + query)
    return Exchange(request, exchange.response)


def _with_suffix(found: Settings, suffix: str) -> Settings:
    description = ServiceDescription.model_validate({"resources": found})
    for name, kind in description.resources.items():
        path, mark, query = kind.path.partition("?")
        found[name] |= {
            "path": path + suffix + mark + query,
            "collection": kind.collection_template + suffix,
            "parent": description.parents.get(name),
            "routes": {key + suffix: {} for key in found[name].get("routes", {})},
        }
    return found


def _find_kinds(exchanges: Sequence[Exchange], declared: Settings) -> Settings:
    found = {name: dict(kind) for name, kind in declared.items()}
    declared_shapes = {path_shape(kind["path"]) for kind in declared.values()}
    by_query = paths.ids_in_queries(exchanges)
    for collection, path in by_query.items():
        if path_shape(path) not in declared_shapes:
            name = _free_name(tuple(collection.split("/")[1:]), found)
            found[name] = {"path": path}

    shapes = paths.shapes_in([each for each in exchanges if each.request.path not in by_query])
    # Shortest first, so that an outer kind gets the plain name where two would share it.
    item_shapes = [shape for shape in sorted(shapes, key=len) if _addresses_items(shape, shapes)]
    aliases: dict[Shape, Shape] = {}
    for shape in item_shapes:
        if original := _original_of(shape, shapes):
            aliases[shape] = original

    router = KindRouter({name: Kind.model_validate(kind) for name, kind in declared.items()})
    names: dict[Shape, str] = {}
    for shape in item_shapes:
        call = next(router.calls(shapes[shape][0].request), None)
        if call is None and shape not in aliases:
            names[shape] = _free_name(shape, found)
            found[names[shape]] = _kind_at(shape, shapes)
        elif call and call.is_item:
            names[shape] = call.name
            if "collection" not in found[call.name] and not call.ids[:-1]:
                seen = _kind_at(shape, shapes)
                if "collection" in seen:
                    found[call.name]["collection"] = seen["collection"]

    for shape, name in names.items():
        if parent := _parent_at_other_path(shape, names, shapes):
            found[name].setdefault("parent", parent)
    kinds = {shape: _FoundKind(found[name], shapes[shape]) for shape, name in names.items()}
    _attach_other_paths(shapes, kinds, aliases)
    return found


def _addresses_items(shape: Shape, shapes: Shapes) -> bool:
    """Return whether a shape is the path of an item, and not that of a list such as /queues/{}."""
    successes = list(filter(says_something, shapes[shape]))
    if shape[-1:] not in ((ANY,), (MANY,)) or not successes:
        return False
    lists_inner_items = (*shape, ANY) in shapes and all(map(_is_a_list, successes))
    return not lists_inner_items


def _ids_found(exchanges: Sequence[Exchange]) -> set[str]:
    """Return the last segment of each path that was answered with success."""
    return last_segments(filter(says_something, exchanges))


def _attach_other_paths(
    shapes: Shapes, kinds: dict[Shape, _FoundKind], aliases: dict[Shape, Shape]
) -> None:
    """Add each path that is neither a kind's item nor its collection to the routes of a kind."""
    for shape, used in shapes.items():
        if aliases.get(shape) in kinds:
            kind = kinds[aliases[shape]].settings
            _add_routes(kind, shape, used, Kind.model_validate(kind).parameters)
            continue
        if kinds.keys() & {shape, (*shape, ANY), (*shape, MANY)}:
            continue
        # The collection of an alias can only belong to the kind that the alias stands for.
        owners = {}
        for alias, original in aliases.items():
            if alias[:-1] == shape and original in kinds:
                owners[original] = kinds[original]
        _attach(shape, used, owners or kinds)
        sibling = kinds.get((*shape[:-1], ANY))
        if sibling:
            # Without a route of its own, a path such as /configs/search would be taken for an item.
            outer = Kind.model_validate(sibling.settings).parameters[:-1]
            _add_routes(sibling.settings, shape, used, outer)


def _is_a_list(exchange: Exchange) -> bool:
    return exchange.request.method == "GET" and isinstance(content(exchange.response), list)


def _parent_at_other_path(shape: Shape, names: dict[Shape, str], shapes: Shapes) -> str | None:
    """Return the kind whose ids lead a path, as /hosts/{} does for /queues/{host}/{name}."""
    if shape.count(ANY) != 2:
        return None
    place = shape.index(ANY)
    if shape[: place + 1] in names:
        return None  # The path itself says which kind is the parent.
    outer_ids = {segments(each)[place] for each in shapes[shape] if says_something(each)}
    for other, name in names.items():
        if other.count(ANY) == 1 and outer_ids <= last_segments(shapes[other]):
            return name
    return None


def _original_of(shape: Shape, shapes: Shapes) -> Shape | None:
    """Return the path through which the items at this one are made, if that is another.

    A service may write at /agent/register/{} and read at /agent/service/{}. The second is then an
    alias, and no kind of its own.
    """
    ids = _ids_found(shapes[shape])
    # Any two kinds may share numbers, so those show nothing.
    if _makes_items(shape, shapes) or any(text.isdecimal() for text in ids):
        return None
    for other, used in shapes.items():
        is_beside = len(other) == len(shape) > 2 and other[:-2] == shape[:-2] and other[-1] == ANY
        shares_ids = is_beside and len(ids & last_segments(used)) * 4 >= len(ids)
        if shares_ids and _makes_items(other, shapes):
            return other
    return None


def _makes_items(shape: Shape, shapes: Shapes) -> bool:
    """Return whether a PUT or POST succeeded at an item's path or at its collection."""
    used = (*shapes[shape], *shapes.get(shape[:-1], ()))
    return any(each.request.method in ("PUT", "POST") and each.response.ok for each in used)


def _add_routes(kind: JsonObject, shape: Shape, used: list[Exchange], names: Sequence[str]) -> None:
    target = paths.template_for(shape, used, names)
    routes: JsonObject = {f"{each.request.method} {target}": {} for each in used}
    kind["routes"] = {**kind.get("routes", {}), **routes}


def _free_name(shape: Shape, taken: Settings) -> str:
    name = paths.name_for(shape)
    words = [segment for segment in shape if segment not in (ANY, MANY)]
    longer = f"{paths.name_for(tuple(words[:-1]))}_{name}"
    numbered = (f"{name}_{number}" for number in range(2, len(taken) + 3))
    return next(each for each in (name, longer, *numbered) if each not in taken)


def _kind_at(shape: Shape, shapes: Shapes) -> JsonObject:
    """Return the `path` of the kind at a shape, and its `collection` if that is not the usual."""
    outer = paths.id_names(shape)[:-1]
    kind = {"path": paths.template_for(shape, shapes[shape], [*outer, "id"])}
    if shape[-1] == MANY:
        kind["path"] = kind["path"].rstrip("/")
        kind["collection"] = kind["path"].replace("{id+}", "{prefix+}")
    elif listed := shapes.get(shape[:-1]):
        collection = paths.template_for(shape[:-1], listed, outer)
        if collection != Kind.model_validate(kind).collection_template:
            kind["collection"] = collection
    return kind


def _attach(shape: Shape, used: list[Exchange], kinds: dict[Shape, _FoundKind]) -> None:
    """Make a path a route of the kind whose items it creates or lists, if there is one."""
    for method in ("POST", "GET"):
        successes = [
            each for each in used if each.request.method == method and says_something(each)
        ]
        sample = spread(successes, 20)
        scores = {item: _likeness(sample, kind.exchanges) for item, kind in kinds.items()}
        best = max(scores, key=scores.__getitem__, default=None)
        if best is None or scores[best] < _LEAST_LIKENESS:
            continue
        kind = kinds[best].settings
        names = _parameter_names(shape, Kind.model_validate(kind), successes)
        if names is not None:
            _add_routes(kind, shape, successes, names)


def _likeness(exchanges: Sequence[Exchange], on_items: Sequence[Exchange]) -> float:
    """Return, from 0 to 1, how surely some exchanges are about the items that others address."""
    ids = _ids_found(on_items)
    hits = sum(_shows_one_of(ids, exchange) for exchange in exchanges)
    share_with_ids = hits / max(len(exchanges), 1)

    item_fields = _field_names(spread([each for each in on_items if each.response.ok], 20))
    own_fields = _field_names(exchanges)
    overlap = len(own_fields & item_fields) / len(own_fields) if own_fields else 1
    # Numbers match by chance, so with them the fields have to agree too.
    are_numbers = all(text.isdecimal() for text in ids)
    return share_with_ids * (overlap if are_numbers else 0.5 + 0.5 * overlap)


def _shows_one_of(ids: set[str], exchange: Exchange) -> bool:
    """Return whether a create or a list holds one of some ids, bare or at the end of a link."""
    body = content(exchange.response)
    if exchange.request.method == "POST":
        body = [body, content(exchange.request)]
    elif not any(containers(body)):
        return False
    for path, text in scalars(body):
        may_be_id = sounds_like_id(path) or path[-1:].isdecimal() or "/" in text
        if may_be_id and (text in ids or text.rpartition("/")[2] in ids):
            return True
    return False


def _field_names(exchanges: Sequence[Exchange]) -> set[str]:
    names = set()
    for exchange in exchanges:
        for path, _ in scalars([content(exchange.request), content(exchange.response)]):
            name = path.rpartition(".")[2]
            if not name.isdecimal():
                names.add(name)
    return names


def _parameter_names(shape: Shape, kind: Kind, successes: Sequence[Exchange]) -> list[str] | None:
    """Name each id in a path after one of the kind's parents, or after the field that holds it."""
    places = [place for place, segment in enumerate(shape) if segment in (ANY, MANY)]
    if len(kind.parameters) > 1:
        return list(kind.parameters[:-1]) if len(places) == len(kind.parameters) - 1 else None
    names = []
    for place in places:
        word = singular(paths.name_for(shape[:place])).lower()
        fields: set[str] = set()
        for exchange in successes:
            fields |= _fields_holding(segments(exchange)[place], exchange)
        named = sorted(path for path in fields if word in path.lower())
        if not named or named[0] in kind.parameters:
            return None
        names.append(named[0])
    return names


def _fields_holding(text: str, exchange: Exchange) -> set[str]:
    """Return the fields that have a value in an answer's rows, or in the answer if it has none."""
    body = content(exchange.response)
    rows = []
    for _, array in containers(body):
        rows += array
    wrapped = [part for part in body.values() if type(part) is dict] if type(body) is dict else []
    if len(wrapped) == 1 and len(wrapped[0]) > len(body):
        body = wrapped[0]  # Fields are named from inside an envelope.
    fields: set[str] = set()
    for row in rows or [body]:
        fields.update(path for path, value in leaves(row) if str(value) == text)
    return fields
