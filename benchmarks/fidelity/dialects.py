"""One small simulated service, spoken in many conventions. None of these is a real product."""

import contextlib
import hashlib
import json
import random
import re
import uuid
from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qsl

import httpx
from histories import Resource

BASE = "http://service.test"
DEFAULTS = {"project": {"tier": "free"}, "flag": {"enabled": False, "rollout": 0}}


class Plain:
    """Projects and their flags, with counters, defaults, times, unique names and cascade."""

    generated_fields, id_fields = ("created_at", "updated_at"), ()
    suffix, body_format, updates = "", "json", ("PUT", "PATCH")

    def __init__(self):
        self.random, self.clock = random.Random(1), datetime(2025, 3, 1, tzinfo=UTC)
        self.projects, self.flags = self._resource("project"), self._resource("flag")

    def started(self):
        return contextlib.nullcontext()

    def emptied(self):
        self.rows, self.made = {"project": {}, "flag": {}}, {"project": 0, "flag": 0}
        return httpx.Client(base_url=BASE, transport=httpx.MockTransport(self.answer))

    def _resource(self, kind):
        def send(method, url, fields):
            return method, url, {self.body_format: self.wrapped(kind, fields)}

        def whole(item):
            link = {"project_id": item.parent.id} if item.parent else {}
            return {"name": item.name, **item.fields, **link}

        def url(item):
            return self.item_url(kind, item.id)

        root, (put, patch) = f"/api/{kind}s{self.suffix}", self.updates
        return Resource(
            url=url,
            create=lambda item: send("POST", root, whole(item)),
            list=lambda _: root,
            id=lambda _: self.last_id,
            missing_id=lambda pick: self.new_id(pick.randrange(100, 200)),
            replace=put and (lambda item, _: send(put, url(item), whole(item))),
            patch=lambda item, some: send(patch, url(item), some),
            filter=lambda _, owner: f"{root}?owner={owner}",
            page=lambda _, page: f"{root}?page={page}&perPage=1",
            required="owner",
        )

    def item_url(self, kind, own_id):
        return f"/api/{kind}s/{own_id}{self.suffix}"

    def wrapped(self, kind, fields):
        return fields

    def unwrapped(self, kind, body):
        return body

    def new_id(self, number):
        return number

    def stamps(self, row):
        """Return the fields that each write renews."""
        return {"created_at": row.get("created_at", self.now()), "updated_at": self.now()}

    def now(self):
        return self.clock.isoformat()

    def shown(self, kind, row):
        return row

    def one(self, kind, row, status, method):
        return status, None if method == "DELETE" else self.shown(kind, row)

    def many(self, kind, rows, total, page, size):
        return [self.shown(kind, row) for row in rows]

    def error(self, status, message):
        return status, {"error": message}

    def place(self, url):
        kind, _, own_id = url.path.removesuffix(self.suffix).removeprefix("/api/").partition("/")
        return kind[:-1], own_id

    def answer(self, request):
        self.clock += timedelta(milliseconds=self.random.randrange(3, 40))
        status, body = self._answer(request, *self.place(request.url))
        return httpx.Response(status) if body is None else httpx.Response(status, json=body)

    def _answer(self, request, kind, own_id):
        method, row = request.method, self.rows[kind].get(own_id)
        if own_id and row is None:
            return self.error(404, f"No {kind} {own_id}")
        if method == "GET":
            return self.one(kind, row, 200, method) if row else self._list(kind, request.url.params)
        if method == "DELETE":
            del self.rows[kind][own_id]
            for flag in self.flags_of(row) if kind == "project" else ():
                del self.rows["flag"][str(flag["id"])]
            return self.one(kind, row, 204, method)
        text = request.content.decode()
        body = json.loads(text) if self.body_format == "json" else dict(parse_qsl(text))
        return self._write(kind, row or {}, self.unwrapped(kind, body), method)

    def flags_of(self, project):
        return [flag for flag in self.rows["flag"].values() if flag["project_id"] == project["id"]]

    def _list(self, kind, query):
        rows = [r for r in self.rows[kind].values() if query.get("owner") in (None, r["owner"])]
        page, size = int(query.get("page", 1)), int(query.get("perPage", 30))
        return 200, self.many(kind, rows[(page - 1) * size : page * size], len(rows), page, size)

    def _write(self, kind, old, fields, method):
        row = {**DEFAULTS[kind], **old, **fields}
        if "owner" not in row:
            return self.error(422, "owner is required")
        if kind == "flag" and str(row["project_id"]) not in self.rows["project"]:
            return self.error(422, "project_id is unknown")
        for other in self.rows[kind].values():
            if other is not old and all(other.get(f) == row.get(f) for f in ("name", "project_id")):
                return self.error(409, "name is taken")
        if not old:
            self.made[kind] += 1
            self.last_id = row["id"] = self.new_id(self.made[kind])
        row = self.rows[kind][str(row["id"])] = {**row, **self.stamps(row)}
        return self.one(kind, row, 200 if old else 201, method)


