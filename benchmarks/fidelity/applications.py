"""Applications on a SQL database, each with a second kind that refers to the first."""

import base64
import contextlib
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import httpx
from histories import Resource
from running import client, free_port, running


def _text(fields):
    return " ".join(map(str, fields.values()))


def _number(random):
    return random.randrange(1000, 2000)


@contextlib.contextmanager
def _postgres():
    port = free_port()
    with tempfile.TemporaryDirectory() as data:
        user = []
        if os.geteuid() == 0:  # PostgreSQL does not run as root.
            user = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"]
            shutil.chown(data, "nobody")
        create = [*user, "initdb", "-D", data, "-U", "bench", "-E", "UTF8", "--no-sync"]
        subprocess.run(create, check=True, capture_output=True, cwd=data)
        address = ["-h", "127.0.0.1", "-p", str(port)]
        options = ["-D", data, "-k", "", "-F", "-c", "dynamic_shared_memory_type=mmap"]
        with running([*user, "postgres", *address, *options], port):
            for _ in range(100):
                if subprocess.run(["pg_isready", "-q", *address], check=False).returncode == 0:
                    break
                time.sleep(0.2)
            yield f"postgres://bench@127.0.0.1:{port}/postgres"


def _directus_items(collection):
    path = f"/items/{collection}"

    def body(item):
        parent = {"project": item.parent.id} if item.parent else {}
        return {"json": {"name": item.name, **item.fields, **parent}}

    return Resource(
        url=lambda item: f"{path}/{item.id}",
        create=lambda item: ("POST", path, body(item)),
        list=lambda parent: f"{path}?filter[project][_eq]={parent.id}" if parent else path,
        id=lambda response: response.json()["data"]["id"],
        missing_id=_number,
        patch=lambda item, some: ("PATCH", f"{path}/{item.id}", {"json": some}),
        filter=lambda _, owner: f"{path}?filter[owner][_eq]={owner}",
        page=lambda _, page: f"{path}?limit=1&page={page}",
        required="owner",
    )


def _field(name, kind, **schema):
    required = schema.get("is_nullable") is False
    return {"field": name, "type": kind, "meta": {"required": required}, "schema": schema}


_KEY = _field("id", "integer", is_primary_key=True, has_auto_increment=True)
_OWNER = _field("owner", "string", is_nullable=False)
_COLLECTIONS = {
    "projects": [
        *(_KEY, _field("name", "string", is_nullable=False, is_unique=True), _OWNER),
        _field("tier", "string", default_value="free"),
    ],
    "flags": [
        *(_KEY, _field("name", "string", is_nullable=False), _OWNER),
        *(_field("enabled", "boolean", default_value=False), _field("rollout", "integer")),
        _field("project", "integer"),
    ],
}


class Directus:
    """The items of two related collections.

    Needs `npm install directus@11 pg`, and Node 22 and PostgreSQL's programs on the PATH.
    """

    projects, flags = _directus_items("projects"), _directus_items("flags")

    @contextlib.contextmanager
    def started(self):
        self._port = free_port()
        # The `directus` command looks for updates, and then runs this script.
        script = Path(shutil.which("directus")).parents[1] / "@directus/api/dist/cli/run.js"
        with _postgres() as database, tempfile.TemporaryDirectory() as home:
            settings = [
                *("HOST=127.0.0.1", f"PORT={self._port}", "DB_CLIENT=pg"),
                *(f"DB_CONNECTION_STRING={database}", "SECRET=benchmark", "ADMIN_TOKEN=bench"),
                *("ADMIN_EMAIL=bench@example.com", "ADMIN_PASSWORD=benchmark"),
                *(f"HOME={home}", f"STORAGE_LOCAL_ROOT={home}", f"EXTENSIONS_PATH={home}"),
                *("TELEMETRY=false", "SERVE_APP=false", "PRESSURE_LIMITER_ENABLED=false"),
            ]
            directus = ["env", *settings, "node", script]
            subprocess.run([*directus, "bootstrap"], check=True, capture_output=True, cwd=home)
            with running([*directus, "start"], self._port):
                yield

    @contextlib.contextmanager
    def emptied(self):
        with client(self._port, headers={"Authorization": "Bearer bench"}) as link:
            for name in reversed(_COLLECTIONS):
                link.delete(f"/collections/{name}")
            for name, fields in _COLLECTIONS.items():
                collection = {"collection": name, "meta": {}, "schema": {}, "fields": fields}
                link.post("/collections", json=collection).raise_for_status()
            relation = {"collection": "flags", "field": "project", "related_collection": "projects"}
            relation["schema"] = {"on_delete": "CASCADE"}
            link.post("/relations", json=relation).raise_for_status()
            yield link


# The collector's gRPC port would listen on every interface, so it is not opened.
_PHOENIX_SERVE = """\
import sys
from phoenix.server.grpc_server import GrpcServer

async def skip(*_):
    pass

GrpcServer.__aenter__ = GrpcServer.__aexit__ = skip

from phoenix.server.main import main

sys.argv = ["phoenix", "serve"]
main()
"""


def _global_id(kind):
    return lambda random: base64.b64encode(f"{kind}:{_number(random)}".encode()).decode()


def _dataset(item):
    examples = {"inputs": [{"question": "ping"}], "outputs": [{"answer": "pong"}]}
    body = {"action": "create", "name": item.name, "description": _text(item.fields), **examples}
    return "POST", "/v1/datasets/upload?sync=true", {"json": body}


