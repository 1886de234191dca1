"""Platforms for machines, content and data, each with a second kind that belongs to the first."""

import contextlib
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

from histories import Resource
from running import client, free_port, running


def _text(fields):
    return " ".join(map(str, fields.values()))


def _uuid(random):
    return str(uuid.UUID(bytes=random.randbytes(16), version=4))


_IRONIC_SETTINGS = """\
[DEFAULT]
host = localhost
my_ip = 127.0.0.1
auth_strategy = noauth
rpc_transport = none
enabled_hardware_types = fake-hardware
enabled_boot_interfaces = fake
enabled_deploy_interfaces = fake
enabled_management_interfaces = fake
enabled_power_interfaces = fake
enabled_bios_interfaces = no-bios
enabled_vendor_interfaces = no-vendor
enabled_storage_interfaces = noop
enabled_network_interfaces = noop
[api]
host_ip = 127.0.0.1
port = {port}
[database]
connection = sqlite:///{folder}/ironic.db
sqlite_synchronous = false
[dhcp]
dhcp_provider = none
[oslo_concurrency]
lock_path = {folder}
"""


def _node(item):
    body = {"name": item.name, "driver": "fake-hardware", "description": item.fields["owner"]}
    if "tier" in item.fields:
        body["resource_class"] = item.fields["tier"]
    return "POST", "/v1/nodes", {"json": body}


def _port_group(item):
    body = {"name": item.name, "node_uuid": item.parent.id, "extra": item.fields}
    return "POST", "/v1/portgroups", {"json": body}


def _additions(some, place):
    return {"json": [{"op": "add", "path": place(name), "value": some[name]} for name in some]}


class Ironic:
    """OpenStack's nodes, on fake hardware, and their port groups.

    Needs `pip install ironic`.
    """

    id_fields = ["uuid", "node_uuid"]
    generated_fields = [*id_fields, "created_at", "updated_at"]
    projects = Resource(
        url=lambda item: f"/v1/nodes/{item.id}",
        create=_node,
        list=lambda _: "/v1/nodes",
        id=lambda response: response.json()["uuid"],
        missing_id=_uuid,
        patch=lambda item, some: (
            "PATCH",
            f"/v1/nodes/{item.id}",
            _additions(some, {"owner": "/description", "tier": "/resource_class"}.get),
        ),
        filter=lambda _, owner: f"/v1/nodes?description_contains={owner}",
        page=lambda _, size: f"/v1/nodes?limit={size}",
    )
    flags = Resource(
        url=lambda item: f"/v1/portgroups/{item.id}",
        create=_port_group,
        list=lambda parent: f"/v1/portgroups?node={parent.id}",
        id=lambda response: response.json()["uuid"],
        missing_id=_uuid,
        patch=lambda item, some: (
            "PATCH",
            f"/v1/portgroups/{item.id}",
            _additions(some, "/extra/{}".format),
        ),
        page=lambda _, size: f"/v1/portgroups?limit={size}",
    )

    @contextlib.contextmanager
    def started(self):
        self._port = free_port()
        with tempfile.TemporaryDirectory() as folder:
            settings = Path(folder, "ironic.conf")
            settings.write_text(_IRONIC_SETTINGS.format(port=self._port, folder=folder))
            create = ["ironic-dbsync", "--config-file", settings, "create_schema"]
            subprocess.run(create, check=True, capture_output=True)
            with running(["ironic", "--config-file", settings], self._port):
                with client(self._port) as link:
                    for _ in range(100):
                        if link.get("/v1/drivers/fake-hardware").is_success:
                            break
                        time.sleep(0.2)
                yield

    @contextlib.contextmanager
    def emptied(self):
        with client(self._port, headers={"X-OpenStack-Ironic-API-Version": "1.96"}) as link:
            for kind in ("portgroups", "nodes"):
                for row in link.get(f"/v1/{kind}").json()[kind]:
                    link.delete(f"/v1/{kind}/{row['uuid']}").raise_for_status()
            yield link


_PLONE_ADD_SITE = """\
import transaction
from AccessControl.SecurityManagement import newSecurityManager
from Products.CMFPlone.factory import addPloneSite
from Testing.makerequest import makerequest

app = makerequest(app)
newSecurityManager(None, app.acl_users.getUser("admin").__of__(app.acl_users))
profiles = ["plone.app.contenttypes:default", "plone.restapi:default"]
site = addPloneSite(app, "Plone", extension_ids=profiles)
site.acl_users.userFolderAddUser("bench", "benchmark", ["Site Administrator"], [])
transaction.commit()
"""


