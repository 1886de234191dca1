"""Which segments of the paths in some traffic are ids, and so which kinds of resource there are."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias
from urllib.parse import quote, unquote

from replayeval.core.http import Exchange
from replayeval.learning.hints import scalars, singular, sounds_like_id, spread, style_of
from replayeval.service.calls import content
from replayeval.service.fields import leaves

ANY = "{}"
MANY = "{+}"
Shape: TypeAlias = tuple[str, ...]
_FAILURE = re.compile(rb'"(?:success|ok)": ?false|"status": ?"(?:error|fail)"')
_MOST_SEGMENTS = 40
_ITEM_WRITES = ("PUT", "PATCH", "DELETE")


@dataclass
class _Node:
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
        return {exchange.request.method for exchange in self.exchanges if says_something(exchange)}


def says_something(exchange: Exchange) -> bool:
    """Whether a request succeeded. Some services answer `200 null` for what is not there."""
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


def shapes_in(exchanges: Sequence[Exchange]) -> dict[Shape, list[Exchange]]:
    """Return exchanges by the shape of their path, in which `{}` stands for an id."""
    root = _Node()
    for exchange in exchanges:
        node = root
        for segment in segments(exchange)[:_MOST_SEGMENTS]:
            node = node.children.setdefault(_quoted(segment), _Node())
        node.exchanges.append(exchange)
    _generalise(root)
    return _joined(dict(root.walk()))


def _made(exchange: Exchange) -> Iterator[str]:
    if exchange.response.ok:
        for message in (exchange.request, exchange.response):
            yield from (text for path, text in scalars(content(message)) if sounds_like_id(path))
        yield exchange.response.headers.get("location", "").rstrip("/").rpartition("/")[2]


def _generalise(node: _Node) -> None:
    posted = {text for e in node.exchanges if e.request.method == "POST" for text in _made(e)}
    written = [child for child in node.children.values() if child.methods() & {*_ITEM_WRITES}]
    if MANY in node.children:
        return
    ids = {s for s, child in node.children.items() if _is_id(s, child, posted, len(written) > 1)}
    if ids := ids or _written_by_post(node):
        merged = _Node()
        for segment in [segment for segment in node.children if segment in ids]:
            merged.absorb(node.children.pop(segment))
        for segment, child in list(node.children.items()):
            if segment[:1] not in ("_", "$") and _is_like(child, merged):
                merged.absorb(node.children.pop(segment))
        node.children[ANY] = merged
    for child in node.children.values():
        _generalise(child)


def _written_by_post(node: _Node) -> set[str]:
    """Return the segments of items that POST makes in place. Collections differ in their fields."""
    ends = {s: child for s, child in node.children.items() if not child.children}
    posted = {s: child.exchanges for s, child in ends.items() if "POST" in child.methods()}
    is_read = any("GET" in ends[segment].methods() for segment in posted)
    return (
        set(posted)
        if len(posted) > 2 and is_read and _have_the_same_fields(posted.values())
        else set()
    )


def _is_like(node: _Node, items: _Node) -> bool:
    """Whether a segment is used as the ids beside it are."""
    if not (methods := node.methods()):
        is_used = any(any(map(says_something, found)) for _, found in node.walk())
        return (
            not is_used
            or bool(node.children.keys() & items.children.keys())
            or len(node.children) > 1 <= len(items.children)
        )
    if methods != {"GET"}:
        return methods - {"GET"} <= items.methods()
    own, theirs = _keys_shown(node), _keys_shown(items)
    return len(own & theirs) * 2 > len(own)


def _keys_shown(node: _Node) -> set[str]:
    bodies = (content(each.response) for each in spread(node.exchanges, 20) if each.response.ok)
    return {key for body in bodies if isinstance(body, dict) for key in body}


def _is_id(segment: str, node: _Node, posted: set[str], siblings_are_written: bool) -> bool:
    methods, text = node.methods(), unquote(segment)
    if segment == ANY:
        return True
    if text.isdecimal() or style_of(text):
        return bool(node.exchanges) or text in posted
    if text.startswith("_") or not node.exchanges:
        return False
    if "DELETE" in methods or (methods & {*_ITEM_WRITES} and siblings_are_written):
        return True
    if text in posted and "POST" not in methods:
        return True
    return any(_names_itself(text, each) for each in spread(node.exchanges, 5))


def _names_itself(text: str, exchange: Exchange) -> bool:
    found = scalars(content(exchange.response)) if exchange.response.ok else ()
    return any(value == text and sounds_like_id(path) for path, value in found)


def _joined(shapes: dict[Shape, list[Exchange]]) -> dict[Shape, list[Exchange]]:
    """Merge shapes that differ in one segment which is an id too, as in /kv/TEAM/{}."""
    groups: defaultdict[tuple[Shape, Shape], list[Shape]] = defaultdict(list)
    for shape, found in shapes.items():
        if shape[-2:] == (ANY, ANY) and any(_shows_tail(e, len(shape) - 2) for e in spread(found)):
            return _joined(_with_id_after(shapes, shape[:-2], whole=True))
        for place, segment in enumerate(shape[:-1] if shape[-1:] == (ANY,) else ()):
            if segment != ANY:
                groups[shape[:place], shape[place + 1 :]].append(shape)
    ids = {
        segments(e)[-1] for shape, found in shapes.items() if shape[-1:] == (ANY,) for e in found
    }
    for (head, tail), members in groups.items():
        if len(members) < 2 or not all(shape in shapes for shape in members):
            continue
        found = [exchange for shape in members for exchange in shapes[shape]]
        whole = tail == (ANY,) and any(_shows_tail(each, len(head)) for each in spread(found))
        alike = _have_the_same_fields([shapes[shape] for shape in members])
        # A word that items are posted to names a collection, however alike the items are.
        posts = (e for shape in members for e in shapes.get(shape[: len(head) + 1], ()))
        if tail == (ANY,) and any(each.request.method == "POST" for each in posts):
            alike = False
        if whole or (alike and len(members) > 2) or all(s[len(head)] in ids for s in members):
            return _joined(_with_id_after(shapes, head, whole))
    return shapes


def _with_id_after(
    shapes: dict[Shape, list[Exchange]], head: Shape, whole: bool
) -> dict[Shape, list[Exchange]]:
    root = _Node()
    for shape, found in shapes.items():
        if shape[: len(head)] == head and len(shape) > len(head):
            shape = (*head, MANY) if whole else (*head, ANY, *shape[len(head) + 1 :])
        node = root
        for segment in shape:
            node = node.children.setdefault(segment, _Node())
        node.exchanges += found
    _generalise(root)  # What was too rare under each of them may be plain now.
    return dict(root.walk())


def _shows_tail(exchange: Exchange, start: int) -> bool:
    """Whether an answer gives the end of its path, slashes and all, as one id."""
    return _names_itself(unquote("/".join(segments(exchange)[start:])), exchange)


def _have_the_same_fields(groups: Iterable[list[Exchange]]) -> bool:
    names = [
        {path for each in spread(found) for path, _ in leaves(content(each.request)) if path}
        for found in groups
    ]
    shared = set.intersection(*[found for found in names if found] or [set()])
    return len(shared) * 2 >= len(set().union(*names))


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
        name = next((n for n, count in names.items() if count == len(queries)), "")
        if name and path in posted and sounds_like_id(name):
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
    """Return a shape as a path with named parameters."""
    remaining = iter(names)
    parts = (f"{{{next(remaining)}{s[1:]}" if s in (ANY, MANY) else s for s in shape)
    slashes = sum(exchange.request.path.endswith("/") for exchange in exchanges)
    return "/" + "/".join(parts) + "/" * (bool(shape) and slashes * 2 > len(exchanges))


def _quoted(segment: str) -> str:
    return quote(segment, safe="%!$&'()*+,;=:@", errors="replace")


def outer_names(shape: Shape) -> list[str]:
    """Return a name for each id in a shape, from the word before it."""
    names: list[str] = []
    for place, segment in enumerate(shape):
        if segment in (ANY, MANY):
            name = singular(name_for(shape[:place]))
            names.append(f"{name}{len(names) + 1}" if name in (*names, "id", "prefix") else name)
    return names
