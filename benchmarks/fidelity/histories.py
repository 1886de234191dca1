"""Seeded CRUD histories against a real service, saved as HAR files."""

import json
import random
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import httpx

WORDS = {
    "learn": [
        *("billing", "search", "portal", "mobile", "ingest"),
        *("checkout", "quota", "banner", "retry", "audit"),
    ],
    "check": [
        *("ledger", "video", "maps", "chat", "orders"),
        *("reports", "upsell", "export", "tour", "limits"),
    ],
}
OWNERS = {"learn": ["ana", "bo", "chen"], "check": ["eli", "fay", "gus"]}
OPERATIONS = {
    "create": 5,
    "get": 4,
    "list": 3,
    "replace": 2,
    "patch": 3,
    "delete": 2,
    "filter": 1,
    "page": 1,
    "get_missing": 1,
    "patch_missing": 1,
    "delete_missing": 1,
    "duplicate": 1,
    "invalid": 1,
    "stale": 1,
    "orphan": 1,
}


@dataclass
class Item:
    name: str
    fields: dict
    parent: "Item | None" = None
    id: Any = None
    revisions: list = field(default_factory=list)

    @property
    def revision(self):
        return self.revisions[-1] if self.revisions else None


@dataclass
class Resource:
    """How a client speaks of one kind. Each request is (method, url[, httpx options])."""

    url: Callable[[Item], str]
    create: Callable[[Item], tuple]
    list: Callable[[Item | None], str]
    missing_id: Callable[[random.Random], Any] | None = None
    id: Callable[[httpx.Response], Any] | None = None
    revision: Callable[[httpx.Response], Any] | None = None
    replace: Callable[[Item, Any], tuple] | None = None
    patch: Callable[[Item, dict], tuple] | None = None
    delete: Callable[[Item], tuple] | None = None
    filter: Callable[[Item | None, str], str] | None = None
    page: Callable[[Item | None, int], str] | None = None
    required: str | None = None