def _below(root, parent):
    return f"{root}/{parent.id}" if parent else root


def _plone_content(kind):
    def fields(given):
        names = {"owner": "title", "enabled": "exclude_from_nav"}
        known = {names[name]: value for name, value in given.items() if name in names}
        others = {name: value for name, value in given.items() if name not in names}
        return {**known, "description": _text(others)} if others else known

    def url(item):
        return f"{_below('/Plone', item.parent)}/{item.id}"

    return Resource(
        url=url,
        create=lambda item: (
            "POST",
            _below("/Plone", item.parent),
            {"json": {"@type": kind, "id": item.name, **fields(item.fields)}},
        ),
        list=lambda parent: _below("/Plone", parent),
        id=lambda response: response.json()["id"],
        patch=lambda item, some: ("PATCH", url(item), {"json": fields(some)}),
        page=lambda parent, page: f"{_below('/Plone', parent)}?b_size=1&b_start={page - 1}",
        required="owner",
    )


class Plone:
    """Folders, and the pages in them.

    Needs `pip install Plone`.
    """

    id_fields = ["UID"]
    generated_fields = ["UID", "created", "modified"]
    projects, flags = _plone_content("Folder"), _plone_content("Document")

    @contextlib.contextmanager
    def started(self):
        self._port = free_port()
        with tempfile.TemporaryDirectory() as home:
            settings, script = Path(home, "etc/zope.ini"), Path(home, "add_site.py")
            script.write_text(_PLONE_ADD_SITE)
            for command in (
                ["mkwsgiinstance", "-d", home, "-u", "admin:benchmark"],
                ["zconsole", "run", f"{home}/etc/zope.conf", script],
            ):
                subprocess.run(command, check=True, capture_output=True)
            settings.write_text(settings.read_text().replace("port = 8080", f"port = {self._port}"))
            with running(["runwsgi", settings], self._port):
                yield

    @contextlib.contextmanager
    def emptied(self):
        headers = {"Accept": "application/json"}
        with client(self._port, auth=("bench", "benchmark"), headers=headers) as link:
            for row in link.get("/Plone?b_size=100").json()["items"]:
                link.delete(row["@id"]).raise_for_status()
            yield link


_METADATA, _SEARCH = "/api/v1/metadata", "/api/v1/search"


def _tiled_url(item):
    return f"{_below(_METADATA, item.parent)}/{item.id}"


def _tiled_path(root, parent):
    return f"{root}/{parent.id if parent else ''}"


def _owned_by(parent, owner):
    query = {"key": "owner", "value": f'"{owner}"'}
    parameters = {f"filter[eq][condition][{name}]": value for name, value in query.items()}
    return "GET", _tiled_path(_SEARCH, parent), {"params": parameters}


class Tiled:
    """Containers with metadata, and the containers in them.

    Needs `pip install "tiled[server]"`.
    """

    projects = flags = Resource(
        url=_tiled_url,
        create=lambda item: (
            "POST",
            _tiled_path(_METADATA, item.parent),
            {"json": {"id": item.name, "structure_family": "container", "metadata": item.fields}},
        ),
        list=lambda parent: _tiled_path(_SEARCH, parent),
        replace=lambda item, _: ("PUT", _tiled_url(item), {"json": {"metadata": item.fields}}),
        patch=lambda item, some: (
            "PATCH",
            _tiled_url(item),
            {
                "json": {
                    "content-type": "application/merge-patch+json",
                    "metadata": some,
                    "specs": None,
                }
            },
        ),
        filter=_owned_by,
        page=lambda parent, page: (
            f"{_tiled_path(_SEARCH, parent)}?page[limit]=1&page[offset]={page - 1}"
        ),
    )

    @contextlib.contextmanager
    def started(self):
        self._port = free_port()
        command = [
            *("tiled", "serve", "catalog", "catalog.db", "--init", "--write", "data"),
            *("--api-key", "bench", "--host", "127.0.0.1", "--port", self._port),
        ]
        with running(command, self._port):
            yield

    @contextlib.contextmanager
    def emptied(self):
        with client(self._port, headers={"Authorization": "Apikey bench"}) as link:
            _empty_container(link, "/")
            yield link


def _empty_container(link, path):
    for row in link.get(f"{_SEARCH}{path}").json()["data"]:
        _empty_container(link, f"{path}{row['id']}/")
        link.delete(f"{_METADATA}{path}{row['id']}").raise_for_status()
