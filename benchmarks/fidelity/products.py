"""Products whose items have many fields that the client never gives."""

import contextlib
import sqlite3
import subprocess
import tempfile
import uuid
from pathlib import Path

from histories import Resource
from running import client, free_port, running


def _text(fields):
    return " ".join(map(str, fields.values()))


def _colour(fields):
    return f"{sum(_text(fields).encode()) * 4099 % 0xFFFFFF:06x}"


class Gitea:
    """Repositories, and the labels in them."""

    generated_fields = ["id", "created", "created_at", "updated_at", "last_login", "url"]
    id_fields = ["id"]
    projects = Resource(
        url=lambda item: f"/api/v1/repos/bench/{item.id}",
        create=lambda item: (
            "POST",
            "/api/v1/user/repos",
            {"json": {"name": item.name, "description": _text(item.fields)}},
        ),
        list=lambda _: "/api/v1/user/repos",
        patch=lambda item, some: (
            "PATCH",
            f"/api/v1/repos/bench/{item.id}",
            {"json": {"description": _text(some)}},
        ),
        page=lambda _, page: f"/api/v1/user/repos?limit=1&page={page}",
    )
    flags = Resource(
        url=lambda item: f"/api/v1/repos/bench/{item.parent.id}/labels/{item.id}",
        create=lambda item: (
            "POST",
            f"/api/v1/repos/bench/{item.parent.id}/labels",
            {"json": {"name": item.name, "color": _colour(item.fields)}},
        ),
        list=lambda parent: f"/api/v1/repos/bench/{parent.id}/labels",
        id=lambda response: response.json()["id"],
        missing_id=lambda random: random.randrange(1000, 2000),
        patch=lambda item, some: (
            "PATCH",
            f"/api/v1/repos/bench/{item.parent.id}/labels/{item.id}",
            {"json": {"description": _text(some)}},
        ),
    )

    @contextlib.contextmanager
    def started(self):
        self._port = free_port()
        with tempfile.TemporaryDirectory() as folder:
            settings = Path(folder, "app.ini")
            settings.write_text(
                "I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true\n"
                f"WORK_PATH = {folder}\n"
                "[database]\nDB_TYPE = sqlite3\n"
                "[security]\nINSTALL_LOCK = true\nPASSWORD_HASH_ALGO = pbkdf2_v1\n"
                "[cron.update_checker]\nENABLED = false\n"
                f"[server]\nHTTP_ADDR = 127.0.0.1\nHTTP_PORT = {self._port}\nDOMAIN = 127.0.0.1\n"
                "DISABLE_SSH = true\nOFFLINE_MODE = true\n"
            )
            gitea = ["gitea", "--config", settings]
            user = ["--username=bench", "--password=benchmark", "--email=bench@example.com"]
            for command in (["migrate"], ["admin", "user", "create", "--admin", *user]):
                subprocess.run([*gitea, *command], check=True, capture_output=True)
            with running([*gitea, "web"], self._port):
                yield

    @contextlib.contextmanager
    def emptied(self):
        with client(self._port, auth=("bench", "benchmark")) as link:
            for repository in link.get("/api/v1/user/repos").json():
                link.delete(f"/api/v1/repos/bench/{repository['name']}")
            yield link


def _uuid(random):
    return str(uuid.UUID(bytes=random.randbytes(16), version=4))


class Prefect:
    """Variables and work pools. Lists are read by POST."""

    generated_fields = ["id", "created", "updated", "default_queue_id"]
    id_fields = ["id"]
    projects = Resource(
        url=lambda item: f"/api/variables/{item.id}",
        create=lambda item: (
            "POST",
            "/api/variables/",
            {"json": {"name": item.name, "value": item.fields}},
        ),
        list=lambda _: ("POST", "/api/variables/filter", {"json": {}}),
        id=lambda response: response.json()["id"],
        missing_id=_uuid,
        patch=lambda item, some: ("PATCH", f"/api/variables/{item.id}", {"json": {"value": some}}),
        page=lambda _, page: (
            "POST",
            "/api/variables/filter",
            {"json": {"limit": 1, "offset": page - 1}},
        ),
    )
    flags = Resource(
        url=lambda item: f"/api/work_pools/{item.id}",
        create=lambda item: (
            "POST",
            "/api/work_pools/",
            {"json": {"name": item.name, "type": "process", "description": _text(item.fields)}},
        ),
        list=lambda _: ("POST", "/api/work_pools/filter", {"json": {}}),
        patch=lambda item, some: (
            "PATCH",
            f"/api/work_pools/{item.id}",
            {"json": {"description": _text(some)}},
        ),
        filter=lambda _, owner: (
            "POST",
            "/api/work_pools/filter",
            {"json": {"work_pools": {"name": {"any_": [owner]}}}},
        ),
    )

    @contextlib.contextmanager
    def started(self):
        self._port = free_port()
        settings = ["PREFECT_HOME=.", "PREFECT_SERVER_ANALYTICS_ENABLED=false", "DO_NOT_TRACK=1"]
        command = ["prefect", "server", "start", "--no-ui", "--no-services", "--port", self._port]
        with running(["env", *settings, *command], self._port):
            yield

    @contextlib.contextmanager
    def emptied(self):
        with client(self._port) as link:
            for kind, field in (("variables", "id"), ("work_pools", "name")):
                for row in link.post(f"/api/{kind}/filter", json={}).json():
                    link.delete(f"/api/{kind}/{row[field]}")
            yield link


