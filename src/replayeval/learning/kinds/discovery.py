"""The kinds of resource in some traffic, and the other paths that create or list their items."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from replayeval.core.http import Exchange
from replayeval.core.jsontext import JsonObject
from replayeval.learning.hints import scalars, singular, sounds_like_id, spread
from replayeval.learning.histories.rows import containers
from replayeval.learning.histories.timeline import Settings
from replayeval.learning.kinds import paths
from replayeval.learning.kinds.paths import ANY, MANY, Shape, says_something, segments
from replayeval.service.calls import KindRouter, content
from replayeval.service.description import ServiceDescription
from replayeval.service.fields import leaves
from replayeval.service.kind import Kind, path_shape


def find_kinds(exchanges: Sequence[Exchange], declared: Settings) -> Settings:
    """Return the declared kinds, and those that the paths of the other exchanges show."""
    if not declared and (suffix := paths.format_suffix(exchanges)):
        return _with_suffix(_find_kinds([_without(suffix, each) for each in exchanges], {}), suffix)
    return _find_kinds(exchanges, declared)


def _without(suffix: str, exchange: Exchange) -> Exchange:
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
    router = KindRouter({name: Kind.model_validate(kind) for name, kind in declared.items()})
    found = {name: dict(kind) for name, kind in declared.items()}
    known = {path_shape(kind["path"]) for kind in declared.values()}
    by_query = paths.ids_in_queries(exchanges)
    for collection, path in by_query.items():
        if path_shape(path) not in known:
            found[_free_name(tuple(collection.split("/")[1:]), found)] = {"path": path}
    shapes = paths.shapes_in([each for each in exchanges if each.request.path not in by_query])
    used_items = {
        shape: used
        for shape, used in sorted(shapes.items(), key=lambda pair: len(pair[0]))
        if shape[-1:] in ((ANY,), (MANY,)) and any(map(says_something, used))
        if (*shape, ANY) not in shapes or not all(map(_is_a_list, filter(says_something, used)))
    }
    aliases = {shape: other for shape in used_items if (other := _same_items(shape, shapes))}
    items: dict[Shape, str] = {}
    for shape, used in used_items.items():
        call = next(router.calls(used[0].request), None)
        if call is None and shape not in aliases:
            items[shape] = _free_name(shape, found)
            found[items[shape]] = _kind_at(shape, shapes)
        elif call and call.is_item:
            items[shape] = call.name
            if "collection" not in found[call.name] and not call.ids[:-1]:
                seen = _kind_at(shape, shapes)
                found[call.name].update({key: seen[key] for key in seen.keys() & {"collection"}})
    for shape, name in items.items():
        if parent := _parent_elsewhere(shape, items, shapes):
            found[name].setdefault("parent", parent)
    kinds = {shape: (found[name], shapes[shape]) for shape, name in items.items()}
    _attach_other_paths(shapes, kinds, aliases)
    return found


def _attach_other_paths(
    shapes: dict[Shape, list[Exchange]],
    kinds: dict[Shape, tuple[JsonObject, list[Exchange]]],
    aliases: dict[Shape, Shape],
) -> None:
    for shape, used in shapes.items():
        if aliases.get(shape) in kinds:
            kind = kinds[aliases[shape]][0]
            _add_routes(kind, shape, used, Kind.model_validate(kind).parameters)
        elif not kinds.keys() & {shape, (*shape, ANY), (*shape, MANY)}:
            owners = [aliases[each] for each in aliases if each[:-1] == shape]
            _attach(shape, used, {s: kinds[s] for s in owners if s in kinds} or kinds)
            if (sibling := (*shape[:-1], ANY)) in kinds:
                # Lest a path such as /configs/search be taken for an item.
                outer = Kind.model_validate(kinds[sibling][0]).parameters[:-1]
                _add_routes(kinds[sibling][0], shape, used, outer)


def _is_a_list(exchange: Exchange) -> bool:
    return exchange.request.method == "GET" and isinstance(content(exchange.response), list)


def _parent_elsewhere(
    shape: Shape, items: dict[Shape, str], shapes: dict[Shape, list[Exchange]]
) -> str | None:
    """Return the kind whose ids lead a path such as /queues/{host}/{name}, if it lives apart."""
    place = shape.index(ANY) if shape.count(ANY) == 2 else -1
    if place < 0 or shape[: place + 1] in items:
        return None
    outer = {segments(each)[place] for each in shapes[shape] if says_something(each)}
    for other, name in items.items():
        if other.count(ANY) == 1 and outer <= {segments(each)[-1] for each in shapes[other]}:
            return name
    return None


def _same_items(shape: Shape, shapes: dict[Shape, list[Exchange]]) -> Shape | None:
    """Return the path through which the items at this one are made, if that is another."""

    def makes_items(each: Shape) -> bool:
        used = (*shapes[each], *shapes.get(each[:-1], ()))
        return any(e.request.method in ("PUT", "POST") and e.response.ok for e in used)

    ids = {segments(each)[-1] for each in shapes[shape] if says_something(each)}
    if makes_items(shape) or any(text.isdecimal() for text in ids):
        return None
    for other, used in shapes.items():
        is_beside = len(other) == len(shape) > 2 and other[:-2] == shape[:-2] and other[-1] == ANY
        shares_ids = is_beside and len(ids & {segments(each)[-1] for each in used}) * 4 >= len(ids)
        if shares_ids and makes_items(other):
            return other
    return None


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


def _kind_at(shape: Shape, shapes: dict[Shape, list[Exchange]]) -> JsonObject:
    outer = paths.outer_names(shape)[:-1]
    kind = {"path": paths.template_for(shape, shapes[shape], [*outer, "id"])}
    if shape[-1] == MANY:
        kind["path"] = kind["path"].rstrip("/")
        kind["collection"] = kind["path"].replace("{id+}", "{prefix+}")
    elif listed := shapes.get(shape[:-1]):
        collection = paths.template_for(shape[:-1], listed, outer)
        if collection != Kind.model_validate(kind).collection_template:
            kind["collection"] = collection
    return kind


def _attach(
    shape: Shape, used: list[Exchange], kinds: dict[Shape, tuple[JsonObject, list[Exchange]]]
) -> None:
    """Make a path a route of the kind whose items it creates or lists, if there is one."""
    for method in ("POST", "GET"):
        successes = [e for e in used if e.request.method == method and says_something(e)]
        scores = {item: _share(spread(successes, 20), found) for item, (_, found) in kinds.items()}
        best = max(scores, key=scores.__getitem__, default=None)
        if best is None or scores[best] < 0.4:
            continue
        kind = kinds[best][0]
        names = _parameter_names(shape, Kind.model_validate(kind), successes)
        if names is not None:
            _add_routes(kind, shape, successes, names)


def _share(exchanges: Sequence[Exchange], on_items: Sequence[Exchange]) -> float:
    """Return how surely some exchanges are about the items that others address."""
    ids = {segments(exchange)[-1] for exchange in on_items if says_something(exchange)}
    fields = _field_names(spread([each for each in on_items if each.response.ok], 20))
    hits = 0
    for exchange in exchanges:
        body = content(exchange.response)
        if exchange.request.method == "POST":
            body = [body, content(exchange.request)]
        elif not any(containers(body)):
            continue
        shown = scalars(body)
        named = (
            text for p, text in shown if sounds_like_id(p) or p[-1:].isdecimal() or "/" in text
        )
        hits += any(text in ids or text.rpartition("/")[2] in ids for text in named)
    own = _field_names(exchanges)
    overlap = len(own & fields) / len(own) if own else 1
    are_numbers = all(text.isdecimal() for text in ids)
    return hits / max(len(exchanges), 1) * (overlap if are_numbers else 0.5 + 0.5 * overlap)


def _field_names(exchanges: Sequence[Exchange]) -> set[str]:
    bodies = [content(message) for each in exchanges for message in (each.request, each.response)]
    names = {path.rpartition(".")[2] for path, _ in scalars(bodies)}
    return {name for name in names if not name.isdecimal()}


def _parameter_names(shape: Shape, kind: Kind, successes: Sequence[Exchange]) -> list[str] | None:
    """Name each id in a path after one of the kind's parents, or after the field that holds it."""
    places = [place for place, segment in enumerate(shape) if segment in (ANY, MANY)]
    if len(kind.parameters) > 1:
        return list(kind.parameters[:-1]) if len(places) == len(kind.parameters) - 1 else None
    names = []
    for place in places:
        word = singular(paths.name_for(shape[:place])).lower()
        fields = set()
        for exchange in successes:
            body = content(exchange.response)
            rows = [row for _, found in containers(body) for row in found] or [body]
            wanted = segments(exchange)[place]
            fields |= {path for row in rows for path, v in leaves(row) if str(v) == wanted}
        named = sorted(path for path in fields if word in path.lower())
        if not named or named[0] in kind.parameters:
            return None
        names.append(named[0])
    return names
