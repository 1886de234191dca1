"""Services that a framework makes from a small application in servers/."""

import contextlib
import json
import sys
import uuid
from pathlib import Path

from histories import Resource
from running import client, free_port, running

SERVERS = Path(__file__).resolve().parent / "servers"


def _number(random):
    return random.randrange(100, 200)


class _Application:
    """Emptied by starting it anew."""

    arguments, headers = (), None

    @contextlib.contextmanager
    def started(self):
        yield

    @contextlib.contextmanager
    def emptied(self):
        port, program = free_port(), "node" if self.file.endswith(".js") else sys.executable
        with (
            running([program, SERVERS / self.file, port, *self.arguments], port),
            client(port, headers=self.headers) as link,
        ):
            yield link


class Tastypie(_Application):
    file, generated_fields = "tastypie_app.py", ["created"]

    def __init__(self):
        self.projects, self.flags = self._resource("project"), self._resource("flag")

    def _resource(self, name):
        def body(item):
            link = {"project": f"/api/v1/project/{item.parent.id}/"} if item.parent else {}
            return {"json": {"name": item.name, **item.fields, **link}}

        root = f"/api/v1/{name}/"
        return Resource(
            url=lambda item: f"{root}{item.id}/",
            create=lambda item: ("POST", root, body(item)),
            list=lambda _: root,
            id=lambda response: response.headers["location"].split("/")[-2],
            missing_id=_number,
            replace=lambda item, _: ("PUT", f"{root}{item.id}/", body(item)),
            patch=lambda item, some: ("PATCH", f"{root}{item.id}/", {"json": some}),
            filter=lambda _, owner: f"{root}?owner={owner}",
            page=lambda _, page: f"{root}?order_by=-name&limit=1&offset={page - 1}",
        )


class Eve(_Application):
    file = "eve_app.py"
    generated_fields, id_fields = ["_id", "_created", "_updated", "_etag"], ["_id", "_etag"]

    def __init__(self):
        self.projects, self.flags = self._resource("/projects"), self._resource("/flags")

    @contextlib.contextmanager
    def started(self):
        self.arguments = [port := free_port()]
        with running(["mongod", "--dbpath", ".", "--port", port, "--nounixsocket"], port):
            yield

    def _resource(self, root):
        def body(item):
            return {
                "name": item.name,
                **item.fields,
                **({"project": item.parent.id} if item.parent else {}),
            }

        def checked(method, item, revision, **options):
            return method, f"{root}/{item.id}", {"headers": {"If-Match": revision}, **options}

        return Resource(
            url=lambda item: f"{root}/{item.id}",
            create=lambda item: ("POST", root, {"json": body(item)}),
            list=lambda _: root,
            id=lambda response: response.json()["_id"],
            revision=lambda response: response.json()["_etag"],
            missing_id=lambda random: random.randbytes(12).hex(),
            replace=lambda item, revision: checked("PUT", item, revision, json=body(item)),
            patch=lambda item, some: checked("PATCH", item, item.revision, json=some),
            delete=lambda item: checked("DELETE", item, item.revision),
            filter=lambda _, owner: f"{root}?where={json.dumps({'owner': owner})}",
            page=lambda _, page: f"{root}?sort=name&max_results=1&page={page}",
            required="owner",
        )


class Restless(_Application):
    file = "restless_app.py"
    headers = dict.fromkeys(("Accept", "Content-Type"), "application/vnd.api+json")

    def __init__(self):
        self.projects, self.flags = self._resource("projects"), self._resource("flags")

    def _resource(self, name):
        def send(method, url, **data):
            content = json.dumps({"data": {"type": name, **data}})
            return method, url, {"content": content}

        def create(item):
            link = item.parent and {"project": {"data": {"type": "projects", "id": item.parent.id}}}
            links = {"relationships": link} if link else {}
            return send("POST", root, attributes={"name": item.name, **item.fields}, **links)

        root = f"/api/{name}"
        return Resource(
            url=lambda item: f"{root}/{item.id}",
            create=create,
            list=lambda _: root,
            id=lambda response: response.json()["data"]["id"],
            missing_id=lambda random: str(_number(random)),
            patch=lambda item, some: send(
                "PATCH", f"{root}/{item.id}", id=item.id, attributes=some
            ),
            page=lambda _, page: f"{root}?sort=-name&page[size]=1&page[number]={page}",
        )


class FastApi(_Application):
    file = "fastapi_app.py"
    generated_fields, id_fields = ["id", "updated_at"], ["id"]
    projects = Resource(
        url=lambda item: f"/projects/{item.id}",
        create=lambda item: ("POST", "/projects", {"json": {"name": item.name, **item.fields}}),
        list=lambda _: "/projects",
        id=lambda response: response.json()["id"],
        missing_id=lambda random: str(uuid.UUID(bytes=random.randbytes(16), version=4)),
        replace=lambda item, _: (
            "PUT",
            f"/projects/{item.id}",
            {"json": {"name": item.name, **item.fields}},
        ),
        filter=lambda _, owner: f"/projects?owner={owner}",
        page=lambda _, page: f"/projects?offset={page - 1}&limit=1",
        required="owner",
    )
    flags = Resource(
        url=lambda item: f"/flags/{item.id}",
        create=lambda item: (
            "POST",
            f"/projects/{item.parent.id}/flags",
            {"json": {"name": item.name, **item.fields}},
        ),
        list=lambda parent: f"/projects/{parent.id}/flags",
        id=lambda response: response.json()["id"],
        missing_id=_number,
        patch=lambda item, some: ("PATCH", f"/flags/{item.id}", {"json": some}),
        required="owner",
    )


class Feathers(_Application):
    file = "feathers.js"

    def __init__(self):
        self.projects, self.flags = self._resource("/projects"), self._resource("/flags")

    def _resource(self, root):
        def body(item):
            link = {"projectId": item.parent.id} if item.parent else {}
            return {"json": {"name": item.name, **item.fields, **link}}

        return Resource(
            url=lambda item: f"{root}/{item.id}",
            create=lambda item: ("POST", root, body(item)),
            list=lambda _: root,
            id=lambda response: response.json()["id"],
            missing_id=_number,
            replace=lambda item, _: ("PUT", f"{root}/{item.id}", body(item)),
            patch=lambda item, some: ("PATCH", f"{root}/{item.id}", {"json": some}),
            filter=lambda _, owner: f"{root}?owner={owner}",
            page=lambda _, page: f"{root}?$sort[name]=-1&$limit=1&$skip={page - 1}",
        )


def _document_url(item):
    return f"/{item.parent.id}/{item.id}"


class PouchDb(_Application):
    file = "pouchdb.js"
    generated_fields, id_fields = ["rev", "_rev", "instance_start_time"], ["rev", "_rev"]
    projects = Resource(
        url=lambda item: f"/{item.id}/_all_docs",
        create=lambda item: ("PUT", f"/{item.id}"),
        list=lambda _: "/_all_dbs",
        delete=lambda item: ("DELETE", f"/{item.id}"),
    )
    flags = Resource(
        url=_document_url,
        create=lambda item: ("PUT", _document_url(item), {"json": item.fields}),
        list=lambda parent: f"/{parent.id}/_all_docs?include_docs=true",
        revision=lambda response: response.json().get("rev") or response.json()["_rev"],
        replace=lambda item, rev: (
            "PUT",
            _document_url(item),
            {"json": {**item.fields, "_rev": rev}},
        ),
        delete=lambda item: ("DELETE", f"{_document_url(item)}?rev={item.revision}"),
        page=lambda parent, page: f"/{parent.id}/_all_docs?limit=1&skip={page - 1}",
    )