class Suffixed(Plain):
    """`.json` paths, and bodies wrapped in the kind's name."""

    suffix, updates = ".json", ("PUT", "PUT")

    def wrapped(self, kind, fields):
        return {kind: fields}

    def unwrapped(self, kind, body):
        return body[kind]

    def one(self, kind, row, status, method):
        return (status, {kind: row}) if method in ("GET", "POST") else (204, None)

    def many(self, kind, rows, total, page, size):
        return {f"{kind}s": rows, "total_count": total, "offset": (page - 1) * size, "limit": size}


class Enveloped(Plain):
    """Every answer has a code, a message, a request id and a duration."""

    generated_fields = (*Plain.generated_fields, "requestId", "took", "elapsed")

    def _around(self, code, message, data):
        meta = {"requestId": f"req_{self.random.randbytes(6).hex()}"}
        meta |= {"took": self.random.randrange(4), "elapsed": f"{self.random.random():.3f}ms"}
        return {"success": not code, "code": code, "message": message, "data": data, "meta": meta}

    def one(self, kind, row, status, method):
        return 200, self._around(0, "ok", None if method == "DELETE" else row)

    def many(self, kind, rows, total, page, size):
        return self._around(0, "ok", {"list": rows, "total": total, "page": page})

    def error(self, status, message):
        return status, self._around(status * 100, message, None)


class AlwaysOk(Enveloped):
    """Failures have status 200 too."""

    def error(self, status, message):
        return 200, self._around(status * 100, message, None)