class Phoenix:
    """Datasets, and the experiments on them.

    Needs `pip install arize-phoenix "opentelemetry-sdk<1.45"`.
    """

    id_fields = ["id", "dataset_id", "version_id", "dataset_version_id", "next_cursor"]
    generated_fields = [*id_fields, "created_at", "updated_at", "project_name"]
    projects = Resource(
        url=lambda item: f"/v1/datasets/{item.id}",
        create=_dataset,
        list=lambda _: "/v1/datasets",
        id=lambda response: response.json()["data"]["dataset_id"],
        missing_id=_global_id("Dataset"),
        page=lambda _, size: f"/v1/datasets?limit={size}",
    )
    flags = Resource(
        url=lambda item: f"/v1/experiments/{item.id}",
        create=lambda item: (
            "POST",
            f"/v1/datasets/{item.parent.id}/experiments",
            {"json": {"name": item.name, "metadata": item.fields}},
        ),
        list=lambda parent: f"/v1/datasets/{parent.id}/experiments",
        id=lambda response: response.json()["data"]["id"],
        missing_id=_global_id("Experiment"),
        patch=lambda item, some: (
            "PATCH",
            f"/v1/experiments/{item.id}",
            {"json": {"description": _text(some)}},
        ),
        page=lambda parent, size: f"/v1/datasets/{parent.id}/experiments?limit={size}",
    )

    @contextlib.contextmanager
    def started(self):
        self._port = free_port()
        python = Path(shutil.which("phoenix")).with_name("python")
        with tempfile.TemporaryDirectory() as home:
            settings = [
                *("PHOENIX_HOST=127.0.0.1", f"PHOENIX_PORT={self._port}"),
                *(f"PHOENIX_WORKING_DIR={home}", "PHOENIX_TELEMETRY_ENABLED=false"),
                "PHOENIX_ALLOW_EXTERNAL_RESOURCES=false",
            ]
            with running(["env", *settings, python, "-c", _PHOENIX_SERVE], self._port):
                yield

    @contextlib.contextmanager
    def emptied(self):
        with client(self._port, limits=httpx.Limits(max_keepalive_connections=0)) as link:
            for dataset in link.get("/v1/datasets?limit=100").json()["data"]:
                link.delete(f"/v1/datasets/{dataset['id']}").raise_for_status()
            yield link


_SUPERSET_SETTINGS = """\
SECRET_KEY = "throwaway-key-for-a-server-on-loopback"
WTF_CSRF_ENABLED = TALISMAN_ENABLED = RATELIMIT_ENABLED = False
PREVENT_UNSAFE_DB_CONNECTIONS = False  # The databases are SQLite's, in memory.
"""
_DATABASES, _QUERIES = "/api/v1/database/", "/api/v1/saved_query/"


def _database(item):
    body = {"database_name": item.name, "sqlalchemy_uri": "sqlite://"}
    return {"json": {**body, "cache_timeout": 60 * len(_text(item.fields))}}


def _saved_query(item):
    sql = f"SELECT * FROM events LIMIT {item.fields.get('rollout', 100)}"
    body = {"db_id": item.parent.id, "label": item.name, "description": item.fields["owner"]}
    return {"json": {**body, "sql": sql}}


class Superset:
    """Database connections, and the saved queries that use them.

    Needs `pip install apache-superset rich cachetools "flask-caching<2.4"`.
    """

    id_fields = ["uuid"]
    generated_fields = [
        *("uuid", "error"),  # An error quotes generated values.
        *("created_on", "changed_on", "changed_on_delta_humanized", "last_run_delta_humanized"),
    ]
    projects = Resource(
        url=lambda item: f"{_DATABASES}{item.id}",
        create=lambda item: ("POST", _DATABASES, _database(item)),
        list=lambda _: _DATABASES,
        id=lambda response: response.json()["id"],
        missing_id=_number,
        replace=lambda item, _: ("PUT", f"{_DATABASES}{item.id}", _database(item)),
        page=lambda _, page: f"{_DATABASES}?q=(page:{page - 1},page_size:1)",
    )
    flags = Resource(
        url=lambda item: f"{_QUERIES}{item.id}",
        create=lambda item: ("POST", _QUERIES, _saved_query(item)),
        list=lambda _: _QUERIES,
        id=lambda response: response.json()["id"],
        missing_id=_number,
        replace=lambda item, _: ("PUT", f"{_QUERIES}{item.id}", _saved_query(item)),
        patch=lambda item, some: (
            "PUT",
            f"{_QUERIES}{item.id}",
            {"json": {"description": _text(some)}},
        ),
        page=lambda _, page: f"{_QUERIES}?q=(page:{page - 1},page_size:1)",
    )

    @contextlib.contextmanager
    def started(self):
        self._port = free_port()
        with tempfile.TemporaryDirectory() as home:
            Path(home, "settings.py").write_text(_SUPERSET_SETTINGS)
            settings = [f"SUPERSET_HOME={home}", f"SUPERSET_CONFIG_PATH={home}/settings.py"]
            superset = ["env", *settings, "SCARF_ANALYTICS=false", "superset"]
            user = ["--username=bench", "--password=benchmark", "--email=bench@example.com"]
            user += ["--firstname=Bench", "--lastname=Mark"]
            for command in (["db", "upgrade"], ["fab", "create-admin", *user], ["init"]):
                subprocess.run([*superset, *command], check=True, capture_output=True, cwd=home)
            with running([*superset, "run", "-h", "127.0.0.1", "-p", self._port], self._port):
                yield

    @contextlib.contextmanager
    def emptied(self):
        with client(self._port) as link:
            login = {"username": "bench", "password": "benchmark", "provider": "db"}
            token = link.post("/api/v1/security/login", json=login).json()["access_token"]
            link.headers["Authorization"] = f"Bearer {token}"
            for path in (_QUERIES, _DATABASES):
                for number in link.get(f"{path}?q=(page_size:100)").json()["ids"]:
                    link.delete(f"{path}{number}").raise_for_status()
            yield link
