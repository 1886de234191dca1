"""Which segments of the paths in some traffic are ids.

All paths are put into one tree of segments. Under each node, the children that behave like ids are
merged into one child, `{}`. A segment behaves like an id if it is a number or looks generated, if
it was deleted, if a POST to its parent returned it, or if its own answer gives it as an id:

    request                      why                         shape
    POST   /configs                                          /configs
    GET    /configs/billing      answers {"id": "billing"}   /configs/{}
    DELETE /configs/mailer       was deleted                 /configs/{}
    GET    /configs/_stats       neither                     /configs/_stats

A second pass merges the shapes that still differ in one segment, such as /kv/red/{} and
/kv/blue/{}. If an answer gives `red/timeout` as one id, they become /kv/{+}: an id with slashes.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import TypeAlias
from urllib.parse import quote, unquote

from replayeval.core.http import Exchange
from replayeval.core.jsontext import Json
from replayeval.learning.hints import scalars, singular, sounds_like_id, spread, style_of
from replayeval.service.calls import content
from replayeval.service.fields import leaves

ANY = "{}"
"""In a shape, one segment that is an id."""
MANY = "{+}"
"""In a shape, the rest of the path as one id, which may hold slashes."""
Shape: TypeAlias = tuple[str, ...]
"""The segments of a path, with `ANY` or `MANY` in place of each id."""
Shapes: TypeAlias = dict[Shape, list[Exchange]]
_FAILURE = re.compile(rb'"(?:success|ok)": ?false|"status": ?"(?:error|fail)"')
_MOST_SEGMENTS = 40
_ITEM_WRITES = frozenset({"PUT", "PATCH", "DELETE"})


@dataclass
class _Node:
    """One segment in the tree of paths, with the exchanges whose path ends there."""

    children: dict[str, _Node] = field(default_factory=dict)
    exchanges: list[Exchange] = field(default_factory=list)

    def absorb(self, other: _Node) -> None:
        self.exchanges += other.exchanges
        for segment, child in other.children.items():
            self.children.setdefault(segment, _Node()).absorb(child)

    def walk(self, shape: Shape = ()) -> Iterator[tuple[Shape, list[Exchange]]]:
        if self.exchanges:
            yield shape, self.exchanges
        for segment, child in self.children.items():
            yield from child.walk((*shape, segment))

    def methods(self) -> set[str]:
        """Return the methods that succeeded at this very path."""
        return {exchange.request.method for exchange in self.exchanges if says_something(exchange)}


def says_something(exchange: Exchange) -> bool:
    """Return whether a request succeeded, judging by its body as well as its status.

    Some services answer a read of what is not there with `200 null` or `200 {}`, and others
    report an error as `200 {"ok": false, "error": "..."}`.
    """
    is_empty = exchange.response.body.strip() in (b"", b"null", b"[]", b"{}")
    if is_empty or not exchange.response.ok:
        return exchange.response.ok and exchange.request.method != "GET"
    return not reports_failure(exchange)


def reports_failure(exchange: Exchange) -> bool:
    """Whether an answer is an error with a message, whatever its status."""
    if not _FAILURE.search(exchange.response.body):
        return False
    body = content(exchange.response)
    if not isinstance(body, dict) or any(map(sounds_like_id, body)):
        return False  # An item, such as a job, may have failed.
    has_failed = body.get("success") is False or body.get("ok") is False
    has_failed |= body.get("status") in ("error", "fail")
    return has_failed and any(re.search(r"(?i)^(?:error|message|msg)", key) for key in body)


def segments(exchange: Exchange) -> list[str]:
    return exchange.request.path.removesuffix("/").split("/")[1:]


def shapes_in(exchanges: Sequence[Exchange]) -> Shapes:
    """Return exchanges by the shape of their path."""
    root = _Node()
    for exchange in exchanges:
        node = root
        for segment in segments(exchange)[:_MOST_SEGMENTS]:
            node = node.children.setdefault(_quoted(segment), _Node())
        node.exchanges.append(exchange)
    _merge_ids(root)
    return _joined(dict(root.walk()))


def ids_in(body: Json) -> set[str]:
    """Return the values of all fields in a body that are named like an id."""
    return {text for path, text in scalars(body) if sounds_like_id(path)}


def last_segments(exchanges: Iterable[Exchange]) -> set[str]:
    return {segments(exchange)[-1] for exchange in exchanges}


def _ids_posted_to(node: _Node) -> set[str]:
    """Return the ids that the successful POSTs to a path sent or were given."""
    ids: set[str] = set()
    for exchange in node.exchanges:
        if exchange.request.method == "POST" and exchange.response.ok:
            ids |= ids_in(content(exchange.request)) | ids_in(content(exchange.response))
            location = exchange.response.headers.get("location", "")
            ids.add(location.rstrip("/").rpartition("/")[2])
    return ids


def _merge_ids(node: _Node) -> None:
    """Merge the children that are ids into one child, here and all the way down."""
    if MANY in node.children:
        return
    ids = _segments_that_are_ids(node) or _written_by_post(node)
    if ids:
        merged = _Node()
        for segment in list(node.children):
            if segment in ids:
                merged.absorb(node.children.pop(segment))
        for segment, child in list(node.children.items()):
            is_reserved = segment.startswith(("_", "$"))
            if not is_reserved and _is_used_like(child, merged):
                merged.absorb(node.children.pop(segment))
        node.children[ANY] = merged
    for child in node.children.values():
        _merge_ids(child)


def _segments_that_are_ids(node: _Node) -> set[str]:
    posted = _ids_posted_to(node)
    written = [child for child in node.children.values() if child.methods() & _ITEM_WRITES]
    ids = set()
    for segment, child in node.children.items():
        if _is_id(segment, child, posted, siblings_are_written=len(written) > 1):
            ids.add(segment)
    return ids


def _written_by_post(node: _Node) -> set[str]:
    """Return the segments of items that are made by a POST to their own path.

    Such paths look like collections. But sibling collections take different fields, and sibling
    items take the same ones.
    """
    posted = {}
    is_read = False
    for segment, child in node.children.items():
        if not child.children and "POST" in child.methods():
            posted[segment] = child.exchanges
            is_read |= "GET" in child.methods()
    if len(posted) > 2 and is_read and _take_the_same_fields(posted.values()):
        return set(posted)
    return set()


def _is_used_like(node: _Node, items: _Node) -> bool:
    """Return whether a segment is used as the ids beside it are, which are merged in `items`."""
    methods = node.methods()
    if not methods:
        ever_succeeded = any(any(map(says_something, used)) for _, used in node.walk())
        shares_a_child = bool(node.children.keys() & items.children.keys())
        both_branch = len(node.children) > 1 and bool(items.children)
        return not ever_succeeded or shares_a_child or both_branch
    if methods != {"GET"}:
        return methods - {"GET"} <= items.methods()
    own, theirs = _keys_shown(node), _keys_shown(items)
    return len(own & theirs) * 2 > len(own)


def _keys_shown(node: _Node) -> set[str]:
    keys: set[str] = set()
    for exchange in spread(node.exchanges, 20):
        body = content(exchange.response) if exchange.response.ok else None
        if isinstance(body, dict):
            keys.update(body)
    return keys


def _is_id(segment: str, node: _Node, posted: set[str], siblings_are_written: bool) -> bool:
    methods, text = node.methods(), unquote(segment)
    if segment == ANY:
        return True
    if text.isdecimal() or style_of(text):
        return bool(node.exchanges) or text in posted
    if text.startswith("_") or not node.exchanges:
        return False
    if "DELETE" in methods or (methods & _ITEM_WRITES and siblings_are_written):
        return True
    if text in posted and "POST" not in methods:
        return True
    return any(_answer_has_id(text, each) for each in spread(node.exchanges, 5))


def _answer_has_id(text: str, exchange: Exchange) -> bool:
    return exchange.response.ok and text in ids_in(content(exchange.response))


def _joined(shapes: Shapes) -> Shapes:
    """Merge shapes that differ in one segment which is an id too, as in /kv/TEAM/{}.

    One merge can make another possible, so the search starts over after each.
    """
    # The shapes of items, by what stands before and after the one word in which they differ.
    groups: defaultdict[tuple[Shape, Shape], list[Shape]] = defaultdict(list)
    item_ids: set[str] = set()
    for shape, used in shapes.items():
        if shape[-1:] != (ANY,):
            continue
        if shape[-2:] == (ANY, ANY) and _id_has_slashes(used, start=len(shape) - 2):
            return _joined(_with_id_after(shapes, shape[:-2], has_slashes=True))
        item_ids |= last_segments(used)
        for place, segment in enumerate(shape[:-1]):
            if segment != ANY:
                groups[shape[:place], shape[place + 1 :]].append(shape)

    for (head, tail), members in groups.items():
        if len(members) < 2:
            continue
        used = list(chain.from_iterable(shapes[shape] for shape in members))
        has_slashes = tail == (ANY,) and _id_has_slashes(used, start=len(head))
        are_alike = len(members) > 2 and _take_the_same_fields(shapes[shape] for shape in members)
        # A word that items are posted to names a collection, however alike the items are.
        if tail == (ANY,) and any(_is_posted_to(shape[:-1], shapes) for shape in members):
            are_alike = False
        words_are_ids = all(shape[len(head)] in item_ids for shape in members)
        if has_slashes or are_alike or words_are_ids:
            return _joined(_with_id_after(shapes, head, has_slashes))
    return shapes


def _is_posted_to(shape: Shape, shapes: Shapes) -> bool:
    return any(exchange.request.method == "POST" for exchange in shapes.get(shape, ()))


def _with_id_after(shapes: Shapes, head: Shape, has_slashes: bool) -> Shapes:
    """Return the shapes anew, with an id in place of whatever follows `head`."""
    root = _Node()
    for shape, used in shapes.items():
        if shape[: len(head)] == head and len(shape) > len(head):
            shape = (*head, MANY) if has_slashes else (*head, ANY, *shape[len(head) + 1 :])
        node = root
        for segment in shape:
            node = node.children.setdefault(segment, _Node())
        node.exchanges += used
    _merge_ids(root)  # An id that was too rare under each of the merged words may be plain now.
    return dict(root.walk())


def _id_has_slashes(exchanges: Sequence[Exchange], start: int) -> bool:
    """Return whether some answer gives its path from segment `start` on as one id."""
    for exchange in spread(exchanges):
        tail = unquote("/".join(segments(exchange)[start:]))
        if _answer_has_id(tail, exchange):
            return True
    return False


def _take_the_same_fields(groups: Iterable[list[Exchange]]) -> bool:
    """Return whether half of all the fields sent were sent in every group that sent any."""
    sent_by_group = []
    for group in groups:
        sent: set[str] = set()
        for exchange in spread(group):
            sent.update(path for path, _ in leaves(content(exchange.request)) if path)
        if sent:
            sent_by_group.append(sent)
    if not sent_by_group:
        return True
    return len(set.intersection(*sent_by_group)) * 2 >= len(set.union(*sent_by_group))


def format_suffix(exchanges: Sequence[Exchange]) -> str:
    """Return `.json` if all paths end so, those of collections too."""
    is_posted = any(each.request.method == "POST" for each in exchanges)
    ends = sum(each.request.path.endswith(".json") for each in exchanges)
    return ".json" if is_posted and ends >= 0.9 * len(exchanges) else ""


def ids_in_queries(exchanges: Sequence[Exchange]) -> dict[str, str]:
    """Return the item's path for each collection whose items are picked as in `?id=eq.7`."""
    picks: defaultdict[str, list[list[tuple[str, str]]]] = defaultdict(list)
    for exchange in exchanges:
        if exchange.request.method in ("PATCH", "DELETE"):
            picks[exchange.request.path].append(exchange.request.query)
    posted = {each.request.path for each in exchanges if each.request.method == "POST"}
    found = {}
    for path, queries in picks.items():
        names = Counter(name for query in queries for name, _ in query)
        in_every_query = [name for name, count in names.items() if count == len(queries)]
        name = in_every_query[0] if in_every_query else ""
        if name and path in posted and sounds_like_id(name):
            # The operator is the `eq.` of `eq.7`.
            operators = {
                re.sub(r"(?s)^(\w+[.:])?.*", r"\1", dict(query)[name]) for query in queries
            }
            operator = operators.pop() if len(operators) == 1 else ""
            found[path] = f"{path}?{name}={operator}{{{name}}}"
    return found


