"""An ordinary API with one kind of item, whose habits a test chooses."""

import copy
import itertools
import re
from dataclasses import dataclass, field
from urllib.parse import unquote

MISSING = 404, {"error": "not found"}


@dataclass
class Ordinary:
    """Paths are patterns. A named group in `collection` is a field of the items in it."""

    item: str = r"/configs/(?P<id>[^/]+)"
    collection: str = "/configs"
    id: str = "name"
    """The field that holds the id. The server counts ids up if this is "id"."""
    verbs: dict = field(
        default_factory=lambda: {
            "POST collection": "create",
            "PUT item": "replace",
            "PATCH item": "merge",
        }
    )
    """What each write does: create, replace, merge, or upsert (create or replace)."""
    search: str | None = None
    """A path that lists by POST, in place of a GET of the collection."""
    page_size: int | None = None
    pattern: str = r".+"
    normalise: object = str
    derive: object = dict
    """Returns the fields that follow from an item's others."""
    revision: bool = False
    """An update or a delete needs `?rev=`."""
    in_array: bool = False
    """An item is answered as an array of one."""
    required: tuple = ()
    reference: dict = field(default_factory=dict)
    """Answers to GET that never change, by path."""
    items: dict = field(default_factory=dict)

    def __post_init__(self):
        self._numbers = itertools.count(100)

    def snapshot(self):
        return {
            id: {k: v for k, v in item.items() if k != "rev"}
            for id, item in copy.deepcopy(self.items).items()
        }

    def __call__(self, request):
        body, query = request.json() if request.body else {}, dict(request.query)
        body = body[0] if isinstance(body, list) else body
        if request.path in self.reference:
            return (200, self.reference[request.path]) if request.method == "GET" else (403, None)
        if (request.method, request.path) == ("POST", self.search):
            return self._list({}, body)
        if match := re.fullmatch(self.collection, request.path):
            if request.method == "GET" and not self.search:
                return self._list(match.groupdict(), query)
            verb = self.verbs.get(f"{request.method} collection")
            id = next(self._numbers) if self.id == "id" else body.get(self.id)
            return self._write(verb, id, {**body, **match.groupdict()}, query)
        if not (match := re.fullmatch(self.item, request.path)):
            return MISSING
        id = unquote(match["id"])
        if request.method not in ("GET", "DELETE"):
            return self._write(self.verbs.get(f"{request.method} item"), id, body, query)
        if (old := self.items.get(self.normalise(id))) is None:
            return MISSING
        if request.method == "GET":
            return 200, self._shown(old)
        if self._is_stale(old, query):
            return 409, {"error": "conflict"}
        del self.items[self.normalise(id)]
        return 204, None

    def _list(self, scope, asked):
        rows = [item for item in self.items.values() if scope.items() <= item.items()]
        if not self.page_size:
            return 200, {"items": rows}
        start = int(asked.get("offset", 0))
        return 200, {"items": rows[start : start + self.page_size], "total": len(rows)}

    def _write(self, verb, id, body, query):
        if verb is None:
            return 405, {"error": "method not allowed"}
        if id is None or not re.fullmatch(self.pattern, str(id)):
            return 422, {"error": "invalid name"}
        id = self.normalise(str(id))
        old = self.items.get(id)
        if old is None and verb in ("replace", "merge"):
            return MISSING
        if old and (verb == "create" or self._is_stale(old, query)):
            return 409, {"error": "conflict"}
        item = {
            **(old if verb == "merge" else {}),
            **body,
            self.id: int(id) if self.id == "id" else id,
        }
        item |= {name: old[name] for name in re.compile(self.collection).groupindex if old}
        if lacking := [name for name in self.required if name not in item]:
            return 422, {"error": f"{lacking[0]} is required"}
        if self.revision:
            item["rev"] = old["rev"] + 1 if old else 1
        self.items[id] = {**item, **self.derive(item)}
        return 200 if old else 201, self._shown(self.items[id])

    def _is_stale(self, old, query):
        return self.revision and query.get("rev") != str(old["rev"])

    def _shown(self, item):
        return [item] if self.in_array else item
