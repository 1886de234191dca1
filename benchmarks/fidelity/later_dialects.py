"""More conventions of the simulated service, first scored after the fixes for `dialects`."""

import json
from dataclasses import replace

from dialects import BASE, Plain


class Summaries(Plain):
    """Rows are summaries, and a write's answer wraps the item though a read's does not."""

    def one(self, kind, row, status, method):
        if method == "GET":
            return 200, row
        about = {"id": row["id"], "message": f"{method} done"}
        return 200, about if method == "DELETE" else {**about, kind: row}

    def many(self, kind, rows, total, page, size):
        return [{"id": r["id"], "title": r["name"], "url": f"/{kind}/{r['id']}"} for r in rows]


class Numbered(Plain):
    """A flag has a number within its project, and a path that holds the project's name."""

    def stamps(self, row):
        if "project_id" not in row:
            return super().stamps(row)
        project = self.rows["project"][str(row["project_id"])]
        if "number" not in row:
            self.made[project["id"]] = self.made.get(project["id"], 0) + 1
        number = row.get("number", self.made[project["id"]])
        own = {"number": number, "full_name": f"{project['name']}/{row['name']}"}
        return {**super().stamps(row), **own}


class Singular(Plain):
    """Items are at /project/ID and posted to /project; the list is at /projects."""

    def _resource(self, kind):
        plain = super()._resource(kind)
        return replace(plain, create=lambda item: ("POST", f"/api/{kind}", plain.create(item)[2]))

    def item_url(self, kind, own_id):
        return f"/api/{kind}/{own_id}"

    def place(self, url):
        kind, _, own_id = url.path.removeprefix("/api/").partition("/")
        return kind.removesuffix("s"), own_id


class IdInBody(Plain):
    """An update is a PUT to the collection."""

    def _resource(self, kind):
        plain = super()._resource(kind)

        def put(item, _):
            return (
                "PUT",
                f"/api/{kind}s",
                {"json": {"id": item.id, **plain.create(item)[2]["json"]}},
            )

        return replace(plain, replace=put)

    def _answer(self, request, kind, own_id):
        if request.method == "PUT":
            own_id = str(json.loads(request.content)["id"])
        return super()._answer(request, kind, own_id)


class ResourceNames(Plain):
    """An item shows `projects/ID` and no id, and an empty list is `{}`."""

    def shown(self, kind, row):
        return {"path": f"{kind}s/{row['id']}", **{n: v for n, v in row.items() if n != "id"}}

    def one(self, kind, row, status, method):
        return 200, {} if method == "DELETE" else self.shown(kind, row)

    def many(self, kind, rows, total, page, size):
        return {f"{kind}s": super().many(kind, rows, total, page, size)} if rows else {}


class Reshaping(Plain):
    """The owner is written as a name, and shown as an object."""

    def shown(self, kind, row):
        return {**row, "owner": {"login": row["owner"], "url": f"{BASE}/users/{row['owner']}"}}


class Snowflakes(Plain):
    """Long numbers for ids, times in milliseconds, and errors with a time and a trace."""

    id_fields = ("id", "project_id")
    generated_fields = (*Plain.generated_fields, *id_fields, "timestamp", "traceId")

    def new_id(self, number):
        return int(self.clock.timestamp() * 1000) * 4096 + number

    def now(self):
        return int(self.clock.timestamp() * 1000)

    def error(self, status, message):
        trace = f"00-{self.random.randbytes(16).hex()}-{self.random.randbytes(8).hex()}-00"
        return status, {
            "timestamp": self.now(),
            "status": status,
            "traceId": trace,
            "title": message,
        }


class Suffixing(Plain):
    """A handle is the name and some noise, and a short code is all noise."""

    generated_fields = (*Plain.generated_fields, "handle", "code", "color")

    def stamps(self, row):
        made = {
            "handle": f"{row['name']}-{self.random.randbytes(3).hex()}",
            "code": "".join(self.random.choices("ABCDEFGHJKLMNPQRSTUVWXYZ23456789", k=6)),
            "color": f"#{self.random.randbytes(3).hex()}",
        }
        return {**super().stamps(row), **{name: row.get(name, made[name]) for name in made}}


class Children(Plain):
    """A project shows its flags."""

    def shown(self, kind, row):
        if kind == "flag":
            return row
        return {**row, "flags": [{"id": f["id"], "name": f["name"]} for f in self.flags_of(row)]}


DIALECTS = {
    each.__name__.lower(): each
    for each in (
        *(Summaries, Numbered, Singular, IdInBody, ResourceNames),
        *(Reshaping, Snowflakes, Suffixing, Children),
    )
}
