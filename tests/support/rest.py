"""A small conventional REST service on loopback, with switchable habits and faults.

/configs/{name}                   the client chooses the id; `timeout` defaults to 30
/routes/{id}                      the server counts; `name` and `weight` are required
/projects/{project}/flags/{key}   nested; deleting a project deletes its flags
"""

import copy
import itertools
import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote, urlsplit

import pytest

RESOURCES = {
    "configs": "/configs/{name}",
    "routes": {"path": "/routes/{id}", "key": "name", "example": {"weight": 1}},
    "projects": "/projects/{project}",
    "flags": "/projects/{project}/flags/{key}",
}
ID_FIELDS = {"configs": "name", "routes": "id", "projects": "project", "flags": "key"}
_PATH = re.compile(r"(/configs|/routes|/projects|/projects/[^/]+/flags)(?:/([^/]+))?")
_MISSING = 404, {"error": "not found"}


@dataclass
class Fault:
    """What happens to requests whose "METHOD /path" matches, after `skip` of them."""

    pattern: str
    effect: object
    """A status, "drop", seconds to stall, or a function to call."""
    applied: bool = False
    """The request takes effect first."""
    times: int = 1
    skip: int = 0


@dataclass
class RestService:
    listing: str = "bare"
    """Or how pages of two are linked: "next", "link", "cursor", "total"."""
    create_answer: str = "item"
    """Or "id", "location", "nothing"."""
    slash: bool = False
    decodes_paths: bool = True
    put_merges: bool = False
    post_upserts: bool = False
    ignores_case: bool = False
    cascades_to_routes: bool = False
    timestamps: bool = True
    masked: tuple = ()
    token: str | None = None
    defaults: dict = field(default_factory=lambda: {"configs": {"timeout": 30}})
    faults: list = field(default_factory=list)
    items: dict = field(default_factory=dict)
    """Documents by path."""
    requests: list = field(default_factory=list)
    """Every request so far, as "METHOD /path"."""

    def __enter__(self):
        self._lock = threading.RLock()
        self._ids, self._clock = itertools.count(1), itertools.count(1_700_000_000)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.service = self
        self._server.handle_error = lambda *_: None  # Clients that were killed.
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def add(self, collection, **fields):
        """Create an item as a colleague would, and return it."""
        with self._lock:
            return self._store(collection, fields, None)

    def fail(self, *args, **options):
        self.faults.append(Fault(*args, **options))

    def snapshot(self):
        """Return every item by its path, without the times of change."""
        with self._lock:
            items = copy.deepcopy(self.items)
        return {p: {k: v for k, v in d.items() if k != "updated_at"} for p, d in items.items()}

    @property
    def writes(self):
        """The writes so far, other than to scratch items by name."""
        return [r for r in self.requests if not re.match(r"GET|HEAD|.*replayeval-", r)]

    def fault_for(self, line):
        with self._lock:
            self.requests.append(line)
            for fault in self.faults:
                if fault.times and re.search(fault.pattern, line):
                    fault.skip -= 1
                    if fault.skip < 0:
                        fault.times -= 1
                        return fault
        return None

    def answer(self, method, target, body):
        """Return a status, a JSON value and, perhaps, headers."""
        url = urlsplit(target)
        match = _PATH.fullmatch(url.path.rstrip("/"))
        if url.path.endswith("/reload"):
            return 200, {"reloaded": True}
        if not match or url.path.endswith("/") != self.slash:
            return _MISSING
        collection, id = match[1], match[2]
        if id and self.decodes_paths:
            id = unquote(id)
        with self._lock:
            if collection.endswith("flags") and collection[:-6] not in self.items:
                return _MISSING
            if not isinstance(body, dict):
                return 400, {"error": "the body must be an object"}
            if id:
                return self._on_item(method, collection, self._spelled(collection, id), body)
            return self._on_collection(method, collection, dict(parse_qsl(url.query)), body)

    def _spelled(self, collection, id):
        ids = [path.rpartition("/")[2] for path in self._paths(collection)]
        return next((i for i in ids if self.ignores_case and i.lower() == id.lower()), id)

    def _paths(self, collection):
        return [path for path in self.items if path.rpartition("/")[0] == collection]

    def _on_collection(self, method, collection, query, body):
        if method == "GET":
            return self._page(collection, query)
        if method == "DELETE":
            for path in self._paths(collection):
                self._delete(path)
            return 204, None
        return self._post(collection, body) if method == "POST" else (405, {"error": "no"})

    def _post(self, collection, body):
        kind = collection.rpartition("/")[2]
        if missing := _lacking(kind, body):
            return missing
        path = f"{collection}/{self._spelled(collection, str(body.get(ID_FIELDS[kind])))}"
        if kind != "routes" and path in self.items:
            if not self.post_upserts:
                return 409, {"error": "already exists"}
            return 200, self._shown(self._store(collection, body, self.items[path]))
        item = self._store(collection, body, None)
        id = item[ID_FIELDS[kind]]
        return {
            "item": (201, self._shown(item)),
            "id": (201, {ID_FIELDS[kind]: id}),
            "location": (201, None, {"Location": f"{self.url}{collection}/{id}"}),
            "nothing": (201, None),
        }[self.create_answer]

    def _on_item(self, method, collection, id, body):
        kind, path = collection.rpartition("/")[2], f"{collection}/{id}"
        old = self.items.get(path)
        if old is None and (method != "PUT" or kind == "routes"):
            return _MISSING
        if method == "GET":
            return 200, self._shown(old)
        if method == "DELETE":
            self._delete(path)
            return 204, None
        if method == "POST":
            return 405, {"error": "no"}
        merged = old if old and (method == "PATCH" or self.put_merges) else {}
        fields = {ID_FIELDS[kind]: id, **merged, **body}
        return _lacking(kind, fields) or (
            200 if old else 201,
            self._shown(self._store(collection, fields, old)),
        )

    def _store(self, collection, fields, old):
        kind = collection.rpartition("/")[2]
        item = {**self.defaults.get(kind, {}), **fields}
        if kind == "routes":
            item["id"] = old["id"] if old else next(self._ids)
        if self.timestamps:
            item["updated_at"] = next(self._clock)
        if old and old[ID_FIELDS[kind]] != item[ID_FIELDS[kind]]:
            self._delete(f"{collection}/{old[ID_FIELDS[kind]]}")
        self.items[f"{collection}/{item[ID_FIELDS[kind]]}"] = item
        return item

    def _delete(self, path):
        name = self.items.pop(path).get("name")
        for other, item in list(self.items.items()):
            uses = path.startswith("/configs") and item.get("config") == name
            if other.startswith(path + "/") or (uses and self.cascades_to_routes):
                del self.items[other]

    def _shown(self, item):
        return {name: "********" if name in self.masked else v for name, v in item.items()}

    def _page(self, collection, query):
        items = [self._shown(self.items[path]) for path in self._paths(collection)]
        if self.listing == "bare":
            return 200, items
        number = int(query.get("cursor" if self.listing == "cursor" else "page", 1))
        page, following = items[2 * number - 2 : 2 * number], 2 * number < len(items)
        link = f"{self.url}{collection}{'/' * self.slash}?page={number + 1}" if following else None
        return {
            "next": (200, {"results": page, "next": link}),
            "link": (200, page, {"Link": f'<{link}>; rel="next"'} if link else {}),
            "cursor": (200, {"data": page, "meta": {"next_cursor": link and str(number + 1)}}),
            "total": (200, {"items": page, "total": len(items)}),
        }[self.listing]