class Hal(Plain):
    def shown(self, kind, row):
        links = {"self": {"href": BASE + self.item_url(kind, row["id"])}}
        if kind == "flag":
            links["project"] = {"href": BASE + self.item_url("project", row["project_id"])}
        return {**{name: row[name] for name in row if name != "id"}, "_links": links}

    def many(self, kind, rows, total, page, size):
        shown = {"_embedded": {f"{kind}s": [self.shown(kind, row) for row in rows]}} if rows else {}
        about = {"size": size, "totalElements": total, "totalPages": -(-total // size)}
        return {**shown, "page": {**about, "number": page}}


class Embedding(Plain):
    """A flag shows some of its project."""

    def shown(self, kind, row):
        if kind == "project":
            return row
        project = self.rows["project"][str(row["project_id"])]
        return {**row, "project": {name: project[name] for name in ("id", "name", "owner")}}


class Expanding(Plain):
    """A flag shows its whole project in place of the id."""

    def shown(self, kind, row):
        if kind == "project":
            return row
        own = {name: row[name] for name in row if name != "project_id"}
        return {**own, "project": self.rows["project"][str(row["project_id"])]}


class Counting(Plain):
    """A project shows how many flags it has."""

    def shown(self, kind, row):
        return {**row, "flag_count": len(self.flags_of(row))} if kind == "project" else row


class Hashing(Plain):
    """Made-up values: a checksum, a size, a secret, a link that holds a hash, a log."""

    generated_fields = (*Plain.generated_fields, "checksum", "size", "secret", "avatar", "at")

    def stamps(self, row):
        text = json.dumps(row)
        once = {
            "secret": f"sk_live_{self.random.randbytes(9).hex()}",
            "avatar": f"https://img.test/{self.random.randbytes(16).hex()}?d=identicon",
            "events": [{"type": "created", "at": self.now()}],
        }
        checksum = f"sha256:{hashlib.sha256(text.encode()).hexdigest()}"
        kept = {name: row.get(name, value) for name, value in once.items()}
        return {**super().stamps(row), **kept, "checksum": checksum, "size": len(text) % 997}


class Unexplained(Plain):
    """A read, and no other answer, shows a word that follows from nothing."""

    def one(self, kind, row, status, method):
        if method != "GET":
            return super().one(kind, row, status, method)
        return status, {**row, "shard": ("red", "green", "blue")[sum(row["name"].encode()) % 3]}


class OddTimes(Plain):
    def stamps(self, row):
        created = row.get("created_at", f"{self.clock:%Y/%m/%d %H:%M:%S} +0000")
        return {"created_at": created, "updated_at": f"{self.clock:%a, %d %b %Y %H:%M:%S} +0000"}


class TextIds(Plain):
    """Random ids, a slug, and a page with totals."""

    generated_fields, id_fields = (*Plain.generated_fields, "id"), ("id",)

    def new_id(self, number):
        return "".join(self.random.choices("abcdefghijklmnopqrstuvwxyz0123456789", k=15))

    def shown(self, kind, row):
        slug = re.sub(r"\W+", "_", row["name"])
        return {**row, "slug": slug, "collectionName": f"{kind}s", "collectionId": "pbc_31426358"}

    def many(self, kind, rows, total, page, size):
        about = {"page": page, "perPage": size, "totalItems": total}
        return {
            **about,
            "totalPages": -(-total // size),
            "items": super().many(kind, rows, 0, 0, 0),
        }


class Pascal(Plain):
    """The id is named after the kind, writes answer with little, and an empty list is null."""

    id_fields = ("ProjectId", "FlagId")
    generated_fields = (*Plain.generated_fields, *id_fields)

    def new_id(self, number):
        return str(uuid.UUID(bytes=self.random.randbytes(16), version=4))

    def shown(self, kind, row):
        return {f"{kind.title()}Id" if name == "id" else name: row[name] for name in row}

    def one(self, kind, row, status, method):
        if method == "GET":
            return status, self.shown(kind, row)
        return (202, {f"{kind.title()}Id": row["id"]}) if status == 201 else (204, None)

    def many(self, kind, rows, total, page, size):
        return {"Items": super().many(kind, rows, total, page, size) or None}


class Forms(Plain):
    """Form bodies, update by POST, and numbers as text for ids."""

    body_format, updates = "data", (None, "POST")

    def new_id(self, number):
        return str(number)

    def unwrapped(self, kind, body):
        types = {"enabled": json.loads, "rollout": int}
        return {name: types.get(name, str)(text) for name, text in body.items()}

    def one(self, kind, row, status, method):
        return 200, {"id": row["id"], "deleted": True} if method == "DELETE" else row

    def many(self, kind, rows, total, page, size):
        return {"object": "list", "data": rows, "has_more": page * size < total}


class Keyed(Plain):
    """Lists are keyed by id, and writes answer with a message."""

    def one(self, kind, row, status, method):
        verb = {"POST": "created", "DELETE": "deleted"}.get(method, "updated")
        return 200, row if method == "GET" else {"id": row["id"], "message": f"{kind} {verb}"}

    def many(self, kind, rows, total, page, size):
        return {str(row["id"]): row for row in rows}


class ByQuery(Plain):
    """`?id=eq.1` picks an item, and every answer is an array, empty if nothing matched."""

    updates = (None, "PATCH")

    def item_url(self, kind, own_id):
        return f"/api/{kind}s?id=eq.{own_id}"

    def place(self, url):
        return super().place(url)[0], url.params.get("id", "").removeprefix("eq.")

    def wrapped(self, kind, fields):
        return [fields] if "name" in fields else fields

    def unwrapped(self, kind, body):
        return body[0] if isinstance(body, list) else body

    def one(self, kind, row, status, method):
        return 201 if status == 201 else 200, [row]

    def error(self, status, message):
        return (200, []) if status == 404 else super().error(status, message)


DIALECTS = {
    each.__name__.lower(): each
    for each in (
        *(Plain, Suffixed, Enveloped, AlwaysOk, Hal, Embedding, Expanding, Counting, Hashing),
        *(Unexplained, OddTimes, TextIds, Pascal, Forms, Keyed, ByQuery),
    )
}