_SYNCTHING_SETTINGS = """<configuration version="37">
  <gui enabled="true" tls="false"><address>127.0.0.1:{port}</address><apikey>bench</apikey></gui>
  <options>
    <listenAddress>tcp://127.0.0.1:0</listenAddress>
    <globalAnnounceEnabled>false</globalAnnounceEnabled>
    <localAnnounceEnabled>false</localAnnounceEnabled>
    <relaysEnabled>false</relaysEnabled>
    <natEnabled>false</natEnabled>
    <stunKeepaliveStartS>0</stunKeepaliveStartS>
    <urAccepted>-1</urAccepted>
    <crashReportingEnabled>false</crashReportingEnabled>
    <autoUpgradeIntervalH>0</autoUpgradeIntervalH>
  </options>
</configuration>
"""


def _folder(item):
    fields = {"label": item.fields["owner"], "rescanIntervalS": item.fields.get("rollout", 60)}
    return {"json": {"id": item.id, "path": f"synced/{item.id}", "paused": True, **fields}}


class Syncthing:
    """Its folders, which are the one kind whose ids are free."""

    projects = flags = Resource(
        url=lambda item: f"/rest/config/folders/{item.id}",
        create=lambda item: ("POST", "/rest/config/folders", _folder(item)),
        list=lambda _: "/rest/config/folders",
        replace=lambda item, _: ("PUT", f"/rest/config/folders/{item.id}", _folder(item)),
        patch=lambda item, some: (
            "PATCH",
            f"/rest/config/folders/{item.id}",
            {"json": {"label": _text(some)}},
        ),
    )

    @contextlib.contextmanager
    def started(self):
        self._port = free_port()
        with tempfile.TemporaryDirectory() as home:
            Path(home, "config.xml").write_text(_SYNCTHING_SETTINGS.format(port=self._port))
            command = ["syncthing", "serve", "--home", home, "--no-browser", "--no-upgrade"]
            # Without this it forks, and the server would outlive the process that is stopped.
            with running(["env", "STMONITORED=yes", *command], self._port):
                yield

    @contextlib.contextmanager
    def emptied(self):
        with client(self._port, headers={"X-API-Key": "bench"}) as link:
            for folder in link.get("/rest/config/folders").json():
                link.delete(f"/rest/config/folders/{folder['id']}").raise_for_status()
            yield link


def _policy(item):
    definition = {"max-length": item.fields.get("rollout", 10)}
    body = {"pattern": item.fields["owner"], "definition": definition}
    return "PUT", f"/api/policies/%2F/{item.id}", {"json": body}


def _user(item):
    body = {"password": item.fields["owner"], "tags": item.fields.get("tier", "")}
    return "PUT", f"/api/users/{item.id}", {"json": body}


class RabbitMq:
    """Users, and the policies of the default virtual host."""

    projects = Resource(
        url=lambda item: f"/api/users/{item.id}",
        create=_user,
        list=lambda _: "/api/users",
        replace=lambda item, _: _user(item),
    )
    flags = Resource(
        url=lambda item: f"/api/policies/%2F/{item.id}",
        create=_policy,
        list=lambda _: "/api/policies/%2F",
        replace=lambda item, _: _policy(item),
    )

    @contextlib.contextmanager
    def started(self):
        self._port, mapper = free_port(), free_port()
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "plugins").write_text("[rabbitmq_management].")
            Path(folder, "rabbit.conf").write_text(
                "listeners.tcp = none\ndistribution.listener.interface = 127.0.0.1\n"
                f"management.tcp.ip = 127.0.0.1\nmanagement.tcp.port = {self._port}\n"
            )
            settings = [
                *(f"HOME={folder}", f"ERL_EPMD_PORT={mapper}", "ERL_EPMD_ADDRESS=127.0.0.1"),
                *("RABBITMQ_NODENAME=bench@localhost", f"RABBITMQ_DIST_PORT={free_port()}"),
                *(f"RABBITMQ_CONFIG_FILE={folder}/rabbit.conf", f"RABBITMQ_LOG_BASE={folder}"),
                *(
                    f"RABBITMQ_MNESIA_BASE={folder}",
                    f"RABBITMQ_ENABLED_PLUGINS_FILE={folder}/plugins",
                ),
                "RUNNING_UNDER_SYSTEMD=true",  # The script then becomes the server.
            ]
            with (
                running(["epmd", "-address", "127.0.0.1", "-port", mapper], mapper),
                running(["env", *settings, "rabbitmq-server"], self._port),
            ):
                yield

    @contextlib.contextmanager
    def emptied(self):
        with client(self._port, auth=("guest", "guest")) as link:
            for path in ("/api/users", "/api/policies/%2F"):
                for row in link.get(path).json():
                    if row["name"] != "guest":
                        link.delete(f"{path}/{row['name']}")
            yield link