def _lacking(kind, fields):
    required = ("name", "weight") if kind == "routes" else (ID_FIELDS[kind],)
    missing = [name for name in required if name not in fields]
    return missing and (422, {"error": f"{missing[0]} is required"})


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def serve(self):
        service = self.server.service
        length = int(self.headers.get("content-length", 0))
        data = self.rfile.read(length)
        if len(data) < length:
            return
        try:
            body = json.loads(data or "{}")
        except ValueError:
            body = None
        if service.token and self.headers.get("authorization") != f"Bearer {service.token}":
            self.reply(401, {"error": "unauthorised"})
            return
        fault = service.fault_for(f"{self.command} {self.path}")
        effect = fault and fault.effect
        answer = fault and fault.applied and service.answer(self.command, self.path, body)
        if effect == "drop":
            self.close_connection = True
        elif isinstance(effect, int):
            self.reply(effect, {"error": "try later"})
        else:
            if effect:
                effect() if callable(effect) else time.sleep(effect)
            self.reply(*(answer or service.answer(self.command, self.path, body)))

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = serve

    def reply(self, status, value, headers=None):
        data = b"" if value is None else json.dumps(value).encode()
        self.send_response(status)
        for name, text in (headers or {}).items():
            self.send_header(name, text)
        if data:
            self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data)))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@pytest.fixture
def rest():
    with RestService() as service:
        yield service