class History:
    def __init__(self, client, projects, flags, part, seed):
        self.client, self.part, self.random = client, part, random.Random(f"{part}{seed}")
        self.resources = {"project": projects, "flag": flags}
        self.items = {"project": [], "flag": []}
        self.entries = []

    def play(self, length=15):
        self.create("project")
        self.create("flag")
        while len(self.entries) < length:
            name = self.random.choices(list(OPERATIONS), list(OPERATIONS.values()))[0]
            kind = self.random.choice(["project", "flag", "flag"])
            if name == "create":
                self.create(kind)
            elif self.items[kind]:
                self.operate(name, kind, self.random.choice(self.items[kind]))
        return {"log": {"version": "1.2", "entries": self.entries}}

    def fields(self, kind):
        pick = self.random
        optional = {"tier": pick.choice(["free", "pro", "team"])}
        if kind == "flag":
            optional = {"enabled": pick.random() < 0.5, "rollout": pick.randrange(1, 50)}
        kept = {name: value for name, value in optional.items() if pick.random() < 0.6}
        return {"owner": pick.choice(OWNERS[self.part]), **kept}

    def new(self, kind):
        taken = {item.name for item in self.items[kind]}
        name = self.random.choice(WORDS[self.part])
        name += f"-{self.random.randrange(10, 99)}" * (name in taken)
        parent = self.random.choice(self.items["project"]) if kind == "flag" else None
        return Item(name, self.fields(kind), parent, name)

    def absent(self, kind):
        item, resource = self.new(kind), self.resources[kind]
        item.id = resource.missing_id(self.random) if resource.missing_id else f"no-{item.name}"
        return item

    def create(self, kind):
        if kind == "flag" and not self.items["project"]:
            return
        item, resource = self.new(kind), self.resources[kind]
        response = self.send(kind, "create", item, resource.create(item))
        if response.is_success:
            item.id = resource.id(response) if resource.id else item.name
            self.items[kind].append(item)

    def operate(self, name, kind, item):
        resource = self.resources[kind]
        if name.endswith("_missing"):
            item = Item(**{**vars(self.absent(kind)), "revisions": item.revisions[-1:]})
        request = self.request(name.removesuffix("_missing"), kind, item)
        if request is None:
            return
        is_about_item = name in ("get", "replace", "patch")
        response = self.send(kind, name, item if is_about_item else None, request)
        if name == "delete" and response.is_success:
            self.items[kind].remove(item)
            orphans = [flag for flag in self.items["flag"] if flag.parent is item]
            self.items["flag"] = [flag for flag in self.items["flag"] if flag.parent is not item]
            for gone_kind, gone in [("flag", flag) for flag in orphans[:1]] or [(kind, item)]:
                self.send(gone_kind, "get_gone", None, ("GET", self.resources[gone_kind].url(gone)))
        elif name in ("replace", "patch") and resource.revision and self.random.random() < 0.4:
            self.send(kind, "get", item, ("GET", resource.url(item)))

    def request(self, name, kind, item):
        resource, fresh = self.resources[kind], self.fields(kind)
        changed = Item(item.name, fresh, item.parent, item.id)
        invalid = self.new(kind)
        invalid.fields.pop(resource.required, None)
        orphan = Item(invalid.name, fresh, self.absent("project"), invalid.name)
        some = dict([self.random.choice(list(fresh.items()))])
        requests = {
            "get": lambda: ("GET", resource.url(item)),
            "list": lambda: _read(resource.list(item.parent)),
            "filter": lambda: (
                resource.filter and _read(resource.filter(item.parent, fresh["owner"]))
            ),
            "page": lambda: (
                resource.page and _read(resource.page(item.parent, self.random.randint(1, 2)))
            ),
            "replace": lambda: resource.replace and resource.replace(changed, item.revision),
            "stale": lambda: (
                resource.replace(changed, item.revisions[0]) if len(item.revisions) > 1 else None
            ),
            "patch": lambda: resource.patch and resource.patch(item, some),
            "delete": lambda: (
                resource.delete(item) if resource.delete else ("DELETE", resource.url(item))
            ),
            "duplicate": lambda: resource.create(Item(item.name, fresh, item.parent, item.name)),
            "invalid": lambda: resource.required and resource.create(invalid),
            "orphan": lambda: resource.create(orphan) if kind == "flag" else None,
        }
        return requests[name]() or None

    def send(self, kind, operation, item, request):
        method, url, *options = request
        response = self.client.request(method, url, **(options[0] if options else {}))
        self.entries.append({"_op": f"{kind}.{operation}", **_entry(response)})
        read = self.resources[kind].revision
        if item and read and response.is_success and (revision := read(response)) != item.revision:
            item.revisions.append(revision)
        return response


def _read(request):
    """A read is a URL, or a whole request where it is made by POST."""
    return ("GET", request) if isinstance(request, str) else request


def _entry(response):
    request = response.request
    origin = f"{request.url.scheme}://{request.url.netloc.decode()}"

    def moved(text):
        return text.replace(origin, "http://service.test")

    kept = ("content-type", "if-match", "if-none-match", "accept")
    sent = {
        "method": request.method,
        "url": moved(str(request.url)),
        "headers": [{"name": n, "value": v} for n, v in request.headers.items() if n in kept],
    }
    if request.content:
        sent["postData"] = {"text": request.content.decode()}
    got = {
        "status": response.status_code,
        "headers": [{"name": n, "value": moved(v)} for n, v in response.headers.items()],
        "content": {"text": moved(response.text)},
    }
    return {"request": sent, "response": got}


def record(service, folder):
    """Write learn/, check/ and facts.json, each history from an empty service."""
    for part, count in (("learn", 6), ("check", 10)):
        (folder / part).mkdir(parents=True, exist_ok=True)
        for seed in range(1, count + 1):
            with service.emptied() as client:
                har = History(client, service.projects, service.flags, part, seed).play()
            (folder / part / f"{seed:02}.har").write_text(json.dumps(har))
    names = ("generated_fields", "id_fields", "revision_parameters", "unordered_operations")
    facts = {name: getattr(service, name, []) for name in names}
    (folder / "facts.json").write_text(json.dumps(facts))