def name_for(shape: Shape) -> str:
    """Return the word that a path uses for what stands at its last id."""
    words = [segment for segment in shape if segment not in (ANY, MANY)]
    return re.sub(r"[^\w-]+", "_", unquote(words[-1])) if words else "items"


def template_for(shape: Shape, exchanges: Sequence[Exchange], names: Sequence[str]) -> str:
    """Return a shape as a path with named parameters, such as `/teams/{team}/keys/{id+}`."""
    remaining = iter(names)
    parts = []
    for segment in shape:
        if segment == ANY:
            parts.append("{" + next(remaining) + "}")
        elif segment == MANY:
            parts.append("{" + next(remaining) + "+}")
        else:
            parts.append(segment)
    with_slash = sum(exchange.request.path.endswith("/") for exchange in exchanges)
    ending = "/" if shape and with_slash * 2 > len(exchanges) else ""
    return "/" + "/".join(parts) + ending


def _quoted(segment: str) -> str:
    return quote(segment, safe="%!$&'()*+,;=:@", errors="replace")


def id_names(shape: Shape) -> list[str]:
    """Return a name for each id in a shape, from the word before it."""
    names: list[str] = []
    for place, segment in enumerate(shape):
        if segment in (ANY, MANY):
            name = singular(name_for(shape[:place]))
            names.append(f"{name}{len(names) + 1}" if name in (*names, "id", "prefix") else name)
    return names