def _pool(item):
    return {"slots": len(item.fields["owner"]), "description": _text(item.fields)}


class Airflow:
    """Pools and variables."""

    generated_fields = ["message"]  # That of a conflict quotes a random id for the log.
    projects = Resource(
        url=lambda item: f"/api/v2/pools/{item.id}",
        create=lambda item: ("POST", "/api/v2/pools", {"json": {"name": item.name, **_pool(item)}}),
        list=lambda _: "/api/v2/pools",
        patch=lambda item, _: (
            "PATCH",
            f"/api/v2/pools/{item.id}",
            {"json": {"pool": item.id, "include_deferred": True, **_pool(item)}},
        ),
    )
    flags = Resource(
        url=lambda item: f"/api/v2/variables/{item.id}",
        create=lambda item: (
            "POST",
            "/api/v2/variables",
            {"json": {"key": item.name, "value": _text(item.fields)}},
        ),
        list=lambda _: "/api/v2/variables",
        patch=lambda item, some: (
            "PATCH",
            f"/api/v2/variables/{item.id}",
            {"json": {"key": item.id, "value": _text(some)}},
        ),
        page=lambda _, page: f"/api/v2/variables?limit=1&offset={page - 1}",
    )

    @contextlib.contextmanager
    def started(self):
        self._port = free_port()
        with tempfile.TemporaryDirectory() as home:
            settings = [f"AIRFLOW_HOME={home}", "AIRFLOW__CORE__LOAD_EXAMPLES=False"]
            settings += ["AIRFLOW__CORE__SIMPLE_AUTH_MANAGER_ALL_ADMINS=True"]
            airflow = ["env", *settings, "SCARF_ANALYTICS=false", "airflow"]
            subprocess.run([*airflow, "db", "migrate"], check=True, capture_output=True)
            address = ["--host", "127.0.0.1", "--port", self._port]
            with running([*airflow, "api-server", "--apps", "core", *address], self._port):
                yield

    @contextlib.contextmanager
    def emptied(self):
        with client(self._port) as link:
            token = link.get("/auth/token").json()["access_token"]
            link.headers["Authorization"] = f"Bearer {token}"
            for kind, field in (("pools", "name"), ("variables", "key")):
                for row in link.get(f"/api/v2/{kind}").json()[kind]:
                    link.delete(f"/api/v2/{kind}/{row[field]}")  # The default pool stays.
            yield link


_ZONES = "/api/v1/servers/localhost/zones"
_ZONE_SCHEMA = Path("/usr/share/pdns-backend-sqlite3/schema/schema.sqlite3.sql")


class PowerDns:
    """Its zones, from Debian's pdns-server and pdns-backend-sqlite3."""

    projects = flags = Resource(
        url=lambda item: f"{_ZONES}/{item.id}.",
        create=lambda item: (
            "POST",
            _ZONES,
            {"json": {"name": f"{item.name}.", "kind": "Slave", "account": item.fields["owner"]}},
        ),
        list=lambda _: _ZONES,
        replace=lambda item, _: (
            "PUT",
            f"{_ZONES}/{item.id}.",
            {"json": {"account": _text(item.fields)}},
        ),
    )

    @contextlib.contextmanager
    def started(self):
        self._port = free_port()
        with tempfile.TemporaryDirectory() as home:
            with contextlib.closing(sqlite3.connect(f"{home}/zones.db")) as database:
                database.executescript(_ZONE_SCHEMA.read_text())
            command = [
                *("pdns_server", "--no-config", f"--socket-dir={home}", "--security-poll-suffix="),
                *("--launch=gsqlite3", f"--gsqlite3-database={home}/zones.db"),
                *("--local-address=127.0.0.1", f"--local-port={free_port()}"),
                *("--api", "--api-key=bench", "--webserver-address=127.0.0.1"),
                f"--webserver-port={self._port}",
            ]
            with running(command, self._port):
                yield

    @contextlib.contextmanager
    def emptied(self):
        with client(self._port, headers={"X-API-Key": "bench"}) as link:
            for zone in link.get(_ZONES).json():
                link.delete(zone["url"]).raise_for_status()
            yield link
